//! What can be run in a document: its code lenses and code actions, and the outline for a client's test view.

use lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeLens, Command};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{PASS_DIFF, RUN, SHOW_OUTPUT, Scope, UPDATE_CHECKS, WATCH};
use crate::base::{Span, line_at};
use crate::server::answer_size::MAX_ITEMS;
use crate::server::backend::Backend;
use crate::server::document::Document;
use crate::server::target::DocumentParams;
use crate::server::worker::View;
use crate::syntax::lit::{Directive, RunLine, Script};
use crate::tools::test::functions;

pub(in crate::server) const TESTS: &str = "mir-lsp/tests";

pub(in crate::server) fn code_lenses(view: &View) -> Option<Vec<CodeLens>> {
    let (text, document) = (view.snapshot.text(), view.document);
    let run_lines = run_lines(view)?;
    let mut lenses = Vec::new();
    let mut add = |span: Span, title: &str, command: &str, scope: &Scope| {
        let command = Some(command_on(document, title, command, scope));
        // A lens belongs to one line, and a RUN line can go on over several.
        let range = view.range(Span::empty_at(span.start));
        lenses.push(CodeLens { range, command, data: None });
    };
    let whole_file = &Scope::default();
    let (mut has_llc, mut has_checks) = (false, false);
    for (index, run_line) in run_lines.iter().enumerate() {
        let (span, scope) = (run_line.span, &Scope { run_line: Some(index), ..Scope::default() });
        if index == 0 && run_lines.len() > 1 {
            add(span, "Run all", RUN, whole_file);
        }
        add(span, "Run", RUN, if run_lines.len() > 1 { scope } else { whole_file });
        if calls(run_line, "llc") {
            has_llc = true;
            add(span, "Show diff", PASS_DIFF, scope);
            if calls(run_line, "FileCheck") {
                has_checks = true;
                add(span, "Update checks", UPDATE_CHECKS, whole_file);
            }
        }
        if index == 0 {
            let title = if document.tests.watch.is_some() { "Stop watching" } else { "Watch" };
            add(span, title, WATCH, whole_file);
        }
    }
    for function in if has_llc { functions(text) } else { Vec::new() } {
        let position = Some(document.text.position(function.heading.start));
        let scope = &Scope { position, ..Scope::default() };
        add(function.heading, "Run", RUN, scope);
        add(function.heading, "Show diff", PASS_DIFF, scope);
        if has_checks {
            add(function.heading, "Update checks", UPDATE_CHECKS, scope);
        }
    }
    lenses.truncate(MAX_ITEMS);
    Some(lenses)
}

/// What can be done about a failure under the cursor.
pub(in crate::server) fn failure_actions(
    view: &View,
    params: &CodeActionParams,
) -> Vec<CodeAction> {
    let (document, kind, lines) = (view.document, CodeActionKind::QUICKFIX, params.range);
    let failure =
        document.tests.diagnostics.iter().find(|failure| {
            (lines.start.line..=lines.end.line).contains(&failure.range.start.line)
        });
    let is_wanted = params.context.only.as_ref().is_none_or(|only| only.contains(&kind));
    let Some(failure) = failure.filter(|_| is_wanted) else { return Vec::new() };
    let scope = Scope { position: Some(failure.range.start), ..Scope::default() };
    let offset = document.text.offset(failure.range.start);
    let line = &view.snapshot.text()[line_at(view.snapshot.text(), offset)];
    let is_check = Directive::parse(line).is_some_and(Directive::is_check);
    let checks_function = is_check && view.snapshot.function_at(offset).is_some();
    let has_no_checks = failure.message.contains("no check strings found");
    let offers = [
        ("Write the checks", UPDATE_CHECKS, has_no_checks, &Scope::default()),
        ("Show the full output", SHOW_OUTPUT, true, &scope),
        ("Show what the passes did to this function", PASS_DIFF, checks_function, &scope),
        ("Update this function's checks", UPDATE_CHECKS, checks_function, &scope),
    ];
    let action = |(title, command, _, scope): (&str, &str, bool, &Scope)| CodeAction {
        title: title.into(),
        kind: Some(kind.clone()),
        diagnostics: Some(vec![failure.clone()]),
        command: Some(command_on(document, title, command, scope)),
        ..Default::default()
    };
    offers.into_iter().filter(|offer| offer.2).map(action).collect()
}

fn command_on(document: &Document, title: &str, command: &str, scope: &Scope) -> Command {
    Command::new(title.into(), command.into(), Some(vec![json!(document.uri), json!(scope)]))
}

/// Nothing for a log, although one from lit quotes RUN lines.
fn run_lines(view: &View) -> Option<Vec<RunLine>> {
    view.snapshot.log().is_none().then(|| Script::parse(view.snapshot.text()).run_lines)
}

fn calls(run_line: &RunLine, program: &str) -> bool {
    let shell = run_line.resolve(|_| Some(true)).unwrap_or_default();
    let commands = shell.pipelines.iter().flat_map(|pipeline| &pipeline.commands);
    commands.flat_map(|command| &command.words).any(|word| word.text() == program)
}

impl Backend {
    pub async fn tests(&self, params: DocumentParams) -> Result<Option<Value>> {
        self.0.query_latest(&params.text_document.uri, outline).await
    }
}

fn outline(view: &View) -> Option<Value> {
    let text = view.snapshot.text();
    let run_lines = run_lines(view)?.into_iter().map(
        |run_line| json!({"range": view.range(run_line.span), "command": run_line.written(text)}),
    );
    let functions = (functions(text).into_iter().take(MAX_ITEMS))
        .map(|function| json!({"name": function.name, "range": view.range(function.heading)}));
    Some(json!({"runLines": Value::from_iter(run_lines), "functions": Value::from_iter(functions)}))
}

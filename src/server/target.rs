//! Shows which target and LLVM a document is checked for, and switches between its RUN lines.

use lsp_types::{MessageType, TextDocumentIdentifier, Url};
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, Result};

use super::backend::Backend;
use super::document::{ChosenRunLine, DocumentKey};
use super::session::Session;
use super::worker::View;
use crate::base::Span;
use crate::ide;
use crate::syntax::lit;

pub(super) const REQUEST: &str = "mir-lsp/target";
pub(super) const CHANGED: &str = "mir-lsp/targetChanged";
pub(super) const SELECT_RUN_LINE: &str = "mir-lsp.selectRunLine";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentParams {
    pub text_document: TextDocumentIdentifier,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Target {
    label: String,
    triple: Option<String>,
    cpu: Option<String>,
    features: Option<String>,
    llvm: u32,
    target_source: String,
    llvm_source: String,
    warning: Option<String>,
    run_lines: Vec<RunLine>,
    run_line: Option<usize>,
}

#[derive(PartialEq, Serialize)]
struct RunLine {
    line: u32,
    command: String,
}

#[derive(Serialize)]
pub(super) struct Changed<'a> {
    pub uri: Url,
    #[serde(flatten)]
    pub target: &'a Target,
}

impl Backend {
    pub async fn target(&self, params: DocumentParams) -> Result<Option<Target>> {
        self.0.query_latest(&params.text_document.uri, describe).await
    }
}

pub(super) fn describe(view: &View) -> Option<Target> {
    let info = ide::target_info(&view.snapshot)?;
    let run_line = |span: Span| RunLine {
        line: view.document.text.line(span.start),
        command: lit::on_one_line(view.snapshot.script_text(span)),
    };
    Some(Target {
        label: info.label,
        triple: info.triple,
        cpu: info.cpu,
        features: info.features,
        llvm: info.llvm,
        target_source: info.target_source,
        llvm_source: info.llvm_source,
        warning: info.warning,
        run_lines: info.run_lines.into_iter().map(run_line).collect(),
        run_line: info.run_line,
    })
}

/// Runs on the dispatch thread, so that the very next request sees the choice.
pub(super) fn select_run_line(session: &Session, uri: &Url, index: Option<usize>) -> Result<()> {
    let key = DocumentKey::new(uri);
    let edition =
        session.edition(&key).ok_or_else(|| Error::invalid_params(format!("{uri} is not open")))?;
    let commands = session.analyse(&key, edition, commands)?;
    let count = commands.len();
    if let Some(index) = index.filter(|&index| index >= count) {
        let message =
            format!("there is no RUN line {index}: the file has {count} for llc, counted from 0");
        return Err(Error::invalid_params(message));
    }
    let choice = index.map(|index| ChosenRunLine { index, commands });
    session.change(|workspace| workspace.select_run_line(key, choice));
    session.refresh();
    Ok(())
}

/// Keeps the user's choice on its RUN line after an edit, or says that the line is gone.
pub(super) fn follow_run_line(session: &Session, key: DocumentKey) {
    let chosen = (session.workspace().document(&key))
        .and_then(|document| Some((document.edition, document.run_line.clone()?)));
    let Some((edition, old)) = chosen else { return };
    let Ok(commands) = session.analyse(&key, edition, commands) else { return };
    if commands == old.commands {
        return;
    }
    // With as many lines as before and none alike, the chosen line itself was edited.
    let index = (commands.iter().position(|command| *command == old.commands[old.index]))
        .or((commands.len() == old.commands.len()).then_some(old.index));
    if index.is_none() {
        session.show(MessageType::INFO, "the chosen RUN line is gone, so the first applies".into());
    }
    let choice = index.map(|index| ChosenRunLine { index, commands });
    session.change(|workspace| workspace.select_run_line(key, choice));
}

fn commands(view: &View) -> Vec<String> {
    let run_lines = describe(view).into_iter().flat_map(|target| target.run_lines);
    run_lines.map(|run_line| run_line.command).collect()
}

//! The verdict, the pass diff and the updated checks, in the protocol's terms.

use std::sync::Arc;
use std::time::Duration;

use lsp_types::*;
use serde::Serialize;
use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::job::Job;
use super::{Scope, show_document};
use crate::base::{self, counted};
use crate::ide;
use crate::server::answer_size::Room;
use crate::server::document::{Document, file_path};
use crate::server::to_lsp;
use crate::tables::import::Checkout;
use crate::tools::process::Scratch;
use crate::tools::second_opinion::target_flags;
use crate::tools::test::{Failure, Function, Status, Verdict};

pub(super) const TEST_RESULT: &str = "mir-lsp/testResult";
const PASS_DIFF: &str = "mir-lsp/passDiff";
const OVERTAKEN: &str = "the text has changed";

type Outcome = Result<Value, String>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TestResult<'r> {
    uri: &'r Url,
    version: i32,
    status: &'r str,
    summary: String,
    reason: Option<&'r str>,
    llc: Option<String>,
    note: Option<String>,
    run_line: Option<usize>,
    function: Option<&'r str>,
    watch: bool,
    milliseconds: u128,
    failures: Vec<Value>,
}

impl TestResult<'_> {
    pub fn stale(document: &Document) -> TestResult<'_> {
        TestResult {
            uri: &document.uri,
            version: document.version,
            status: "stale",
            summary: "edited since the last run".into(),
            reason: None,
            llc: None,
            note: None,
            run_line: None,
            function: None,
            watch: document.tests.watch.is_some(),
            milliseconds: 0,
            failures: Vec::new(),
        }
    }
}

/// A function that cannot be judged by itself is run with the rest of the file.
pub(super) fn run(job: &Job, scope: &Scope) -> Outcome {
    if let Some(function) = job.function_at(scope.position)
        && let Some(verdict) = job.test.run_function(function, scope.run_line)?
    {
        return report(job, &verdict, scope.run_line, Some(function), false);
    }
    report(job, &job.test.run(scope.run_line)?, scope.run_line, None, false)
}

/// Shows the failures as diagnostics, and sends the result.
pub(super) fn report(
    job: &Job,
    verdict: &Verdict,
    run_line: Option<usize>,
    function: Option<&Function>,
    watch: bool,
) -> Outcome {
    let (llc, note) = llc_and_note(job, verdict.status == Status::Failed);
    let function = function.map(|function| &*function.name);
    let mut outputs = Outputs::default();
    let (mut diagnostics, mut failures) = (Vec::new(), Vec::new());
    for failure in &verdict.failures {
        let ours = job.test.diagnostic(failure);
        let (function, output) = (ours.function.clone(), outputs.save(failure));
        let mut diagnostic = to_lsp::diagnostic(job.document, ours);
        if let Some(location) = output.clone() {
            let message = format!("the full output, from {}", llc.as_deref().unwrap_or("llc"));
            let related = diagnostic.related_information.get_or_insert_default();
            related.insert(0, DiagnosticRelatedInformation { location, message });
        }
        failures.push(json!({
            "range": diagnostic.range,
            "runLine": failure.run_line,
            "function": function,
            "message": failure.message,
            "output": output,
        }));
        diagnostics.push(diagnostic);
    }
    let count = (failures.len() > 1).then(|| counted(failures.len(), "failure"));
    // Its line may be off the screen.
    let first = diagnostics.first().map(|Diagnostic { range, message, .. }| {
        format!("line {}: {}", range.start.line + 1, message.lines().next().unwrap_or_default())
    });
    let status = verdict.status.name();
    let subject = function.map_or(status.into(), |function| format!("{function} {status}"));
    let parts = [Some(subject), count, first, verdict.reason.clone(), llc.clone(), note.clone()];
    let result = TestResult {
        status,
        summary: parts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        reason: verdict.reason.as_deref(),
        llc,
        note,
        run_line,
        function,
        watch,
        milliseconds: job.started.elapsed().as_millis(),
        failures,
        ..TestResult::stale(job.document)
    };

    let _turn = job.session.running.turn_to_report();
    let is_current = job.remember(|state| {
        state.diagnostics = diagnostics.into();
        (state.has_result, state.outputs) = (true, outputs.folder.map(Arc::new));
    });
    if !is_current {
        return Err(OVERTAKEN.into());
    }
    job.session.refresh_diagnostics();
    job.session.output.notify(TEST_RESULT, &result);
    if !watch && !job.session.support().shows_tests {
        let is_passed = verdict.status == Status::Passed;
        let kind = if is_passed { MessageType::INFO } else { MessageType::WARNING };
        job.session.show(kind, result.summary.clone());
    }
    Ok(json!(result))
}

/// Where nothing chose the file's version, another llc matters only as the cause of a failure.
fn llc_and_note(job: &Job, has_failed: bool) -> (Option<String>, Option<String>) {
    let Ok(llc) = job.test.llc() else { return (None, None) };
    let is_set = job.session.workspace().config.llvm.is_some();
    let checkout = || Checkout::enclosing(&file_path(&job.document.uri)?);
    let matters = has_failed || is_set || checkout().is_some();
    let version =
        job.analyse(|view| ide::target_info(&view.snapshot)).flatten().filter(|_| matters);
    (Some(llc.label()), version.and_then(|info| llc.version_note(info.llvm)))
}

/// Files that any editor can open, each with the output behind some failures.
#[derive(Default)]
struct Outputs {
    folder: Option<Scratch>,
    saved: Vec<(Arc<str>, Url)>,
}

impl Outputs {
    fn save(&mut self, failure: &Failure) -> Option<Location> {
        let (text, line) = failure.output.as_ref()?;
        if !self.saved.last().is_some_and(|(last, _)| Arc::ptr_eq(last, text)) {
            let folder = self.folder.take().or_else(|| Scratch::new().ok())?;
            // Not `.mir`, or the editor would check it and offer to run it.
            let name = format!("run-{}-output-{}.txt", failure.run_line + 1, self.saved.len() + 1);
            self.saved.push((text.clone(), save(self.folder.insert(folder), &name, text)?));
        }
        let start = Position::new(*line as u32, 0);
        Some(Location::new(self.saved.last()?.1.clone(), Range::new(start, start)))
    }
}

fn save(folder: &Scratch, name: &str, text: &str) -> Option<Url> {
    let path = folder.path().join(name);
    std::fs::write(&path, text).ok()?;
    Url::from_file_path(path).ok()
}

pub(super) fn show_diff(job: &Job, scope: &Scope) -> Outcome {
    let function = (job.function_at(scope.position.or(job.document.tests.last_edit)))
        .or(job.test.functions.first())
        .ok_or("this file has no machine function")?;
    let position = Some(job.document.text.position(function.heading.start));
    job.remember(|state| state.diff = Some(Scope { position, ..scope.clone() }));
    send_diff(job, function, scope, true)
}

pub(super) fn send_diff(job: &Job, function: &Function, scope: &Scope, reveal: bool) -> Outcome {
    let inputs = job.analyse(|view| ide::llc_inputs(&view.snapshot)).ok_or(OVERTAKEN)?;
    let target = inputs.first().map(target_flags).unwrap_or_default();
    let diff = job.test.pass_diff(function, scope.run_line, scope.pass.as_deref(), &target)?;
    let (llc, note) = llc_and_note(job, false);
    let title = format!("{}: {}", function.name, diff.passes);
    let result = json!({
        "uri": job.document.uri,
        "version": job.document.version,
        "reveal": reveal,
        "function": function.name,
        "passes": diff.passes,
        "title": title,
        "before": diff.before,
        "after": diff.after,
        "llc": llc,
        "note": note,
    });
    let _turn = job.session.running.turn_to_report();
    if job.cancellation.is_cancelled() {
        return Err(OVERTAKEN.into());
    }
    job.session.output.notify(PASS_DIFF, &result);
    if reveal && !job.session.support().shows_tests {
        let lines = line_diff(&diff.before, &diff.after);
        let body = lines.unified_diff().context_radius(1000).header("before", "after").to_string();
        let body = if body.is_empty() { "The function is unchanged.\n" } else { &body };
        let text = format!("{title}, from {}\n{body}", llc.unwrap_or_default());
        let folder = Scratch::new().map_err(|error| error.to_string())?;
        let uri = save(&folder, "passes.diff", &text).ok_or("cannot save the diff")?;
        job.remember(|state| state.diff_file = Some(Arc::new(folder)));
        show_document(job.session, Location::new(uri, Range::default()));
    }
    Ok(result)
}

pub(super) fn update_checks(job: &Job, scope: &Scope) -> Outcome {
    let function = scope.position.map(|position| {
        job.function_at(Some(position)).ok_or("there is no machine function at the cursor")
    });
    let updated = job.test.update_checks(function.transpose()?.map(|function| &*function.name))?;
    if !updated.warnings.is_empty() {
        job.session.warn(updated.warnings.join("; "));
    }
    let edits = edits_between(job.test.text, &updated.text);
    if edits.is_empty() {
        job.session.show(MessageType::INFO, "the checks are up to date".into());
        return Ok(json!(false));
    }
    let edit = job.analyse(|view| view.workspace_edit(edits.clone(), &mut Room::new()));
    let applying = job.session.client.apply_edit(edit.ok_or(OVERTAKEN)??);
    match job.session.runtime.block_on(applying) {
        Ok(answer) if answer.applied => Ok(json!(true)),
        _ => Err("the editor did not apply the new checks".into()),
    }
}

/// Small edits leave the cursor, marks and folds where they are.
fn edits_between(old: &str, new: &str) -> Vec<base::TextEdit> {
    let diff = line_diff(old, new);
    let (mut edits, mut offset) = (Vec::<base::TextEdit>::new(), 0);
    for change in diff.iter_all_changes() {
        if change.tag() != ChangeTag::Equal && edits.last().is_none_or(|it| it.span.end != offset) {
            edits.push(base::TextEdit::insert(offset, ""));
        }
        let length = change.value().len() as u32;
        match (change.tag(), edits.last_mut()) {
            (ChangeTag::Insert, Some(edit)) => edit.text += change.value(),
            (ChangeTag::Delete, Some(edit)) => {
                (edit.span.end, offset) = (offset + length, offset + length)
            }
            _ => offset += length,
        }
    }
    edits
}

/// Past the time limit the diff is still right, only longer.
fn line_diff<'t>(old: &'t str, new: &'t str) -> TextDiff<'t, 't, 't, str> {
    TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new)
}

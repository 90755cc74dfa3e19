//! Runs a document's RUN lines, on the user's command or under a watch that the user turned on.

mod job;
pub(super) mod lenses;
mod results;
mod watch;

use std::sync::Arc;

use lsp_types::{Diagnostic, Location, Position, ProgressToken, ShowDocumentParams, Url};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};

use self::job::Job;
pub(super) use self::job::Running;
pub(super) use self::watch::after_edit;
use super::document::{Document, DocumentKey};
use super::session::Session;
use super::worker::{REQUEST_FAILED, error};
use crate::base::Sorting;
use crate::ide;
use crate::tools::process::{Cancellation, Scratch};

const RUN: &str = "mir-lsp.runTest";
const PASS_DIFF: &str = "mir-lsp.passDiff";
const UPDATE_CHECKS: &str = "mir-lsp.updateChecks";
const WATCH: &str = "mir-lsp.watch";
const SHOW_OUTPUT: &str = "mir-lsp.showOutput";
const PASS_NAMES: &str = "mir-lsp.passNames";
pub(super) const COMMANDS: [&str; 6] =
    [RUN, PASS_DIFF, UPDATE_CHECKS, WATCH, SHOW_OUTPUT, PASS_NAMES];

/// The second argument of each command: which part of the test it is about.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Scope {
    #[serde(skip_serializing_if = "Option::is_none")]
    run_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Position>,
    #[serde(skip_serializing)]
    pass: Option<String>,
    #[serde(skip_serializing)]
    enabled: Option<bool>,
}

/// What a document remembers of its tests.
#[derive(Clone, Default)]
pub(super) struct TestState {
    /// The failures of the last run. An edit drops them.
    pub diagnostics: Arc<[Diagnostic]>,
    /// Where the text was last edited.
    pub last_edit: Option<Position>,
    /// The client shows a result that the next edit makes stale.
    has_result: bool,
    /// The files with the full output of the failures. They last until the next run.
    outputs: Option<Arc<Scratch>>,
    /// The diff for a client that cannot show one itself.
    diff_file: Option<Arc<Scratch>>,
    /// Set while the document is watched.
    watch: Option<Watch>,
    /// The last diff that the user asked for, which a watch keeps up to date.
    diff: Option<Scope>,
}

#[derive(Clone)]
struct Watch {
    run_line: Option<usize>,
    /// Cancels the watch's current run.
    current: Cancellation,
}

pub(super) async fn command(
    session: &Arc<Session>,
    name: &str,
    uri: &Url,
    scope: Scope,
    token: Option<ProgressToken>,
) -> Result<Value> {
    let key = DocumentKey::new(uri);
    let document = session.workspace().document(&key).cloned();
    let document = document.ok_or_else(|| Error::invalid_params(format!("{uri} is not open")))?;
    let (title, work): (_, fn(&Job, &Scope) -> _) = match name {
        RUN => ("Running the test", results::run),
        PASS_DIFF => ("Running the passes", results::show_diff),
        UPDATE_CHECKS => ("Updating the checks", results::update_checks),
        WATCH => return Ok(json!(watch::set(session, key, &scope))),
        SHOW_OUTPUT => return show_output(session, &document, scope.position),
        _ => return pass_names(session, uri).await,
    };
    job::with_progress(session, document, title, token, move |job| work(job, &scope)).await
}

fn show_output(
    session: &Session,
    document: &Document,
    position: Option<Position>,
) -> Result<Value> {
    let outputs = document.tests.diagnostics.iter().filter_map(|diagnostic| {
        let mut related = diagnostic.related_information.iter().flatten();
        let output = related.find(|related| related.location.uri != document.uri)?;
        Some((diagnostic.range.start.line, &output.location))
    });
    let line = position.map_or(0, |position| position.line);
    let (_, nearest) = (outputs.min_by_key(|(own, _)| own.abs_diff(line)))
        .ok_or_else(|| error(REQUEST_FAILED, "there is no failure to show; run the test first"))?;
    show_document(session, nearest.clone());
    Ok(json!(nearest))
}

fn show_document(session: &Session, Location { uri, range }: Location) {
    let params =
        ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(range) };
    session.ask(async |client| client.show_document(params).await);
}

async fn pass_names(session: &Arc<Session>, uri: &Url) -> Result<Value> {
    let version = session.query_latest(uri, |view| Some(ide::target_info(&view.snapshot)?.llvm));
    let version = version.await?;
    let catalog = session.workspace().catalog();
    let llvm = version.and_then(|version| catalog.by_version(version));
    let mut names: Vec<_> = llvm
        .or_else(|| catalog.newest_first().next())
        .into_iter()
        .flat_map(|it| it.passes())
        .collect();
    names.order();
    Ok(json!(names))
}

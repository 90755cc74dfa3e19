//! Shows which target and LLVM a document is checked for, and switches between its RUN lines.

use lsp_types::{TextDocumentIdentifier, Url};
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, Result};

use super::backend::Backend;
use super::document::DocumentKey;
use super::session::Session;
use super::worker::View;
use crate::base::Span;
use crate::ide;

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
    let run_line = |span: Span| {
        // A command can go on over several RUN lines.
        let parts = view.snapshot.text()[span].lines().map(|part| {
            part.split_once("RUN:")
                .map_or(part, |(_, rest)| rest)
                .trim()
                .trim_end_matches('\\')
                .trim_end()
        });
        RunLine {
            line: view.document.text.line(span.start),
            command: parts.collect::<Vec<_>>().join(" "),
        }
    };
    Some(Target {
        label: info.label,
        triple: info.triple,
        cpu: info.cpu,
        features: info.features,
        llvm: info.llvm,
        target_source: info.target_source,
        llvm_source: info.llvm_source,
        run_lines: info.run_lines.into_iter().map(run_line).collect(),
        run_line: info.run_line,
    })
}

/// Runs on the dispatch thread, so that the very next request sees the choice.
pub(super) fn select_run_line(session: &Session, uri: &Url, index: Option<usize>) -> Result<()> {
    let key = DocumentKey::new(uri);
    let edition =
        session.edition(&key).ok_or_else(|| Error::invalid_params(format!("{uri} is not open")))?;
    let count = session.analyse(&key, edition, |view| {
        ide::target_info(&view.snapshot).map_or(0, |info| info.run_lines.len())
    })?;
    if let Some(index) = index.filter(|&index| index >= count) {
        let message =
            format!("there is no RUN line {index}: the file has {count} for llc, counted from 0");
        return Err(Error::invalid_params(message));
    }
    session.change(|workspace| workspace.select_run_line(key, index));
    session.refresh();
    Ok(())
}

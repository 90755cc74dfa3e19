//! The one thread that pushes diagnostics and targets, so they arrive in the order of the edits.

use lsp_types::{Diagnostic, DiagnosticSeverity, PublishDiagnosticsParams, Url};
use rustc_hash::FxHashMap;
use tower_lsp::jsonrpc::ErrorCode;

use super::document::{Document, DocumentKey};
use super::session::Session;
use super::target::{self, Target};
use super::to_lsp;
use super::worker::View;
use super::workspace::Unpublished;

pub(super) fn run(session: &Session) {
    let mut targets = FxHashMap::<DocumentKey, Target>::default();
    loop {
        match session.wait_for_unpublished() {
            Unpublished::Changed(key) => {
                let document = session.workspace().document(&key).cloned();
                let Some(Document { uri, version, edition, visible, .. }) = document else {
                    continue;
                };
                if !session.support().pulls_diagnostics {
                    let first = |view: &View| Some(to_lsp::first_diagnostics(view, visible?));
                    if let Ok(Some(first)) = session.analyse(&key, edition, first)
                        && !first.is_empty()
                    {
                        publish(session, uri.clone(), first, Some(version));
                    }
                    let Some(diagnostics) = diagnose(session, &key, edition) else { continue };
                    publish(session, uri.clone(), diagnostics, Some(version));
                }
                if let Ok(Some(target)) = session.analyse(&key, edition, target::describe)
                    && targets.get(&key) != Some(&target)
                {
                    session
                        .output
                        .notify(target::CHANGED, target::Changed { uri, target: &target });
                    targets.insert(key, target);
                }
            }
            Unpublished::Closed(uri) => {
                targets.remove(&DocumentKey::new(&uri));
                if !session.support().pulls_diagnostics {
                    publish(session, uri, Vec::new(), None);
                }
            }
        }
    }
}

/// `None` if the document was edited meanwhile, which has queued it again.
fn diagnose(session: &Session, key: &DocumentKey, edition: u64) -> Option<Vec<Diagnostic>> {
    match session.analyse(key, edition, to_lsp::diagnostics) {
        Ok(diagnostics) => Some(diagnostics),
        Err(failure) if failure.code == ErrorCode::ContentModified => None,
        Err(failure) => Some(vec![Diagnostic {
            severity: Some(DiagnosticSeverity::WARNING),
            message: format!("this file was not checked: {}", failure.message),
            ..Diagnostic::default()
        }]),
    }
}

fn publish(session: &Session, uri: Url, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
    let params = PublishDiagnosticsParams { uri, diagnostics, version };
    session.output.notify("textDocument/publishDiagnostics", params);
}

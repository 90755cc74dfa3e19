//! Asks the user's llc about a saved document. Its findings show until the next edit.

use std::sync::{Arc, Mutex, PoisonError};

use lsp_types::Url;

use super::document::DocumentKey;
use super::session::Session;
use super::worker::View;
use crate::ide;
use crate::tools::second_opinion::Request;

/// Locked while llc runs, so that saving many files starts one at a time. It holds the last
/// failure to start llc, which is not worth showing at every save.
#[derive(Default)]
pub(super) struct LlcTurn(Mutex<Option<String>>);

pub(super) fn start(session: &Arc<Session>, uri: &Url) {
    let key = DocumentKey::new(uri);
    let config = session.workspace().config.clone();
    let (Some(llc), Some(edition)) = (config.llc.clone(), session.edition(&key)) else { return };
    session.in_background("second opinion", move |session| {
        let mut last_failure = session.llc_turn.0.lock().unwrap_or_else(PoisonError::into_inner);
        let prepare = |view: &View| {
            let request = Request::new(&view.snapshot, &ide::diagnostics(&view.snapshot));
            (request, view.document.run_line.clone(), view.document.superseded.clone())
        };
        let Ok((request, run_line, superseded)) = session.analyse(&key, edition, prepare) else {
            return;
        };
        if session.workspace().config != config {
            return;
        }
        match request.run(&llc, config.llc_timeout, superseded) {
            Ok(found) => {
                *last_failure = None;
                let is_shown = session.change(|workspace| {
                    let is_current = workspace.config == config
                        && workspace
                            .unedited(&key, edition)
                            .is_some_and(|now| now.run_line == run_line);
                    is_current && workspace.set_second_opinion(key, found)
                });
                if is_shown {
                    session.refresh_diagnostics();
                }
            }
            Err(failure) => {
                if last_failure.replace(failure.clone()).as_ref() != Some(&failure) {
                    session.warn(format!("{failure}; check the setting `llc.path`"));
                }
            }
        }
    });
}

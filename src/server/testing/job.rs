//! Work on one text of a document that waits for the user's tools, on a thread of its own.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::*;
use rustc_hash::FxHashMap;
use serde_json::Value;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};

use super::TestState;
use crate::server::backend::Backend;
use crate::server::document::{Document, DocumentKey, file_path};
use crate::server::session::Session;
use crate::server::worker::{REQUEST_FAILED, View, error};
use crate::tools::process::Cancellation;
use crate::tools::test::{Function, Test};

pub(super) struct Job<'j> {
    pub session: &'j Session,
    pub document: &'j Document,
    pub test: Test<'j>,
    pub cancellation: &'j Cancellation,
    pub started: Instant,
}

impl Job<'_> {
    pub fn run<T>(
        session: &Session,
        document: &Document,
        cancellation: &Cancellation,
        work: impl FnOnce(&Job) -> T,
    ) -> T {
        let (text, path) = (document.text.contents(), file_path(&document.uri));
        let config = session.workspace().config.clone();
        let toolbox = config.toolbox(path.as_deref());
        let test = Test::new(&text, path.as_deref(), &toolbox, cancellation.clone());
        work(&Job { session, document, test, cancellation, started: Instant::now() })
    }

    pub fn function_at(&self, position: Option<Position>) -> Option<&Function> {
        self.test.function_at(self.document.text.offset(position?))
    }

    /// Nothing if the document has been edited.
    pub fn analyse<T>(&self, feature: impl Fn(&View) -> T) -> Option<T> {
        let key = DocumentKey::new(&self.document.uri);
        self.session.analyse(&key, self.document.edition, feature).ok()
    }

    /// Changes what the document remembers, unless the job has been cancelled, as by an edit.
    pub fn remember(&self, change: impl FnOnce(&mut TestState)) -> bool {
        self.session.change(|workspace| {
            let key = DocumentKey::new(&self.document.uri);
            !self.cancellation.is_cancelled() && workspace.change_tests(key, change).is_some()
        })
    }
}

/// The jobs that the client can cancel through their progress.
#[derive(Default)]
pub(in crate::server) struct Running {
    by_token: Mutex<FxHashMap<ProgressToken, Cancellation>>,
    /// Held from storing a result to sending it, so that no older result follows a newer one.
    reporting: Mutex<()>,
}

impl Running {
    fn by_token(&self) -> MutexGuard<'_, FxHashMap<ProgressToken, Cancellation>> {
        self.by_token.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn turn_to_report(&self) -> MutexGuard<'_, ()> {
        self.reporting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Backend {
    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.0.running.by_token().get(&params.token).inspect(|job| job.cancel());
    }
}

/// Answers a command with the result of `work`, or with null if that is cancelled.
pub(super) async fn with_progress(
    session: &Arc<Session>,
    document: Document,
    title: &'static str,
    token: Option<ProgressToken>,
    work: impl FnOnce(&Job) -> std::result::Result<Value, String> + Send + 'static,
) -> Result<Value> {
    let cancellation = document.superseded.child();
    let _request = cancellation.clone().on_drop();
    let (is_running, ended) = oneshot::channel::<()>();
    let progress = show_progress(session.clone(), title, token, cancellation.clone(), ended);
    session.spawn(progress);
    let (sender, receiver) = oneshot::channel();
    session.in_background("test", move |session| {
        let outcome = match Job::run(session, &document, &cancellation, work) {
            Err(_) if cancellation.is_cancelled() => Ok(Value::Null),
            outcome => outcome.map_err(|why| error(REQUEST_FAILED, why)),
        };
        drop(is_running);
        _ = sender.send(outcome);
    });
    receiver.await.unwrap_or(Err(Error::internal_error()))
}

/// The work does not wait for this, since the client may be slow to accept a token.
async fn show_progress(
    session: Arc<Session>,
    title: &str,
    given: Option<ProgressToken>,
    cancellation: Cancellation,
    ended: oneshot::Receiver<()>,
) {
    let own = ProgressToken::String(format!("test-{}", session.client.next_request_id()));
    let create = WorkDoneProgressCreateParams { token: own.clone() };
    let has_token = given.is_some()
        || (session.support().shows_progress
            && session.client.send_request::<WorkDoneProgressCreate>(create).await.is_ok());
    if !has_token {
        return;
    }
    let token = given.unwrap_or(own);
    let report = |progress| {
        let (token, value) = (token.clone(), ProgressParamsValue::WorkDone(progress));
        session.output.notify("$/progress", ProgressParams { token, value });
    };
    session.running.by_token().insert(token.clone(), cancellation);
    let (title, cancellable) = (title.to_owned(), Some(true));
    report(WorkDoneProgress::Begin(WorkDoneProgressBegin {
        title,
        cancellable,
        ..Default::default()
    }));
    _ = ended.await;
    report(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
    session.running.by_token().remove(&token);
}

//! Runs a feature on a snapshot of one document, surviving cancellation and panics.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use lsp_types::{TextDocumentPositionParams, Url};
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::capabilities::ClientSupport;
use super::document::{Document, DocumentKey};
use super::session::Session;
use crate::base::panic_message;
use crate::ide::Snapshot;

pub(super) const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// What a feature sees: a snapshot, and the document that matches it.
pub(super) struct View<'a> {
    pub snapshot: Snapshot,
    pub document: &'a Document,
    pub support: ClientSupport,
}

/// Their types are erased on the way to a worker, so that its channel compiles once for all requests.
type Feature = Box<dyn Fn(&View) -> Option<Answer> + Send>;
type Answer = Box<dyn Any + Send>;

impl Session {
    pub fn edition(&self, key: &DocumentKey) -> Option<u64> {
        self.workspace().document(key).map(|document| document.edition)
    }

    /// Answers a request on a worker, about the document as it is now. `None` if it is not open.
    pub async fn query<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Url,
        feature: impl Fn(&View) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let feature = move |view: &View| Some(Box::new(feature(view)?) as Answer);
        let answer = self.query_any(uri, Box::new(feature)).await?;
        Ok(answer.map(|answer| *answer.downcast().expect("it is what the feature gave")))
    }

    async fn query_any(self: &Arc<Self>, uri: &Url, feature: Feature) -> Result<Option<Answer>> {
        let key = DocumentKey::new(uri);
        let Some(edition) = self.edition(&key) else { return Ok(None) };
        let (sender, receiver) = oneshot::channel();
        let session = self.clone();
        self.on_worker(move || {
            // Cancelling the request drops the receiver.
            if !sender.is_closed() {
                let _ = sender.send(session.analyse(&key, edition, feature));
            }
        });
        receiver.await.unwrap_or(Err(Error::internal_error()))
    }

    /// Like `query`, for answers that stay useful after an edit: it starts again on the new text.
    pub async fn query_latest<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Url,
        feature: impl Fn(&View) -> Option<T> + Clone + Send + 'static,
    ) -> Result<Option<T>> {
        loop {
            match self.query(uri, feature.clone()).await {
                Err(failure) if failure.code == ErrorCode::ContentModified => {}
                outcome => return outcome,
            }
        }
    }

    /// Fails if the document is over a limit, for a request that the user made on purpose. Those
    /// that editors send by themselves get an empty answer, as the file's one diagnostic says why.
    pub async fn refuse_if_too_large(self: &Arc<Self>, uri: &Url) -> Result<()> {
        let refusal = self.query_latest(uri, |view| view.snapshot.refusal()).await?;
        refusal.map_or(Ok(()), |reason| Err(error(REQUEST_FAILED, reason)))
    }

    /// Like `query`, for a feature that takes a byte offset.
    pub async fn query_at<T: Send + 'static>(
        self: &Arc<Self>,
        place: TextDocumentPositionParams,
        feature: impl Fn(&View, u32) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let TextDocumentPositionParams { text_document, position } = place;
        self.query(&text_document.uri, move |view| {
            feature(view, view.document.text.offset(position))
        })
        .await
    }

    /// Runs `feature` on this thread. Any write cancels it, so it starts again unless its own
    /// document was edited.
    pub fn analyse<T>(
        &self,
        key: &DocumentKey,
        edition: u64,
        feature: impl Fn(&View) -> T,
    ) -> Result<T> {
        let mut result = None;
        self.visit(key, edition, &mut |view| result = Some(feature(view)))?;
        result.ok_or_else(Error::internal_error)
    }

    /// It is apart from `analyse` so that it compiles once, rather than for each feature.
    fn visit(&self, key: &DocumentKey, edition: u64, feature: &mut dyn FnMut(&View)) -> Result<()> {
        loop {
            let workspace = self.workspace();
            let document =
                &workspace.unedited(key, edition).ok_or(Error::content_modified())?.clone();
            let view =
                View { snapshot: workspace.snapshot(document), document, support: self.support() };
            drop(workspace);
            match catch_unwind(AssertUnwindSafe(|| feature(&view))) {
                Ok(()) => return Ok(()),
                Err(panic) if panic.is::<salsa::Cancelled>() => {}
                Err(panic) => return Err(panicked(&*panic)),
            }
        }
    }
}

pub(super) fn error(code: ErrorCode, message: impl Into<String>) -> Error {
    Error { code, message: message.into().into(), data: None }
}

pub(super) fn panicked(panic: &(dyn Any + Send)) -> Error {
    let cause = panic_message(panic);
    error(ErrorCode::InternalError, format!("mir-lsp hit a bug of its own: {cause}"))
}

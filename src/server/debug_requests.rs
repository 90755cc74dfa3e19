//! Requests that misbehave on purpose, to test that the server survives. Release builds lack them.

use std::sync::Arc;
use std::time::Duration;

use tower_lsp::LspServiceBuilder;
use tower_lsp::jsonrpc::Result;

use super::backend::Backend;
use super::target::DocumentParams;
use crate::ide;

pub(super) fn register(service: LspServiceBuilder<Backend>) -> LspServiceBuilder<Backend> {
    service
        .custom_method("mir-lsp/debug/panicInHandler", Backend::panic_in_handler)
        .custom_method("mir-lsp/debug/panicInWorker", Backend::panic_in_worker)
        .custom_method("mir-lsp/debug/stall", Backend::stall)
}

impl Backend {
    async fn panic_in_handler(&self, _: DocumentParams) -> Result<()> {
        let _workspace = self.0.workspace();
        panic!("asked to panic")
    }

    async fn panic_in_worker(&self, params: DocumentParams) -> Result<Option<()>> {
        self.0.query(&params.text_document.uri, |_| panic!("asked to panic")).await
    }

    /// Keeps a worker and its snapshot busy until the request is cancelled or its text edited.
    async fn stall(&self, params: DocumentParams) -> Result<Option<()>> {
        let request = Arc::new(());
        let still_wanted = Arc::downgrade(&request);
        let stall = self.0.query(&params.text_document.uri, move |view| {
            while still_wanted.strong_count() > 0 {
                ide::diagnostics(&view.snapshot);
                std::thread::sleep(Duration::from_millis(2));
            }
            None
        });
        stall.await
    }
}

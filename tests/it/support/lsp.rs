//! A blocking LSP client.

//! `mir-lsp inspect`.

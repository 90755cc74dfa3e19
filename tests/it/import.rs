//! `mir-lsp import`.

//! A language server and checker for LLVM's textual Machine IR.
//!
//! The product is the `mir-lsp` binary; this library exposes only its entry point.
//! `docs/architecture.md` explains the layers.

mod base;
mod target;

/// Runs the command line of this process and returns its exit status.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}

//! A language server and checker for LLVM's textual Machine IR.
//!
//! The product is the `mir-lsp` binary; this library exposes only its entry point.
//! `docs/architecture.md` explains the layers.

mod analysis;
mod base;
mod checks;
mod cli;
mod db;
#[cfg(fuzzing)]
pub mod fuzz;
mod ide;
mod model;
mod server;
mod syntax;
mod tables;
mod targets;
mod tools;

/// Runs the command line of this process and returns its exit status.
pub fn run() -> std::process::ExitCode {
    cli::run()
}

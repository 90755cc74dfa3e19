//! The command line. Each subcommand is a module with an `Args` and a `run`.
//!
//! Start-up is most of the cost of checking one file, so nothing here starts a thread or reads
//! a table that the command does not need.

mod cfg;
mod check;
mod explain;
mod fix;
mod flags;
mod fmt;
mod import;
mod input;
mod inspect;
mod output;
mod passes;
mod test;

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A language server and checker for LLVM's textual Machine IR.
///
/// With no command, it serves the Language Server Protocol on standard input and output.
#[derive(Parser)]
#[command(name = "mir-lsp", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run the language server (the default)
    #[arg(long)]
    stdio: bool,
    /// Some editors pass this to every server.
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<String>,
}

// Deferred, so that a run builds only its own command's options.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Report the mistakes in files, folders or standard input
    Check(check::Args),
    /// Print what is known about each virtual register or instruction
    Inspect(inspect::Args),
    /// Apply a code action to a whole file
    Fix(fix::Args),
    /// Give function bodies llc's indentation and spacing
    Fmt(fmt::Args),
    /// Run the RUN lines of tests, with your own llc and FileCheck
    Test(test::Args),
    /// List the passes in a log, or in llc's pipeline for a .ll or .mir file
    Passes(passes::Args),
    /// Print each function's control-flow graph as Graphviz DOT
    Cfg(cfg::Args),
    /// Print the manual page of a diagnostic code, or list the codes
    Explain(explain::Args),
    /// Make target tables from an LLVM build folder or install prefix
    Import(import::Args),
}

pub(crate) fn run() -> ExitCode {
    let cli = Cli::parse();
    match cli.command {
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Inspect(args)) => inspect::run(args),
        Some(Command::Fix(args)) => fix::run(args),
        Some(Command::Fmt(args)) => fmt::run(args),
        Some(Command::Test(args)) => test::run(args),
        Some(Command::Passes(args)) => passes::run(args),
        Some(Command::Cfg(args)) => cfg::run(args),
        Some(Command::Explain(args)) => explain::run(args),
        Some(Command::Import(args)) => import::run(args),
        None => {
            if !cli.stdio && std::io::stdin().is_terminal() {
                output::warn("waiting for an editor on standard input; see `mir-lsp --help`");
            }
            crate::server::run()
        }
    }
}

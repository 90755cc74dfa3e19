//! `mir-lsp cfg`: a function's control-flow graph.

use std::process::ExitCode;

use super::output;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> ExitCode {
    output::fail("this build has no `cfg` command")
}

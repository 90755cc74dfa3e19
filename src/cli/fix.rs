//! `mir-lsp fix`: applies a code action to a file.

use std::process::ExitCode;

use super::output;

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args) -> ExitCode {
    output::fail("this build has no `fix` command")
}

//! `mir-lsp explain`: the manual pages of the diagnostic codes.

use std::process::ExitCode;

use super::output;
use crate::base::Code;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A code such as `unknown-opcode`; without one, all codes are listed
    code: Option<String>,
}

pub(super) fn run(args: Args) -> ExitCode {
    match args.code.as_deref().map(Code::named_by_user) {
        Some(Ok(code)) => output::print(code.page),
        Some(Err(message)) => output::fail(message),
        None => output::print(list()),
    }
}

/// One line for each code: its name, its severity and its page's summary.
fn list() -> String {
    let codes = Code::all();
    let width = codes.iter().map(|code| code.name.len()).max().unwrap_or(0);
    let line = |code: &&Code| {
        format!("{:width$}  {:7}  {}\n", code.name, code.severity.name(), summary(code.page))
    };
    codes.iter().map(line).collect()
}

/// The first sentence after the page's title.
fn summary(page: &str) -> String {
    let paragraph: Vec<_> = page
        .lines()
        .skip_while(|line| line.is_empty() || line.starts_with('#'))
        .take_while(|line| !line.is_empty())
        .collect();
    let paragraph = paragraph.join(" ");
    paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}

//! Has llc load a file and do nothing else.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::base::settings::is_plain_value;
use crate::tools::process::{self, Error, Finished, Limits, Scratch};

/// The options that describe a target. None of them names a file, a plugin or a pass.
const ALLOWED_OPTIONS: &[&str] = &[
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "target-abi",
    "float-abi",
    "frame-pointer",
    "relocation-model",
    "code-model",
    "exception-model",
    "emit-call-site-info",
    "debug-entry-values",
    "call-graph-section",
];

/// The option as one argument, if it is safe to pass on. A value in a word of its own could be
/// taken for another option, or for an `@file` of them.
pub(super) fn allowed_flag(name: &str, value: &str) -> Option<String> {
    (ALLOWED_OPTIONS.contains(&name) && is_plain_value(value))
        .then(|| if value.is_empty() { format!("-{name}") } else { format!("-{name}={value}") })
}

pub(super) fn load(
    llc: &Path,
    flags: &[String],
    text: &str,
    limits: &Limits,
) -> Result<Finished, Error> {
    if !llc.is_absolute() && llc.components().count() != 1 {
        return Err(io::Error::other("the path must be absolute, or a bare program name").into());
    }
    // An empty working folder keeps the workspace out of the search for the program, and takes
    // any core dump away with it.
    let scratch = Scratch::new()?;
    let mut command = Command::new(llc);
    command.args(flags).args(["-x=mir", "-run-pass=none", "-o=-"]).current_dir(scratch.path());
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env("LLVM_DISABLE_CRASH_REPORT", "1");
    process::run(&mut command, text.as_bytes(), limits)
}

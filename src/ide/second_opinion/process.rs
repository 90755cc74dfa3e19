//! Runs llc: with no shell, with few flags, and not for long.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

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

const MAX_OUTPUT_BYTES: u64 = 64 << 20;

/// The option as one argument, if it is safe to pass on. A value in a word of its own could be
/// taken for another option, or for an `@file` of them.
pub(super) fn allowed_flag(name: &str, value: &str) -> Option<String> {
    (ALLOWED_OPTIONS.contains(&name) && is_plain_value(value))
        .then(|| if value.is_empty() { format!("-{name}") } else { format!("-{name}={value}") })
}

/// Whether an option's value has nothing that a shell or llc would treat specially.
pub(in crate::ide) fn is_plain_value(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-_.,".contains(&byte))
}

pub(super) struct Finished {
    pub status: ExitStatus,
    pub stderr: String,
}

/// Has llc load `text`. Gives None if it had to be stopped.
pub(super) fn load(
    llc: &Path,
    flags: &[String],
    text: &str,
    timeout: Duration,
) -> io::Result<Option<Finished>> {
    if !llc.is_absolute() && llc.components().count() != 1 {
        return Err(io::Error::other("the path must be absolute, or a bare program name"));
    }
    // An empty working folder keeps the workspace out of the search for the program, and takes
    // any core dump away with it. Files, unlike pipes, cannot block either side.
    let folder = tempfile::tempdir()?;
    let (mut stdin, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(text.as_bytes())?;
    stdin.rewind()?;
    let mut child = Command::new(llc)
        .args(flags)
        .args(["-x=mir", "-run-pass=none", "-o=-"])
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .env("LLVM_DISABLE_CRASH_REPORT", "1")
        .current_dir(&folder)
        .stdin(stdin)
        .stdout(Stdio::null())
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let waited = child.wait_timeout(timeout);
    let Ok(Some(status)) = waited else {
        child.kill()?;
        child.wait()?;
        return waited.map(|_| None);
    };
    let mut bytes = Vec::new();
    stderr.rewind()?;
    stderr.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(Some(Finished { status, stderr: String::from_utf8_lossy(&bytes).into() }))
}

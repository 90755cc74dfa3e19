//! Runs the programs that an import needs, and words their failures.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Result;

/// What `command` prints. It never shares our standard streams, which may carry the protocol.
pub(super) fn output(command: &mut Command) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    let output =
        command.stdin(Stdio::null()).output().map_err(|error| cannot("run", &program, &error))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "{} failed ({}){}",
            program.display(),
            output.status,
            gist(&complaint)
        ));
    }
    String::from_utf8(output.stdout)
        .or_else(|error| Ok(String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// The first few lines that matter, each indented on a line of its own.
fn gist(complaint: &str) -> String {
    let is_cause =
        |line: &str| ["error", "undefined", "cannot find"].iter().any(|word| line.contains(word));
    let has_cause = is_cause(complaint);
    let lines = complaint.lines().filter(|line| !has_cause || is_cause(line)).take(4);
    lines.flat_map(|line| "\n    ".chars().chain(line.chars().take(300))).collect()
}

pub(super) fn cannot(verb: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}

/// The program called `name` in `folder`.
pub(super) fn program_in(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
        .filter(|path| path.is_file())
}

pub(super) fn program_on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| program_in(&folder, name))
}

//! Runs the programs that an import needs, and words their failures.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::tables::import::Result;
use crate::tools::process::{self, Cancellation, Limits};

/// Long enough for a Debug build of llvm-tblgen to read the largest backend.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
const OUTPUT_LIMIT: u64 = 1 << 30;

/// What `command` prints.
pub(super) fn output(command: &mut Command) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    let program = program.display();
    let cancellation = Cancellation::default();
    let limits = Limits { time: TIME_LIMIT, output_bytes: OUTPUT_LIMIT, cancellation };
    let finished = process::run(command, b"", &limits).map_err(|error| error.about(&program))?;
    if !finished.status.success() {
        let errors = first_errors(&String::from_utf8_lossy(&finished.stderr));
        return Err(format!("{program} failed ({}){errors}", finished.status));
    }
    Ok(String::from_utf8_lossy(&finished.stdout).into_owned())
}

/// The first few lines that matter, each indented on a line of its own.
fn first_errors(stderr: &str) -> String {
    let is_cause =
        |line: &str| ["error", "undefined", "cannot find"].iter().any(|word| line.contains(word));
    let has_cause = is_cause(stderr);
    let lines = stderr.lines().filter(|line| !has_cause || is_cause(line)).take(4);
    lines.flat_map(|line| "\n    ".chars().chain(line.chars().take(300))).collect()
}

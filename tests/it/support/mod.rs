//! Runs `mir-lsp` and llc for the other modules.

mod llc;
pub mod lsp;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;

pub use self::llc::{LLC, Llc, LlcFault, llc, llc_load, target_flags};

/// How a program ended.
#[derive(Debug)]
pub struct Finished {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status == Some(0)
    }

    /// The output of `check --format json`.
    #[track_caller]
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let parse = |line| serde_json::from_str(line).unwrap_or_else(|why| panic!("{why}: {line}"));
        self.stdout.lines().map(parse).collect()
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub severity: String,
    pub code: String,
    pub message: String,
    pub function: Option<String>,
    pub expected: bool,
    pub related: Vec<Related>,
    pub run_lines: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Related {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == "error"
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Diagnostic { file, line, column, severity, code, message, .. } = self;
        write!(formatter, "{file}:{line}:{column}: {severity}: {code}: {message}")
    }
}

/// The binary, shielded from the user's imported tables and colour settings.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mir-lsp"));
    command.env("XDG_DATA_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-imports"));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// Runs `command` to its end with `stdin` as its input.
#[track_caller]
pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Finished {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|why| panic!("cannot run {command:?}: {why}"));
    let (mut pipe, bytes) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = std::thread::scope(|scope| {
        // The program is free not to read it.
        scope.spawn(move || pipe.write_all(bytes));
        child.wait_with_output().unwrap()
    });
    Finished {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// Runs `mir-lsp`, as in `mir_lsp(&["inspect", "-"], text)`.
#[track_caller]
pub fn mir_lsp(args: &[&str], stdin: impl AsRef<[u8]>) -> Finished {
    run(command().args(args), stdin)
}

/// The diagnostics for one text.
#[track_caller]
pub fn check(flags: &[&str], text: impl AsRef<[u8]>) -> Vec<Diagnostic> {
    checked(run(command().args(["check", "--format=json", "-"]).args(flags), text))
}

/// The diagnostics for many files, from one process.
#[track_caller]
pub fn check_files(flags: &[&str], files: &[impl AsRef<OsStr>]) -> Vec<Diagnostic> {
    checked(run(command().args(["check", "--format=json"]).args(flags).args(files), ""))
}

#[track_caller]
fn checked(finished: Finished) -> Vec<Diagnostic> {
    let has_finished =
        matches!(finished.status, Some(0 | 1)) && !finished.stderr.contains("panicked");
    assert!(has_finished, "check ended with {:?}: {}", finished.status, finished.stderr);
    finished.diagnostics()
}

/// A script that leaves a file `ran` beside itself.
pub fn write_script(path: &Path, script: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Another test's child could inherit the file while we write it, and make it too busy to run.
    let mut save = Command::new("sh");
    save.args(["-c", "cat > \"$0\" && chmod +x \"$0\""]).arg(path);
    assert!(run(&mut save, format!("#!/bin/sh\ntouch \"${{0%/*}}/ran\"\n{script}\n")).succeeded());
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files under a folder of the repository that have this extension, in order.
#[track_caller]
pub fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(repository(folder)).standard_filters(false).build();
    let mut files: Vec<_> = walk.map(|entry| entry.unwrap().into_path()).collect();
    files.retain(|path| path.extension() == Some(extension.as_ref()));
    files.sort();
    assert!(!files.is_empty(), "there are no .{extension} files under {folder}");
    files
}

#[track_caller]
pub fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|why| panic!("{}: {why}", path.display()))
}

/// Fails with all of `problems` at once.
#[track_caller]
pub fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "{} problem(s):\n{}", problems.len(), problems.join("\n"));
}

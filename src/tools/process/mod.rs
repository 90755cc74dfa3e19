//! The one place that starts processes. There is no shell, every process has a time limit and an
//! output limit, and nothing that it starts outlives it.
//!
//! A process never shares our standard streams, which may carry the protocol. It prints into
//! unnamed files, since a file, unlike a pipe, cannot block either side.

mod clean_up;
#[cfg(all(test, unix))]
mod tests;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use wait_timeout::ChildExt;

use self::clean_up::ProcessGroup;
pub(crate) use self::clean_up::{Scratch, clean_up_before_exit};

/// How often a running process is compared with its limits. Its exit is noticed at once.
const CHECK_PERIOD: Duration = Duration::from_millis(10);

/// Runs `command` to its end, with `input` as its standard input.
pub(crate) fn run(command: &mut Command, input: &[u8], limits: &Limits) -> Result<Finished, Error> {
    Process::start(command, Stderr::Apart)?.finish(input, limits)
}

#[derive(Clone)]
pub(crate) struct Limits {
    pub time: Duration,
    /// Counts what a process prints and, if its command sets a working folder, the files there.
    pub output_bytes: u64,
    pub cancellation: Cancellation,
}

/// Stops work from another thread. Clones share one state.
#[derive(Clone, Default)]
pub(crate) struct Cancellation {
    own: Arc<AtomicBool>,
    parent: Option<Box<Cancellation>>,
}

impl Cancellation {
    /// One that is cancelled with this one, and can also be cancelled by itself.
    pub fn child(&self) -> Cancellation {
        Cancellation { own: Arc::default(), parent: Some(Box::new(self.clone())) }
    }

    pub fn cancel(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    /// For a request to hold, since one that is cancelled is dropped.
    pub fn on_drop(self) -> CancelOnDrop {
        CancelOnDrop(self)
    }

    pub fn is_cancelled(&self) -> bool {
        self.own.load(Ordering::Relaxed) || self.parent.as_ref().is_some_and(|it| it.is_cancelled())
    }
}

/// Where a process's standard error goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stderr {
    Apart,
    /// As with `2>&1`.
    WithStdout,
}

pub(crate) struct CancelOnDrop(Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[derive(Debug)]
pub(crate) struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Why a process did not finish.
#[derive(Debug)]
pub(crate) enum Error {
    CannotRun(io::Error),
    TimeLimit(Duration),
    OutputLimit(u64),
    Cancelled,
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::CannotRun(error)
    }
}

impl Error {
    /// A whole message about `program`.
    pub fn about(&self, program: impl fmt::Display) -> String {
        match self {
            Error::CannotRun(error) => format!("cannot run {program}: {error}"),
            Error::TimeLimit(time) => {
                format!("{program} gave no answer within {time:?}, and was stopped")
            }
            Error::OutputLimit(bytes) => {
                format!("{program} wrote more than {} MiB, and was stopped", bytes >> 20)
            }
            Error::Cancelled => format!("{program} was cancelled"),
        }
    }
}

/// A process that waits for its input. Dropping it kills it.
///
/// A pipeline starts all its processes, so that they load side by side, and then finishes each
/// with the output of the one before.
pub(crate) struct Process {
    group: ProcessGroup,
    stdout: File,
    stderr: File,
    folder: Option<PathBuf>,
}

impl Process {
    pub fn start(command: &mut Command, errors: Stderr) -> io::Result<Process> {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let errors = if errors == Stderr::Apart { &stderr } else { &stdout };
        command.stdin(Stdio::piped()).stdout(stdout.try_clone()?).stderr(errors.try_clone()?);
        let folder = command.get_current_dir().map(Path::to_owned);
        Ok(Process { group: ProcessGroup::spawn(command)?, stdout, stderr, folder })
    }

    /// Gives the process its input and waits for it. The time limit counts from here.
    pub fn finish(mut self, input: &[u8], limits: &Limits) -> Result<Finished, Error> {
        let stdin = self.group.leader.stdin.take().filter(|_| !input.is_empty());
        if let Some(mut stdin) = stdin {
            let input = input.to_vec();
            // The process is free not to read it all. The write ends when the process does.
            thread::Builder::new().spawn(move || stdin.write_all(&input))?;
        }
        let status = self.wait(limits)?;
        let Process { group, stdout, stderr, .. } = self;
        drop(group);
        Ok(Finished { status, stdout: contents(stdout)?, stderr: contents(stderr)? })
    }

    fn wait(&mut self, limits: &Limits) -> Result<ExitStatus, Error> {
        let started = Instant::now();
        while !limits.cancellation.is_cancelled() {
            let status = self.group.leader.wait_timeout(CHECK_PERIOD)?;
            if self.bytes_written()? > limits.output_bytes {
                return Err(Error::OutputLimit(limits.output_bytes));
            }
            match status {
                Some(status) => return Ok(status),
                None if started.elapsed() > limits.time => {
                    return Err(Error::TimeLimit(limits.time));
                }
                None => {}
            }
        }
        Err(Error::Cancelled)
    }

    fn bytes_written(&self) -> io::Result<u64> {
        let printed = self.stdout.metadata()?.len() + self.stderr.metadata()?.len();
        Ok(printed + self.folder.as_deref().map_or(0, folder_bytes))
    }
}

fn folder_bytes(folder: &Path) -> u64 {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let bytes = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => folder_bytes(&entry.path()),
        Ok(metadata) => metadata.len(),
        Err(_) => 0,
    };
    entries.map(bytes).sum()
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

//! Runs a plan: its lists, pipes and redirections.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::process::ExitStatus;

use super::folder::Folder;
use super::plan::{Expects, Plan, Sink, Stage};
use super::{Failure, Test};
use crate::syntax::lit::shell::Runs;
use crate::tools::process::{Error, Finished, Process, Stderr};
use crate::tools::{Tool, guard};

/// A stage that has run.
pub(super) struct Done<'s> {
    pub stage: &'s Stage,
    pub status: ExitStatus,
    /// It ended as the stage expects.
    pub succeeded: bool,
    pub stdin: Vec<u8>,
    /// What it passed on to the next stage.
    pub piped: Vec<u8>,
    /// Its standard error, with its standard output if the two went to one place.
    pub messages: Vec<u8>,
}

/// A stage that could not start or was stopped, and a whole message.
type Stopped<'s> = (&'s Stage, String);

impl Test<'_> {
    /// As in a shell, the last pipeline to run decides. It fails if any of its stages does.
    pub(super) fn run_plan(&self, plan: &Plan, folder: &Folder) -> Vec<Failure> {
        let mut failures = Vec::new();
        for (runs, stages) in &plan.pipelines {
            match (runs, failures.is_empty()) {
                (Runs::AfterSuccess, false) | (Runs::AfterFailure, true) => continue,
                _ => {}
            }
            failures = match self.run_pipeline(stages, folder) {
                Ok(done) => self.failures(plan.run_line, &done, folder),
                Err((stage, why)) => return vec![Failure::new(stage.span, plan.run_line, why)],
            };
        }
        failures
    }

    pub(super) fn run_pipeline<'s>(
        &self,
        stages: &'s [Stage],
        folder: &Folder,
    ) -> Result<Vec<Done<'s>>, Stopped<'s>> {
        let start = |stage| self.start(stage, folder).map_err(|why| (stage, why));
        let processes = stages.iter().map(start).collect::<Result<Vec<_>, _>>()?;
        let mut all: Vec<Done> = Vec::new();
        for (stage, process) in stages.iter().zip(processes) {
            let piped = all.last_mut().map(|previous| std::mem::take(&mut previous.piped));
            let done = self.finish(stage, process, piped.unwrap_or_default(), folder);
            all.push(done.map_err(|error| (stage, error.about(stage.tool.name())))?);
        }
        Ok(all)
    }

    fn start(&self, stage: &Stage, folder: &Folder) -> Result<Process, String> {
        if self.cancellation.is_cancelled() {
            return Err(Error::Cancelled.about(stage.tool.name()));
        }
        if stage.tool == Tool::SplitFile {
            // An earlier command may have written the file that is split.
            for bytes in stage.arguments.iter().flat_map(|word| fs::read(folder.file(word))) {
                guard::check_part_names(&String::from_utf8_lossy(&bytes))?;
            }
        }
        let mut command = self.toolbox.command(stage.tool, &folder.scratch)?;
        command.args(stage.arguments.iter().map(|argument| folder.expand(argument)));
        let stderr = if stage.stdout == stage.stderr { Stderr::WithStdout } else { Stderr::Apart };
        Process::start(&mut command, stderr)
            .map_err(|error| Error::from(error).about(command.get_program().display()))
    }

    fn finish<'s>(
        &self,
        stage: &'s Stage,
        process: Process,
        piped: Vec<u8>,
        folder: &Folder,
    ) -> Result<Done<'s>, Error> {
        let stdin = stage.stdin.as_ref().map_or(Ok(piped), |path| fs::read(folder.file(path)))?;
        let Finished { status, stdout, stderr } =
            process.finish(&stdin, &self.toolbox.limits(&self.cancellation))?;
        let mut piped = Vec::new();
        deliver(&stdout, &stage.stdout, folder, &mut piped)?;
        let is_merged = stage.stdout == stage.stderr;
        if !is_merged {
            deliver(&stderr, &stage.stderr, folder, &mut piped)?;
        }
        let succeeded = ending(status) == stage.expects;
        let messages = if is_merged { stdout } else { stderr };
        Ok(Done { stage, status, succeeded, stdin, piped, messages })
    }
}

fn deliver(bytes: &[u8], sink: &Sink, folder: &Folder, pipe: &mut Vec<u8>) -> io::Result<()> {
    match sink {
        Sink::Pipe => pipe.write_all(bytes),
        Sink::Terminal | Sink::Null => Ok(()),
        Sink::File { path, appends } => {
            let mut options = OpenOptions::new();
            options.create(true).write(true).append(*appends).truncate(!appends);
            options.open(folder.file(path))?.write_all(bytes)
        }
    }
}

pub(super) fn ending(status: ExitStatus) -> Expects {
    match status.code() {
        Some(0) => Expects::Success,
        // On Windows, `abort` exits with 3 and an exception with a negative status.
        Some(..0 | 3) if cfg!(windows) => Expects::Crash,
        Some(_) => Expects::Failure,
        None => Expects::Crash,
    }
}

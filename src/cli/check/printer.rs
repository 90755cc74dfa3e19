//! Prints reports in the order of the files, whatever order they arrive in, and keeps the score.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashMap;

use super::render::Style;
use crate::base::counted;
use crate::base::{Diagnostic, Severity};
use crate::cli::output;

/// A run that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// The result for one file.
pub(super) struct Report {
    text: String,
    counts: Counts,
}

impl Report {
    pub fn new(text: String, diagnostics: &[Diagnostic]) -> Report {
        let mut counts = Counts { checked: 1, ..Counts::default() };
        for diagnostic in diagnostics {
            match diagnostic.severity {
                Severity::Error if diagnostic.expected => counts.expected += 1,
                Severity::Error => counts.errors += 1,
                Severity::Warning => counts.warnings += 1,
                Severity::Hint => counts.hints += 1,
            }
        }
        Report { text, counts }
    }
}

pub(super) struct Printer {
    style: Style,
    stdout: BufWriter<Box<dyn Write + Send>>,
    /// Someone is watching, so output is not held back, and a long run shows its progress.
    is_interactive: bool,
    failure: Option<io::Error>,
    total: usize,
    printed: usize,
    /// Reports that wait for an earlier one.
    waiting: FxHashMap<usize, Result<Report, String>>,
    counts: Counts,
    started: Instant,
    progress: Option<ProgressBar>,
}

impl Printer {
    pub fn new(total: usize, style: Style) -> Printer {
        let stdout: Box<dyn Write + Send> = match style {
            // This also makes a Windows console understand the colours.
            Style::Coloured => Box::new(anstream::AutoStream::always(io::stdout())),
            Style::Plain | Style::Json => Box::new(io::stdout()),
        };
        Printer {
            style,
            stdout: BufWriter::new(stdout),
            is_interactive: total > 1 && io::stderr().is_terminal(),
            failure: None,
            total,
            printed: 0,
            waiting: FxHashMap::default(),
            counts: Counts::default(),
            started: Instant::now(),
            progress: None,
        }
    }

    /// Takes the report on file number `index`. Breaks once nobody reads the output.
    pub fn add(&mut self, index: usize, report: Result<Report, String>) -> ControlFlow<()> {
        self.waiting.insert(index, report);
        while let Some(report) = self.waiting.remove(&self.printed) {
            self.printed += 1;
            let is_silent = report.as_ref().is_ok_and(|report| report.text.is_empty());
            match self.progress.clone() {
                Some(progress) if !is_silent => progress.suspend(|| self.print(report)),
                _ => self.print(report),
            }
        }
        if self.is_interactive && self.started.elapsed() > PATIENCE {
            let progress = self.progress.get_or_insert_with(|| progress_bar(self.total));
            progress.set_position((self.printed + self.waiting.len()) as u64);
        }
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn finish(mut self) -> ExitCode {
        if let Some(progress) = &self.progress {
            progress.finish_and_clear();
        }
        let summary = if self.style == Style::Json { String::new() } else { self.counts.summary() };
        self.write(&summary, true);
        self.failure.as_ref().and_then(output::write_failure).unwrap_or(self.counts.status())
    }

    fn print(&mut self, report: Result<Report, String>) {
        match report {
            Ok(report) => {
                self.counts.add(&report.counts);
                self.write(&report.text, self.is_interactive);
            }
            Err(message) => {
                self.counts.unchecked += 1;
                self.write("", true);
                output::fail(message);
            }
        }
    }

    fn write(&mut self, text: &str, flush: bool) {
        if self.failure.is_none() {
            let written = self.stdout.write_all(text.as_bytes());
            self.failure =
                written.and_then(|()| if flush { self.stdout.flush() } else { Ok(()) }).err();
        }
    }
}

fn progress_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Checking [{bar:30}] {pos}/{len} files");
    ProgressBar::new(total as u64)
        .with_style(style.expect("the template is valid").progress_chars("=> "))
}

#[derive(Default)]
struct Counts {
    checked: usize,
    unchecked: usize,
    errors: usize,
    expected: usize,
    warnings: usize,
    hints: usize,
}

impl Counts {
    fn add(&mut self, other: &Counts) {
        self.checked += other.checked;
        self.errors += other.errors;
        self.expected += other.expected;
        self.warnings += other.warnings;
        self.hints += other.hints;
    }

    fn summary(&self) -> String {
        let kinds = [
            (self.errors, "error"),
            (self.warnings, "warning"),
            (self.hints, "hint"),
            (self.expected, "expected error"),
        ];
        let found: Vec<_> =
            kinds.iter().filter(|kind| kind.0 > 0).map(|kind| counted(kind.0, kind.1)).collect();
        let found = if found.is_empty() { "no problems".into() } else { found.join(", ") };
        let mut sentences = Vec::new();
        if self.checked > 0 {
            sentences.push(format!("Checked {}: {found}.", counted(self.checked, "file")));
        }
        if self.unchecked > 0 {
            sentences.push(format!("Could not check {}.", counted(self.unchecked, "path")));
        }
        sentences.join(" ") + "\n"
    }

    fn status(&self) -> ExitCode {
        ExitCode::from(if self.unchecked > 0 { output::TROUBLE } else { u8::from(self.errors > 0) })
    }
}

//! `mir-lsp test`: runs the RUN lines of many files at once, and reports them in order.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::check::files;
use super::check::render::Style;
use super::flags::{self, Format, ToolFlags};
use super::input::Input;
use super::output::{self, printable};
use crate::base::{LineIndex, counted};
use crate::ide::{self, Settings};
use crate::tables::import::Checkout;
use crate::tools::process::Cancellation;
use crate::tools::test::{Status, Test, Verdict};
use crate::tools::{Tool, parallel};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders to search for `.mir` files, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The major version of LLVM that llc should have; a result from another one says so
    #[arg(long, value_name = "N", value_parser = flags::major_version)]
    llvm: Option<u32>,
    #[command(flatten)]
    tools: ToolFlags,
}

pub(super) fn run(args: Args) -> ExitCode {
    let files: Vec<_> = files::expand(args.paths.clone()).into_iter().enumerate().collect();
    let style = Style::new(args.format);
    let printer = Mutex::new(Printer::new(files.len(), style));
    let cancellation = Cancellation::default();
    parallel::map(&files, |(index, file)| {
        if cancellation.is_cancelled() {
            return;
        }
        let report = file.clone().and_then(|path| test_file(&path, &args, style, &cancellation));
        if printer.lock().expect("printing does not panic").add(*index, report).is_err() {
            // Nobody reads the output any more.
            cancellation.cancel();
        }
    });
    printer.into_inner().expect("printing does not panic").finish()
}

struct Report {
    status: Status,
    /// It was skipped for want of a tool or a scratch folder, not for anything in the file.
    is_trouble: bool,
    llc: Option<String>,
    text: String,
}

#[derive(Serialize)]
struct JsonResult<'a> {
    file: &'a str,
    status: &'a str,
    reason: Option<&'a str>,
    failures: Vec<JsonFailure<'a>>,
    llc: Option<&'a str>,
    note: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonFailure<'a> {
    line: u32,
    run_line: usize,
    message: &'a str,
}

fn test_file(
    path: &Path,
    args: &Args,
    style: Style,
    cancellation: &Cancellation,
) -> Result<Report, String> {
    let input = Input::read(path)?;
    let toolbox = args.tools.toolbox(input.path.as_deref());
    let test = Test::new(&input.text, input.path.as_deref(), &toolbox, cancellation.clone());
    let outcome = test.run(None);
    let is_trouble = outcome.is_err();
    let verdict = outcome.unwrap_or_else(|why| Verdict::because(Status::Skipped, why));
    let llc = toolbox.find(Tool::Llc).ok().map(|llc| llc.display().to_string());
    let note = version_note(&test, &input, args.llvm, verdict.status);

    let mut text = String::new();
    if style == Style::Json {
        let lines = LineIndex::new(&input.text);
        let failures = verdict.failures.iter().map(|failure| JsonFailure {
            line: lines.line(failure.span.start) + 1,
            run_line: failure.run_line + 1,
            message: &failure.message,
        });
        let result = JsonResult {
            file: &input.name,
            status: verdict.status.name(),
            reason: verdict.reason.as_deref(),
            failures: failures.collect(),
            llc: llc.as_deref(),
            note: note.as_deref(),
        };
        output::push_json_line(&mut text, &result);
    } else {
        let remarks = verdict.reason.iter().chain(&note).map(|remark| format!(": {remark}"));
        let (status, remarks) = (verdict.status.name(), remarks.collect::<String>());
        text = printable(&format!("{status:7} {}{remarks}", input.name)) + "\n";
        let diagnostics: Vec<_> = verdict.failures.iter().map(|it| test.diagnostic(it)).collect();
        text += &style.render(&input.name, &input.text, &diagnostics);
    }
    Ok(Report { status: verdict.status, is_trouble, llc, text })
}

/// Asking llc for its version takes most of the time of a small test, so a test that passes is
/// spared it unless a version was chosen for the file.
fn version_note(test: &Test, input: &Input, llvm: Option<u32>, status: Status) -> Option<String> {
    let chosen = llvm.or_else(|| Some(Checkout::enclosing(input.path.as_ref()?)?.version()));
    let version = match (status, chosen) {
        (Status::Skipped, _) | (Status::Passed, None) => return None,
        (_, Some(version)) => version,
        (Status::Failed, None) => {
            ide::target_info(&input.snapshot(Settings::default()).ok()?)?.llvm
        }
    };
    test.llc().ok()?.version_note(version)
}

struct Printer {
    style: Style,
    progress: ProgressBar,
    /// Reports that wait for an earlier one.
    waiting: FxHashMap<usize, Result<Report, String>>,
    printed: usize,
    statuses: Vec<Status>,
    has_trouble: bool,
    last_llc: Option<String>,
    write_failure: Option<ExitCode>,
}

impl Printer {
    fn new(total: usize, style: Style) -> Printer {
        let template = ProgressStyle::with_template("Testing [{bar:30}] {pos}/{len} files");
        let template = template.expect("the template is valid").progress_chars("=> ");
        // It draws only on a terminal.
        let progress =
            if total > 1 { ProgressBar::new(total as u64) } else { ProgressBar::hidden() };
        Printer {
            style,
            progress: progress.with_style(template),
            waiting: FxHashMap::default(),
            printed: 0,
            statuses: Vec::new(),
            has_trouble: false,
            last_llc: None,
            write_failure: None,
        }
    }

    fn add(&mut self, index: usize, report: Result<Report, String>) -> io::Result<()> {
        self.waiting.insert(index, report);
        self.progress.inc(1);
        while let Some(report) = self.waiting.remove(&self.printed) {
            self.printed += 1;
            self.progress.clone().suspend(|| self.print(report))?;
        }
        Ok(())
    }

    fn print(&mut self, report: Result<Report, String>) -> io::Result<()> {
        let Ok(mut report) = report.map_err(output::fail) else {
            self.has_trouble = true;
            return Ok(());
        };
        self.has_trouble |= report.is_trouble;
        self.statuses.push(report.status);
        if self.style != Style::Json
            && let Some(llc) = report.llc.filter(|llc| Some(llc) != self.last_llc.as_ref())
        {
            report.text.insert_str(0, &format!("Using {}\n", printable(&llc)));
            self.last_llc = Some(llc);
        }
        self.write(&report.text)
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let written = anstream::stdout().write_all(text.as_bytes());
        written.inspect_err(|error| self.write_failure = output::write_failure(error))
    }

    fn finish(mut self) -> ExitCode {
        self.progress.finish_and_clear();
        let count = |status| self.statuses.iter().filter(|&&each| each == status).count();
        let counts = [Status::Passed, Status::Failed, Status::Skipped].map(|it| (count(it), it));
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts.map(|(count, it)| format!("{count} {}", it.name())).collect();
        if self.style != Style::Json && !counts.is_empty() {
            let tests = counted(self.statuses.len(), "test");
            _ = self.write(&format!("{tests}: {}.\n", counts.join(", ")));
        }
        let has_failed = self.statuses.contains(&Status::Failed);
        let status = if self.has_trouble { output::TROUBLE } else { u8::from(has_failed) };
        self.write_failure.unwrap_or(status.into())
    }
}

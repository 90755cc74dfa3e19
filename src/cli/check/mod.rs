//! `mir-lsp check`: diagnostics for many files, found in parallel and printed in order.

pub(super) mod files;
mod printer;
pub(super) mod render;

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use self::printer::{Printer, Report};
use self::render::Style;
use super::flags::{self, Format, TargetFlags};
use super::input::Input;
use super::output;
use crate::base::{Diagnostic, Sorting, settings};
use crate::ide::{self, Host, Settings, Snapshot};
use crate::tables::import::Catalog;
use crate::tools::process::Cancellation;
use crate::tools::second_opinion;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders to search for `.mir` files, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Turn off a warning or hint; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    disable: Vec<String>,
    /// Also have this llc load each file, and report what only it finds
    #[arg(long, value_name = "PATH", value_parser = program)]
    llc: Option<PathBuf>,
    /// How long llc may take over one file
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = flags::seconds, requires = "llc")]
    llc_timeout: Duration,
    #[command(flatten)]
    target: TargetFlags,
}

/// A bare name is looked up on the `PATH`; anything else is relative to the working folder.
fn program(text: &str) -> std::io::Result<PathBuf> {
    if text.contains(std::path::is_separator) { std::path::absolute(text) } else { Ok(text.into()) }
}

pub(super) fn run(args: Args) -> ExitCode {
    let checker = match Checker::new(&args) {
        Ok(checker) => checker,
        Err(message) => return output::fail(message),
    };
    let files = files::expand(args.paths);
    let printer = Mutex::new(Printer::new(files.len(), checker.style));
    let catalog = Catalog::load();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut host = Host::with_catalog(catalog.clone());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(file) = files.get(index) else { break };
            let report = file.clone().and_then(|path| checker.check_or_recover(&mut host, &path));
            if printer.lock().expect("printing does not panic").add(index, report).is_break() {
                break;
            }
        }
        // The process is about to end, which frees it faster.
        std::mem::forget(host);
    };
    thread::scope(|scope| {
        for _ in 1..worker_count(files.len()) {
            // If the system has no thread to spare, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    // Damage inside an import shows only once its tables have been used.
    catalog.problems().iter().for_each(output::warn);
    printer.into_inner().expect("printing does not panic").finish()
}

fn worker_count(files: usize) -> usize {
    match files {
        // Even asking how many cores there are takes a noticeable part of a small run.
        0 | 1 => 1,
        _ => thread::available_parallelism().map_or(1, NonZero::get).min(files),
    }
}

/// What is the same for every file.
struct Checker {
    settings: Settings,
    style: Style,
    llc: Option<(PathBuf, Duration)>,
}

impl Checker {
    fn new(args: &Args) -> Result<Checker, String> {
        args.disable.iter().try_for_each(|name| settings::check_disabled(name))?;
        let settings = Settings { disabled: args.disable.clone(), ..args.target.settings()? };
        if let Some(llc) = &args.llc {
            // Better said once here than once for each file.
            second_opinion::try_program(llc, args.llc_timeout)?;
        }
        let llc = args.llc.clone().map(|llc| (llc, args.llc_timeout));
        Ok(Checker { settings, style: Style::new(args.format), llc })
    }

    /// A panic costs only the file that caused it.
    fn check_or_recover(&self, host: &mut Host, path: &Path) -> Result<Report, String> {
        catch_unwind(AssertUnwindSafe(|| self.check(host, path))).unwrap_or_else(|_| {
            *host = Host::with_catalog(host.catalog().clone());
            Err(format!("cannot check {}: this is a bug in mir-lsp", path.display()))
        })
    }

    fn check(&self, host: &mut Host, path: &Path) -> Result<Report, String> {
        let input = Input::read(path)?;
        let file = host.open(input.path.as_deref(), input.text, self.settings.clone());
        let snapshot = host.snapshot(file);
        let report = self.diagnostics(&snapshot).map(|diagnostics| {
            Report::new(self.style.render(&input.name, snapshot.text(), &diagnostics), &diagnostics)
        });
        drop(snapshot);
        host.close_unedited(file);
        report
    }

    fn diagnostics(&self, snapshot: &Snapshot) -> Result<Vec<Diagnostic>, String> {
        let mut diagnostics = ide::diagnostics(snapshot);
        if let Some((llc, timeout)) = &self.llc {
            let request = second_opinion::Request::new(snapshot, &diagnostics);
            diagnostics.extend(request.run(llc, *timeout, Cancellation::default())?);
            diagnostics.order_by_key(|diagnostic| diagnostic.span.start);
        }
        Ok(diagnostics)
    }
}

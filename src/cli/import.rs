//! `mir-lsp import`: makes, lists and removes tables for the user's own LLVM.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::tables::Target;
use crate::tables::import::{Catalog, Checkout, Import};
use crate::tools::import::{self, Progress};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").required(true))]
pub(super) struct Args {
    /// An LLVM build folder or install prefix
    #[arg(value_name = "DIR", group = "job")]
    folder: Option<PathBuf>,
    /// List the imports
    #[arg(long, group = "job")]
    list: bool,
    /// Remove imports: give a version, the folder that was imported, `damaged` or `all`
    #[arg(long, value_name = "WHICH", group = "job")]
    remove: Option<String>,
    /// Write packed tables for embedding into this folder, and store nothing.
    #[arg(long, value_name = "FOLDER", requires = "folder", hide = true)]
    bundle: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> ExitCode {
    let report = match (&args.folder, &args.bundle, &args.remove) {
        (Some(folder), Some(destination), _) => bundle(folder, destination),
        (Some(folder), None, _) => add(folder),
        (None, _, Some(which)) => remove(which),
        (None, _, None) => Ok(list()),
    };
    report.map_or_else(output::fail, output::print)
}

fn add(folder: &Path) -> Result<String, String> {
    let imported = with_progress(|progress| import::import(folder, progress))?;
    imported.notes.iter().for_each(output::warn);
    Ok(format!("Imported {}", describe(&imported.import)?))
}

fn bundle(folder: &Path, destination: &Path) -> Result<String, String> {
    let packed = with_progress(|progress| import::bundle(folder, destination, progress))?;
    Ok(format!("Wrote {}\n", packed.display()))
}

/// Shows a bar on a terminal, and elsewhere a line for each step.
fn with_progress<T>(job: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return job(&|Progress { percent, message }| {
            _ = writeln!(std::io::stderr(), "[{percent:3}%] {message}");
        });
    }
    let style = ProgressStyle::with_template("{bar:30} {elapsed:>4} {wide_msg}");
    let bar = ProgressBar::new(100).with_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(500));
    let result = job(&|progress| {
        bar.set_position(progress.percent.into());
        bar.set_message(progress.message);
    });
    bar.finish_and_clear();
    result
}

fn list() -> String {
    let catalog = Catalog::load();
    let report: String = catalog.imports().filter_map(|import| describe(import).ok()).collect();
    catalog.problems().iter().for_each(output::warn);
    if report.is_empty() {
        "No imports. Make one with `mir-lsp import DIR`.\n".into()
    } else {
        report
    }
}

fn describe(import: &Import) -> Result<String, String> {
    let targets: Vec<&str> = import.llvm()?.targets().map(Target::name).collect();
    let mut text = format!("LLVM {} from {}\n", import.full_version(), import.folder().display());
    text += &format!("  targets:  {}\n", targets.join(" "));
    if let Some(checkout) = import.checkout() {
        text += &format!("  checkout: {}\n", checkout.display());
    }
    text += &format!("  file:     {}\n", import.path().display());
    let checkout = import.checkout().and_then(Checkout::enclosing);
    if import.is_older_than_build() {
        text += "  It is older than its build: import it again.\n";
    } else if let Some(staleness) = checkout.and_then(|checkout| import.staleness(&checkout)) {
        text += &format!("  {staleness}: build and import it again.\n");
    }
    Ok(text)
}

fn remove(which: &str) -> Result<String, String> {
    let removed = Catalog::load().remove(which)?;
    if removed.is_empty() {
        return Err(format!("no import matches `{which}`; see `mir-lsp import --list`"));
    }
    Ok(removed.iter().map(|path| format!("Removed {}\n", path.display())).collect())
}

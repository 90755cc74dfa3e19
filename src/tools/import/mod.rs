//! Makes tables for the user's own LLVM, by compiling the probe against it and running that.

mod cmake;
mod compile;
mod operand_names;
mod programs;
#[cfg(test)]
mod tests;
mod toolchain;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::compile::Probe;
use self::toolchain::Toolchain;
use super::parallel;
use super::process::Scratch;
use crate::tables::import::encode::{self, Backend};
use crate::tables::import::{Import, Result, cannot, store};
use crate::tables::{Section, tablegen};

/// The step that an import has reached.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub message: String,
    pub percent: u32,
}

#[derive(Debug)]
pub(crate) struct Imported {
    pub import: Import,
    /// What the tables lack, and why.
    pub notes: Vec<String>,
}

/// Stores tables for the LLVM in `folder`, a build folder or an install prefix, in place of any
/// earlier import of it. This blocks for a minute or more; `progress` is called from any thread.
pub(crate) fn import(folder: &Path, progress: impl Fn(Progress) + Sync) -> Result<Imported> {
    let store = store::folder().ok_or("cannot find your data folder: set XDG_DATA_HOME")?;
    let toolchain = Toolchain::find(folder)?;
    store::prepare(&store)?;
    // Taken first, so that a rebuild during the import marks the import as out of date.
    let origin = toolchain.origin();
    let (tables, notes) = make_tables(&toolchain, &progress)?;
    Ok(Imported { import: store::save(&store, origin, &tables)?, notes })
}

/// Writes the packed tables that `build.rs` embeds into `destination`, and returns their path.
pub(crate) fn bundle(
    folder: &Path,
    destination: &Path,
    progress: impl Fn(Progress) + Sync,
) -> Result<PathBuf> {
    let toolchain = Toolchain { source: None, ..Toolchain::find(folder)? };
    let (tables, notes) = make_tables(&toolchain, &progress)?;
    if !notes.is_empty() {
        return Err(format!("bundled tables must be complete, but:\n{}", notes.join("\n")));
    }
    let scratch = scratch_folder()?;
    let unpacked = scratch.path().join("tables");
    std::fs::write(&unpacked, tables).map_err(|error| cannot("write", &unpacked, &error))?;
    let packed = destination.join(format!("llvm-{}.tables.zst", toolchain.major));
    programs::output(
        Command::new("zstd").args(["-q", "-f", "-19"]).arg(unpacked).arg("-o").arg(&packed),
    )?;
    Ok(packed)
}

fn scratch_folder() -> Result<Scratch> {
    Scratch::new().map_err(|error| format!("cannot make a temporary folder: {error}"))
}

/// The share of an import's time that goes into compiling the probe.
const COMPILE_PERCENT: usize = 20;

fn make_tables(
    toolchain: &Toolchain,
    progress: &(impl Fn(Progress) + Sync),
) -> Result<(Vec<u8>, Vec<String>)> {
    let report =
        |message: String, percent: usize| progress(Progress { message, percent: percent as u32 });
    let scratch = scratch_folder()?;
    let probe = Probe::compile(toolchain, scratch.path(), |message| report(message, 0))?;
    let release = probe.run(["release"])?;
    let backends = encode::backends(&release)?;

    let done = AtomicUsize::new(0);
    let read = |backend: &Backend| {
        let share = (100 - COMPILE_PERCENT) * done.load(Ordering::Relaxed) / backends.len();
        report(format!("reading {}", backend.name), COMPILE_PERCENT + share);
        let result = read_backend(toolchain, &probe, &release, backend, scratch.path());
        done.fetch_add(1, Ordering::Relaxed);
        result
    };
    // llvm-tblgen can take gigabytes, so only a few run at once.
    let results = parallel::map_on_at_most(4, &backends, read);

    let mut notes = probe.notes();
    notes.extend(probe.failures(&release, Section::OF_RELEASE, "LLVM"));
    let (mut generic, mut targets) = (None, Vec::new());
    for (backend, result) in backends.iter().zip(results) {
        match result {
            Ok(read) => {
                generic.get_or_insert(read.generic);
                targets.push((backend, read.tables));
                notes.extend(read.notes);
            }
            Err(cause) => notes.push(format!("{} is left out: {cause}", backend.name)),
        }
    }
    let generic = generic
        .ok_or_else(|| format!("found no usable target in this LLVM\n{}", notes.join("\n")))?;
    Ok((encode::release(&toolchain.version, &release, generic, targets)?, notes))
}

struct BackendTables {
    tables: Vec<u8>,
    generic: Vec<u8>,
    notes: Vec<String>,
}

fn read_backend(
    toolchain: &Toolchain,
    probe: &Probe,
    release: &str,
    backend: &Backend,
    scratch: &Path,
) -> Result<BackendTables> {
    let spellings = backend.spellings.iter().map(|(spelling, _)| spelling.as_str());
    let mut output = probe.run(std::iter::once("target").chain(spellings))?;
    let table = (backend.name == encode::named_operands::BACKEND)
        .then(|| operand_names::named_operand_table(toolchain, &output, scratch));
    // It also says what each pseudo is printed as.
    output.extend(table.iter().flatten().map(String::as_str));
    let mut notes = probe.failures(&output, Section::OF_TARGET, &backend.name);
    let mut names = tablegen::generic_operand_names(&toolchain.headers()?);
    match operand_names::read(toolchain, &backend.name, &output, table) {
        Ok(own) => names.extend(own),
        Err(cause) => {
            notes.push(format!("{} has no operand names of its own: {cause}", backend.name))
        }
    }
    let tables = encode::target(backend, &output, &names)?;
    Ok(BackendTables { tables, generic: encode::generic_target(release, &output, &names)?, notes })
}

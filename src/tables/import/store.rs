//! Imports on disk. Each is one file: a line of JSON that says where it came from, then the tables.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::{Checkout, Result, cannot};
use crate::base::Sorting;
use crate::tables::{Llvm, format};

const EXTENSION: &str = "tables";
const MAX_ORIGIN_SIZE: u64 = 1 << 16;

/// Where this user's imports are. It need not exist.
pub(crate) fn folder() -> Option<PathBuf> {
    let native = etcetera::base_strategy::choose_native_strategy().ok();
    folder_on(std::env::consts::OS, native, std::env::var_os("XDG_DATA_HOME").map(PathBuf::from))
}

/// `XDG_DATA_HOME` counts on every system. On Windows, imports are too large to roam, and the
/// local data folder is the one that etcetera calls the cache.
pub(super) fn folder_on(
    system: &str,
    native: Option<impl BaseStrategy>,
    xdg_data_home: Option<PathBuf>,
) -> Option<PathBuf> {
    let native = native
        .map(|native| if system == "windows" { native.cache_dir() } else { native.data_dir() });
    let data = xdg_data_home.into_iter().chain(native).find(|folder| folder.is_absolute())?;
    Some(data.join("mir-lsp").join("imports"))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub version: String,
    pub major: u32,
    pub folder: PathBuf,
    pub checkout: Option<PathBuf>,
    /// What the checkout had checked out. The first release did not record it.
    #[serde(default)]
    pub branch: Option<String>,
    pub libraries: PathBuf,
    /// When the newest library was written, in milliseconds since 1970.
    pub built: u64,
    /// Of the tables that follow.
    pub size: u64,
}

/// When the newest of LLVM's libraries in this folder was written.
pub(crate) fn last_built(libraries: &Path) -> u64 {
    let entries = fs::read_dir(libraries).into_iter().flatten().flatten();
    (entries.filter(|entry| entry.file_name().to_string_lossy().contains("LLVM")))
        .filter_map(|entry| {
            entry.path().metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()
        })
        .max()
        .map_or(0, |time| time.as_millis() as u64)
}

/// Identifies one state of a stored file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stamp {
    pub path: PathBuf,
    modified: Option<SystemTime>,
    size: u64,
}

/// The files in `store`, the most recent first.
pub(super) fn stamps(store: &Path) -> Vec<Stamp> {
    let paths = fs::read_dir(store).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut stamps: Vec<Stamp> = (paths
        .filter(|path| path.extension() == Some(EXTENSION.as_ref())))
    .filter_map(|path| {
        let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Stamp { modified: metadata.modified().ok(), size: metadata.len(), path })
    })
    .collect();
    stamps.order_by(|a, b| (b.modified, &b.path).cmp(&(a.modified, &a.path)));
    stamps
}

/// A stored import. Its tables are read on first use.
#[derive(Clone, Debug)]
pub(crate) struct Import(Arc<Stored>);

#[derive(Debug)]
struct Stored {
    path: PathBuf,
    origin: Origin,
    tables: OnceLock<Result<Llvm>>,
}

impl Import {
    /// Reads only the first line.
    pub(super) fn open(path: &Path) -> Result<Import> {
        let (origin, _) = read_origin(path).map_err(|cause| damaged(path, &cause))?;
        Ok(Import(Arc::new(Stored { path: path.into(), origin, tables: OnceLock::new() })))
    }

    /// The tables, or a message that says what is wrong with them.
    pub fn llvm(&self) -> std::result::Result<Llvm, &str> {
        let read = || read_tables(self.path()).map_err(|cause| damaged(self.path(), &cause));
        self.0.tables.get_or_init(read).as_ref().copied().map_err(String::as_str)
    }

    /// What went wrong, if the tables have been asked for.
    pub(super) fn problem(&self) -> Option<&str> {
        self.0.tables.get()?.as_ref().err().map(String::as_str)
    }

    /// The major version.
    pub fn version(&self) -> u32 {
        self.0.origin.major
    }

    pub fn full_version(&self) -> &str {
        &self.0.origin.version
    }

    /// The build folder or install prefix that it was made from.
    pub fn folder(&self) -> &Path {
        &self.0.origin.folder
    }

    /// The root of the checkout that was built.
    pub fn checkout(&self) -> Option<&Path> {
        self.0.origin.checkout.as_deref()
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub fn is_of(&self, checkout: &Checkout) -> bool {
        self.checkout() == Some(checkout.root())
    }

    /// Why it may no longer describe its own checkout. A rebuild shows only in a checkout that has
    /// been through [`super::Catalog::note_rebuilds`].
    pub fn staleness(&self, checkout: &Checkout) -> Option<Staleness> {
        let branches = self.0.origin.branch.as_deref().zip(checkout.branch());
        if self.version() != checkout.version() || branches.is_some_and(|(then, now)| then != now) {
            return Some(Staleness::OtherBranch);
        }
        checkout.rebuilt.iter().any(|path| path == self.path()).then_some(Staleness::Rebuilt)
    }

    /// Whether LLVM has been rebuilt since. This looks at each of its libraries.
    pub fn is_older_than_build(&self) -> bool {
        last_built(&self.0.origin.libraries) > self.0.origin.built
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Staleness {
    OtherBranch,
    Rebuilt,
}

impl std::fmt::Display for Staleness {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Staleness::OtherBranch => {
                "LLVM's checkout has changed branch since its tables were imported"
            }
            Staleness::Rebuilt => "LLVM has been rebuilt since its tables were imported",
        })
    }
}

fn damaged(path: &Path, cause: &str) -> String {
    format!(
        "ignoring the damaged import {}: {cause}. Run `mir-lsp import` on that LLVM again, or \
         `mir-lsp import --remove damaged`",
        path.display()
    )
}

/// Leaves the reader at the start of the tables.
fn read_origin(path: &Path) -> Result<(Origin, BufReader<File>)> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let size = file.metadata().map_err(|error| error.to_string())?.len();
    let mut reader = BufReader::new(file);
    let mut line = Vec::new();
    reader
        .by_ref()
        .take(MAX_ORIGIN_SIZE)
        .read_until(b'\n', &mut line)
        .map_err(|error| error.to_string())?;
    let origin: Origin =
        serde_json::from_slice(&line).map_err(|_| "its first line is unreadable")?;
    if size.checked_sub(line.len() as u64) != Some(origin.size) {
        return Err("it has the wrong length".into());
    }
    Ok((origin, reader))
}

fn read_tables(path: &Path) -> Result<Llvm> {
    let (origin, mut reader) = read_origin(path)?;
    let tables = format::leak_buffer(origin.size as usize);
    reader.read_exact(tables).map_err(|error| error.to_string())?;
    Llvm::from_file(tables)
}

/// Fails early if the result of a long import could not be stored.
pub(crate) fn prepare(store: &Path) -> Result<()> {
    let attempt = fs::create_dir_all(store).and_then(|()| tempfile::tempfile_in(store));
    attempt.map(drop).map_err(|error| cannot("write to", store, &error))
}

/// Readers see the old file or the new one, never a part.
pub(crate) fn save(store: &Path, origin: Origin, tables: &[u8]) -> Result<Import> {
    let origin = Origin { size: tables.len() as u64, ..origin };
    let id = rustc_hash::FxBuildHasher.hash_one(&origin.folder) as u32;
    let path = store.join(format!("llvm-{}-{id:08x}.{EXTENSION}", origin.major));
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(store)?;
        writeln!(file, "{}", serde_json::to_string(&origin)?)?;
        file.write_all(tables)?;
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    write().map_err(|error| cannot("write", &path, &error))?;
    // The same folder may have held another version before.
    for stamp in stamps(store).iter().filter(|stamp| stamp.path != path) {
        if Import::open(&stamp.path).is_ok_and(|older| older.folder() == origin.folder) {
            remove(&stamp.path)?;
        }
    }
    Import::open(&path)
}

pub(super) fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|error| cannot("remove", path, &error))
}

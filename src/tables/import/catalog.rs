//! All the tables that there are to choose from: bundled and imported.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::store::{self, Import, Stamp};
use super::{Checkout, Result};
use crate::base::Sorting;
use crate::tables::Llvm;

/// A snapshot of the imports on disk. The default has only the bundled releases.
#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog(Arc<Snapshot>);

#[derive(Debug, Default)]
struct Snapshot {
    store: Option<PathBuf>,
    /// The most recent first.
    files: Vec<(Stamp, Result<Import>)>,
}

impl Catalog {
    /// Lists the user's imports, and reads one line of each.
    pub fn load() -> Catalog {
        store::folder().map(|store| Catalog::load_from(&store)).unwrap_or_default()
    }

    pub(super) fn load_from(store: &Path) -> Catalog {
        // Tables are never freed, so a file that has not changed must not be read twice.
        static OPENED: LazyLock<Mutex<FxHashMap<Stamp, Result<Import>>>> =
            LazyLock::new(Mutex::default);
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        let open = |stamp: Stamp| {
            let import =
                opened.entry(stamp.clone()).or_insert_with(|| Import::open(&stamp.path)).clone();
            (stamp, import)
        };
        let files = store::stamps(store).into_iter().map(open).collect();
        Catalog(Arc::new(Snapshot { store: Some(store.into()), files }))
    }

    fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        self.0.files.iter().map(|(stamp, _)| stamp)
    }

    /// Whether loading again would give the same. It costs one listing of a folder.
    pub fn is_current(&self) -> bool {
        self.0.store.as_deref().is_none_or(|store| store::stamps(store).iter().eq(self.stamps()))
    }

    /// A message for each damaged import. Damage inside the tables shows only once they have been
    /// used, so ask after choosing an LLVM.
    pub fn problems(&self) -> Vec<String> {
        let problem = |import: &Result<Import>| match import {
            Ok(import) => import.problem().map(String::from),
            Err(problem) => Some(problem.clone()),
        };
        self.0.files.iter().filter_map(|(_, import)| problem(import)).collect()
    }

    /// The most recent first.
    pub fn imports(&self) -> impl Iterator<Item = &Import> {
        self.0.files.iter().filter_map(|(_, import)| import.as_ref().ok())
    }

    /// Every major version, newest first. This reads no tables.
    pub fn versions(&self) -> Vec<u32> {
        let bundled = Llvm::bundled().iter().map(|llvm| llvm.version());
        let mut versions: Vec<u32> = self.imports().map(Import::version).chain(bundled).collect();
        versions.order_by_key(|&version| Reverse(version));
        versions.dedup();
        versions
    }

    /// The tables that could serve for `version` in `checkout`, each with its import if it is not
    /// bundled. The nearest release comes first; within one, the checkout's own imports do, and then
    /// those of installed packages. `is_named` says that the user asked for this version.
    pub fn nearest_first(
        &self,
        version: u32,
        checkout: Option<&Checkout>,
        is_named: bool,
    ) -> impl Iterator<Item = (Llvm, Option<&Import>)> {
        const OWN: u8 = 0;
        const SHARED: u8 = 1;
        const BUNDLED: u8 = 2;
        const FOREIGN: u8 = 3;
        let is_bundled = Llvm::bundled().iter().any(|llvm| llvm.version() == version);
        let rank = |import: &Import| match checkout {
            Some(checkout) if import.is_of(checkout) => Some(OWN),
            // Another checkout may be a fork. It stands in only for a later release that we lack.
            Some(_) if import.checkout().is_some() => {
                (!is_bundled && (is_named || import.version() < version)).then_some(FOREIGN)
            }
            _ => Some(SHARED),
        };
        let imported = self
            .imports()
            .filter_map(|import| Some((import.version(), rank(import)?, None, Some(import))));
        let bundled =
            Llvm::bundled().iter().map(|&llvm| (llvm.version(), BUNDLED, Some(llvm), None));
        let mut all: Vec<_> = imported.chain(bundled).collect();
        all.order_by_key(|&(own, rank, ..)| (own.abs_diff(version), own > version, rank));
        all.into_iter()
            .filter_map(|(.., llvm, import)| Some((llvm.or_else(|| import?.llvm().ok())?, import)))
    }

    pub fn knows_triple(&self, triple: &str) -> bool {
        let has_target = |llvm: Llvm| llvm.target_for_triple(triple).is_some();
        self.newest_first().any(has_target)
    }

    /// Looks at the libraries of each of the checkout's imported builds.
    pub fn note_rebuilds(&self, mut checkout: Checkout) -> Checkout {
        let rebuilt =
            self.imports().filter(|import| import.is_of(&checkout) && import.is_older_than_build());
        checkout.rebuilt = rebuilt.map(|import| import.path().into()).collect();
        checkout
    }

    /// The bundled tables that can stand in for `version`, if that is LLVM's main branch: the
    /// release after the newest bundled one. We know its syntax, though not its opcodes.
    pub fn stand_in_for_main_branch(version: u32) -> Option<Llvm> {
        Llvm::bundled().first().copied().filter(|newest| newest.version() + 1 == version)
    }

    /// The imports of a version, the most recent first, and then the bundled release. An import
    /// often has few targets, so a caller may want the first that has a file's target.
    pub fn of_version(&self, version: u32) -> impl Iterator<Item = Llvm> {
        let imported = self.imports().filter(move |import| import.version() == version);
        let bundled = Llvm::bundled().iter().copied().filter(move |llvm| llvm.version() == version);
        imported.filter_map(|import| import.llvm().ok()).chain(bundled)
    }

    /// An import wins over the bundled release.
    pub fn by_version(&self, version: u32) -> Option<Llvm> {
        self.of_version(version).next()
    }

    /// An import is read only when the iteration gets to it.
    pub fn newest_first(&self) -> impl Iterator<Item = Llvm> {
        self.versions().into_iter().flat_map(|version| self.of_version(version))
    }

    /// The most recent usable import from a build of this checkout, of its present release if any is.
    pub fn import_for(&self, checkout: &Checkout) -> Option<&Import> {
        let own = self.imports().filter(|import| import.is_of(checkout) && import.llvm().is_ok());
        own.min_by_key(|import| import.version() != checkout.version())
    }

    /// Deletes the imports that `what` names, and returns their files. It is a version, the folder
    /// that was imported, a stored file, `damaged` or `all`.
    pub fn remove(&self, what: &str) -> Result<Vec<PathBuf>> {
        let path = Path::new(what)
            .canonicalize()
            .or_else(|_| std::path::absolute(what))
            .unwrap_or_default();
        let is_named = |(stamp, import): &&(Stamp, Result<Import>)| match (what, import) {
            ("all", _) | ("damaged", Err(_)) => true,
            ("damaged", Ok(import)) => import.llvm().is_err(),
            _ if stamp.path == path || stamp.path.file_name() == Some(what.as_ref()) => true,
            (_, Ok(import)) => {
                what.parse() == Ok(import.version())
                    || what == import.full_version()
                    || import.folder() == path
            }
            (_, Err(_)) => false,
        };
        let named = self.0.files.iter().filter(is_named);
        named.map(|(stamp, _)| store::remove(&stamp.path).map(|()| stamp.path.clone())).collect()
    }
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Catalog) -> bool {
        self.stamps().eq(other.stamps())
    }
}

impl Eq for Catalog {}

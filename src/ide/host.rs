use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use salsa::{Durability, Setter};

use super::{Settings, Snapshot};
use crate::base::{Overlay, Span};
use crate::db::{self, Database, File};
use crate::tables::import::{Catalog, Checkout};

/// About a hundred times LLVM's largest test, and little enough to check within 2 GB.
pub(crate) const MAX_FILE_BYTES: usize = 128 << 20;

/// Owns the open files. Each change cancels the work on older snapshots and waits for it to stop.
pub(crate) struct Host {
    db: Database,
    catalog: Catalog,
    files: Vec<File>,
    /// salsa never frees an input, so those of closed files are used again.
    closed: Vec<File>,
    /// Of the open files that have one.
    paths: FxHashMap<File, PathBuf>,
    /// The checkout of each folder that a batch of files has come from.
    batch_folders: FxHashMap<PathBuf, Option<Checkout>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId(File);

impl Host {
    pub fn new() -> Host {
        Host::with_catalog(Catalog::load())
    }

    pub fn with_catalog(catalog: Catalog) -> Host {
        Host::with_database(Database::default(), catalog)
    }

    pub(super) fn with_database(db: Database, catalog: Catalog) -> Host {
        Host {
            db,
            catalog,
            files: Vec::new(),
            closed: Vec::new(),
            paths: FxHashMap::default(),
            batch_folders: FxHashMap::default(),
        }
    }

    /// A host of its own for trying out edits. Its one file is like the snapshot's, but has `text`.
    pub(super) fn with_copy(snapshot: &Snapshot, text: String) -> (Host, FileId) {
        let (db, original) = (&snapshot.db, snapshot.file);
        let mut host = Host::with_catalog(original.catalog(db).clone());
        let file = host.open(None, text, original.settings(db).clone());
        file.0.set_checkout(&mut host.db).to(original.checkout(db).clone());
        (host, file)
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// `path` serves only to find the llvm-project checkout that the file is in.
    pub fn open(&mut self, path: Option<&Path>, text: String, settings: Settings) -> FileId {
        self.open_shared(path, text.into(), settings)
    }

    pub fn open_shared(
        &mut self,
        path: Option<&Path>,
        text: Arc<String>,
        settings: Settings,
    ) -> FileId {
        let checkout = path.and_then(|path| self.checkout_of(path));
        let file = match self.closed.pop() {
            Some(file) => {
                file.set_split_text(&mut self.db).to(text);
                if *file.checkout(&self.db) != checkout {
                    file.set_checkout(&mut self.db).to(checkout);
                }
                self.set_settings(FileId(file), settings);
                file
            }
            None => {
                let file = File::builder(text, settings, checkout, self.catalog.clone());
                let file = file.durability(Durability::HIGH).overlay_durability(Durability::LOW);
                *self.files.push_mut(file.new(&self.db))
            }
        };
        self.paths.extend(path.map(|path| (file, path.into())));
        FileId(file)
    }

    fn checkout_of(&mut self, path: &Path) -> Option<Checkout> {
        // An editor with files open may outlive a change of branch, so it looks again.
        let is_batch = self.closed.len() == self.files.len();
        let is_in_its_folder = || path.file_name().is_some() && !path.is_symlink();
        let has_name = |folder: &&Path| !folder.as_os_str().is_empty();
        let Some(folder) =
            path.parent().filter(has_name).filter(|_| is_batch && is_in_its_folder())
        else {
            return Some(self.catalog.note_rebuilds(Checkout::enclosing(path)?));
        };
        if let Some(known) = self.batch_folders.get(folder) {
            return known.clone();
        }
        let own = Checkout::at(folder).map(|checkout| self.catalog.note_rebuilds(checkout));
        let checkout = own.or_else(|| self.checkout_of(folder));
        self.batch_folders.insert(folder.into(), checkout.clone());
        checkout
    }

    pub fn set_text(&mut self, file: FileId, text: String) {
        file.0.set_split_text(&mut self.db).to(text.into());
        file.0.set_overlay(&mut self.db).to(Overlay::default());
    }

    /// Replaces `span` with `text` if the effects stay near it. Otherwise it changes nothing and
    /// returns false, and the caller must set the whole text.
    pub fn edit_locally(&mut self, file: FileId, span: Span, text: &str) -> bool {
        let Some(overlay) = db::overlay_with(&self.db, file.0, span, text) else { return false };
        let earlier = file.0.set_overlay(&mut self.db).to(overlay);
        let is_local = db::has_only_local_edits(&self.db, file.0);
        if !is_local {
            file.0.set_overlay(&mut self.db).to(earlier);
        }
        is_local
    }

    pub fn set_settings(&mut self, file: FileId, settings: Settings) {
        if *file.0.settings(&self.db) != settings {
            file.0.set_settings(&mut self.db).to(settings);
        }
    }

    pub fn close(&mut self, file: FileId) {
        self.set_text(file, String::new());
        // Splitting the empty text is what frees the old functions and their results.
        db::sections(&self.db, file.0);
        self.close_unedited(file);
    }

    /// Faster than [`Self::close`], but its memory is freed only when the next file takes its place.
    pub fn close_unedited(&mut self, file: FileId) {
        self.paths.remove(&file.0);
        self.closed.push(file.0);
    }

    /// Picks up new imports, rebuilds and changes of branch, and tells whether there were any.
    pub fn reload_tables(&mut self) -> bool {
        let mut has_changed = !self.catalog.is_current();
        if has_changed {
            self.catalog = Catalog::load();
            for file in &self.files {
                file.set_catalog(&mut self.db).to(self.catalog.clone());
            }
        }
        self.batch_folders.clear();
        let mut noted = FxHashMap::default();
        for (file, path) in &self.paths {
            let checkout = Checkout::enclosing(path).map(|checkout| {
                let note = |checkout: &Checkout| self.catalog.note_rebuilds(checkout.clone());
                noted.entry(checkout).or_insert_with_key(note).clone()
            });
            if *file.checkout(&self.db) != checkout {
                file.set_checkout(&mut self.db).to(checkout);
                has_changed = true;
            }
        }
        has_changed
    }

    pub fn snapshot(&self, file: FileId) -> Snapshot {
        Snapshot { db: self.db.clone(), file: file.0 }
    }
}

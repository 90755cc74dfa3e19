use std::path::Path;

use salsa::Setter;

use super::{Settings, Snapshot};
use crate::db::{self, Database, File};
use crate::target::import::{Catalog, Checkout};

/// Over twenty times LLVM's largest test, and little enough to check within 2 GB.
pub(crate) const MAX_FILE_BYTES: usize = 32 << 20;

/// Owns the open files. Each change cancels the work on older snapshots and waits for it to stop.
pub(crate) struct Host {
    db: Database,
    catalog: Catalog,
    files: Vec<File>,
    /// salsa never frees an input, so those of closed files are used again.
    closed: Vec<File>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct FileId(File);

impl Host {
    pub fn new() -> Host {
        Host::with_catalog(Catalog::load())
    }

    pub fn with_catalog(catalog: Catalog) -> Host {
        Host { db: Database::default(), catalog, files: Vec::new(), closed: Vec::new() }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// `path` serves only to find the llvm-project checkout that the file is in.
    pub fn open(&mut self, path: Option<&Path>, text: String, settings: Settings) -> FileId {
        let checkout = path.and_then(Checkout::enclosing);
        let Some(file) = self.closed.pop() else {
            self.files.push(File::new(&self.db, text, settings, checkout, self.catalog.clone()));
            return FileId(self.files[self.files.len() - 1]);
        };
        file.set_text(&mut self.db).to(text);
        file.set_checkout(&mut self.db).to(checkout);
        self.set_settings(FileId(file), settings);
        FileId(file)
    }

    pub fn set_text(&mut self, file: FileId, text: String) {
        file.0.set_text(&mut self.db).to(text);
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
        self.closed.push(file.0);
    }

    /// Picks up imports made since the last call, and tells whether there were any.
    pub fn reload_tables(&mut self) -> bool {
        if self.catalog.is_current() {
            return false;
        }
        self.catalog = Catalog::load();
        for file in &self.files {
            file.set_catalog(&mut self.db).to(self.catalog.clone());
        }
        true
    }

    pub fn snapshot(&self, file: FileId) -> Snapshot {
        Snapshot { db: self.db.clone(), file: file.0 }
    }
}

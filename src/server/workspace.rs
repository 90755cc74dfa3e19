//! The open documents, kept in step with the analysis host, and the publisher's queue.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use lsp_types::{Range, TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::config::{Config, ConfigSources};
use super::document::{ChosenRunLine, Document, DocumentKey, file_path};
use super::positions::{Encoding, Text};
use super::testing::TestState;
use crate::base::Diagnostic;
use crate::ide::{Host, Snapshot};
use crate::tables::import::Catalog;
use crate::tools::process::Cancellation;

pub(super) struct Workspace {
    host: Host,
    documents: BTreeMap<DocumentKey, Document>,
    editions: u64,
    pub config: Config,
    pub config_sources: ConfigSources,
    pub unpublished: VecDeque<Unpublished>,
}

#[derive(PartialEq)]
pub(super) enum Unpublished {
    Changed(DocumentKey),
    Closed(Url),
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace {
            host: Host::new(),
            documents: BTreeMap::new(),
            editions: 0,
            config: Config::default(),
            config_sources: ConfigSources::default(),
            unpublished: VecDeque::new(),
        }
    }

    pub fn document(&self, key: &DocumentKey) -> Option<&Document> {
        self.documents.get(key)
    }

    /// The document, if it still has the text of `edition`.
    pub fn unedited(&self, key: &DocumentKey, edition: u64) -> Option<&Document> {
        self.document(key).filter(|document| document.edition == edition)
    }

    /// Every write waits until the snapshot is dropped.
    pub fn snapshot(&self, document: &Document) -> Snapshot {
        self.host.snapshot(document.file)
    }

    pub fn open(&mut self, item: TextDocumentItem, encoding: Encoding) {
        let TextDocumentItem { uri, version, text: contents, .. } = item;
        let key = DocumentKey::new(&uri);
        if let Some(earlier) = self.documents.remove(&key) {
            earlier.superseded.cancel();
            self.host.close(earlier.file);
        }
        self.editions += 1;
        let (path, contents) = (file_path(&uri), Arc::new(contents));
        let document = Document {
            text: Text::shared(Arc::clone(&contents), encoding),
            file: self.host.open_shared(path.as_deref(), contents, self.config.analysis()),
            uri,
            version,
            edition: self.editions,
            visible: None,
            run_line: None,
            second_opinion: Vec::new(),
            superseded: Cancellation::default(),
            tests: TestState::default(),
        };
        self.documents.insert(key.clone(), document);
        self.republish(key);
    }

    pub fn edit(
        &mut self,
        key: DocumentKey,
        version: i32,
        changes: &[TextDocumentContentChangeEvent],
    ) {
        let Some(document) = self.documents.get_mut(&key) else { return };
        let mut is_applied = true;
        for change in changes {
            let span = change.range.map(|range| document.text.span(range));
            is_applied = is_applied
                && span
                    .is_some_and(|span| self.host.edit_locally(document.file, span, &change.text));
            document.tests.last_edit = Some(document.text.replace(change.range, &change.text));
        }
        document.tests.diagnostics = Default::default();
        self.editions += 1;
        document.edition = self.editions;
        document.version = version;
        std::mem::take(&mut document.superseded).cancel();
        document.second_opinion.clear();
        if !is_applied {
            self.host.set_text(document.file, document.text.contents());
        }
        self.republish(key);
    }

    pub fn close(&mut self, key: DocumentKey) {
        let Some(document) = self.documents.remove(&key) else { return };
        document.superseded.cancel();
        self.host.close(document.file);
        let changed = Unpublished::Changed(key);
        self.unpublished.retain(|queued| *queued != changed);
        self.unpublished.push_back(Unpublished::Closed(document.uri));
    }

    pub fn note_visible(&mut self, uri: &Url, range: Range) {
        if let Some(document) = self.documents.get_mut(&DocumentKey::new(uri)) {
            document.visible = Some(range);
        }
    }

    pub fn select_run_line(&mut self, key: DocumentKey, run_line: Option<ChosenRunLine>) {
        if let Some(document) = self.documents.get_mut(&key) {
            document.run_line = run_line;
            self.apply_settings(key);
        }
    }

    /// Returns whether anything changed.
    pub fn set_second_opinion(&mut self, key: DocumentKey, found: Vec<Diagnostic>) -> bool {
        let document = self.documents.get_mut(&key);
        let Some(document) = document.filter(|document| document.second_opinion != found) else {
            return false;
        };
        document.second_opinion = found;
        self.republish(key);
        true
    }

    pub fn tests_mut(&mut self, key: &DocumentKey) -> Option<&mut TestState> {
        self.documents.get_mut(key).map(|document| &mut document.tests)
    }

    /// Like `tests_mut`, for a change that the diagnostics may show.
    pub fn change_tests<T>(
        &mut self,
        key: DocumentKey,
        change: impl FnOnce(&mut TestState) -> T,
    ) -> Option<T> {
        let result = change(self.tests_mut(&key)?);
        self.republish(key);
        Some(result)
    }

    /// Returns whether anything changed.
    pub fn set_config(&mut self, config: Config) -> bool {
        if config == self.config {
            return false;
        }
        self.config = config;
        for key in self.keys() {
            self.apply_settings(key);
        }
        true
    }

    /// Returns whether anything changed.
    pub fn reload_tables(&mut self) -> bool {
        let changed = self.host.reload_tables();
        if changed {
            self.keys().into_iter().for_each(|key| self.republish(key));
        }
        changed
    }

    pub fn catalog(&self) -> Catalog {
        self.host.catalog().clone()
    }

    pub fn uris(&self) -> Vec<Url> {
        self.documents.values().map(|document| document.uri.clone()).collect()
    }

    /// The document that was opened or edited last.
    pub fn latest_uri(&self) -> Option<Url> {
        let latest = self.documents.values().max_by_key(|document| document.edition);
        latest.map(|document| document.uri.clone())
    }

    fn keys(&self) -> Vec<DocumentKey> {
        self.documents.keys().cloned().collect()
    }

    fn apply_settings(&mut self, key: DocumentKey) {
        let Some(document) = self.documents.get_mut(&key) else { return };
        let mut settings = self.config.analysis();
        settings.run_line = document.run_line.as_ref().map(|chosen| chosen.index);
        document.second_opinion.clear();
        self.host.set_settings(document.file, settings);
        self.republish(key);
    }

    fn republish(&mut self, key: DocumentKey) {
        let changed = Unpublished::Changed(key);
        if !self.unpublished.contains(&changed) {
            self.unpublished.push_back(changed);
        }
    }
}

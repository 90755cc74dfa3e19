//! Tables for the user's own LLVM: noticing new ones, and offering to make them.
//!
//! An import runs programs from the build folder, so it starts only when the user agrees.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::*;
use rustc_hash::FxHashSet;
use tower_lsp::jsonrpc::{Error, Result};

use super::document::{DocumentKey, file_path};
use super::session::Session;
use super::worker::{REQUEST_FAILED, error, panicked};
use crate::ide;
use crate::tables::import::{Catalog, Checkout};
use crate::tools::import;

pub(super) const COMMAND: &str = "mir-lsp.import";
const WATCH_PERIOD: Duration = Duration::from_secs(2);
const AGREE: &str = "Import";

#[derive(Default)]
pub(super) struct Imports {
    /// The roots of the checkouts that the user has been asked about, and for what reason.
    offered: Mutex<FxHashSet<(PathBuf, String)>>,
    /// Held by the import that is running, so it is released however that ends.
    running: Arc<tokio::sync::Mutex<()>>,
}

impl Imports {
    fn offered(&self) -> MutexGuard<'_, FxHashSet<(PathBuf, String)>> {
        self.offered.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Picks up what `mir-lsp import` stores, rebuilds and changes of branch. It reports each damaged
/// import once.
pub(super) async fn watch(session: Arc<Session>) {
    let mut reported = FxHashSet::default();
    loop {
        tokio::time::sleep(WATCH_PERIOD).await;
        reload(&session);
        let problems = session.workspace().catalog().problems();
        for problem in problems {
            if session.support.get().is_some() && reported.insert(problem.clone()) {
                session.warn(problem);
            }
        }
    }
}

fn reload(session: &Session) {
    if session.change(|workspace| workspace.reload_tables()) {
        session.refresh();
    }
}

/// Offers an import if this document's checkout needs one, but not twice for one reason.
pub(super) fn consider(session: &Arc<Session>, uri: &Url) {
    let Some(checkout) = enclosing_checkout(uri) else { return };
    let (session, key) = (session.clone(), DocumentKey::new(uri));
    session.clone().on_worker(move || {
        if session.workspace().config.llvm.is_some() {
            return;
        }
        reload(&session);
        let catalog = session.workspace().catalog();
        let checkout = catalog.note_rebuilds(checkout);
        let has_unknown_names = || {
            let analyse = |edition| {
                session.analyse(&key, edition, |view| ide::has_unknown_names(&view.snapshot))
            };
            session.edition(&key).is_some_and(|edition| analyse(edition).unwrap_or(false))
        };
        let Some(reason) = reason_to_import(&catalog, &checkout, has_unknown_names) else { return };
        let question = (checkout.root().to_owned(), reason.clone());
        if session.imports.offered().contains(&question) {
            return;
        }
        let Some(folder) = build_folder(&catalog, &checkout) else { return };
        if session.imports.offered().insert(question) {
            session.spawn(offer(session.clone(), reason, folder));
        }
    });
}

/// Starts an import and returns at once; its result is shown as a message.
pub(super) fn command(session: &Arc<Session>, uri: &Url) -> Result<()> {
    const OTHERWISE: &str = "run `mir-lsp import DIR` with an LLVM build folder or install prefix";
    let checkout = enclosing_checkout(uri).ok_or_else(|| {
        Error::invalid_params(format!("this file is not in an llvm-project checkout; {OTHERWISE}"))
    })?;
    let catalog = session.workspace().catalog();
    let folder = build_folder(&catalog, &checkout).ok_or_else(|| {
        let root = checkout.root().display();
        error(REQUEST_FAILED, format!("found no build folder for {root}; {OTHERWISE}"))
    })?;
    session.spawn(start(session.clone(), folder));
    Ok(())
}

fn enclosing_checkout(uri: &Url) -> Option<Checkout> {
    Checkout::enclosing(&file_path(uri)?)
}

fn reason_to_import(
    catalog: &Catalog,
    checkout: &Checkout,
    has_unknown_names: impl FnOnce() -> bool,
) -> Option<String> {
    if let Some(import) = catalog.import_for(checkout) {
        return import.staleness(checkout).map(|staleness| format!("{staleness}."));
    }
    let version = checkout.version();
    let nearest = catalog.nearest_first(version, Some(checkout), false).next()?.0.version();
    if nearest != version {
        let which = if nearest < version { "newest" } else { "nearest" };
        return Some(format!(
            "This checkout is LLVM {version}, but the {which} tables are for LLVM {nearest}."
        ));
    }
    has_unknown_names()
        .then(|| format!("This file has names that LLVM {version} was not released with."))
}

/// The folder that the user imported before, if it is still there.
fn build_folder(catalog: &Catalog, checkout: &Checkout) -> Option<PathBuf> {
    let earlier = catalog.import_for(checkout).map(|import| import.folder().to_owned());
    earlier.filter(|folder| folder.is_dir()).or_else(|| checkout.build_folder())
}

async fn offer(session: Arc<Session>, reason: String, folder: PathBuf) {
    let question = format!(
        "mir-lsp: {reason} Import tables from {}? This runs its llvm-config and llvm-tblgen, and \
         compiles and runs a small program against its libraries.",
        folder.display()
    );
    let action =
        |title: &str| MessageActionItem { title: title.into(), properties: Default::default() };
    let actions = vec![action(AGREE), action("Not now")];
    let answer =
        session.client.show_message_request(MessageType::INFO, question, Some(actions)).await;
    match answer {
        Ok(Some(action)) if action.title == AGREE => start(session, folder).await,
        Ok(_) => {}
        // The client cannot ask questions. The remedy comes first, as one line may be all it shows.
        Err(_) => {
            let folder = folder.display();
            session.warn(format!("run the LSP command {COMMAND} to import {folder}. {reason}"));
        }
    }
}

async fn start(session: Arc<Session>, folder: PathBuf) {
    let Ok(turn) = session.imports.running.clone().try_lock_owned() else {
        return session.show(MessageType::INFO, "an import is running already".to_owned());
    };
    let token = ProgressToken::String(format!("import-{}", session.client.next_request_id()));
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    let has_progress = session.support().shows_progress
        && session.client.send_request::<WorkDoneProgressCreate>(create).await.is_ok();
    session.in_background("import", move |session| {
        let outcome = import_with_progress(session, &folder, has_progress.then_some(token));
        drop(turn);
        reload(session);
        match outcome {
            Ok(imported) => {
                // The new tables can go stale in their turn.
                session
                    .imports
                    .offered()
                    .retain(|(root, _)| imported.import.checkout() != Some(root));
                let done = format!(
                    "imported LLVM {} from {}",
                    imported.import.full_version(),
                    folder.display()
                );
                session.show(MessageType::INFO, [vec![done], imported.notes].concat().join("\n"));
            }
            Err(cause) => session.show(MessageType::ERROR, format!("the import failed: {cause}")),
        }
    });
}

fn import_with_progress(
    session: &Session,
    folder: &Path,
    token: Option<ProgressToken>,
) -> std::result::Result<import::Imported, String> {
    let report = |progress| {
        if let Some(token) = token.clone() {
            let value = ProgressParamsValue::WorkDone(progress);
            session.output.notify("$/progress", ProgressParams { token, value });
        }
    };
    report(WorkDoneProgress::Begin(WorkDoneProgressBegin {
        title: "Importing LLVM's tables".to_owned(),
        percentage: Some(0),
        ..Default::default()
    }));
    let import = || {
        import::import(folder, |step| {
            report(WorkDoneProgress::Report(WorkDoneProgressReport {
                cancellable: None,
                message: Some(step.message),
                percentage: Some(step.percent),
            }));
        })
    };
    let outcome = catch_unwind(AssertUnwindSafe(import))
        .unwrap_or_else(|panic| Err(panicked(&*panic).message.into()));
    report(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
    outcome
}

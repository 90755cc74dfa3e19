//! The state that all threads share, and what we ask of the client.
//!
//! A request to the client is always spawned: awaited in a handler, it would panic when that
//! handler was cancelled.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use futures::FutureExt;
use lsp_types::{ConfigurationItem, MessageType, Registration};
use serde_json::Value;
use tokio::runtime::Handle;
use tower_lsp::Client;

use super::capabilities::ClientSupport;
use super::config::{ConfigSources, SECTION};
use super::imports::Imports;
use super::output::Output;
use super::pipeline::Pipelines;
use super::second_opinion::LlcTurn;
use super::testing::Running;
use super::workspace::{Unpublished, Workspace};

pub(super) struct Session {
    pub client: Client,
    pub output: Arc<Output>,
    pub runtime: Handle,
    pub support: OnceLock<ClientSupport>,
    pub imports: Imports,
    pub llc_turn: LlcTurn,
    pub pipelines: Pipelines,
    pub running: Running,
    workspace: Mutex<Workspace>,
    workspace_changed: Condvar,
}

impl Session {
    pub fn new(client: Client, output: Arc<Output>, runtime: Handle) -> Session {
        Session {
            client,
            output,
            runtime,
            support: OnceLock::new(),
            imports: Imports::default(),
            llc_turn: LlcTurn::default(),
            pipelines: Pipelines::default(),
            running: Running::default(),
            workspace: Mutex::new(Workspace::new()),
            workspace_changed: Condvar::new(),
        }
    }

    pub fn support(&self) -> ClientSupport {
        self.support.get().copied().unwrap_or_default()
    }

    pub fn workspace(&self) -> MutexGuard<'_, Workspace> {
        self.workspace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the workspace and wakes the publisher.
    pub fn change<T>(&self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let result = change(&mut self.workspace());
        self.workspace_changed.notify_one();
        result
    }

    pub fn wait_for_unpublished(&self) -> Unpublished {
        let mut workspace = self.workspace();
        loop {
            if let Some(next) = workspace.unpublished.pop_front() {
                return next;
            }
            workspace =
                self.workspace_changed.wait(workspace).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn configure(&self, change: impl FnOnce(&mut ConfigSources)) {
        let (changed, new_problems) = self.change(|workspace| {
            let (_, known_problems) = workspace.config_sources.read();
            change(&mut workspace.config_sources);
            let (config, mut problems) = workspace.config_sources.read();
            problems.retain(|problem| !known_problems.contains(problem));
            (workspace.set_config(config) && !workspace.uris().is_empty(), problems)
        });
        new_problems.into_iter().for_each(|problem| self.warn(problem));
        if changed {
            self.refresh();
        }
    }

    pub fn set_section(&self, section: Value) {
        self.configure(|sources| {
            sources.generation += 1;
            sources.section = section;
        });
    }

    pub fn fetch_section(self: &Arc<Self>) {
        if !self.support().serves_configuration {
            return;
        }
        let generation = self.change(|workspace| {
            workspace.config_sources.generation += 1;
            workspace.config_sources.generation
        });
        let session = self.clone();
        self.spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
            let Ok(mut sections) = session.client.configuration(vec![item]).await else { return };
            session.configure(|sources| {
                if sources.generation == generation {
                    sources.section = sections.pop().unwrap_or_default();
                }
            });
        });
    }

    pub fn watch_section(&self) {
        if self.support().registers_for_configuration {
            let registration = Registration {
                id: SECTION.to_owned(),
                method: "workspace/didChangeConfiguration".to_owned(),
                register_options: Some(serde_json::json!({ "section": SECTION })),
            };
            self.ask(async move |client| client.register_capability(vec![registration]).await);
        }
    }

    /// Tells the client that results have changed although no text has.
    pub fn refresh(&self) {
        self.refresh_diagnostics();
        if self.support().refreshes_inlay_hints {
            self.ask(async |client| client.inlay_hint_refresh().await);
        }
        if self.support().refreshes_semantic_tokens {
            self.ask(async |client| client.semantic_tokens_refresh().await);
        }
    }

    pub fn refresh_diagnostics(&self) {
        if self.support().pulls_diagnostics {
            self.ask(async |client| client.workspace_diagnostic_refresh().await);
        }
    }

    /// Runs work that waits for other programs on a thread of its own, to keep the workers free.
    pub fn in_background(
        self: &Arc<Self>,
        name: &str,
        work: impl FnOnce(&Session) + Send + 'static,
    ) {
        let session = self.clone();
        if let Err(cause) = super::spawn(name, Box::new(move || work(&session))) {
            self.warn(format!("cannot start a thread for the {name}: {cause}"));
        }
    }

    pub fn warn(&self, message: String) {
        self.show(MessageType::WARNING, message);
    }

    pub fn show(&self, kind: MessageType, message: String) {
        self.ask(async move |client| {
            client.show_message(kind, format!("mir-lsp: {message}")).await
        });
    }

    pub fn ask<Asking>(&self, ask: impl FnOnce(Client) -> Asking)
    where
        Asking: Future<Output: Send> + Send + 'static,
    {
        self.spawn(ask(self.client.clone()));
    }

    /// Tasks are boxed, since tokio compiles much code for each type of task.
    pub fn spawn(&self, task: impl Future<Output: Send> + Send + 'static) {
        self.runtime.spawn(task.map(drop).boxed());
    }

    pub fn on_worker(&self, work: impl FnOnce() + Send + 'static) {
        self.runtime.spawn_blocking(Box::new(work) as Box<dyn FnOnce() + Send>);
    }
}

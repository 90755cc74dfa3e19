//! Watch: the verdict and the pass diff follow typing.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::job::Job;
use super::results::{self, TEST_RESULT, TestResult};
use super::{Scope, Watch};
use crate::server::STACK_BYTES;
use crate::server::document::{Document, DocumentKey};
use crate::server::session::Session;
use crate::tools::process::Cancellation;
use crate::tools::test::{Status, Verdict};

const CHANGED: &str = "mir-lsp/watchChanged";
/// A held key or a macro sends edits faster than llc can start.
const SETTLING_TIME: Duration = Duration::from_millis(30);

/// Turns the watch on or off, and tells which.
pub(super) fn set(session: &Arc<Session>, key: DocumentKey, scope: &Scope) -> bool {
    let enabled = session.change(|workspace| {
        workspace.change_tests(key.clone(), |state| {
            let earlier = state.watch.take().inspect(|watch| watch.current.cancel());
            let enabled = scope.enabled.unwrap_or(earlier.is_none());
            let current = Cancellation::default();
            state.watch = enabled.then_some(Watch { run_line: scope.run_line, current });
            enabled
        })
    });
    let uri = session.workspace().document(&key).map(|document| document.uri.clone());
    let output = session.output.clone();
    let changed = json!({"uri": uri, "enabled": enabled});
    session.spawn(async move { output.notify(CHANGED, changed) });
    if session.support().refreshes_code_lenses {
        session.ask(async |client| client.code_lens_refresh().await);
    }
    follow(session, key, false);
    enabled == Some(true)
}

/// Marks the last result as stale, and starts the watch's next run.
pub(in crate::server) fn after_edit(session: &Arc<Session>, key: DocumentKey) {
    let mut workspace = session.workspace();
    let is_stale = workspace.tests_mut(&key).is_some_and(|it| std::mem::take(&mut it.has_result));
    drop(workspace);
    follow(session, key, is_stale);
}

fn follow(session: &Arc<Session>, key: DocumentKey, is_stale: bool) {
    let mut workspace = session.workspace();
    let is_wanted = |document: &&Document| is_stale || document.tests.watch.is_some();
    let Some(document) = workspace.document(&key).filter(is_wanted).cloned() else { return };
    let cancellation = document.superseded.child();
    if let Some(watch) = workspace.tests_mut(&key).and_then(|state| state.watch.as_mut()) {
        watch.current = cancellation.clone();
    }
    drop(workspace);
    session.in_background("watch", move |session| {
        if is_stale {
            let _turn = session.running.turn_to_report();
            let is_current = session.workspace().tests_mut(&key).is_some_and(|it| !it.has_result);
            if is_current {
                session.output.notify(TEST_RESULT, TestResult::stale(&document));
            }
        }
        let Some(watch) = &document.tests.watch else { return };
        thread::sleep(SETTLING_TIME);
        if !cancellation.is_cancelled() {
            Job::run(session, &document, &cancellation, |job| update(job, watch.run_line));
        }
    });
}

/// The function being edited goes first, since it is quick. The whole file then has the last word.
fn update(job: &Job, run_line: Option<usize>) {
    let state = &job.document.tests;
    let edited = job.function_at(state.last_edit);
    let report =
        |verdict: &Verdict, function| results::report(job, verdict, run_line, function, true);
    thread::scope(|threads| {
        if let Some(scope) = &state.diff
            && let Some(function) = edited.or(job.function_at(scope.position))
        {
            // While llc fails, the last diff stays, and the verdict says why.
            let refresh = move || results::send_diff(job, function, scope, false);
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, refresh);
        }
        if let Some(function) = edited
            && let Ok(Some(verdict)) = job.test.run_function(function, run_line)
        {
            _ = report(&verdict, Some(function));
        }
        let verdict = job.test.run(run_line);
        _ = report(&verdict.unwrap_or_else(|why| Verdict::because(Status::Skipped, why)), None);
    });
}

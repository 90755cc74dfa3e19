//! Checks the functions of a large file on all cores, after it was opened or split again.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Snapshot;
use crate::db;

/// Below this, starting threads costs more than it saves.
const LARGE_FILE_BYTES: usize = 128 << 10;

/// Leaves the results in the database, for the caller to pick up in order.
pub(super) fn check_ahead(snapshot: &Snapshot) {
    if snapshot.file.has_overlay(&snapshot.db) || snapshot.text_len() < LARGE_FILE_BYTES {
        return;
    }
    let Some(&section) = snapshot.sections().first() else { return };
    let functions = section.functions(&snapshot.db).len();
    // For each configuration, the next function that nobody has taken.
    let next: Vec<_> =
        snapshot.configurations(section).iter().map(|_| AtomicUsize::new(0)).collect();
    let faults = AtomicUsize::new(0);
    let work = |snapshot: &Snapshot| {
        let (db, section) = (&snapshot.db, snapshot.sections()[0]);
        for (&configuration, next) in snapshot.configurations(section).iter().zip(&next) {
            let fault_count = db::fault_counter(db, db::likeliest_setups(db, configuration)[0]);
            while faults.load(Ordering::Relaxed) < db::MAX_DIAGNOSTICS
                && let index = next.fetch_add(1, Ordering::Relaxed)
                && index < functions
            {
                faults.fetch_add(fault_count(index), Ordering::Relaxed);
            }
        }
    };
    let helpers =
        thread::available_parallelism().map_or(1, NonZero::get).min(functions).saturating_sub(1);
    thread::scope(|scope| {
        let spawn = |_| {
            let own = snapshot.clone();
            thread::Builder::new().spawn_scoped(scope, move || work(&own)).ok()
        };
        let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
        db::check_line_faults(&snapshot.db, snapshot.file);
        work(snapshot);
        // A cancellation must reach the caller as itself.
        helpers
            .into_iter()
            .for_each(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
    });
}

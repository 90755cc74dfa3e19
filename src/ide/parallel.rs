//! Checks a large file on all cores, after it was opened or split again.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{iter, thread};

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
    let queues: Vec<_> =
        snapshot.configurations(section).iter().map(|_| Queue::default()).collect();
    let (passage_queue, faults) = (Queue::default(), AtomicUsize::new(0));
    let has_room = |_: &usize| faults.load(Ordering::Relaxed) < db::MAX_DIAGNOSTICS;
    let work = |snapshot: &Snapshot| {
        let (db, section) = (&snapshot.db, snapshot.sections()[0]);
        for (&configuration, queue) in snapshot.configurations(section).iter().zip(&queues) {
            let fault_count = db::fault_counter(db, db::likeliest_setups(db, configuration)[0]);
            for index in queue.take_below(functions).take_while(has_room) {
                faults.fetch_add(fault_count(index), Ordering::Relaxed);
            }
        }
        let passages = db::passages(db, snapshot.file);
        passage_queue
            .take_below(passages.len())
            .for_each(|index| _ = db::findings(db, passages[index]));
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(functions);
    thread::scope(|scope| {
        let spawn = |_| {
            let own = snapshot.clone();
            thread::Builder::new().spawn_scoped(scope, move || work(&own)).ok()
        };
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        // The others would all wait for this.
        db::passages(&snapshot.db, snapshot.file);
        work(snapshot);
        // A cancellation must reach the caller as itself.
        helpers
            .into_iter()
            .for_each(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
    });
}

/// Hands out each index once, to whichever thread asks first.
#[derive(Default)]
struct Queue(AtomicUsize);

impl Queue {
    fn take_below(&self, end: usize) -> impl Iterator<Item = usize> {
        iter::repeat_with(|| self.0.fetch_add(1, Ordering::Relaxed))
            .take_while(move |&index| index < end)
    }
}

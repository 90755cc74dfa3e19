//! Works on several items at once, such as files or the processes that run on them.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::thread;

/// The result of `work` for each item, in order, with as many at a time as there are cores.
pub(crate) fn map<T: Sync, R: Send + Sync>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_on_at_most(items.len(), items, work)
}

pub(crate) fn map_on_at_most<T: Sync, R: Send + Sync>(
    threads: usize,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let take_turns = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            results[index].get_or_init(|| work(item));
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads.min(items.len()) {
            let Some(core) = SpareCore::take() else { break };
            // If the system has no thread to spare, the others do its share.
            _ = thread::Builder::new().spawn_scoped(scope, move || {
                take_turns();
                drop(core);
            });
        }
        take_turns();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// The right to one more thread. All calls share these, since files run side by side and so do the
/// RUN lines of each.
struct SpareCore;

static SPARE_CORES: LazyLock<AtomicUsize> =
    LazyLock::new(|| AtomicUsize::new(thread::available_parallelism().map_or(1, NonZero::get) - 1));

impl SpareCore {
    fn take() -> Option<SpareCore> {
        let one_fewer = |spare: usize| spare.checked_sub(1);
        SPARE_CORES.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_fewer).ok()?;
        Some(SpareCore)
    }
}

impl Drop for SpareCore {
    fn drop(&mut self) {
        SPARE_CORES.fetch_add(1, Ordering::Relaxed);
    }
}

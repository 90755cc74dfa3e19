use std::panic::resume_unwind;
use std::thread;

/// Does both pieces of work, and gives the result of `other`. That one runs on a second thread if
/// `is_worth_it` and the system has one to spare.
pub(crate) fn beside<T: Send>(
    is_worth_it: bool,
    other: impl Fn() -> T + Sync,
    own: impl FnOnce(),
) -> T {
    if !is_worth_it {
        own();
        return other();
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, &other);
        own();
        thread.map_or_else(|_| other(), |it| it.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

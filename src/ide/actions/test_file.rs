//! What a file's RUN and CHECK lines may rely on, so that an edit can leave it as it is.

use crate::ide::Snapshot;
use crate::syntax::lit;

pub(super) struct TestFile {
    pub has_checks: bool,
    /// Some llc is meant to fail, so the CHECK lines may match its messages and their positions.
    pub expects_failure: bool,
}

impl TestFile {
    pub fn new(snapshot: &Snapshot) -> TestFile {
        let calls = &snapshot.run_lines().calls;
        TestFile {
            has_checks: lit::checks(snapshot.text()).next().is_some(),
            expects_failure: calls.iter().any(|call| call.expects_failure),
        }
    }
}

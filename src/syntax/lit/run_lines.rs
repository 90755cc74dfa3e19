//! What a test's RUN lines do with the file: the calls of llc and FileCheck that read it.

use super::flow::Flow;
use super::{FileCheckCall, Input, LlcCall, Script};
use crate::syntax::SyntaxError;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RunLines {
    /// How many the file has.
    pub count: usize,
    /// Each call of llc, in order.
    pub calls: Vec<LlcCall>,
    pub file_checks: Vec<FileCheckCall>,
    /// Some command is a script or a substitution, which may run FileCheck for all that we know.
    pub may_hide_file_check: bool,
    pub splits_file: bool,
    /// The fixed text in each pattern that `sed` replaces or `grep -v` drops.
    pub placeholders: Vec<String>,
    /// What keeps lit from running the test.
    pub errors: Vec<SyntaxError>,
}

impl RunLines {
    /// Whether llc sees the file only after `sed` has changed it.
    pub fn rewrites_file(&self) -> bool {
        !self.placeholders.is_empty() && self.calls.iter().all(|call| call.input != Input::ThisFile)
    }

    /// The calls that say how llc reads the whole file, or the part of it named `part`.
    pub fn calls_for(&self, part: Option<&str>) -> Vec<&LlcCall> {
        let distance = |call: &LlcCall| match (&call.input, part) {
            (Input::Parts(parts), Some(part)) if parts.iter().any(|name| name == part) => Some(0),
            (Input::ThisFile, None) => Some(0),
            (Input::Filtered, None) => Some(1),
            _ => None,
        };
        // Those that come nearest to handing it to llc as it is written.
        let rank = |call: &LlcCall| Some((call.is_reducer, distance(call)?));
        let best = self.calls.iter().filter_map(rank).min();
        self.calls.iter().filter(|call| best.is_some() && rank(call) == best).collect()
    }
}

pub(crate) fn parse(text: &str) -> RunLines {
    let script = Script::parse(text);
    let mut flow = Flow::default();
    for (index, line) in script.run_lines.iter().enumerate() {
        flow.add_run_line(index, line);
    }
    let mut found = flow.found;
    found.count = script.run_lines.len();
    found.errors.extend(script.errors);
    if let Some(span) = script.unread {
        // What is not read may be any call of llc on this file.
        found.may_hide_file_check = true;
        found.calls.push(LlcCall {
            span,
            program: span,
            run_line: found.count,
            input: Input::ThisFile,
            expects_failure: false,
            is_reducer: false,
            options: Vec::new(),
            has_unknown_options: true,
        });
    }
    // A test that fails only on some hosts must still load on the others.
    if script.xfail.iter().any(|condition| condition.evaluate(|_| None) == Some(true)) {
        found.calls.iter_mut().for_each(|call| call.expects_failure = true);
    }
    found
}

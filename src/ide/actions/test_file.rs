//! What a file's RUN and CHECK lines may rely on, so that an edit can leave it as it is.

use crate::base::Span;
use crate::ide::Snapshot;
use crate::syntax::lines;
use crate::syntax::lit::check::Check;
use crate::syntax::lit::{Directive, LlcCall};

pub(super) struct TestFile {
    pub has_checks: bool,
    /// Some llc is meant to fail, so the CHECK lines may match its messages and their positions.
    pub expects_failure: bool,
    /// Every llc only loads the file and prints it. Without a RUN line, any pass may yet run.
    pub runs_no_pass: bool,
}

impl TestFile {
    pub fn new(snapshot: &Snapshot) -> TestFile {
        let calls = &snapshot.run_lines().calls;
        let only_loads = |call: &LlcCall| {
            let mut passes = call.options.iter().filter(|option| option.name == "run-pass");
            call.option("run-pass").is_some() && passes.all(|option| option.value == "none")
        };
        TestFile {
            has_checks: patterns(snapshot).next().is_some(),
            expects_failure: calls.iter().any(|call| call.expects_failure),
            runs_no_pass: !calls.is_empty() && calls.iter().all(only_loads),
        }
    }
}

/// The pattern of each CHECK line: those that the RUN lines name, and any that looks like one.
pub(super) fn patterns(snapshot: &Snapshot) -> impl Iterator<Item = &str> {
    let (text, calls) = (snapshot.text(), &snapshot.run_lines().file_checks);
    let is_prefix = |name: &str| calls.iter().flat_map(|call| &call.prefixes).any(|it| it == name);
    lines(text, Span::new(0, text.len())).filter_map(move |line| {
        match Directive::parse(line.content) {
            Some(directive) if directive.is_check() => Some(directive.argument),
            _ => Some(Check::find(line.content, is_prefix)?.pattern),
        }
    })
}

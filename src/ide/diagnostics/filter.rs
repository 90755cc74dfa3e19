//! Drops what the user has turned off, and what `sed` will have rewritten before llc sees it.

use crate::base::{Diagnostic, Severity, Span};
use crate::ide::Snapshot;

pub(super) struct Filter<'s> {
    snapshot: &'s Snapshot,
    disabled: &'s [String],
    placeholders: &'s [String],
    /// The last line looked at, since one line can have thousands of diagnostics.
    line: Span,
    allowed_here: Vec<&'s str>,
    has_placeholder: bool,
}

impl<'s> Filter<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Filter<'s> {
        let run_lines = snapshot.run_lines();
        Filter {
            snapshot,
            disabled: &snapshot.file.settings(&snapshot.db).disabled,
            placeholders: if run_lines.rewrites_file() { &run_lines.placeholders } else { &[] },
            line: Span { start: 1, end: 0 },
            allowed_here: Vec::new(),
            has_placeholder: false,
        }
    }

    pub fn wants(&mut self, diagnostic: &Diagnostic) -> bool {
        if !self.line.touches(diagnostic.span.start) {
            let (span, line) = self.snapshot.line_at(diagnostic.span.start);
            self.line = span;
            let allowed =
                line.split_once("mir-lsp: allow(").and_then(|(_, rest)| rest.split_once(')'));
            self.allowed_here =
                allowed.map_or(Vec::new(), |(codes, _)| codes.split(',').map(str::trim).collect());
            self.has_placeholder =
                self.placeholders.iter().any(|placeholder| line.contains(placeholder));
        }
        let code = diagnostic.code.name;
        let is_off = self.allowed_here.contains(&code)
            || self.disabled.iter().any(|disabled| disabled == code);
        !self.has_placeholder && (diagnostic.severity == Severity::Error || !is_off)
    }
}

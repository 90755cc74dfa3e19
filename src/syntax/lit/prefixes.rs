//! Which of a file's calls of FileCheck obey which CHECK lines.

use std::ops::{BitAnd, BitOrAssign, Not};

use rustc_hash::FxHashMap;

use super::RunLines;
use super::check::Check;
use crate::base::{Span, line_at};
use crate::syntax::Line;

/// Each comment may be compared with all of them, so any more count as unknown.
const MOST_PREFIXES: usize = 256;

/// A set of calls of FileCheck.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Calls(u64);

impl Calls {
    pub const MOST: usize = u64::BITS as usize;
    /// Stands for the call that would obey a prefix which no RUN line has.
    pub const UNWRITTEN: Calls = Calls(1 << (Calls::MOST - 1));

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        (0..Calls::MOST).filter(move |index| self.0 >> index & 1 != 0)
    }
}

impl BitAnd for Calls {
    type Output = Calls;

    fn bitand(self, other: Calls) -> Calls {
        Calls(self.0 & other.0)
    }
}

impl BitOrAssign for Calls {
    fn bitor_assign(&mut self, other: Calls) {
        self.0 |= other.0;
    }
}

impl Not for Calls {
    type Output = Calls;

    fn not(self) -> Calls {
        Calls(!self.0)
    }
}

/// It has no positions, so it stays the same through most edits to the RUN lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Prefixes {
    /// No call obeys a comment prefix, such as `COM`.
    calls: FxHashMap<String, Calls>,
    /// A bit for each byte that one of them starts with. Most words before a colon fail this test.
    initials: u128,
    /// What `-D` defines, and for which calls.
    pub variables: FxHashMap<String, Calls>,
    /// FileCheck may be run with other prefixes or variables too.
    pub is_incomplete: bool,
}

impl Prefixes {
    pub fn new(run_lines: &RunLines) -> Prefixes {
        let mut prefixes = Prefixes {
            calls: ["COM", "RUN"].map(|name| (name.into(), Calls::default())).into_iter().collect(),
            variables: FxHashMap::default(),
            initials: 0,
            is_incomplete: run_lines.may_hide_file_check,
        };
        let mut distinct = Vec::new();
        for call in &run_lines.file_checks {
            if distinct.contains(&call) {
                continue;
            }
            let bit = 1 << distinct.len();
            if Calls(bit) == Calls::UNWRITTEN
                || prefixes.calls.len() + call.prefixes.len() > MOST_PREFIXES
            {
                prefixes.is_incomplete = true;
                break;
            }
            distinct.push(call);
            prefixes.is_incomplete |= call.has_unknown_options;
            for name in &call.prefixes {
                *prefixes.calls.entry(name.clone()).or_default() |= Calls(bit);
            }
            for name in &call.comment_prefixes {
                prefixes.calls.entry(name.clone()).or_default();
            }
            for name in &call.variables {
                *prefixes.variables.entry(name.clone()).or_default() |= Calls(bit);
            }
        }
        prefixes.initials = prefixes.calls.keys().fold(0, |all, name| all | initial(name));
        prefixes
    }

    /// Those that some call obeys.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.calls.iter().filter(|(_, calls)| !calls.is_empty()).map(|(name, _)| &**name)
    }

    pub fn is_obeyed(&self, prefix: &str) -> bool {
        self.calls.get(prefix).is_some_and(|calls| !calls.is_empty())
    }

    /// The directive on `line` and the calls that obey it, which are none for a `COM:` or `RUN:`.
    pub fn find<'t>(&self, line: &'t str) -> Option<(Check<'t>, Calls)> {
        let check = Check::find(line, |prefix| {
            self.initials & initial(prefix) != 0 && self.calls.contains_key(prefix)
        })?;
        Some((check, self.calls[check.prefix]))
    }

    /// Each line of `text`, with what [`Self::find`] finds on it. Lines of code, which have neither
    /// a comment nor a prefix, come many at a time.
    pub fn find_all<'t>(
        &self,
        text: &'t str,
    ) -> impl Iterator<Item = (&'t str, Option<(Check<'t>, Calls)>)> {
        // Most directives repeat the last one up to its colon, and so need no search.
        let mut last: Option<(&str, Check<'_>, Calls)> = None;
        self.lines_and_code(text).map(move |(line, is_code)| {
            if is_code {
                return (line, None);
            }
            if let Some((start, check, calls)) = last
                && let Some(pattern) = line.strip_prefix(start)
            {
                let prefix = &line[Span::of(check.prefix, start)];
                return (line, Some((Check { prefix, pattern, ..check }, calls)));
            }
            let found = self.find(line);
            if let Some((check, calls)) = found {
                last = Some((&line[..line.len() - check.pattern.len()], check, calls));
            }
            (line, found)
        })
    }

    /// Cuts `text` into lines, but leaves whole each run of code. The flag tells those runs.
    fn lines_and_code<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, bool)> {
        let (mut start, mut searched) = (0, 0);
        std::iter::from_fn(move || {
            let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
            let line = Line::at(text, start);
            if start >= searched && !line.content.starts_with([';', '#']) {
                let comment = memchr::memchr2(b';', b'#', rest.as_bytes());
                let code =
                    comment.map_or(rest, |at| &rest[..line_at(rest, at as u32).start as usize]);
                searched = start + code.len();
                if !code.is_empty() && !self.calls.keys().any(|prefix| code.contains(prefix)) {
                    start = searched;
                    return Some((code, true));
                }
            }
            start = line.next;
            Some((line.content, false))
        })
    }
}

fn initial(name: &str) -> u128 {
    1 << (name.bytes().next().unwrap_or(0) % 128)
}

//! llc's logs: the dumps that `-print-after-all` and its kin write, and the verifier's reports.
//!
//! [`Log::parse`] makes one pass over the text and keeps only spans, so it suits a log of hundreds
//! of megabytes. A dump's lines are read when something asks for them.

mod command;
mod dump;
mod header;
mod prefix;
mod report;
mod scan;
#[cfg(test)]
mod tests;

pub(crate) use command::LoggedTarget;
pub(crate) use dump::{Banner, Dump, DumpLine, When};
pub(crate) use header::{DumpHeader, Entry};
pub(crate) use report::{Report, VerifierReport};

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::base::{Span, line_at};

/// The largest log that is read. It is listed in about its own size of memory.
pub(crate) const MAX_LOG_BYTES: usize = 512 << 20;
/// Each takes a hundred bytes, however short it is.
pub(crate) const MAX_DUMPS: usize = 1_000_000;
pub(crate) const LOG_ADVICE: &str =
    "have llc print less, with `-filter-print-funcs=NAME` or `-print-changed`";

const DUMP_START: &str = "# Machine code for function ";
const DUMP_END: &str = "# End machine code for function ";
const BANNER: &str = "*** IR Dump ";
const REPORT: &str = "*** Bad machine code: ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Log {
    /// There is at least one, and together they cover the text.
    pub runs: Vec<Run>,
    pub dumps: Vec<Dump>,
    pub reports: Vec<Report>,
    /// Where reading stopped, after [`MAX_DUMPS`].
    pub unread_from: Option<u32>,
}

/// The output of one command. The log of a test suite has many, each with its own target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Run {
    pub span: Span,
    pub target: LoggedTarget,
}

impl Log {
    /// Nothing if the text is not a log.
    pub fn parse(text: &str) -> Option<Log> {
        let mut log = is_log(text.as_bytes()).then(|| scan::scan(text))?;
        log.link_dumps(text);
        Some(log)
    }

    /// The indices of the dumps that meet `range`.
    pub fn dumps_in(&self, range: Span) -> std::ops::Range<usize> {
        let first = self.dumps.partition_point(|dump| dump.span.end < range.start);
        first..self.dumps.partition_point(|dump| dump.span.start <= range.end).max(first)
    }

    /// The two states that a dump's pass lies between, by index. The first is missing for a
    /// function's first dump, and the second if the log ends before the pass does.
    pub fn sides(&self, index: usize) -> (Option<usize>, Option<usize>) {
        let dump = &self.dumps[index];
        let widen = |index: Option<u32>| index.map(|index| index as usize);
        if dump.is_before_its_pass() {
            (Some(index), widen(dump.next))
        } else {
            (widen(dump.previous), Some(index))
        }
    }

    /// Whether a dump's pass changed the function's text.
    pub fn has_changed(&self, index: usize) -> bool {
        self.sides(index).1.is_some_and(|after| self.dumps[after].differs_from_previous)
    }

    /// Whether this is the dump before a pass whose next dump is the one after it. Such a pair is
    /// one step of the pipeline, and the second dump stands for it.
    pub fn opens_pair(&self, text: &str, index: usize) -> bool {
        let dump = &self.dumps[index];
        let next = dump.next.map(|next| &self.dumps[next as usize]);
        dump.is_before_its_pass()
            && next.is_some_and(|next| {
                !next.is_before_its_pass() && next.title(text) == dump.title(text)
            })
    }

    fn link_dumps(&mut self, text: &str) {
        let mut latest = FxHashMap::default();
        for index in 0..self.dumps.len() {
            let dump = &self.dumps[index];
            let Some(previous) = latest.insert((dump.run, &text[dump.function]), index) else {
                continue;
            };
            let differs = !dump.has_same_lines(&self.dumps[previous], text);
            self.dumps[previous].next = Some(index as u32);
            let dump = &mut self.dumps[index];
            (dump.previous, dump.differs_from_previous) = (Some(previous as u32), differs);
        }
    }
}

const MARKERS: [&str; 3] = [DUMP_START, REPORT, BANNER];

/// Text without any is not a log, whatever else it holds.
pub(crate) fn has_marker(text: &str) -> bool {
    MARKERS.iter().any(|marker| memmem::find(text.as_bytes(), marker.as_bytes()).is_some())
}

/// Whether llc printed this text. A test that quotes llc in its comments is not a log.
pub(crate) fn is_log(bytes: &[u8]) -> bool {
    let is_printed = |marker: &str| {
        // A test has few such comments, and a log starts with a real one.
        memmem::find_iter(bytes, marker).take(1000).any(|at| {
            let near = &bytes[at.saturating_sub(prefix::LONGEST)..at];
            let start = memchr::memrchr2(b'\n', b'\r', near).map_or(0, |end| end + 1);
            !is_comment(&near[start..])
        })
    };
    let has = |line_start: &str| memmem::find(bytes, line_start.as_bytes()).is_some();
    MARKERS.into_iter().any(is_printed)
        && (has("\nbb.") || has("\tbb.") || !(has("\nbody:") || has("\nname:")))
}

fn is_comment(line_start: &[u8]) -> bool {
    match line_start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line_start).trim_ascii_start() {
        // These are how lit and Docker prefix a command's output.
        [b'#', b' ', b'|', ..] | [b'#', b'0'..=b'9', ..] => false,
        start => matches!(start, [b'#' | b';', ..]),
    }
}

/// The line at `offset`, without colour codes at its end.
fn rest_of_line(text: &str, offset: usize) -> &str {
    prefix::trim_end(&text[offset..line_at(text, offset as u32).end as usize])
}

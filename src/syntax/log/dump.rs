//! One machine function as a log shows it.

use super::{DUMP_START, prefix};
use crate::base::Span;
use crate::syntax::lines;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dump {
    /// From `# Machine code for function` to the end of its last line.
    pub span: Span,
    pub function: Span,
    pub banner: Option<Banner>,
    /// The line of its banner, or else its first, counted from 0.
    pub line: u32,
    /// An index into the log's runs.
    pub run: u32,
    /// False if the log is cut off within it.
    pub is_complete: bool,
    /// The same function's dumps before and after it, by index.
    pub previous: Option<u32>,
    pub next: Option<u32>,
    /// True for a function's first dump.
    pub differs_from_previous: bool,
    /// What a CI system wrote before its first line.
    pub(super) prefix: Span,
    /// `-print-changed=diff` starts each line with a space, `+` or `-`.
    pub(super) is_diff: bool,
}

/// The line that says which pass a dump belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Banner {
    pub when: When,
    /// Such as `Machine code sinking`.
    pub title: Span,
    /// Such as `machine-sink`. The verifier and the new pass manager do not give it.
    pub pass: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Before,
    After,
}

/// A line of a dump, as llc printed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DumpLine<'t> {
    /// Such as `16B`, or empty.
    pub slot_index: &'t str,
    /// With its indentation. It is a slice of the log.
    pub code: &'t str,
}

impl<'t> DumpLine<'t> {
    pub fn new(line: &'t str) -> DumpLine<'t> {
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let len = match line.as_bytes()[digits..] {
            [b'B', b'\t' | b' ', ..] if digits > 0 => digits + 1,
            _ => 0,
        };
        let (slot_index, code) = line.split_at(len);
        DumpLine { slot_index, code: code.strip_prefix('\t').unwrap_or(code) }
    }
}

impl Dump {
    pub fn title<'t>(&self, text: &'t str) -> Option<&'t str> {
        Some(&text[self.banner?.title])
    }

    pub fn pass<'t>(&self, text: &'t str) -> Option<&'t str> {
        Some(&text[self.banner?.pass?])
    }

    pub fn is_before_its_pass(&self) -> bool {
        self.banner.is_some_and(|banner| banner.when == When::Before)
    }

    /// Without the lines that another job wrote into the same log, and those that a diff removes.
    pub fn lines<'t>(&self, text: &'t str) -> impl Iterator<Item = DumpLine<'t>> + use<'t> {
        let (example, is_diff, first) = (&text[self.prefix], self.is_diff, self.span.start);
        lines(text, self.span).filter_map(move |line| {
            let mut rest = &text[line.start..line.content_span().end as usize];
            if line.start != first as usize {
                rest = prefix::strip(example, rest)?;
                if is_diff && !rest.is_empty() {
                    rest = rest.strip_prefix([' ', '+'])?;
                }
            }
            Some(DumpLine::new(prefix::trim_end(rest)))
        })
    }

    /// Its text with spaces in place of prefixes, colour codes and slot indexes. Every offset stays
    /// the same, so the body's parser can read it and its spans are the log's.
    pub fn blanked(&self, text: &str) -> String {
        let original = &text[self.span];
        let mut bytes = vec![b' '; original.len()];
        for at in memchr::memchr2_iter(b'\n', b'\r', original.as_bytes()) {
            bytes[at] = original.as_bytes()[at];
        }
        for line in self.lines(text) {
            let code = line.code.trim_ascii_start();
            bytes[Span::of(code, original).range()].copy_from_slice(code.as_bytes());
        }
        prefix::blank_colours(&mut bytes);
        debug_assert!(bytes.starts_with(DUMP_START.trim_end().as_bytes()));
        String::from_utf8(bytes).expect("only whole characters were replaced")
    }

    pub(super) fn has_same_lines(&self, other: &Dump, text: &str) -> bool {
        if text[self.span] == text[other.span] {
            return true;
        }
        // A line that is cut off is no change, and neither are the lines that would follow it.
        let compared = match self.is_complete {
            true => usize::MAX,
            false => self.lines(text).count().saturating_sub(1),
        };
        self.lines(text).take(compared).eq(other.lines(text).take(compared))
    }
}

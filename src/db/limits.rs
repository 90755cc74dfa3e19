//! The limits that, with the one on a file's size, keep any file's check within 2 GB.

use memchr::memchr_iter;

use super::{Db, Section, configurations};
use crate::base::line_ends;

/// No more than this many are shown for a file, so little more need be found.
pub(crate) const MAX_DIAGNOSTICS: usize = 1000;

/// Beyond this many, shown or not, no further function is checked.
pub(crate) const MAX_FAULTS: usize = 100_000;

/// Each function costs some kilobytes however short it is, so the size limit alone does not bound
/// memory. LLVM's largest tests have under a thousand.
pub(crate) const MAX_FUNCTIONS: usize = 50_000;

/// Each part that `split-file` makes has its own target and module, and searches the RUN lines.
pub(super) const MAX_PARTS: usize = 1000;

/// A line can be a block, and a comma an operand or a YAML value, which cost the same however
/// tersely they are written.
#[derive(Clone, Copy)]
pub(crate) struct SizeLimit {
    lines: usize,
    commas: usize,
}

/// Each diagnostic has a copy of its function's name.
pub(super) const MAX_NAME_BYTES: usize = 16 << 10;

impl SizeLimit {
    pub(super) const FILE: SizeLimit = SizeLimit { lines: 2_000_000, commas: 6_000_000 };
    /// The function being edited is held several times: before and after, under each LLVM.
    pub const FUNCTION: SizeLimit = SizeLimit { lines: 500_000, commas: 1_500_000 };

    /// The limit that `text` is over, if any.
    pub fn exceeded_by(self, text: &str) -> Option<String> {
        let SizeLimit { lines, commas } = self;
        if text.len() > lines && line_ends(text) > lines {
            return Some(format!("{lines} lines"));
        }
        (text.len() > commas && comma_count(text) > commas).then(|| format!("{commas} commas"))
    }
}

fn comma_count(text: &str) -> usize {
    memchr_iter(b',', text.as_bytes()).count()
}

/// How many of its configurations a section is checked under. Each costs as much as another copy of
/// its text would.
#[salsa::tracked(returns(copy))]
pub(crate) fn checked_configurations<'db>(db: &'db dyn Db, section: Section<'db>) -> usize {
    const MOST: usize = 64;
    const MOST_BYTES: usize = 32 << 20;
    let text = &section.file(db).split_text(db)[section.split_span(db)];
    let (functions, wanted) =
        (section.split_functions(db).len(), configurations(db, section).len());
    let mut count =
        wanted.min(MOST).min(MOST_BYTES / text.len().max(1)).min(MAX_FUNCTIONS / functions.max(1));
    let SizeLimit { lines, commas } = SizeLimit::FUNCTION;
    if count > 1 && count * text.len() > lines {
        count = count.min(lines / line_ends(text).max(1)).min(commas / comma_count(text).max(1));
    }
    count.max(1)
}

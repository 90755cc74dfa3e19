//! Lines, which end in LF, CRLF or CR.

use super::Span;

/// Converts byte offsets to lines and columns, both counted from 0.
pub(crate) struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> LineIndex {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        LineIndex { starts: [0].into_iter().chain(breaks.map(|at| at as u32 + 1)).collect() }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    /// Without its line end.
    pub fn line_span(&self, text: &str, line: u32) -> Option<Span> {
        Some(line_at(text, *self.starts.get(line as usize)?))
    }

    /// The column counts characters, leaving out a byte-order mark.
    pub fn line_and_column(&self, text: &str, offset: u32) -> (u32, u32) {
        let line = self.line(offset);
        let before = &text[Span { start: self.starts[line as usize], end: offset }];
        (line, before.trim_start_matches('\u{feff}').chars().count() as u32)
    }
}

/// How many line ends there are in `text`.
pub(crate) fn line_ends(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_alone = |&at: &usize| bytes.get(at + 1) != Some(&b'\n');
    memchr::memchr_iter(b'\n', bytes).count()
        + memchr::memchr_iter(b'\r', bytes).filter(is_alone).count()
}

/// The line around `offset`, without its line end.
pub(crate) fn line_at(text: &str, offset: u32) -> Span {
    let (before, after) = text.as_bytes().split_at(offset as usize);
    let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', after).map_or(text.len(), |at| before.len() + at);
    Span::new(start, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let text = "a\r\nb\rc\né😀x";
        let index = LineIndex::new(text);
        let x = text.find('x').unwrap() as u32;
        assert_eq!(index.line_and_column(text, x), (3, 2));
        assert_eq!(line_ends(text), 3);
        assert_eq!(&text[line_at(text, 3)], "b");
    }
}

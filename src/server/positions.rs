//! Converts between byte offsets and the protocol's positions. What is out of range is clamped.

use std::sync::{Arc, LazyLock};

use lsp_types::{Position, Range};
use ropey::Rope;

use crate::base::Span;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// A document's text. A clone is cheap, and later edits do not change it.
#[derive(Clone)]
pub(super) struct Text {
    /// It is built when it is first needed, so that checking a large file does not wait for it.
    rope: Arc<LazyRope>,
    pub encoding: Encoding,
}

type LazyRope = LazyLock<Rope, Box<dyn FnOnce() -> Rope + Send>>;

impl Text {
    pub fn new(text: &str, encoding: Encoding) -> Text {
        Text::shared(Arc::new(text.into()), encoding)
    }

    pub fn shared(text: Arc<String>, encoding: Encoding) -> Text {
        Text { rope: Arc::new(LazyLock::new(Box::new(move || Rope::from_str(&text)))), encoding }
    }

    pub fn contents(&self) -> String {
        String::from(&**self.rope)
    }

    fn set_rope(&mut self, rope: Rope) {
        self.rope = Arc::new(LazyLock::new(Box::new(|| rope)));
    }

    /// Replaces `range`, or else everything. Returns where the change starts.
    pub fn replace(&mut self, range: Option<Range>, text: &str) -> Position {
        let Some(range) = range else {
            let same = self.rope.bytes().zip(text.bytes()).take_while(|(old, new)| old == new);
            let start = text.floor_char_boundary(same.count());
            self.set_rope(Rope::from_str(text));
            return self.position(start as u32);
        };
        let (start, end) = (self.char_index(range.start), self.char_index(range.end));
        let mut rope = Rope::clone(&self.rope);
        rope.remove(start.min(end)..start.max(end));
        rope.insert(start.min(end), text);
        self.set_rope(rope);
        range.start
    }

    pub fn offset(&self, position: Position) -> u32 {
        self.rope.char_to_byte(self.char_index(position)) as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.rope.byte_to_line((offset as usize).min(self.rope.len_bytes())) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = (offset as usize).min(self.rope.len_bytes());
        let line = self.rope.byte_to_line(offset);
        let start = self.rope.line_to_byte(line);
        let is_ascii = self.rope.len_bytes() == self.rope.len_chars();
        let column = if is_ascii || self.encoding == Encoding::Utf8 {
            offset - start
        } else {
            let units = |offset| self.rope.char_to_utf16_cu(self.rope.byte_to_char(offset));
            units(offset) - units(start)
        };
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    fn char_index(&self, position: Position) -> usize {
        let Some(line) = self.rope.get_line(position.line as usize) else {
            return self.rope.len_chars();
        };
        let column = position.character as usize;
        let chars = match self.encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        };
        let backwards = line.chars_at(line.len_chars()).reversed();
        let line_end = backwards.take_while(|c| matches!(c, '\n' | '\r')).count();
        self.rope.line_to_char(position.line as usize) + chars.min(line.len_chars() - line_end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_the_agreed_units() {
        let source = "a\r\nb\r\u{2028}é😀x\n";
        let x = source.find('x').unwrap() as u32;
        for (encoding, column) in [(Encoding::Utf8, 9), (Encoding::Utf16, 4)] {
            let text = Text::new(source, encoding);
            assert_eq!(text.position(x), Position::new(2, column));
            assert_eq!(text.offset(Position::new(2, column)), x);
            assert_eq!(text.offset(Position::new(2, column - 1)), x - 4, "inside a character");
            assert_eq!(text.offset(Position::new(0, 99)), 1, "past the line's end");
            assert_eq!(text.offset(Position::new(99, 0)), x + 2, "past the last line");
        }
    }
}

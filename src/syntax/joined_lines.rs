//! Joins the lines of a body that a `/* comment */` runs across, as llc does.

use memchr::memmem;

use super::Line;
use super::lexer::{Kind, tokens};
use crate::base::Span;

pub(crate) struct JoinedLines<'t> {
    /// The text up to the end of the body.
    text: &'t str,
    taken_until: usize,
    /// False once a search has failed, so that many unclosed comments cost one search.
    may_close: bool,
}

impl<'t> JoinedLines<'t> {
    pub fn new(text: &'t str, body: Span) -> JoinedLines<'t> {
        JoinedLines { text: &text[..body.end as usize], taken_until: 0, may_close: true }
    }

    /// Whether `line` was joined to an earlier one.
    pub fn has_taken(&self, line: Line<'_>) -> bool {
        line.start < self.taken_until
    }

    /// The content of `line`, and of the lines that its comments reach.
    pub fn starting_at(&mut self, line: Line<'_>) -> Span {
        let mut last = line.content_span();
        while self.may_close && self.leaves_comment_open(last) {
            let end = last.end as usize;
            match memmem::find(&self.text.as_bytes()[end..], b"*/") {
                Some(distance) => last = Line::at(self.text, end + distance + 2).content_span(),
                None => self.may_close = false,
            }
        }
        self.taken_until = last.end as usize;
        line.content_span().to(last)
    }

    fn leaves_comment_open(&self, line: Span) -> bool {
        let content = &self.text[line];
        // Lexing every line twice would be slow, and few lines end after an opener.
        memchr::memchr(b'*', content.as_bytes()).is_some()
            && content.rsplit_once("*/").map_or(content, |(_, rest)| rest).contains("/*")
            && tokens(self.text, line).any(|token| {
                token.kind == Kind::Unclosed && self.text[token.span].starts_with("/*")
            })
    }
}

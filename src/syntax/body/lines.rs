//! The lines of a body as llc sees them: those that a `/* comment */` runs across are one.

use memchr::memmem;

use crate::base::Span;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::{Line, lines};

/// The content of each line of `body` that may have tokens. A `#` line with less than `indent`
/// spaces is a YAML comment, and is left out.
pub(crate) fn body_lines(text: &str, body: Span, indent: usize) -> impl Iterator<Item = Span> {
    let may_close = memchr::memchr(b'/', text[body].as_bytes()).is_some();
    let mut joiner = Joiner { text: &text[..body.end as usize], taken_until: 0, may_close };
    lines(text, body).filter_map(move |line| {
        let has_tokens = match line.content.as_bytes() {
            [] | [b';', ..] => false,
            [b'#', ..] => line.indent >= indent,
            _ => true,
        };
        (has_tokens && line.start >= joiner.taken_until).then(|| joiner.starting_at(line))
    })
}

/// Where the line that `offset` is on ends. The offset is not within a token or a comment.
pub(crate) fn end_of_body_line(text: &str, offset: u32) -> u32 {
    let mut joiner = Joiner { text, taken_until: 0, may_close: true };
    joiner.starting_at(Line::at(text, offset as usize)).end
}

struct Joiner<'t> {
    /// The text up to the end of the body.
    text: &'t str,
    taken_until: usize,
    /// False once no `*/` can follow, so that many unclosed comments cost one search.
    may_close: bool,
}

impl Joiner<'_> {
    /// The content of `line`, and of the lines that its comments reach.
    fn starting_at(&mut self, line: Line<'_>) -> Span {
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

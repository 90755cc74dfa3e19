//! The tokens of LLVM IR, told apart only as far as finding its names needs.

use crate::base::Span;
use crate::syntax::lexer::{is_name_byte, spaced_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A keyword, type or number.
    Word,
    /// `name:`, without the colon. Fields of metadata look the same.
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!1` or `!name`
    Metadata,
    /// `#1`
    AttributeGroup,
    String,
    Punctuation(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    pub starts_line: bool,
}

impl Token {
    /// Without its sigil. Quotes stay on.
    pub fn name(self) -> Span {
        let has_sigil =
            matches!(self.kind, Kind::Local | Kind::Global | Kind::Metadata | Kind::AttributeGroup);
        Span { start: self.span.start + u32::from(has_sigil), end: self.span.end }
    }
}

pub(crate) fn tokens(text: &str) -> Tokens<'_> {
    Tokens { bytes: text.as_bytes(), at: 0 }
}

#[derive(Clone)]
pub(crate) struct Tokens<'t> {
    bytes: &'t [u8],
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let mut starts_line = self.at == 0;
        let first = loop {
            match *self.bytes.get(self.at)? {
                b' ' | b'\t' => self.at += 1,
                b'\n' | b'\r' => (self.at, starts_line) = (self.at + 1, true),
                b';' => self.skip_line(),
                b'/' if self.bytes.get(self.at + 1) == Some(&b'*') => {
                    match memchr::memmem::find(&self.bytes[self.at + 2..], b"*/") {
                        Some(len) => self.at += len + 4,
                        None => return Some(self.unclosed_comment(starts_line)),
                    }
                }
                // A YAML comment among the module's lines.
                b'#' if starts_line
                    && !self
                        .bytes
                        .get(self.at + 1)
                        .is_some_and(|next| next.is_ascii_alphanumeric()) =>
                {
                    self.skip_line()
                }
                byte => break byte,
            }
        };
        let start = self.at;
        let kind = match first {
            b'%' => self.after_sigil(Kind::Local),
            b'@' => self.after_sigil(Kind::Global),
            b'#' => self.after_sigil(Kind::AttributeGroup),
            b'!' if self.bytes.get(start + 1).is_some_and(|&next| is_name_byte(next)) => {
                self.after_sigil(Kind::Metadata)
            }
            b'!' if let Some(len) = spaced_number(&self.bytes[start + 1..]) => {
                self.at += 1 + len;
                Kind::Metadata
            }
            _ if first == b'"' || is_name_byte(first) => {
                self.skip_name();
                if self.bytes.get(self.at) == Some(&b':') {
                    self.at += 1;
                    return Some(Token {
                        kind: Kind::Label,
                        span: Span::new(start, self.at - 1),
                        starts_line,
                    });
                }
                if first == b'"' { Kind::String } else { Kind::Word }
            }
            _ => {
                self.at += 1;
                self.skip(|byte| byte & 0xC0 == 0x80);
                Kind::Punctuation(first)
            }
        };
        Some(Token { kind, span: Span::new(start, self.at), starts_line })
    }
}

impl Tokens<'_> {
    /// Moves to the end of the line, which is much faster than reading its tokens, unless it may
    /// define something or open a comment.
    pub fn skip_line_without_definitions(&mut self) {
        let rest = &self.bytes[self.at..];
        let len = memchr::memchr3(b'\n', b'\r', b'=', rest).unwrap_or(rest.len());
        if rest.get(len) != Some(&b'=') && memchr::memchr2(b'@', b'*', &rest[..len]).is_none() {
            self.at += len;
        }
    }

    fn skip_line(&mut self) {
        let rest = &self.bytes[self.at..];
        self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    /// Gives its `/` as the last token.
    fn unclosed_comment(&mut self, starts_line: bool) -> Token {
        let start = std::mem::replace(&mut self.at, self.bytes.len());
        Token { kind: Kind::Punctuation(b'/'), span: Span::new(start, start + 1), starts_line }
    }

    fn after_sigil(&mut self, kind: Kind) -> Kind {
        self.at += 1;
        self.skip_name();
        kind
    }

    fn skip_name(&mut self) {
        if self.bytes.get(self.at) != Some(&b'"') {
            return self.skip(is_name_byte);
        }
        let rest = &self.bytes[self.at + 1..];
        self.at += 1 + match memchr::memchr2(b'"', b'\n', rest) {
            Some(end) => end + usize::from(rest[end] == b'"'),
            None => rest.len(),
        };
    }

    fn skip(&mut self, belongs: impl Fn(u8) -> bool) {
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| belongs(byte)).count();
    }
}

//! The tokens of a function body, and of the YAML strings that use its syntax.

use std::borrow::Cow;

use crate::base::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The end of the line, or the `;` of its comment.
    End,
    /// An opcode, keyword, class, type or `_`.
    Word,
    Integer,
    Hex,
    Float,
    String,
    /// An IR constant in backticks.
    IrConstant,
    /// `bb.1.name`
    BlockLabel,
    /// `%bb.1.name`
    Block,
    /// `%1` or `%name`
    VirtualRegister,
    /// `$name`
    PhysicalRegister,
    /// `%stack.1.name`
    StackObject,
    /// `%fixed-stack.1`
    FixedStackObject,
    /// `%const.1`
    Constant,
    /// `%jump-table.1`
    JumpTable,
    /// `%subreg.name`
    SubIndex,
    /// `%ir.name`
    IrValue,
    /// `%ir-block.name`
    IrBlock,
    /// `@name`
    Global,
    /// `&name`
    ExternalSymbol,
    /// `<mcsymbol name>`
    McSymbol,
    /// `!1`
    Metadata,
    /// `!name`
    MetadataKeyword,
    ColonColon,
    /// One of `, . = : ( ) { } + - < > !`
    Punctuation(u8),
    /// A quote or comment that the line does not close.
    Unclosed,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

impl Token {
    /// What follows its prefix: `1.name` in `%bb.1.name`. Quotes stay on.
    pub fn payload(self) -> Span {
        let prefix = match self.kind {
            Kind::VirtualRegister | Kind::PhysicalRegister | Kind::Global => "%",
            Kind::ExternalSymbol | Kind::Metadata | Kind::MetadataKeyword => "!",
            Kind::BlockLabel => "bb.",
            Kind::McSymbol => {
                return Span {
                    start: self.span.start + MC_SYMBOL.len() as u32,
                    end: self.span.end - 1,
                };
            }
            kind => PREFIXED.iter().find(|each| each.1 == kind).map_or("", |each| each.0),
        };
        Span { start: self.span.start + prefix.len() as u32, end: self.span.end }
    }

    /// The two parts of `%bb.1.name` or `%stack.1.name`. The name may be empty.
    pub fn number_and_name(self, text: &str) -> (Span, Span) {
        let Span { start, end } = self.payload();
        if self.kind == Kind::Metadata {
            return (Span::of(text[self.payload()].trim_start(), text), Span::empty_at(end));
        }
        let digits = text[self.payload()].bytes().take_while(u8::is_ascii_digit).count() as u32;
        (Span { start, end: start + digits }, Span { start: end.min(start + digits + 1), end })
    }
}

const MC_SYMBOL: &str = "<mcsymbol ";

const PREFIXED: [(&str, Kind); 8] = [
    ("%bb.", Kind::Block),
    ("%stack.", Kind::StackObject),
    ("%fixed-stack.", Kind::FixedStackObject),
    ("%const.", Kind::Constant),
    ("%jump-table.", Kind::JumpTable),
    ("%subreg.", Kind::SubIndex),
    ("%ir.", Kind::IrValue),
    ("%ir-block.", Kind::IrBlock),
];

/// The tokens of `span`, up to the first `;` or line end that is outside a `/* comment */`.
pub(crate) fn tokens(text: &str, span: Span) -> impl Iterator<Item = Token> + Clone {
    let mut lexer = Lexer::new(text, span);
    std::iter::from_fn(move || Some(lexer.next_token()).filter(|token| token.kind != Kind::End))
}

/// A name without its quotes and escapes. MIR and IR quote alike.
pub(crate) fn unquote(name: &str) -> Cow<'_, str> {
    let Some(inner) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Cow::Borrowed(name);
    };
    if !inner.contains('\\') {
        return Cow::Borrowed(inner);
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(inner.len());
    let mut rest = inner.as_bytes();
    while let [first, tail @ ..] = rest {
        let (byte, next) = match (first, tail) {
            (b'\\', [b'\\', next @ ..]) => (b'\\', next),
            (b'\\', [high, low, next @ ..]) => match digit(*high).zip(digit(*low)) {
                Some((high, low)) => ((high * 16 + low) as u8, next),
                None => (b'\\', tail),
            },
            _ => (*first, tail),
        };
        bytes.push(byte);
        rest = next;
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

/// The length of the blanks and digits that `bytes` starts with, if there are digits. To LLVM the
/// `!` of `!1` is a token of its own, so blanks may follow it.
pub(super) fn spaced_number(bytes: &[u8]) -> Option<usize> {
    let blanks = bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let digits = bytes[blanks..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then_some(blanks + digits)
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    is_register_byte(byte) || byte == b'.'
}

pub(crate) fn is_register_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

#[derive(Clone)]
pub(crate) struct Lexer<'t> {
    bytes: &'t [u8],
    at: usize,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, span: Span) -> Lexer<'t> {
        Lexer { bytes: &text.as_bytes()[..span.end as usize], at: span.start as usize }
    }

    pub fn seek(&mut self, offset: u32) {
        self.at = offset as usize;
    }

    pub fn next_token(&mut self) -> Token {
        loop {
            self.skip(|byte| byte == b' ' || byte == b'\t');
            let start = self.at;
            if let Some(kind) = self.scan() {
                return Token { kind, span: Span::new(start, self.at) };
            }
        }
    }

    /// Passes one token, or one `/* comment */`, which gives nothing.
    fn scan(&mut self) -> Option<Kind> {
        let Some(&first) = self.bytes.get(self.at) else { return Some(Kind::End) };
        Some(match first {
            b';' | b'\n' | b'\r' => Kind::End,
            b'%' => self.percent(),
            b'$' => self.after(1).run(is_register_byte, Kind::PhysicalRegister),
            b'b' if self.looks_at("bb.") => self.after(3).numbered(Kind::BlockLabel),
            b'f' if self.peek(1) == b'0'
                && self.peek(2) | 0x20 == b'x'
                && self.peek(3).is_ascii_hexdigit() =>
            {
                self.after(3).run(|byte| byte.is_ascii_hexdigit(), Kind::Float)
            }
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.run(is_name_byte, Kind::Word),
            b'0'..=b'9' => self.number(),
            b'-' if self.peek(1).is_ascii_digit() => self.number(),
            b'@' => self.after(1).number_or_name(Kind::Global),
            b'&' => self.after(1).name(Kind::ExternalSymbol),
            b'"' => self.quoted(Kind::String),
            b'`' => self.quoted(Kind::IrConstant),
            b'!' if let Some(len) = spaced_number(&self.bytes[self.at + 1..]) => {
                self.take(1 + len, Kind::Metadata)
            }
            b'!' if is_name_byte(self.peek(1)) => self.after(1).name(Kind::MetadataKeyword),
            b':' if self.peek(1) == b':' => self.take(2, Kind::ColonColon),
            b'<' if self.looks_at(MC_SYMBOL) => {
                match self.after(MC_SYMBOL.len()).name(Kind::McSymbol) {
                    Kind::McSymbol if self.peek(0) == b'>' => self.take(1, Kind::McSymbol),
                    _ => Kind::Unclosed,
                }
            }
            b',' | b'.' | b'=' | b':' | b'(' | b')' | b'{' | b'}' | b'+' | b'-' | b'<' | b'>'
            | b'!' => self.take(1, Kind::Punctuation(first)),
            b'/' if self.peek(1) == b'*' => {
                let rest = &self.bytes[self.at + 2..];
                let Some(len) = rest.windows(2).position(|pair| pair == b"*/") else {
                    return Some(self.take(rest.len() + 2, Kind::Unclosed));
                };
                self.at += len + 4;
                return None;
            }
            _ => self.after(1).run(|byte| byte & 0xC0 == 0x80, Kind::Unknown),
        })
    }

    fn percent(&mut self) -> Kind {
        let start = self.at;
        if self.after(1).peek(0).is_ascii_digit() {
            return self.digits(Kind::VirtualRegister);
        }
        self.skip(is_register_byte);
        if self.peek(0) == b'.' {
            let prefix = &self.bytes[start..=self.at];
            let has_number = self.peek(1).is_ascii_digit();
            match PREFIXED.iter().find(|each| each.0.as_bytes() == prefix).map(|each| each.1) {
                Some(kind @ Kind::Block) => return self.after(1).numbered(kind),
                Some(kind @ Kind::SubIndex) => return self.after(1).name(kind),
                Some(kind @ (Kind::IrValue | Kind::IrBlock)) => {
                    return self.after(1).number_or_name(kind);
                }
                Some(kind @ Kind::StackObject) if has_number => {
                    return self.after(1).numbered(kind);
                }
                Some(kind) if has_number => return self.after(1).digits(kind),
                _ => {}
            }
        }
        if self.at == start + 1 { Kind::Unknown } else { Kind::VirtualRegister }
    }

    /// A number and then, after a dot, perhaps a name.
    fn numbered(&mut self, kind: Kind) -> Kind {
        if !self.peek(0).is_ascii_digit() {
            return self.run(is_name_byte, kind);
        }
        self.digits(kind);
        if self.peek(0) == b'.' { self.after(1).name(kind) } else { kind }
    }

    fn number_or_name(&mut self, kind: Kind) -> Kind {
        if self.peek(0).is_ascii_digit() { self.digits(kind) } else { self.name(kind) }
    }

    fn name(&mut self, kind: Kind) -> Kind {
        if self.peek(0) == b'"' { self.quoted(kind) } else { self.run(is_name_byte, kind) }
    }

    fn quoted(&mut self, kind: Kind) -> Kind {
        let quote = self.peek(0);
        self.after(1).skip(|byte| byte != quote && byte != b'\n' && byte != b'\r');
        if self.peek(0) == quote { self.take(1, kind) } else { Kind::Unclosed }
    }

    fn number(&mut self) -> Kind {
        if self.peek(0) == b'0' && matches!(self.peek(1), b'x' | b'X') {
            let is_float = matches!(self.peek(2), b'H' | b'K' | b'L' | b'M' | b'R');
            let (prefix, kind) = if is_float { (3, Kind::Float) } else { (2, Kind::Hex) };
            if self.peek(prefix).is_ascii_hexdigit() {
                return self.after(prefix).run(|byte| byte.is_ascii_hexdigit(), kind);
            }
        }
        self.after(1).digits(Kind::Integer);
        if self.peek(0) != b'.' {
            return Kind::Integer;
        }
        self.after(1).digits(Kind::Float);
        let sign = usize::from(matches!(self.peek(1), b'+' | b'-'));
        if matches!(self.peek(0), b'e' | b'E') && self.peek(1 + sign).is_ascii_digit() {
            self.after(1 + sign).digits(Kind::Float);
        }
        Kind::Float
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn looks_at(&self, prefix: &str) -> bool {
        self.bytes[self.at..].starts_with(prefix.as_bytes())
    }

    fn after(&mut self, count: usize) -> &mut Self {
        self.at += count;
        self
    }

    fn take(&mut self, count: usize, kind: Kind) -> Kind {
        self.at += count;
        kind
    }

    fn digits(&mut self, kind: Kind) -> Kind {
        self.run(|byte| byte.is_ascii_digit(), kind)
    }

    fn run(&mut self, belongs: impl Fn(u8) -> bool, kind: Kind) -> Kind {
        self.skip(belongs);
        kind
    }

    fn skip(&mut self, belongs: impl Fn(u8) -> bool) {
        let mut at = self.at;
        while self.bytes.get(at).is_some_and(|&byte| belongs(byte)) {
            at += 1;
        }
        self.at = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lex(text: &str) -> Vec<(Kind, &str)> {
        tokens(text, Span::new(0, text.len()))
            .map(|token| (token.kind, &text[token.payload()]))
            .collect()
    }

    #[test]
    fn a_prefix_without_its_number_is_a_named_register() {
        assert_eq!(lex("%stack.0.x"), [(Kind::StackObject, "0.x")]);
        let dot = (Kind::Punctuation(b'.'), ".");
        assert_eq!(
            lex("%stack.sub0"),
            [(Kind::VirtualRegister, "stack"), dot, (Kind::Word, "sub0")]
        );
    }

    #[test]
    fn comments_are_skipped_but_not_inside_quotes() {
        assert_eq!(
            lex(r#"&"a;b" /* ; */ -1.5e+3 ; rest"#),
            [(Kind::ExternalSymbol, r#""a;b""#), (Kind::Float, "-1.5e+3")]
        );
        assert_eq!(lex("é /* x"), [(Kind::Unknown, "é"), (Kind::Unclosed, "/* x")]);
    }

    #[test]
    fn escapes_are_decoded() {
        assert_eq!(unquote(r#""\01a\\b\q""#), "\u{1}a\\b\\q");
    }
}

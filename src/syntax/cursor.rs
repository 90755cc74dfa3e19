//! A position in a line's tokens, with the small pieces of grammar that need no names resolved.

use super::lexer::{Kind, Lexer, Token};
use super::{FloatFormat, Llt, Scalar, SyntaxError, quoted};
use crate::base::Span;

/// The error is boxed to keep results small on the path where nothing fails.
pub(crate) type Parse<T> = Result<T, Box<SyntaxError>>;

pub(crate) fn error<T>(span: Span, message: impl Into<String>) -> Parse<T> {
    Err(Box::new(SyntaxError { span, message: message.into() }))
}

#[derive(Clone)]
pub(crate) struct Cursor<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    pub token: Token,
    /// The token before `token`.
    pub previous: Span,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, span: Span) -> Cursor<'t> {
        let mut lexer = Lexer::new(text, span);
        let token = lexer.next_token();
        Cursor { text, lexer, token, previous: Span::empty_at(span.start) }
    }

    pub fn bump(&mut self) -> Token {
        let token = self.token;
        if token.kind != Kind::End {
            self.previous = token.span;
            self.token = self.lexer.next_token();
        }
        token
    }

    /// Goes back to the token that starts at `offset`.
    pub fn rewind(&mut self, offset: u32) {
        self.lexer.seek(offset);
        self.token = self.lexer.next_token();
        self.previous = Span::empty_at(offset);
    }

    pub fn spelling(&self) -> &'t str {
        &self.text[self.token.span]
    }

    /// The current token if it is a word, or else "".
    pub fn word(&self) -> &'t str {
        if self.token.kind == Kind::Word { self.spelling() } else { "" }
    }

    /// Whether the text from the current token on starts with `start`.
    pub fn looks_at(&self, start: &str) -> bool {
        self.text[self.token.span.start as usize..].starts_with(start)
    }

    /// Whether this is the `$1` of `$1:[reguse]`, which opens a group of inline asm in a dump.
    pub fn at_asm_group(&self) -> bool {
        self.token.kind == Kind::PhysicalRegister
            && self.text.as_bytes()[self.token.span.end as usize..].starts_with(b":[")
    }

    pub fn at_end(&self) -> bool {
        self.token.kind == Kind::End
    }

    pub fn at(&self, punctuation: u8) -> bool {
        self.token.kind == Kind::Punctuation(punctuation)
    }

    pub fn eat(&mut self, punctuation: u8) -> bool {
        self.at(punctuation) && self.bump().kind != Kind::End
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.bump().kind != Kind::End
    }

    pub fn expect(&mut self, punctuation: u8) -> Parse<()> {
        if self.eat(punctuation) {
            Ok(())
        } else {
            self.expected(&format!("`{}`", char::from(punctuation)))
        }
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Parse<Token> {
        if self.token.kind == kind { Ok(self.bump()) } else { self.expected(what) }
    }

    pub fn expect_end(&self) -> Parse<()> {
        if self.at_end() { Ok(()) } else { self.expected("the end of the line") }
    }

    pub fn skip_line(&mut self) {
        while self.bump().kind != Kind::End {}
    }

    /// One item or more.
    pub fn comma_separated(&mut self, mut item: impl FnMut(&mut Self) -> Parse<()>) -> Parse<()> {
        item(self)?;
        while self.eat(b',') {
            item(self)?;
        }
        Ok(())
    }

    /// `(`, then what `inside` reads, then `)`.
    pub fn parenthesized<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.expect(b'(')?;
        let value = inside(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Parse<T> {
        let found = quoted(self.spelling());
        match self.token.kind {
            Kind::End if self.previous.is_empty() => {
                error(self.token.span, format!("expected {what}"))
            }
            Kind::End => error(
                self.previous,
                format!("expected {what} after {}", quoted(&self.text[self.previous])),
            ),
            Kind::Unclosed => error(self.token.span, format!("{found} is not closed on its line")),
            Kind::Unknown if self.spelling() == "#" => {
                error(self.token.span, "inside a body, a comment starts with `;`, not `#`")
            }
            _ => error(self.token.span, format!("expected {what}, found {found}")),
        }
    }

    /// From `start` to the last token passed.
    pub fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous.end.max(start.start) }
    }

    /// A decimal integer that fits in `T`.
    pub fn integer<T: TryFrom<i128>>(&mut self, what: &str) -> Parse<T> {
        let token = self.expect_kind(Kind::Integer, what)?;
        self.fit(self.text[token.span].parse().ok(), token.span, what)
    }

    /// A decimal integer for an unsigned `T`. llc takes a negative one for its two's complement
    /// in the fewest bits that hold it, so `-1` is 1 and `-3` is 5.
    pub fn unsigned<T: TryFrom<i128>>(&mut self, what: &str) -> Parse<T> {
        let token = self.expect_kind(Kind::Integer, what)?;
        let value = self.text[token.span].parse().ok().and_then(|value: i128| match value {
            0.. => Some(value),
            _ => value.checked_add(2i128.checked_pow(i128::BITS + 1 - value.leading_ones())?),
        });
        self.fit(value, token.span, what)
    }

    /// Like `unsigned`, but it may be hexadecimal.
    pub fn any_integer<T: TryFrom<i128>>(&mut self, what: &str) -> Parse<T> {
        if self.token.kind != Kind::Hex {
            return self.unsigned(what);
        }
        let span = self.bump().span;
        self.fit(i128::from_str_radix(&self.text[span][2..], 16).ok(), span, what)
    }

    fn fit<T: TryFrom<i128>>(&self, value: Option<i128>, span: Span, what: &str) -> Parse<T> {
        match value.and_then(|value| T::try_from(value).ok()) {
            Some(value) => Ok(value),
            None => error(span, format!("{} is out of range for {what}", quoted(&self.text[span]))),
        }
    }

    /// The number in a token such as `%bb.3` or `!3`.
    pub fn number_in(&self, token: Token) -> Parse<u32> {
        let digits = &self.text[token.number_and_name(self.text).0];
        digits.parse().or_else(|_| {
            let problem =
                if digits.is_empty() { "needs a number" } else { "has a number beyond 32 bits" };
            error(token.span, format!("{} {problem}", quoted(&self.text[token.span])))
        })
    }

    pub fn alignment(&mut self) -> Parse<u64> {
        let bytes: u64 = self.integer("an alignment")?;
        if bytes.is_power_of_two() {
            Ok(bytes)
        } else {
            error(self.previous, "an alignment must be a power of two")
        }
    }

    /// An optional `+ N` or `- N`.
    pub fn offset(&mut self) -> Parse<i64> {
        let is_negative = self.at(b'-');
        if !self.eat(b'+') && !self.eat(b'-') {
            return Ok(0);
        }
        let offset = self.integer::<i128>("an offset")?;
        // LLVM reads the literal at its natural width, so the full unsigned range is accepted.
        if offset < i64::MIN.into() || offset > u64::MAX.into() {
            return error(self.previous, "an offset must fit in 64 bits");
        }
        Ok(if is_negative { -offset } else { offset } as i64)
    }

    /// A low-level type. A pointer's width is left at 0, since only the target knows it.
    pub fn low_level_type(&mut self) -> Parse<Llt> {
        if !self.eat(b'<') {
            return self.scalar_type("a type such as `s32`, `p0` or `<4 x s32>`");
        }
        let scalable = self.eat_word("vscale");
        if scalable {
            self.times()?;
        }
        let lanes = self.integer("a number of lanes")?;
        if lanes == 0 {
            return error(self.previous, "a vector needs at least one lane");
        }
        self.times()?;
        let element = self.scalar_type("an element type such as `s32` or `p0`")?;
        if element == Llt::bits_of(0) {
            return error(self.previous, "a vector's elements need at least one bit");
        }
        self.expect(b'>')?;
        Ok(Llt { lanes, scalable, ..element })
    }

    fn times(&mut self) -> Parse<()> {
        if self.eat_word("x") { Ok(()) } else { self.expected("`x`") }
    }

    fn scalar_type(&mut self, what: &str) -> Parse<Llt> {
        let word = self.word();
        let (prefix, digits) =
            word.split_at(word.bytes().take_while(u8::is_ascii_lowercase).count());
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.expected(what);
        }
        let number = digits.parse().unwrap_or(u32::MAX);
        let scalar = match (prefix, number) {
            ("p", 0..0x100_0000) => Scalar::Pointer(number),
            ("p", _) => return error(self.token.span, "an address space must fit in 24 bits"),
            ("s" | "i", 0x1_0000..) => {
                return error(self.token.span, "a scalar has at most 65535 bits");
            }
            ("s", _) => Scalar::Bits,
            ("i", 0) => Scalar::Bits,
            ("i", _) => Scalar::Integer,
            ("f", 16 | 32 | 64 | 80 | 128) => Scalar::Float(FloatFormat::Ieee),
            ("bf", 16) => Scalar::Float(FloatFormat::Brain),
            _ => return self.expected(what),
        };
        self.bump();
        Ok(Llt { scalar, ..Llt::bits_of(if prefix == "p" { 0 } else { number }) })
    }
}

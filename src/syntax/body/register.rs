//! A register operand: `killed %0.sub_32:gpr64(s64)`.

use super::RegFlags;
use crate::base::Span;
use crate::syntax::Llt;
use crate::syntax::cursor::{Cursor, Parse};
use crate::syntax::lexer::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegisterSyntax {
    /// From its first flag to its last suffix.
    pub whole: Span,
    /// Those that are written, and `DEF` if it stands before the `=`.
    pub flags: RegFlags,
    /// `%0`, `$x0` or `_`.
    pub name: Token,
    /// Without its dot.
    pub sub_register: Option<Span>,
    /// A class, a bank or `_`, without its colon.
    pub class: Option<Span>,
    /// Without its parentheses.
    pub ty: Option<(Llt, Span)>,
    pub tied_def: Option<u16>,
    /// False if a suffix is malformed. The parts before that one are still here.
    pub is_complete: bool,
}

pub(crate) fn starts_register(cursor: &Cursor<'_>) -> bool {
    match cursor.token.kind {
        Kind::VirtualRegister | Kind::PhysicalRegister => true,
        Kind::Word => cursor.word() == "_" || RegFlags::named(cursor.word()).is_some(),
        _ => false,
    }
}

impl RegisterSyntax {
    /// Reads a register's name and suffixes. Its flags, from `start` on, have been passed. The
    /// inner result is that of the suffixes.
    #[inline]
    pub(super) fn after_flags(
        cursor: &mut Cursor<'_>,
        start: Span,
        flags: RegFlags,
    ) -> Parse<(RegisterSyntax, Parse<()>)> {
        if !matches!(cursor.token.kind, Kind::VirtualRegister | Kind::PhysicalRegister)
            && cursor.word() != "_"
        {
            return cursor.expected("a register");
        }
        let mut register = RegisterSyntax {
            whole: start,
            flags,
            name: cursor.bump(),
            sub_register: None,
            class: None,
            ty: None,
            tied_def: None,
            is_complete: false,
        };
        let suffixes = register.read_suffixes(cursor);
        (register.whole, register.is_complete) = (cursor.since(start), suffixes.is_ok());
        Ok((register, suffixes))
    }

    fn read_suffixes(&mut self, cursor: &mut Cursor<'_>) -> Parse<()> {
        if cursor.eat(b'.') {
            self.sub_register = Some(cursor.expect_kind(Kind::Word, "a sub-register index")?.span);
        }
        if cursor.eat(b':') {
            self.class = Some(cursor.expect_kind(Kind::Word, "a class, a bank or `_`")?.span);
        }
        if !cursor.eat(b'(') {
            return Ok(());
        }
        if !self.flags.contains(RegFlags::DEF) && cursor.eat_word("tied-def") {
            self.tied_def = Some(cursor.unsigned("an operand index")?);
        } else {
            let start = cursor.token.span;
            self.ty = Some((cursor.low_level_type()?, cursor.since(start)));
        }
        cursor.expect(b')')
    }
}

/// What edits ask of a register.
impl RegisterSyntax {
    /// The register that `operand` starts with, such as an operand's span in the source map.
    pub fn parse(text: &str, operand: Span) -> Option<RegisterSyntax> {
        let mut cursor = Cursor::new(text, operand);
        let (start, mut flags) = (cursor.token.span, RegFlags::empty());
        while let Some(flag) = RegFlags::named(cursor.word()) {
            flags |= flag;
            cursor.bump();
        }
        Some(RegisterSyntax::after_flags(&mut cursor, start, flags).ok()?.0)
    }

    /// Each flag that is written, such as `killed`.
    pub fn flag_spans(&self, text: &str) -> impl Iterator<Item = Span> {
        let before_name = Span { end: self.name.span.start, ..self.whole };
        crate::syntax::lexer::tokens(text, before_name).map(|token| token.span)
    }

    /// The name with any sub-register index. A `:class` goes at its end.
    pub fn name_and_sub_register(&self) -> Span {
        self.name.span.to(self.sub_register.unwrap_or(self.name.span))
    }
}

//! Numbers: plain, typed, and spelt as words.

use super::Reader;
use super::floats::FloatType;
use crate::base::Span;
use crate::model::OperandKind;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::Kind;
use crate::syntax::{Change, Versions};

pub(super) fn immediate(cursor: &mut Cursor<'_>) -> Parse<OperandKind> {
    let value = if cursor.spelling().starts_with('-') {
        cursor.integer::<i64>("a 64-bit immediate")?
    } else {
        cursor.integer::<u64>("a 64-bit immediate")? as i64
    };
    Ok(OperandKind::Immediate(value))
}

impl<'t> Reader<'t> {
    /// The value after the word at `ty`, if that word is a type.
    pub(super) fn typed_literal(
        &mut self,
        ty: Span,
        cursor: &mut Cursor<'t>,
    ) -> Parse<Option<OperandKind>> {
        let word = &self.text[ty];
        if let Some(ty) = FloatType::named(word) {
            return self.float(cursor, ty).map(Some);
        }
        let Ok(bits) = word[1..].parse::<u32>() else { return Ok(None) };
        match word.as_bytes()[0] {
            b'i' if (1..=1 << 23).contains(&bits) => integer(cursor, bits).map(Some),
            b'i' | b's' | b'p' => error(ty, "a constant needs an IR integer type, such as `i32`"),
            _ => Ok(None),
        }
    }

    /// The same as [`Cursor::unsigned`], for the numbers whose sign some releases look at.
    pub(super) fn unsigned(&mut self, cursor: &mut Cursor<'t>, what: &str) -> Parse<u32> {
        self.check_sign(cursor);
        cursor.unsigned(what)
    }

    /// The same as [`Cursor::any_integer`].
    pub(super) fn any_unsigned(&mut self, cursor: &mut Cursor<'t>, what: &str) -> Parse<u32> {
        self.check_sign(cursor);
        cursor.any_integer(what)
    }

    fn check_sign(&mut self, cursor: &Cursor<'t>) {
        let number = cursor.spelling();
        if number.starts_with('-') && number.parse::<i64>().is_ok_and(|value| value < 0) {
            let versions = Versions::before(Change::NoNegativeUnsigned);
            self.require_for(versions, cursor.token.span, "a negative number here");
        }
    }

    /// The `value` of a constant-pool entry. Only plain numbers are looked into.
    pub(super) fn pool_constant(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let word = cursor.word();
        if cursor.token.kind == Kind::Word
            && word != "ptr"
            && !word.starts_with('i')
            && FloatType::named(word).is_none()
        {
            return cursor.expected("an IR type and a value, such as `double 1.0`");
        }
        if matches!(cursor.bump().kind, Kind::Integer | Kind::Float | Kind::Hex) || cursor.at_end()
        {
            return error(cursor.previous, "expected an IR type and a value, such as `double 1.0`");
        }
        if word == "ptr" && cursor.token.kind == Kind::Global {
            let message =
                "llc cannot read a global as a constant's value, even where it prints one";
            return error(cursor.token.span, message);
        }
        Ok(())
    }

    /// A number that the target spells as a dot and a word. `opcode` is empty if it is unknown.
    pub(super) fn mnemonic_immediate(
        &mut self,
        cursor: &mut Cursor<'t>,
        opcode: &str,
    ) -> Parse<OperandKind> {
        let start = cursor.token.span;
        let read = self.env().conventions.read_mnemonic;
        let mut name = cursor.clone();
        name.bump();
        let Some(read) = read.filter(|_| name.token.kind == Kind::Word) else {
            return cursor.expected("an operand");
        };
        let word = name.word();
        name.bump();
        *cursor = name;
        let span = cursor.since(start);
        let mnemonic =
            read(self.env_with_options(), opcode, word).or_else(|problem| error(span, problem))?;
        if let Some(change) = mnemonic.since {
            self.require(change, span);
        }
        Ok(OperandKind::Immediate(mnemonic.value))
    }
}

fn integer(cursor: &mut Cursor<'_>, bits: u32) -> Parse<OperandKind> {
    if bits == 1 && matches!(cursor.word(), "true" | "false") {
        let value = -i64::from(cursor.word() == "true");
        cursor.bump();
        return Ok(OperandKind::Integer { bits, value });
    }
    let digits = cursor.spelling();
    cursor.expect_kind(Kind::Integer, "an integer")?;
    let wide =
        digits.parse().unwrap_or(if digits.starts_with('-') { i128::MIN } else { i128::MAX });
    let unused = 128u32.saturating_sub(bits);
    let value = ((wide << unused) >> unused).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    Ok(OperandKind::Integer { bits, value })
}

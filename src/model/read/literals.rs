//! Numbers: plain, typed, and spelt as words.

use super::Reader;
use crate::base::Span;
use crate::model::OperandKind;
use crate::syntax::Change;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::Kind;

/// Each float type with its width, and the letter that follows `0x` in its bit patterns.
const FLOAT_TYPES: [(&str, u32, &str); 7] = [
    ("half", 16, "H"),
    ("bfloat", 16, "R"),
    ("float", 32, ""),
    ("double", 64, ""),
    ("x86_fp80", 80, "K"),
    ("fp128", 128, "L"),
    ("ppc_fp128", 128, "M"),
];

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
        if let Some(&(_, bits, letter)) = FLOAT_TYPES.iter().find(|each| each.0 == word) {
            return self.float(cursor, word, bits, letter).map(Some);
        }
        let Ok(bits) = word[1..].parse::<u32>() else { return Ok(None) };
        match word.as_bytes()[0] {
            b'i' if (1..=1 << 23).contains(&bits) => integer(cursor, bits).map(Some),
            b'i' | b's' | b'p' => error(ty, "a constant needs an IR integer type, such as `i32`"),
            _ => Ok(None),
        }
    }

    fn float(
        &mut self,
        cursor: &mut Cursor<'t>,
        ty: &str,
        bits: u32,
        letter: &str,
    ) -> Parse<OperandKind> {
        let start = cursor.token.span;
        let is_infinity = (cursor.eat(b'+') || cursor.eat(b'-')) && cursor.word() == "inf";
        if !is_infinity && !matches!(cursor.token.kind, Kind::Float | Kind::Hex) {
            return cursor.expected("a floating-point literal such as `1.0`");
        }
        cursor.bump();
        let span = cursor.since(start);
        let literal = &self.text[span];
        if is_infinity || literal.starts_with('f') {
            self.require(Change::FloatBitsAndSpecialValues, span);
        } else if !self.env().some_release_has(Change::FloatBitsAndSpecialValues)
            && !is_exactly(literal, ty, letter)
        {
            return error(
                span,
                format!(
                    "{} is not exactly a `{ty}`; give its bits in hexadecimal",
                    self.quote(span)
                ),
            );
        }
        Ok(OperandKind::Float { bits, literal: self.function.keep(literal) })
    }

    /// The `value` of a constant-pool entry. Only plain numbers are looked into.
    pub(super) fn pool_constant(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let word = cursor.word();
        if cursor.token.kind == Kind::Word
            && word != "ptr"
            && !word.starts_with('i')
            && !FLOAT_TYPES.iter().any(|each| each.0 == word)
        {
            return cursor.expected("an IR type and a value, such as `double 1.0`");
        }
        if matches!(cursor.bump().kind, Kind::Integer | Kind::Float | Kind::Hex) || cursor.at_end()
        {
            return error(cursor.previous, "expected an IR type and a value, such as `double 1.0`");
        }
        Ok(())
    }

    /// A number that the target spells as a dot and a word.
    pub(super) fn mnemonic_immediate(&mut self, cursor: &mut Cursor<'t>) -> Parse<OperandKind> {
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
        let mnemonic = read(word).or_else(|expected| error(span, expected))?;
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

/// IR accepts a float literal only if the type holds it without rounding.
fn is_exactly(literal: &str, ty: &str, letter: &str) -> bool {
    let value = match literal.strip_prefix("0x") {
        Some(digits) if !digits.starts_with(|first: char| first.is_ascii_hexdigit()) => {
            return !letter.is_empty() && digits.starts_with(letter);
        }
        Some(digits) => u64::from_str_radix(digits, 16).map(f64::from_bits).ok(),
        None => literal.parse().ok(),
    };
    let fraction_bits = match ty {
        "half" => 10,
        "bfloat" => 7,
        "float" => 23,
        _ => 52,
    };
    value.is_none_or(|value| {
        value.is_nan() || value.to_bits().trailing_zeros() >= 52 - fraction_bits
    })
}

//! Floating-point literals, which must fit their type.

use super::{Reader, codes};
use crate::base::Span;
use crate::model::{Fault, OperandKind, Remedy};
use crate::syntax::Change;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::Kind;

#[derive(Clone, Copy)]
pub(super) struct FloatType {
    name: &'static str,
    bits: u32,
    /// What follows `0x` in its own bit patterns. Without one, `0x` gives the bits of a `double`.
    letter: Option<char>,
    fraction_bits: i32,
    max_exponent: i32,
}

const fn float_type(
    name: &'static str,
    bits: u32,
    letter: Option<char>,
    fraction_bits: i32,
    max_exponent: i32,
) -> FloatType {
    FloatType { name, bits, letter, fraction_bits, max_exponent }
}

const TYPES: [FloatType; 7] = [
    float_type("half", 16, Some('H'), 10, 15),
    float_type("bfloat", 16, Some('R'), 7, 127),
    float_type("float", 32, None, 23, 127),
    float_type("double", 64, None, 52, 1023),
    float_type("x86_fp80", 80, Some('K'), 63, 16383),
    float_type("fp128", 128, Some('L'), 112, 16383),
    float_type("ppc_fp128", 128, Some('M'), 52, 1023),
];

impl FloatType {
    pub fn named(name: &str) -> Option<FloatType> {
        TYPES.into_iter().find(|ty| ty.name == name)
    }

    fn is_wider_than_double(self) -> bool {
        self.bits > 64
    }

    /// The exponent of the last bit of the least value above zero.
    fn least_exponent(self) -> i32 {
        1 - self.max_exponent - self.fraction_bits
    }

    /// Whether it holds a `double` without rounding. For a NaN, that is whether it holds the payload.
    fn holds(self, value: f64) -> bool {
        if self.bits >= 64 {
            return self.bits == 64;
        }
        let is_in_range = !value.is_finite()
            || (value.abs() < 2f64.powi(self.max_exponent + 1)
                && value % 2f64.powi(self.least_exponent()) == 0.0);
        is_in_range && value.to_bits().trailing_zeros() as i32 >= 52 - self.fraction_bits
    }

    /// Says "large" or "small" if a decimal rounds to infinity or, not being zero, to zero.
    fn out_of_range(self, decimal: &str) -> Option<&'static str> {
        let (digits, exponent) = decimal.split_once(['e', 'E']).unwrap_or((decimal, "0"));
        let (digits, exponent) = (digits.parse::<f64>().ok()?.abs(), exponent.parse::<f64>().ok()?);
        let (is_large, is_small) = if self.is_wider_than_double() {
            let magnitude = digits.log2() + exponent * std::f64::consts::LOG2_10;
            (
                magnitude >= (self.max_exponent + 1).into(),
                magnitude < (self.least_exponent() - 1).into(),
            )
        } else {
            let value = decimal.parse::<f64>().ok()?.abs();
            let halfway_to_infinity =
                (2.0 - 2f64.powi(-self.fraction_bits - 1)) * 2f64.powi(self.max_exponent);
            (value >= halfway_to_infinity, value <= f64::from(self.least_exponent() - 1).exp2())
        };
        if is_large { Some("large") } else { (is_small && digits != 0.0).then_some("small") }
    }
}

impl<'t> Reader<'t> {
    pub(super) fn float(&mut self, cursor: &mut Cursor<'t>, ty: FloatType) -> Parse<OperandKind> {
        let start = cursor.token.span;
        if matches!(cursor.token.kind, Kind::Float | Kind::Hex) {
            cursor.bump();
            self.check_float(start, ty)?;
        } else {
            self.special_float(cursor, ty)?;
        }
        let literal = self.function.keep(&self.text[cursor.since(start)]);
        Ok(OperandKind::Float { bits: ty.bits, literal })
    }

    fn check_float(&mut self, span: Span, ty: FloatType) -> Parse<()> {
        let (literal, name) = (&self.text[span], ty.name);
        let rounds = self.env().chosen_release_has(Change::FloatBitsAndRounding);
        let problem = if let Some(digits) = literal.strip_prefix("f0x") {
            self.require(Change::FloatBitsAndRounding, span);
            let wanted = ty.bits as usize / 4;
            (rounds && digits.len() != wanted)
                .then(|| format!("has {} digits, but a `{name}` has {wanted}", digits.len()))
        } else if let Some(digits) = literal.strip_prefix("0x") {
            self.hexadecimal_problem(digits, ty)
        } else if literal.starts_with("0X") {
            Some("must start with `0x`".into())
        } else if rounds {
            ty.out_of_range(literal).map(|size| format!("is too {size} for a `{name}`"))
        } else {
            literal.parse().ok().and_then(|value| inexact(value, ty))
        };
        problem.map_or(Ok(()), |problem| error(span, format!("{} {problem}", self.quote(span))))
    }

    fn hexadecimal_problem(&self, digits: &str, ty: FloatType) -> Option<String> {
        let letter = digits.chars().next();
        let Some(written) = TYPES.into_iter().find(|other| other.letter == letter) else {
            return inexact(f64::from_bits(u64::from_str_radix(digits, 16).ok()?), ty);
        };
        let has = |change| self.env().chosen_release_has(change);
        let is_same = match has(Change::FloatBitsAndRounding) {
            true => written.bits == ty.bits,
            false => written.name == ty.name,
        };
        if !is_same {
            return Some(format!("has the bits of a `{}`, not of a `{}`", written.name, ty.name));
        }
        let is_too_long = ty.bits == 16 && digits[1..].trim_start_matches('0').len() > 4;
        (is_too_long && has(Change::ShortFloatBitsVerified))
            .then(|| format!("has more than the 16 bits of a `{}`", ty.name))
    }

    /// Reports an infinity or a NaN that is written as a word, such as `-inf` or `+snan(0x1)`.
    fn special_float(&mut self, cursor: &mut Cursor<'t>, ty: FloatType) -> Parse<()> {
        let (start, mut rest) = (cursor.token.span, cursor.clone());
        let is_negative = !rest.eat(b'+') && rest.eat(b'-');
        let word = rest.word();
        if !matches!(word, "inf" | "qnan" | "nan" | "snan") {
            return cursor.expected("a floating-point literal such as `1.0`");
        }
        rest.bump();
        *cursor = rest;
        let mut payload = 0;
        if cursor.at(b'(') {
            payload = cursor.parenthesized(|cursor| cursor.any_integer::<u64>("a payload"))?;
        }
        let span = cursor.since(start);
        let message = format!(
            "llc cannot read {}, even where it prints it; give the bits in hexadecimal",
            self.quote(span)
        );
        let fits = !ty.is_wider_than_double() && payload >> (ty.fraction_bits - 1) == 0;
        let bits = (fits && (word != "snan" || payload != 0)).then(|| {
            let quiet = u64::from(matches!(word, "qnan" | "nan")) << 51;
            let fraction = if word == "inf" { 0 } else { payload << (52 - ty.fraction_bits) };
            u64::from(is_negative) << 63 | f64::INFINITY.to_bits() | quiet | fraction
        });
        let remedy = bits.map(|bits| Remedy::Respell(format!("0x{bits:016X}")));
        self.add(Fault::new(codes::SYNTAX_ERROR, span, message).fix(remedy));
        Ok(())
    }
}

fn inexact(value: f64, ty: FloatType) -> Option<String> {
    (!ty.holds(value)).then(|| match ty.letter.filter(|_| ty.is_wider_than_double()) {
        Some(letter) => {
            format!("is a `double`; give the bits of a `{}` after `0x{letter}`", ty.name)
        }
        None => format!("is not exactly a `{}`; give its bits in hexadecimal", ty.name),
    })
}

//! How a target's rule reports a fault.

use std::fmt;

use super::{IMMEDIATE_OUT_OF_RANGE, TARGET_RULE, Verdict};
use crate::base::Code;
use crate::model::{Fault, Instr, OperandKind, Place};

pub(crate) fn fail(code: &'static Code, place: Place, message: String) -> Verdict {
    Err(Box::new(Fault::new(code, place, message)))
}

/// Fails on the opcode. `complaint` goes on from the opcode's name.
pub(crate) fn reject(instr: Instr<'_>, complaint: impl fmt::Display) -> Verdict {
    fail(TARGET_RULE, Place::Opcode(instr.id), format!("`{}` {complaint}", instr.name))
}

/// Fails on an operand. `complaint` goes on from the opcode's name.
pub(crate) fn reject_operand(
    instr: Instr<'_>,
    index: usize,
    complaint: impl fmt::Display,
) -> Verdict {
    fail(TARGET_RULE, instr.place(index), format!("`{}` {complaint}", instr.name))
}

/// Fails on an operand that is not what `wanted` describes.
pub(crate) fn expected(instr: Instr<'_>, index: usize, wanted: impl fmt::Display) -> Verdict {
    reject_operand(
        instr,
        index,
        format_args!("takes {wanted} here, not {}", describe(instr, index)),
    )
}

/// An operand, as a message names it.
pub(crate) fn describe(instr: Instr<'_>, index: usize) -> String {
    let function = instr.function;
    match instr.kind(index) {
        Some(OperandKind::Register(register)) => {
            let sub =
                register.sub.map(|sub| format!(".{}", function.env.target.sub_index_name(sub)));
            format!("`{}{}`", function.reg_name(register.reg), sub.unwrap_or_default())
        }
        Some(OperandKind::Immediate(value)) => value.to_string(),
        Some(OperandKind::Integer { .. } | OperandKind::Float { .. }) => "a typed constant".into(),
        Some(OperandKind::Block(block)) => format!("`{}`", function.block_name(block)),
        Some(OperandKind::Stack(_)) => "a stack object".into(),
        Some(OperandKind::Global(_) | OperandKind::ExternalSymbol(_) | OperandKind::McSymbol) => {
            "a symbol".into()
        }
        _ => "this kind of operand".into(),
    }
}

/// The numbers that an operand may hold.
#[derive(Clone, Copy)]
pub(crate) enum Values {
    Range {
        min: i64,
        max: i64,
        step: i64,
        has_zero: bool,
    },
    /// Either of two inclusive ranges.
    Either([i64; 2], [i64; 2]),
    OneOf(&'static [i64]),
}

impl Values {
    pub const fn between(min: i64, max: i64) -> Values {
        Values::Range { min, max, step: 1, has_zero: true }
    }

    pub const fn signed(bits: u32) -> Values {
        Values::between(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
    }

    pub const fn unsigned(bits: u32) -> Values {
        Values::between(0, (1 << bits) - 1)
    }

    /// Keeps a range's multiples of `step`.
    pub const fn step(self, step: i64) -> Values {
        let Values::Range { min, max, has_zero, .. } = self else { return self };
        Values::Range { min: min - min % step, max: max - max % step, step, has_zero }
    }

    pub const fn without_zero(self) -> Values {
        let Values::Range { min, max, step, .. } = self else { return self };
        Values::Range { min, max, step, has_zero: false }
    }

    pub fn contains(self, value: i64) -> bool {
        match self {
            Values::Range { min, max, step, has_zero } => {
                (min..=max).contains(&value) && value % step == 0 && (has_zero || value != 0)
            }
            Values::Either(first, second) => {
                [first, second].iter().any(|&[min, max]| (min..=max).contains(&value))
            }
            Values::OneOf(values) => values.contains(&value),
        }
    }

    /// Fails if the operand is some other number. `role` is a noun such as "offset".
    pub fn check(self, instr: Instr<'_>, index: usize, role: &str) -> Verdict {
        match instr.imm(index) {
            Some(value) if !self.contains(value) => self.refuse(instr, index, role),
            _ => Ok(()),
        }
    }

    pub fn refuse(self, instr: Instr<'_>, index: usize, role: &str) -> Verdict {
        let found = describe(instr, index);
        let message = format!("the {role} of `{}` must be {self}, not {found}", instr.name);
        fail(IMMEDIATE_OUT_OF_RANGE, instr.place(index), message)
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Values::Range { min, max, step, has_zero } => {
                if step > 1 {
                    write!(f, "a multiple of {step} ")?;
                }
                write!(f, "from {min} to {max}{}", if has_zero { "" } else { ", other than 0" })
            }
            Values::Either([a, b], [c, d]) if a == b => write!(f, "{a}, or from {c} to {d}"),
            Values::Either([a, b], [c, d]) => write!(f, "from {a} to {b} or from {c} to {d}"),
            Values::OneOf(values) => values.iter().enumerate().try_for_each(|(index, value)| {
                let separator = if index + 1 == values.len() { " or " } else { ", " };
                write!(f, "{}{value}", if index == 0 { "" } else { separator })
            }),
        }
    }
}

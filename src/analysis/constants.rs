//! The constant that a register holds, seen through copies and integer casts.

use super::{Basis, Fact};
use crate::model::{Function, GenericOpcode as Op, Instr, OperandKind, VReg};

/// Longer chains are not written by hand, and a cycle of copies never ends.
const LONGEST_CHAIN: usize = 64;

pub(crate) fn fact(function: &Function, vreg: VReg) -> Option<Fact> {
    let mut casts = Vec::new();
    let mut source = vreg;
    let origin = loop {
        let instr = function
            .only_def(source)
            .filter(|instr| instr.is_resolved() && casts.len() < LONGEST_CHAIN)?;
        if !matches!(instr.generic, Op::COPY | Op::G_TRUNC | Op::G_SEXT | Op::G_ZEXT) {
            break instr;
        }
        source = instr
            .reg(1)
            .filter(|from| from.sub.is_none() && instr.reg(0).is_some_and(|to| to.sub.is_none()))?
            .vreg()?;
        casts.push(instr);
    };
    let value = match (origin.generic, origin.kind(1)?) {
        (Op::G_FCONSTANT, OperandKind::Float { literal, .. })
            if casts.iter().all(|cast| cast.generic == Op::COPY) =>
        {
            float(&function[literal])
        }
        // A saturated value stands for one that does not fit.
        (Op::G_CONSTANT, OperandKind::Integer { bits, value })
            if bits <= 64 || (i64::MIN + 1..i64::MAX).contains(&value) =>
        {
            casts.iter().rev().try_fold(value, |value, &cast| apply(cast, value))?.to_string()
        }
        _ => return None,
    };
    Some(match casts[..] {
        [] => Fact { value, basis: Basis::Written, reason: String::new() },
        _ => Fact {
            value,
            basis: Basis::Deduced,
            reason: format!("comes from `{}`", function.vreg_name(source)),
        },
    })
}

/// Values are kept sign-extended.
fn apply(cast: Instr<'_>, value: i64) -> Option<i64> {
    let unused =
        |index| 64u32.checked_sub(cast.ty(index)?.scalar_bits).filter(|&unused| unused < 64);
    match cast.generic {
        Op::G_TRUNC => unused(0).map(|unused| value << unused >> unused),
        Op::G_ZEXT => {
            unused(1).and_then(|unused| ((value as u64) << unused >> unused).try_into().ok())
        }
        _ => Some(value),
    }
}

/// IR spells a float that has no short decimal form by a double's bits.
fn float(literal: &str) -> String {
    let bits = literal.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    bits.map(f64::from_bits)
        .or(literal.parse().ok())
        .map_or(literal.into(), |value: f64| format!("{value:?}"))
}

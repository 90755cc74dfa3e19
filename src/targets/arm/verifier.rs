//! ARM and Thumb (`ARMBaseInstrInfo::verifyInstruction`).

use crate::base::Severity;
use crate::checks::Verdict;
use crate::checks::Verifier;
use crate::checks::verdict::{Values, expected, reject};
use crate::model::{Instr, RegOperand};
use crate::tables::InstrFlags;

pub(super) struct Arm;

impl Verifier for Arm {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        match instr.name {
            "ADDSri" | "ADDSrr" | "ADDSrsi" | "ADDSrsr" | "SUBSri" | "SUBSrr" | "SUBSrsi"
            | "SUBSrsr" | "RSBSri" | "RSBSrsi" | "RSBSrsr" | "tADDSi3" | "tADDSi8" | "tADDSrr"
            | "tADCS" | "tSUBSi3" | "tSUBSi8" | "tSUBSrr" | "tSBCS" | "tRSBS" | "tLSLSri"
            | "t2ADDSri" | "t2ADDSrr" | "t2ADDSrs" | "t2SUBSri" | "t2SUBSrr" | "t2SUBSrs"
            | "t2RSBSri" | "t2RSBSrs" => reject(
                instr,
                "exists only during instruction selection; use the form without `S` and \
                 define `$cpsr`",
            ),
            "tMOVr" => check_move(instr),
            "tPUSH" => check_list(instr, Some("lr")),
            "tPOP" => check_list(instr, None),
            "tPOP_RET" => check_list(instr, Some("pc")),
            "MVE_VMOV_q_rr" => check_lanes(instr),
            _ => check_offset(instr),
        }?;
        check_condition(instr)
    }
}

/// The verifier lets any number through, but llc crashes when it prints one that has no name.
fn check_condition(instr: Instr<'_>) -> Verdict {
    let operands = instr
        .desc()
        .filter(|_| instr.is(InstrFlags::PREDICABLE))
        .map_or(&[][..], |desc| desc.operands());
    let Some(index) = operands.iter().position(|info| info.is_predicate()) else { return Ok(()) };
    let verdict = Values::between(0, 14).check(instr, index, "condition");
    verdict.map_err(|fault| fault.with_severity(Severity::Warning).into())
}

fn is_in(instr: Instr<'_>, register: RegOperand, class: &str) -> bool {
    let target = instr.function.env.target;
    target
        .class(class)
        .zip(register.physical())
        .is_some_and(|(class, it)| target.contains(class, it))
}

fn check_move(instr: Instr<'_>) -> Verdict {
    let env = &instr.function.env;
    let is_low = |index| instr.reg(index).is_some_and(|register| !is_in(instr, register, "hgpr"));
    if env.knows_subtarget() && !env.subtarget.has_feature("v6") && is_low(0) && is_low(1) {
        return reject(
            instr,
            "needs a high register before ARMv6; `tMOVSr` moves between low ones",
        );
    }
    Ok(())
}

/// A Thumb1 push or pop takes the low registers, and perhaps one `other`.
fn check_list(instr: Instr<'_>, other: Option<&str>) -> Verdict {
    let target = instr.function.env.target;
    for index in 2..instr.explicit_count() {
        let Some(register) = instr.reg(index) else { continue };
        let is_other =
            register.physical().is_some_and(|it| Some(target.register_name(it)) == other);
        if !is_other && !is_in(instr, register, "tgpr") {
            let other = other.map(|name| format!(" or `${name}`")).unwrap_or_default();
            return expected(instr, index, format_args!("`$r0` to `$r7`{other}"));
        }
    }
    Ok(())
}

fn check_lanes(instr: Instr<'_>) -> Verdict {
    Values::OneOf(&[2, 3]).check(instr, 4, "first lane")?;
    match instr.imm(4) {
        Some(2) => Values::OneOf(&[0]).check(instr, 5, "second lane"),
        Some(3) => Values::OneOf(&[1]).check(instr, 5, "second lane"),
        _ => Ok(()),
    }
}

fn check_offset(instr: Instr<'_>) -> Verdict {
    /// The bits of TSFlags that hold `ARMII::AddrMode`.
    const ADDRESSING_MODE: u64 = 0x1F;
    let either_way = |most: i64, step| Values::between(-most * step, most * step).step(step);
    let offsets = match instr.desc().map_or(0, |desc| desc.ts_flags() & ADDRESSING_MODE) {
        11 => Values::unsigned(12),
        12 => either_way(255, 1),
        13 => Values::unsigned(8),
        14 => Values::between(-255, -1),
        17 => either_way(255, 4),
        21 => either_way(127, 4),
        22 => either_way(127, 2),
        23 => either_way(127, 1),
        _ => return Ok(()),
    };
    let mut numbers =
        (0..).zip(instr.operands()).filter_map(|(index, it)| Some((index, it.imm()?)));
    // LLVM reads the low 32 bits of the first number. The least of those stands for "minus 0".
    match numbers.next().map(|(index, offset)| (index, offset as i32)) {
        Some((index, offset)) if offset != i32::MIN && !offsets.contains(offset.into()) => {
            offsets.refuse(instr, index, "offset")
        }
        _ => Ok(()),
    }
}

//! Written banks that instruction selection cannot honour.
//!
//! llc's verifier only asks whether a bank is wide enough. These are faults once `regBankSelected`
//! is set, since before that RegBankSelect mends them with copies. Each target has its own rules,
//! and most use [`check_unit`].

use super::TargetChecks;
use crate::base::declare_codes;
use crate::model::{Fault, Function, GenericOpcode as Op, Instr, Remedy};

declare_codes! {
    WRONG_BANK: Warning = "wrong-bank";
}

pub(crate) fn check(function: &Function, target: &TargetChecks) -> Vec<Fault> {
    let properties = function.properties;
    if !properties.banks_selected || properties.selected || properties.failed_isel {
        return Vec::new();
    }
    let generic = |instr: &Instr<'_>| instr.is_resolved() && instr.is_generic();
    function.all_instrs().filter(generic).filter_map(target.wrong_bank).collect()
}

/// The bank in which a target does an operation, and what it calls the operation's values.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    pub bank: &'static str,
    pub values: &'static str,
}

/// For a target with one bank for integers and one for floats: the unit of a scalar operation that
/// only one of them has.
pub(crate) fn scalar_unit(
    instr: Instr<'_>,
    general: &'static str,
    float: &'static str,
) -> Option<Unit> {
    let (bank, values) = match instr.generic {
        Op::G_FADD
        | Op::G_FSUB
        | Op::G_FMUL
        | Op::G_FDIV
        | Op::G_FMA
        | Op::G_FSQRT
        | Op::G_FNEG
        | Op::G_FABS
        | Op::G_FMINNUM
        | Op::G_FMAXNUM
        | Op::G_FPEXT
        | Op::G_FPTRUNC
        | Op::G_SITOFP
        | Op::G_UITOFP => (float, "floating-point"),
        Op::G_MUL
        | Op::G_SDIV
        | Op::G_UDIV
        | Op::G_SMULH
        | Op::G_UMULH
        | Op::G_CTLZ
        | Op::G_BSWAP
        | Op::G_PTR_ADD
        | Op::G_FRAME_INDEX => (general, "integer"),
        _ => return None,
    };
    instr.ty(0).filter(|ty| !ty.is_vector() && ty.bits() <= 64).map(|_| Unit { bank, values })
}

/// Finds a result or a source on the wrong side of the line between `general` and the other banks.
pub(crate) fn check_unit(
    instr: Instr<'_>,
    general: &str,
    unit_of: fn(Instr<'_>) -> Option<Unit>,
) -> Option<Fault> {
    let is_outside = |instr: Instr<'_>, index, unit: Unit| {
        written_bank(instr, index).is_some_and(|bank| (bank == general) != (unit.bank == general))
    };
    let unit @ Unit { bank, values } = unit_of(instr)?;
    if is_outside(instr, 0, unit) {
        let why = format!("`{}` leaves its {values} result in `{bank}`", instr.name);
        return wrong_bank(instr, 0, &why, Some(bank));
    }
    // Selection folds constants and loads whatever their bank, and a result in the wrong bank is
    // reported where it is made.
    let is_excused = |index| {
        let def = instr.vreg(index).and_then(|vreg| instr.function.only_def(vreg));
        def.is_none_or(|def| {
            matches!(def.generic, Op::G_CONSTANT | Op::G_FCONSTANT | Op::G_LOAD)
                || unit_of(def).is_some_and(|unit| is_outside(def, 0, unit))
        })
    };
    let converts = matches!(instr.generic, Op::G_SITOFP | Op::G_UITOFP);
    let mut sources = (1..instr.explicit_count()).filter(|_| !converts);
    let index = sources.find(|&index| is_outside(instr, index, unit) && !is_excused(index))?;
    let why =
        format!("`{}` reads its {values} operands from `{bank}`; `COPY` it there", instr.name);
    wrong_bank(instr, index, &why, None)
}

pub(crate) fn written_bank(instr: Instr<'_>, index: usize) -> Option<&'static str> {
    let register = &instr.function.vregs[instr.vreg(index)?];
    let bank = register.bank().filter(|_| !register.has_conflict)?;
    Some(instr.function.env.target.bank_name(bank))
}

pub(crate) fn wrong_bank(
    instr: Instr<'_>,
    index: usize,
    why: &str,
    right: Option<&str>,
) -> Option<Fault> {
    let (function, vreg) = (instr.function, instr.vreg(index)?);
    let (name, bank) = (function.vreg_name(vreg), written_bank(instr, index)?);
    let message = format!("`{name}` cannot be in `{bank}`: {why}");
    let right = right.and_then(|bank| function.env.target.bank(bank));
    let remedy = right.map(|bank| Remedy::SetBank(vreg, bank));
    Some(Fault::new(WRONG_BANK, instr.place(index), message).fix(remedy))
}

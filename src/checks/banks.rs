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

/// Finds floating-point arithmetic in the general registers, and integer multiplication or division
/// of scalars outside them.
pub(crate) fn check_unit(
    instr: Instr<'_>,
    general: &'static str,
    float: &'static str,
) -> Option<Fault> {
    let (needed, work) = match instr.generic {
        Op::G_FADD
        | Op::G_FSUB
        | Op::G_FMUL
        | Op::G_FDIV
        | Op::G_FMA
        | Op::G_FSQRT
        | Op::G_FPEXT
        | Op::G_FPTRUNC
        | Op::G_SITOFP
        | Op::G_UITOFP => (float, "floating-point"),
        Op::G_MUL | Op::G_SDIV | Op::G_UDIV | Op::G_FRAME_INDEX => (general, "integer"),
        _ => return None,
    };
    let (bank, ty) = (written_bank(instr, 0)?, instr.ty(0)?);
    if ty.is_vector() || ty.bits() > 64 || (bank == general) == (needed == general) {
        return None;
    }
    let why = format!("`{}` leaves its {work} result in `{needed}`", instr.name);
    wrong_bank(instr, 0, &why, Some(needed))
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

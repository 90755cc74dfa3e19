//! Written banks that instruction selection cannot honour.
//!
//! llc's verifier only asks whether a bank is wide enough. These are faults once `regBankSelected`
//! is set, since before that RegBankSelect mends them with copies:
//!
//! - On AMDGPU, a scalar result or condition made from a vector register, a comparison or a
//!   condition in `vgpr`, and a result other than `s1` in `vcc`.
//! - On AArch64, RISC-V and X86, floating-point arithmetic in general registers, and integer
//!   multiplication or division of scalars outside them.

use crate::analysis::banks::is_boolean;
use crate::base::declare_codes;
use crate::model::{Fault, Function, GenericOpcode as Op, Instr, Remedy};

declare_codes! {
    WRONG_BANK: Warning = "wrong-bank";
}

pub(crate) fn check(function: &Function) -> Vec<Fault> {
    let properties = function.properties;
    if !properties.banks_selected || properties.selected || properties.failed_isel {
        return Vec::new();
    }
    let has = |feature| function.env.subtarget.has_feature(feature);
    let (general, float) = match function.env.target.name() {
        "AMDGPU" => return check_each(function, check_amdgpu),
        "AArch64" => ("gpr", "fpr"),
        // Zfinx does floating-point arithmetic in the general registers.
        "RISCV" if function.env.knows_subtarget() && !has("zfinx") => ("gprb", "fprb"),
        "X86" if has("sse2") => ("gpr", "vecr"),
        _ => return Vec::new(),
    };
    check_each(function, |instr| check_unit(instr, general, float))
}

fn check_each(function: &Function, check: impl Fn(Instr<'_>) -> Option<Fault>) -> Vec<Fault> {
    let generic = |instr: &Instr<'_>| instr.is_resolved() && instr.is_generic();
    function.all_instrs().filter(generic).filter_map(check).collect()
}

fn check_unit(instr: Instr<'_>, general: &'static str, float: &'static str) -> Option<Fault> {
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

fn check_amdgpu(instr: Instr<'_>) -> Option<Fault> {
    check_amdgpu_result(instr).or_else(|| {
        let index = match instr.generic {
            Op::G_SELECT => 1,
            Op::G_BRCOND => 0,
            _ => return None,
        };
        // A comparison in the wrong bank is reported where it is made.
        let def = instr.function.only_def(instr.vreg(index)?)?;
        if !is_vector_bank(written_bank(instr, index)?) || check_amdgpu_result(def).is_some() {
            return None;
        }
        let why = format!("`{}` reads its condition from `vcc` or `sgpr`", instr.name);
        wrong_bank(instr, index, &why, None)
    })
}

fn check_amdgpu_result(instr: Instr<'_>) -> Option<Fault> {
    let is_def = instr.reg(0)?.is_def();
    let (bank, ty) = (written_bank(instr, 0).filter(|_| is_def)?, instr.ty(0)?);
    let is_comparison = matches!(instr.generic, Op::G_ICMP | Op::G_FCMP);
    let is_computed = is_comparison || is_computed_lane_by_lane(instr.generic);
    if bank == "vcc" && is_computed && !is_boolean(ty) {
        let why = format!("that bank holds one bit for each lane, which is `s1`, not `{ty}`");
        return wrong_bank(instr, 0, &why, None);
    }
    let per_lane = if is_boolean(ty) { "vcc" } else { "vgpr" };
    if is_comparison && is_vector_bank(bank) && !ty.is_vector() {
        let why = "a comparison gives a mask of lanes in `vcc`, or one bit in `sgpr`";
        return wrong_bank(instr, 0, why, is_boolean(ty).then_some(per_lane));
    }
    if bank != "sgpr" || !is_computed {
        return None;
    }
    let is_per_lane = |index: &usize| written_bank(instr, *index).is_some_and(|it| it != "sgpr");
    let index = (instr.def_count()..instr.explicit_count()).find(is_per_lane)?;
    let (operand, operand_bank) = (instr.vreg(index)?, written_bank(instr, index)?);
    let name = instr.function.vreg_name(operand);
    let why = format!("it is computed from `{name}`, which has a value for each lane");
    let remedy = (is_comparison == is_boolean(ty)).then_some(per_lane);
    let fault = wrong_bank(instr, 0, &why, remedy)?;
    Some(fault.see(instr.place(index), format!("`{name}` is in `{operand_bank}`")))
}

fn is_vector_bank(bank: &str) -> bool {
    matches!(bank, "vgpr" | "agpr")
}

fn is_computed_lane_by_lane(opcode: Op) -> bool {
    matches!(
        opcode,
        Op::G_ADD
            | Op::G_SUB
            | Op::G_MUL
            | Op::G_AND
            | Op::G_OR
            | Op::G_XOR
            | Op::G_SHL
            | Op::G_LSHR
            | Op::G_ASHR
            | Op::G_SMIN
            | Op::G_SMAX
            | Op::G_UMIN
            | Op::G_UMAX
            | Op::G_PTR_ADD
            | Op::G_SELECT
            | Op::G_LOAD
            | Op::G_FADD
            | Op::G_FSUB
            | Op::G_FMUL
            | Op::G_FMA
            | Op::G_PHI
    )
}

fn written_bank(instr: Instr<'_>, index: usize) -> Option<&'static str> {
    let register = &instr.function.vregs[instr.vreg(index)?];
    let bank = register.bank().filter(|_| !register.has_conflict)?;
    Some(instr.function.env.target.bank_name(bank))
}

fn wrong_bank(instr: Instr<'_>, index: usize, why: &str, right: Option<&str>) -> Option<Fault> {
    let (function, vreg) = (instr.function, instr.vreg(index)?);
    let (name, bank) = (function.vreg_name(vreg), written_bank(instr, index)?);
    let message = format!("`{name}` cannot be in `{bank}`: {why}");
    let right = right.and_then(|bank| function.env.target.bank(bank));
    let remedy = right.map(|bank| Remedy::SetBank(vreg, bank));
    Some(Fault::new(WRONG_BANK, instr.place(index), message).fix(remedy))
}

//! Written banks that selection cannot honour: a scalar result or condition made from a vector
//! register, a comparison or a condition in `vgpr`, and a result other than `s1` in `vcc`.

use crate::analysis::banks::is_boolean;
use crate::checks::banks::{written_bank, wrong_bank};
use crate::model::{Fault, GenericOpcode as Op, Instr};

pub(crate) fn check(instr: Instr<'_>) -> Option<Fault> {
    check_result(instr).or_else(|| {
        let index = match instr.generic {
            Op::G_SELECT => 1,
            Op::G_BRCOND => 0,
            _ => return None,
        };
        // A comparison in the wrong bank is reported where it is made.
        let def = instr.function.only_def(instr.vreg(index)?)?;
        if !is_vector_bank(written_bank(instr, index)?) || check_result(def).is_some() {
            return None;
        }
        let why = format!("`{}` reads its condition from `vcc` or `sgpr`", instr.name);
        wrong_bank(instr, index, &why, None)
    })
}

fn check_result(instr: Instr<'_>) -> Option<Fault> {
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

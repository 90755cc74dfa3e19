//! RISC-V keeps vectors in `vrb`, floats in `fprb` and the rest in `gprb`.

use super::floats::{
    FLOAT_OPERATION, INTEGER_OPERATION, NO_FLOAT_USER, Search, Signs, VECTOR, is_float_opcode,
};
use super::predict::{Choice, Selector, Why};
use crate::model::Instr;
use crate::syntax::Llt;

const GPR: &str = "gprb";
const FPR: &str = "fprb";
const VR: &str = "vrb";

const SIGNS: Signs = Signs {
    bank: FPR,
    looks_through_phis: false,
    reads: |instr| matches!(instr.name, "G_FCVT_W_RV64" | "G_FCVT_WU_RV64" | "G_FCLASS"),
    writes: |_| false,
};

pub(super) fn choose(
    selector: &Selector<'_>,
    instr: Instr<'_>,
    _: usize,
    ty: Llt,
) -> Option<Choice> {
    let search = Search::new(selector, &SIGNS);
    let is_too_wide = ty.bits() == 64 && !selector.has_feature("64bit");
    let undecided = (GPR, NO_FLOAT_USER);
    Some(match instr.name {
        "COPY" | "G_PHI" | "PHI" | "REG_SEQUENCE" => selector.like_first(instr)?,
        _ if ty.is_vector() => (VR, VECTOR),
        name if is_float_opcode(name) => (FPR, FLOAT_OPERATION),
        "G_SITOFP" | "G_UITOFP" => (FPR, FLOAT_OPERATION),
        "G_LOAD" | "G_SELECT" | "G_MERGE_VALUES" if is_too_wide => {
            (FPR, Why::Type("is too wide for a general register"))
        }
        "G_LOAD" | "G_IMPLICIT_DEF" | "IMPLICIT_DEF" => {
            search.float_user(instr).map_or(undecided, |why| (FPR, why))
        }
        "G_SELECT" => search.float_select(instr).unwrap_or(undecided),
        _ => (GPR, INTEGER_OPERATION),
    })
}

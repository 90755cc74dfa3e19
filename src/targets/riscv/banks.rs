//! RISC-V keeps vectors in `vrb`, floats in `fprb` and the rest in `gprb`.

use crate::analysis::banks::floats::{
    FLOAT_OPERATION, INTEGER_OPERATION, NO_FLOAT_USER, Search, Signs, VECTOR, is_float_opcode,
};
use crate::analysis::banks::{Choice, Selector, Why};
use crate::model::{GenericOpcode as Op, Instr};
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
    Some(match instr.generic {
        Op::COPY | Op::G_PHI | Op::PHI | Op::REG_SEQUENCE => selector.like_first(instr)?,
        _ if ty.is_vector() => (VR, VECTOR),
        opcode if is_float_opcode(opcode) => (FPR, FLOAT_OPERATION),
        Op::G_SITOFP | Op::G_UITOFP => (FPR, FLOAT_OPERATION),
        Op::G_LOAD | Op::G_SELECT | Op::G_MERGE_VALUES if is_too_wide => {
            (FPR, Why::Type("is too wide for a general register"))
        }
        Op::G_LOAD | Op::G_IMPLICIT_DEF | Op::IMPLICIT_DEF => {
            search.float_user(instr).map_or(undecided, |why| (FPR, why))
        }
        Op::G_SELECT => search.float_select(instr).unwrap_or(undecided),
        _ => (GPR, INTEGER_OPERATION),
    })
}

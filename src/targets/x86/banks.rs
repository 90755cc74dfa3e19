//! X86 keeps vectors in `vecr`, floats there too or else on the x87 stack (`psr`), and the rest in
//! `gpr`.

use crate::analysis::banks::floats::{
    FLOAT_OPERATION, INTEGER_OPERATION, NO_FLOAT_USER, Search, Signs, VECTOR,
};
use crate::analysis::banks::{Choice, Selector, Why};
use crate::model::{GenericOpcode as Op, Instr};
use crate::syntax::Llt;

const GPR: &str = "gpr";
const VECR: &str = "vecr";
const PSR: &str = "psr";

const SIGNS: Signs = Signs {
    bank: PSR,
    looks_through_phis: true,
    reads: |instr| {
        instr.name == "G_FIST"
            || matches!(instr.generic, Op::G_LROUND | Op::G_LLROUND)
            || instr.intrinsic().is_some_and(|name| name.starts_with("llvm.x86.sse."))
    },
    writes: |instr| instr.name == "G_FILD",
};

pub(super) fn choose(
    selector: &Selector<'_>,
    instr: Instr<'_>,
    _: usize,
    ty: Llt,
) -> Option<Choice> {
    let float = |why| match ty.bits() {
        32 if selector.has_feature("sse") => (VECR, why),
        64 if selector.has_feature("sse2") => (VECR, why),
        _ => (PSR, Why::Type("as a float needs the x87 stack on this processor")),
    };
    Some(match instr.generic {
        Op::COPY | Op::G_PHI | Op::PHI | Op::REG_SEQUENCE => selector.like_first(instr)?,
        _ if ty.is_vector() => (VECR, VECTOR),
        _ if ty.bits() == 80 => (PSR, Why::Type("fits only the x87 stack")),
        _ if ty.bits() >= 128 => (VECR, Why::Type("is too wide for a general register")),
        _ if ty.is_pointer() => (GPR, Why::Type("is a pointer")),
        Op::G_FADD
        | Op::G_FSUB
        | Op::G_FMUL
        | Op::G_FDIV
        | Op::G_FSQRT
        | Op::G_FABS
        | Op::G_FNEG
        | Op::G_FPEXT
        | Op::G_FPTRUNC
        | Op::G_FCONSTANT
        | Op::G_SITOFP
        | Op::G_UITOFP => float(FLOAT_OPERATION),
        _ if instr.name == "G_FILD" => float(FLOAT_OPERATION),
        Op::G_TRUNC if instr.ty(1)?.bits() == 128 && matches!(ty.bits(), 32 | 64) => {
            float(Why::Opcode("takes it out of a vector register"))
        }
        Op::G_LOAD | Op::IMPLICIT_DEF => {
            Search::new(selector, &SIGNS).float_user(instr).map_or((GPR, NO_FLOAT_USER), float)
        }
        _ => (GPR, INTEGER_OPERATION),
    })
}

//! AArch64 keeps vectors, floats and whatever is wider than 64 bits in `fpr`, the rest in `gpr`.

use crate::analysis::banks::floats::{
    FLOAT_OPERATION, INTEGER_OPERATION, NO_FLOAT_USER, Search, Signs, VECTOR, is_float_opcode,
};
use crate::analysis::banks::{Choice, Selector, Why};
use crate::checks::banks::{Unit, scalar_unit};
use crate::model::{GenericOpcode as Op, Instr};
use crate::syntax::{Change, Llt};

const GPR: &str = "gpr";
const FPR: &str = "fpr";

const SIGNS: Signs = Signs { bank: FPR, looks_through_phis: true, reads, writes };

pub(super) fn choose(
    selector: &Selector<'_>,
    instr: Instr<'_>,
    index: usize,
    ty: Llt,
) -> Option<Choice> {
    let search = Search::new(selector, &SIGNS);
    let carried = match instr.generic {
        Op::G_PHI | Op::PHI | Op::REG_SEQUENCE => selector.like_first(instr),
        // Between two typed registers, a copy goes by its type.
        Op::COPY if instr.ty(1).is_none() => selector.like(instr, 1),
        _ => None,
    };
    if carried.is_some() {
        return carried;
    }
    if ty.is_vector() {
        return Some((FPR, VECTOR));
    }
    if ty.bits() > 64 {
        return Some((FPR, Why::Type("is too wide for a general register")));
    }
    let from_wide = |source: usize| {
        let is_wide = instr.ty(source).is_some_and(|ty| ty.is_vector() || ty.bits() == 128);
        is_wide.then_some((FPR, Why::Opcode("takes it out of a vector register")))
    };
    let undecided = (GPR, NO_FLOAT_USER);
    Some(match instr.generic {
        opcode if is_float_opcode(opcode) => (FPR, FLOAT_OPERATION),
        Op::G_SITOFP | Op::G_UITOFP => (FPR, FLOAT_OPERATION),
        Op::G_LOAD => load(selector, &search, instr),
        Op::IMPLICIT_DEF => search.float_user(instr).map_or(undecided, |why| (FPR, why)),
        Op::G_FPTOSI
        | Op::G_FPTOUI
        | Op::G_FPTOSI_SAT
        | Op::G_FPTOUI_SAT
        | Op::G_LROUND
        | Op::G_LLROUND
        | Op::G_INTRINSIC_LRINT
        | Op::G_INTRINSIC_LLRINT => to_integer(selector, &search, instr),
        Op::G_SELECT => search.float_select(instr).unwrap_or(undecided),
        Op::G_UNMERGE_VALUES => from_wide(instr.operands().len() - 1)
            .or_else(|| Some((FPR, search.float_user(instr)?)))
            .unwrap_or(undecided),
        Op::G_EXTRACT if selector.function.vregs[instr.vreg(1)?].class().is_some() => {
            selector.like(instr, 1)?
        }
        Op::G_TRUNC | Op::G_EXTRACT if instr.ty(1)?.bits() == 128 => from_wide(1)?,
        Op::G_EXTRACT_VECTOR_ELT => from_wide(1)?,
        opcode if opcode.is_reduction() || (index == 0 && writes(instr)) => {
            (FPR, Why::Opcode("leaves its result in a vector register"))
        }
        _ if neon_name(instr).is_some_and(|name| name.starts_with("vcvtf")) => {
            (FPR, FLOAT_OPERATION)
        }
        Op::COPY | Op::G_BITCAST | Op::G_IMPLICIT_DEF | Op::G_FREEZE => {
            (GPR, Why::Type("fits a general register"))
        }
        _ => (GPR, INTEGER_OPERATION),
    })
}

/// Where selection must find an operation's registers, whatever bank selection might choose.
pub(super) fn unit(instr: Instr<'_>) -> Option<Unit> {
    let is_arithmetic = matches!(
        instr.generic,
        Op::G_ADD
            | Op::G_SUB
            | Op::G_MUL
            | Op::G_AND
            | Op::G_OR
            | Op::G_XOR
            | Op::G_FADD
            | Op::G_FSUB
            | Op::G_FMUL
            | Op::G_FDIV
            | Op::G_FMA
            | Op::G_FSQRT
            | Op::G_FNEG
            | Op::G_FABS
    );
    match instr.generic {
        // Selection makes the copies that these need.
        Op::G_SITOFP | Op::G_UITOFP => None,
        opcode if opcode.is_reduction() => Some(Unit { bank: FPR, values: "SIMD" }),
        _ if is_arithmetic && instr.ty(0)?.is_vector() => {
            Some(Unit { bank: FPR, values: "vector" })
        }
        _ => scalar_unit(instr, GPR, FPR),
    }
}

fn load(selector: &Selector<'_>, search: &Search<'_, '_>, load: Instr<'_>) -> Choice {
    if load.memory().iter().any(|memory| memory.ordering.is_some()) {
        return (GPR, Why::Plain("an atomic load goes to a general register"));
    }
    let wants_fpr =
        |&user: &Instr<'_>| search.leads_to_floats(user, 0) || prefers_fpr(search, user);
    match selector.users(load).find(wants_fpr) {
        Some(user) => (FPR, Why::User(user.id)),
        None => (GPR, NO_FLOAT_USER),
    }
}

/// Since `Aarch64ConversionsInFpr`, the integer may stay where the float was.
fn to_integer(selector: &Selector<'_>, search: &Search<'_, '_>, instr: Instr<'_>) -> Choice {
    if selector.function.env.chosen_release_has(Change::Aarch64ConversionsInFpr)
        && (keeps_width(instr) || selector.has_feature("fprcvt"))
        && selector.users(instr).all(|user| prefers_fpr(search, user))
    {
        return (FPR, Why::Plain("no user needs it in a general register"));
    }
    (GPR, INTEGER_OPERATION)
}

fn prefers_fpr(search: &Search<'_, '_>, user: Instr<'_>) -> bool {
    match user.generic {
        Op::G_SITOFP | Op::G_UITOFP
            if user.function.env.chosen_release_has(Change::Aarch64ConversionsInFpr) =>
        {
            keeps_width(user)
        }
        _ => search.reads_floats(user, 0) || search.writes_floats(user, 0),
    }
}

fn keeps_width(conversion: Instr<'_>) -> bool {
    conversion.ty(0).map(Llt::bits) == conversion.ty(1).map(Llt::bits)
}

fn reads(instr: Instr<'_>) -> bool {
    matches!(instr.generic, Op::G_FPTOSI_SAT | Op::G_FPTOUI_SAT | Op::G_LROUND | Op::G_LLROUND)
        || instr.name == "G_PMULL"
        || stays_in_vector_registers(instr)
        || neon_name(instr).is_some_and(|name| name.starts_with("fcvt"))
}

fn writes(instr: Instr<'_>) -> bool {
    matches!(instr.name, "G_DUP" | "G_SADDLP" | "G_UADDLP")
        || matches!(
            instr.generic,
            Op::G_EXTRACT_VECTOR_ELT
                | Op::G_INSERT_VECTOR_ELT
                | Op::G_BUILD_VECTOR
                | Op::G_BUILD_VECTOR_TRUNC
        )
        || stays_in_vector_registers(instr)
        || neon_name(instr).is_some_and(|name| name.starts_with("ld"))
}

/// Operations that exist only on vector registers, even for scalars.
fn stays_in_vector_registers(instr: Instr<'_>) -> bool {
    const FAMILIES: &str = "fabd facg faddv fcvtxn fmax fmin fmulx frecp frsqrt sha1 saddlv saddv \
        smaxv sminv sq srshl sshl suqadd uaddlv uaddv umaxv uminv uq urshl ushl usqadd";
    matches!(instr.name, "G_SLI" | "G_SRI" | "G_FPTRUNC_ODD")
        || neon_name(instr)
            .is_some_and(|name| FAMILIES.split(' ').any(|family| name.starts_with(family)))
}

fn neon_name(instr: Instr<'_>) -> Option<&str> {
    let name = instr.generic.calls_intrinsic().then(|| instr.intrinsic())??;
    let (family, name) = name.strip_prefix("llvm.aarch64.")?.split_once('.')?;
    matches!(family, "neon" | "sisd" | "crypto").then_some(name)
}

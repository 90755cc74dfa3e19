//! AArch64 keeps vectors, floats and whatever is wider than 64 bits in `fpr`, the rest in `gpr`.

use super::floats::{
    FLOAT_OPERATION, INTEGER_OPERATION, NO_FLOAT_USER, Search, Signs, VECTOR, is_among,
    is_float_opcode,
};
use super::predict::{Choice, Selector, Why};
use crate::model::Instr;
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
    let carried = match instr.name {
        "G_PHI" | "PHI" | "REG_SEQUENCE" => selector.like_first(instr),
        // Between two typed registers, a copy goes by its type.
        "COPY" if instr.ty(1).is_none() => selector.like(instr, 1),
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
    Some(match instr.name {
        name if is_float_opcode(name) => (FPR, FLOAT_OPERATION),
        "G_SITOFP" | "G_UITOFP" => (FPR, FLOAT_OPERATION),
        "G_LOAD" => load(selector, &search, instr),
        "IMPLICIT_DEF" => search.float_user(instr).map_or(undecided, |why| (FPR, why)),
        "G_FPTOSI" | "G_FPTOUI" | "G_FPTOSI_SAT" | "G_FPTOUI_SAT" | "G_LROUND" | "G_LLROUND"
        | "G_INTRINSIC_LRINT" | "G_INTRINSIC_LLRINT" => to_integer(selector, &search, instr),
        "G_SELECT" => search.float_select(instr).unwrap_or(undecided),
        "G_UNMERGE_VALUES" => from_wide(instr.operands().len() - 1)
            .or_else(|| Some((FPR, search.float_user(instr)?)))
            .unwrap_or(undecided),
        "G_EXTRACT" if selector.function.vregs[instr.vreg(1)?].class().is_some() => {
            selector.like(instr, 1)?
        }
        "G_TRUNC" | "G_EXTRACT" if instr.ty(1)?.bits() == 128 => from_wide(1)?,
        "G_EXTRACT_VECTOR_ELT" => from_wide(1)?,
        name if name.starts_with("G_VECREDUCE") || (index == 0 && writes(instr)) => {
            (FPR, Why::Opcode("leaves its result in a vector register"))
        }
        _ if neon_name(instr).is_some_and(|name| name.starts_with("vcvtf")) => {
            (FPR, FLOAT_OPERATION)
        }
        "COPY" | "G_BITCAST" | "G_IMPLICIT_DEF" | "G_FREEZE" => {
            (GPR, Why::Type("fits a general register"))
        }
        _ => (GPR, INTEGER_OPERATION),
    })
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

/// Since LLVM 22, the integer may stay where the float was.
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
    match user.name {
        "G_SITOFP" | "G_UITOFP"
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
    matches!(instr.name, "G_FPTOSI_SAT" | "G_FPTOUI_SAT" | "G_LROUND" | "G_LLROUND" | "G_PMULL")
        || stays_in_vector_registers(instr)
        || neon_name(instr).is_some_and(|name| name.starts_with("fcvt"))
}

fn writes(instr: Instr<'_>) -> bool {
    const OPCODES: &str = "G_DUP G_SADDLP G_UADDLP G_EXTRACT_VECTOR_ELT G_INSERT_VECTOR_ELT \
        G_BUILD_VECTOR G_BUILD_VECTOR_TRUNC";
    is_among(instr.name, OPCODES)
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
    let name = instr.name.starts_with("G_INTRINSIC").then(|| instr.intrinsic())??;
    let (family, name) = name.strip_prefix("llvm.aarch64.")?.split_once('.')?;
    matches!(family, "neon" | "sisd" | "crypto").then_some(name)
}

//! AMDGPU's `regbankselect` keeps a result in `sgpr` if the scalar unit has the operation and all
//! its operands are there. Otherwise it goes to `vgpr`, or to `vcc` if it is a condition.

use super::floats::is_among;
use super::is_boolean;
use super::predict::{Choice, Selector, Why};
use crate::model::{Instr, MemoryFlags, MemoryOperand, OperandKind, Pointee};
use crate::syntax::{Change, Llt};

pub(super) const SGPR: &str = "sgpr";
pub(super) const VGPR: &str = "vgpr";
pub(super) const VCC: &str = "vcc";
const AGPR: &str = "agpr";

const ALL_SCALAR: Choice = (SGPR, Why::Plain("all its operands are in `sgpr`"));
const ONE_PER_WAVE: Choice = (SGPR, Why::Opcode("gives one value for the whole wave"));

pub(super) fn choose(
    selector: &Selector<'_>,
    instr: Instr<'_>,
    _: usize,
    ty: Llt,
) -> Option<Choice> {
    let source_bits = || instr.ty(1).map_or(0, Llt::bits);
    let is_short_float = ty.is_scalar() && matches!(ty.bits(), 16 | 32);
    let has = |feature| selector.has_feature(feature);
    let scalar_if = |is_possible| Some(arithmetic(selector, instr, ty, is_possible));
    match instr.name.strip_prefix("G_").unwrap_or(instr.name) {
        "COPY" if is_boolean(ty) && instr.reg(1)?.physical().is_some() => {
            Some((VCC, Why::Plain("a condition in a physical register is a mask of lanes")))
        }
        "COPY" | "FREEZE" | "EXTRACT" | "TRUNC" | "BITCAST" | "BITREVERSE" | "INTTOPTR"
        | "PTRTOINT" | "FABS" | "FNEG" | "CTPOP" | "CTLZ_ZERO_UNDEF" | "CTTZ_ZERO_UNDEF"
        | "AMDGPU_FFBH_U32" | "AMDGPU_FFBL_B32" => selector.like(instr, 1),
        "PHI" => Some(phi(selector, instr)),
        "CONSTANT"
        | "FCONSTANT"
        | "IMPLICIT_DEF"
        | "GLOBAL_VALUE"
        | "FRAME_INDEX"
        | "BLOCK_ADDR"
        | "READCYCLECOUNTER"
        | "READSTEADYCOUNTER"
        | "DYN_STACKALLOC"
        | "AMDGPU_WAVE_ADDRESS"
        | "SI_CALL" => Some(ONE_PER_WAVE),
        "MERGE_VALUES" | "UNMERGE_VALUES" | "BUILD_VECTOR" | "BUILD_VECTOR_TRUNC"
        | "CONCAT_VECTORS" | "INSERT" | "EXTRACT_VECTOR_ELT" => Some(regrouping(selector, instr)),
        "AND" | "OR" | "XOR" if is_boolean(ty) => {
            let operand_in = |bank| Some((bank, operand_where(selector, instr, |it| it == bank)?));
            operand_in(VGPR).or_else(|| operand_in(VCC)).or(Some(ALL_SCALAR))
        }
        "SELECT" | "ZEXT" | "SEXT" | "ANYEXT" | "SEXT_INREG" | "REG_SEQUENCE" => {
            Some(vector_operand(selector, instr).map_or(ALL_SCALAR, |why| (VGPR, why)))
        }
        "ADD"
        | "SUB"
        | "MUL"
        | "AND"
        | "OR"
        | "XOR"
        | "SHL"
        | "LSHR"
        | "ASHR"
        | "PTR_ADD"
        | "PTRMASK"
        | "UADDO"
        | "USUBO"
        | "UADDE"
        | "USUBE"
        | "SADDE"
        | "SSUBE"
        | "ABS"
        | "SBFX"
        | "UBFX"
        | "SHUFFLE_VECTOR"
        | "INSERT_VECTOR_ELT"
        | "SMIN"
        | "SMAX"
        | "UMIN"
        | "UMAX"
        | "AMDGPU_S_MUL_I64_I32"
        | "AMDGPU_S_MUL_U64_U32"
        | "AMDGPU_MAD_U64_U32"
        | "AMDGPU_MAD_I64_I32" => scalar_if(true),
        name if name.starts_with("AMDGPU_S_BUFFER_LOAD") => scalar_if(true),
        "UMULH" | "SMULH" => scalar_if(has("gfx9-insts")),
        "FADD"
        | "FSUB"
        | "FMUL"
        | "FMA"
        | "FFLOOR"
        | "FCEIL"
        | "FMINNUM"
        | "FMAXNUM"
        | "FMINIMUM"
        | "FMAXIMUM"
        | "FMINIMUMNUM"
        | "FMAXIMUMNUM"
        | "INTRINSIC_ROUNDEVEN"
        | "INTRINSIC_TRUNC"
        | "STRICT_FADD"
        | "STRICT_FSUB"
        | "STRICT_FMUL"
        | "STRICT_FMA" => scalar_if(is_short_float && has("salu-float")),
        "FPTOSI" | "FPTOUI" | "SITOFP" | "UITOFP" => {
            scalar_if(ty.bits() == 32 && source_bits() == 32 && has("salu-float"))
        }
        "FPEXT" | "FPTRUNC" => {
            scalar_if(ty.bits() != 64 && source_bits() != 64 && has("salu-float"))
        }
        "FSQRT" | "FEXP2" | "FLOG2" => scalar_if(is_short_float && has("pseudo-scalar-trans")),
        "ICMP" | "FCMP" => Some(comparison(selector, instr)),
        "LOAD" | "SEXTLOAD" | "ZEXTLOAD" => Some(load(selector, instr)),
        _ => match short_name(instr) {
            Some(name) => Some(intrinsic(selector, instr, ty, name)),
            // The legalizer replaces the rest, or only the vector unit has them.
            None => scalar_if(false),
        },
    }
}

/// The name of the intrinsic that it calls, without `llvm.amdgcn.` or an overload's suffix.
pub(super) fn short_name(instr: Instr<'_>) -> Option<&'static str> {
    let name = instr.function.env.llvm.intrinsic(instr.intrinsic()?)?.name();
    Some(name.strip_prefix("llvm.amdgcn.").unwrap_or(name))
}

fn arithmetic(selector: &Selector<'_>, instr: Instr<'_>, ty: Llt, has_scalar_form: bool) -> Choice {
    let per_lane = if is_boolean(ty) { VCC } else { VGPR };
    match vector_operand(selector, instr) {
        Some(why) => (per_lane, why),
        None if has_scalar_form => ALL_SCALAR,
        None => (per_lane, Why::Opcode("has no scalar form for this type and processor")),
    }
}

fn vector_operand(selector: &Selector<'_>, instr: Instr<'_>) -> Option<Why> {
    operand_where(selector, instr, |bank| bank != SGPR)
}

/// The first operand whose bank passes `test`.
fn operand_where(
    selector: &Selector<'_>,
    instr: Instr<'_>,
    test: impl Fn(&str) -> bool,
) -> Option<Why> {
    // An unmerge has one input, after any number of results.
    let count = instr.operands().len();
    let first = if instr.name == "G_UNMERGE_VALUES" { count - 1 } else { instr.def_count() };
    let index = (first..count).find(|&index| selector.bank(instr, index).is_some_and(&test))?;
    Some(Why::Operand(instr.reg(index)?.reg))
}

/// Putting registers together or taking them apart needs no unit, so `agpr` can stay.
fn regrouping(selector: &Selector<'_>, instr: Instr<'_>) -> Choice {
    match (vector_operand(selector, instr), operand_where(selector, instr, |bank| bank != AGPR)) {
        (None, _) => ALL_SCALAR,
        (Some(why), None) => (AGPR, why),
        (Some(why), Some(_)) => (VGPR, why),
    }
}

fn phi(selector: &Selector<'_>, phi: Instr<'_>) -> Choice {
    if let Some(why) = operand_where(selector, phi, |bank| bank == VGPR) {
        return (VGPR, why);
    }
    if phi.phi_inputs().any(|(index, ..)| selector.bank(phi, index).is_none()) {
        return (VGPR, Why::Plain("an input has no bank yet when the phi is reached"));
    }
    match operand_where(selector, phi, |bank| bank == VCC) {
        Some(why) => (VCC, why),
        None => regrouping(selector, phi),
    }
}

fn comparison(selector: &Selector<'_>, instr: Instr<'_>) -> Choice {
    let is_equality = matches!(
        instr.kind(1),
        Some(OperandKind::Predicate(predicate)) if matches!(predicate.name, "eq" | "ne")
    );
    let has_scalar_form = match (instr.name, instr.ty(2).map(Llt::bits)) {
        ("G_ICMP", Some(32)) => true,
        ("G_ICMP", Some(64)) => is_equality && selector.has_feature("gfx8-insts"),
        ("G_FCMP", Some(16 | 32)) => selector.has_feature("salu-float"),
        _ => false,
    };
    arithmetic(selector, instr, Llt::bits_of(1), has_scalar_form)
}

fn load(selector: &Selector<'_>, instr: Instr<'_>) -> Choice {
    if let Some(why) = vector_operand(selector, instr) {
        return (VGPR, why);
    }
    // These are the region, local, private and buffer address spaces.
    let obstacle = match (instr.ty(1).and_then(Llt::address_space), instr.memory()) {
        (Some(2 | 3 | 5 | 7..=9), _) => Some("scalar loads cannot reach this address space"),
        (space, [memory]) => scalar_load_obstacle(selector, memory, memory.address_space.or(space)),
        _ => Some("a scalar load needs exactly one memory operand"),
    };
    match obstacle {
        Some(obstacle) => (VGPR, Why::Plain(obstacle)),
        None => (SGPR, Why::Plain("it is loaded from unchanging memory at an address in `sgpr`")),
    }
}

fn scalar_load_obstacle(
    selector: &Selector<'_>,
    memory: &MemoryOperand,
    space: Option<u32>,
) -> Option<&'static str> {
    let bytes = memory.ty.map_or(1, Llt::bytes);
    let alignment = memory.alignment.unwrap_or(bytes.next_power_of_two());
    let alignment = alignment.min(1 << memory.offset.trailing_zeros().min(32));
    let needed = if selector.has_feature("gfx12-insts") { bytes.min(4) } else { 4 };
    let is_constant = matches!(space, Some(4 | 6));
    let is_invariant =
        memory.flags & (MemoryFlags::INVARIANT | MemoryFlags::VOLATILE) == MemoryFlags::INVARIANT;

    let is_kernel = selector
        .function
        .ir
        .as_ref()
        .is_some_and(|ir| ir.keywords.iter().any(|keyword| keyword.ends_with("_kernel")));
    let is_uniform = match memory.pointee {
        // We take it for an argument, and all of a kernel's are uniform.
        Pointee::IrValue(_) => is_kernel || space == Some(6),
        Pointee::Unspecified | Pointee::Stack(_) => {
            !selector.function.env.chosen_release_has(Change::AmdgpuStackLoadsDivergent)
        }
        Pointee::Global(_) | Pointee::IrConstant(_) | Pointee::Pseudo(_) => true,
    };
    if alignment < needed {
        Some("the load is not aligned enough to be scalar")
    } else if memory.ordering.is_some() {
        Some("an atomic load cannot be scalar")
    } else if !is_constant && !is_invariant {
        Some("a scalar load needs memory that is constant or `invariant`")
    } else if !is_uniform {
        Some("its memory operand does not show that the address is uniform")
    } else {
        None
    }
}

fn intrinsic(selector: &Selector<'_>, instr: Instr<'_>, ty: Llt, name: &str) -> Choice {
    const SCALAR_RESULTS: &str = "ballot fcmp groupstaticsize icmp if.break kernarg.segment.ptr \
        llvm.returnaddress pops.exiting.wave.id readfirstlane readlane reloc.constant";
    let has = |feature| selector.has_feature(feature);
    match name {
        _ if name.starts_with("s.") || name.starts_with("wave.reduce.") => ONE_PER_WAVE,
        _ if is_among(name, SCALAR_RESULTS) => ONE_PER_WAVE,
        "if" | "else" if !is_boolean(ty) => ONE_PER_WAVE,
        "sbfe" | "ubfe" => arithmetic(selector, instr, ty, true),
        "cvt.pkrtz" => arithmetic(selector, instr, ty, has("salu-float")),
        "log" | "exp2" | "rcp" | "rsq" | "sqrt" => {
            arithmetic(selector, instr, ty, ty.bits() <= 32 && has("pseudo-scalar-trans"))
        }
        _ if name.starts_with("mfma.") || name.starts_with("smfmac.") => matrix(selector),
        _ => arithmetic(selector, instr, ty, false),
    }
}

fn matrix(selector: &Selector<'_>) -> Choice {
    let function = selector.function;
    let allowance = function.ir.as_ref().and_then(|ir| ir.attribute("amdgpu-agpr-alloc"));
    let has_no_agprs = allowance.is_some_and(|range| range.split(',').next() == Some("0"));
    if has_no_agprs && selector.has_feature("gfx90a-insts") {
        return (VGPR, Why::Plain("the function is to use no accumulation registers"));
    }
    (AGPR, Why::Plain("matrix instructions write accumulation registers"))
}

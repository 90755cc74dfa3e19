//! AMDGPU's `regbankselect` keeps a result in `sgpr` if the scalar unit has the operation and all
//! its operands are there. Otherwise it goes to `vgpr`, or to `vcc` if it is a condition.

mod by_uniformity;
pub(super) mod written;

use crate::analysis::banks::floats::is_among;
use crate::analysis::banks::is_boolean;
use crate::analysis::banks::{BankRules, ByUniformity};
use crate::analysis::banks::{Choice, Selector, Why};
use crate::model::{GenericOpcode as Op, Instr, MemoryFlags, MemoryOperand, OperandKind, Pointee};
use crate::syntax::{Change, Llt};

pub(super) const SGPR: &str = "sgpr";
pub(super) const VGPR: &str = "vgpr";
pub(super) const VCC: &str = "vcc";
const AGPR: &str = "agpr";

const ALL_SCALAR: Choice = (SGPR, Why::Plain("all its operands are in `sgpr`"));
const ONE_PER_WAVE: Choice = (SGPR, Why::Opcode("gives one value for the whole wave"));

pub(super) const RULES: BankRules = BankRules {
    choose,
    by_uniformity: Some(ByUniformity {
        is_asked_for: by_uniformity::is_asked_for,
        choose: by_uniformity::choose,
    }),
};

fn choose(selector: &Selector<'_>, instr: Instr<'_>, _: usize, ty: Llt) -> Option<Choice> {
    let source_bits = || instr.ty(1).map_or(0, Llt::bits);
    let is_short_float = ty.is_scalar() && matches!(ty.bits(), 16 | 32);
    let has = |feature| selector.has_feature(feature);
    let scalar_if = |is_possible| Some(arithmetic(selector, instr, ty, is_possible));
    match instr.generic {
        Op::COPY if is_boolean(ty) && instr.reg(1)?.physical().is_some() => {
            Some((VCC, Why::Plain("a condition in a physical register is a mask of lanes")))
        }
        Op::COPY
        | Op::G_FREEZE
        | Op::G_EXTRACT
        | Op::G_TRUNC
        | Op::G_BITCAST
        | Op::G_BITREVERSE
        | Op::G_INTTOPTR
        | Op::G_PTRTOINT
        | Op::G_FABS
        | Op::G_FNEG
        | Op::G_CTPOP
        | Op::G_CTLZ_ZERO_UNDEF
        | Op::G_CTTZ_ZERO_UNDEF => selector.like(instr, 1),
        Op::PHI | Op::G_PHI => Some(phi(selector, instr)),
        Op::G_CONSTANT
        | Op::G_FCONSTANT
        | Op::IMPLICIT_DEF
        | Op::G_IMPLICIT_DEF
        | Op::G_GLOBAL_VALUE
        | Op::G_FRAME_INDEX
        | Op::G_BLOCK_ADDR
        | Op::G_READCYCLECOUNTER
        | Op::G_READSTEADYCOUNTER
        | Op::G_DYN_STACKALLOC => Some(ONE_PER_WAVE),
        Op::G_MERGE_VALUES
        | Op::G_UNMERGE_VALUES
        | Op::G_BUILD_VECTOR
        | Op::G_BUILD_VECTOR_TRUNC
        | Op::G_CONCAT_VECTORS
        | Op::G_INSERT
        | Op::G_EXTRACT_VECTOR_ELT => Some(regrouping(selector, instr)),
        Op::G_AND | Op::G_OR | Op::G_XOR if is_boolean(ty) => {
            let operand_in = |bank| Some((bank, operand_where(selector, instr, |it| it == bank)?));
            operand_in(VGPR).or_else(|| operand_in(VCC)).or(Some(ALL_SCALAR))
        }
        Op::G_SELECT
        | Op::G_ZEXT
        | Op::G_SEXT
        | Op::G_ANYEXT
        | Op::G_SEXT_INREG
        | Op::REG_SEQUENCE => {
            Some(vector_operand(selector, instr).map_or(ALL_SCALAR, |why| (VGPR, why)))
        }
        Op::G_ADD
        | Op::G_SUB
        | Op::G_MUL
        | Op::G_AND
        | Op::G_OR
        | Op::G_XOR
        | Op::G_SHL
        | Op::G_LSHR
        | Op::G_ASHR
        | Op::G_PTR_ADD
        | Op::G_PTRMASK
        | Op::G_UADDO
        | Op::G_USUBO
        | Op::G_UADDE
        | Op::G_USUBE
        | Op::G_SADDE
        | Op::G_SSUBE
        | Op::G_ABS
        | Op::G_SBFX
        | Op::G_UBFX
        | Op::G_SHUFFLE_VECTOR
        | Op::G_INSERT_VECTOR_ELT
        | Op::G_SMIN
        | Op::G_SMAX
        | Op::G_UMIN
        | Op::G_UMAX => scalar_if(true),
        Op::G_UMULH | Op::G_SMULH => scalar_if(has("gfx9-insts")),
        Op::G_FADD
        | Op::G_FSUB
        | Op::G_FMUL
        | Op::G_FMA
        | Op::G_FFLOOR
        | Op::G_FCEIL
        | Op::G_FMINNUM
        | Op::G_FMAXNUM
        | Op::G_FMINIMUM
        | Op::G_FMAXIMUM
        | Op::G_FMINIMUMNUM
        | Op::G_FMAXIMUMNUM
        | Op::G_INTRINSIC_ROUNDEVEN
        | Op::G_INTRINSIC_TRUNC
        | Op::G_STRICT_FADD
        | Op::G_STRICT_FSUB
        | Op::G_STRICT_FMUL
        | Op::G_STRICT_FMA => scalar_if(is_short_float && has("salu-float")),
        Op::G_FPTOSI | Op::G_FPTOUI | Op::G_SITOFP | Op::G_UITOFP => {
            scalar_if(ty.bits() == 32 && source_bits() == 32 && has("salu-float"))
        }
        Op::G_FPEXT | Op::G_FPTRUNC => {
            scalar_if(ty.bits() != 64 && source_bits() != 64 && has("salu-float"))
        }
        Op::G_FSQRT | Op::G_FEXP2 | Op::G_FLOG2 => {
            scalar_if(is_short_float && has("pseudo-scalar-trans"))
        }
        Op::G_ICMP | Op::G_FCMP => Some(comparison(selector, instr)),
        Op::G_LOAD | Op::G_SEXTLOAD | Op::G_ZEXTLOAD => Some(load(selector, instr)),
        _ => match instr.name {
            "G_AMDGPU_FFBH_U32" | "G_AMDGPU_FFBL_B32" => selector.like(instr, 1),
            "G_AMDGPU_WAVE_ADDRESS" | "G_SI_CALL" | "SI_CALL" => Some(ONE_PER_WAVE),
            "G_AMDGPU_S_MUL_I64_I32"
            | "G_AMDGPU_S_MUL_U64_U32"
            | "G_AMDGPU_MAD_U64_U32"
            | "G_AMDGPU_MAD_I64_I32" => scalar_if(true),
            name if name.starts_with("G_AMDGPU_S_BUFFER_LOAD") => scalar_if(true),
            _ => match short_name(instr) {
                Some(name) => Some(intrinsic(selector, instr, ty, name)),
                // The legalizer replaces the rest, or only the vector unit has them.
                None => scalar_if(false),
            },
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
    let first = if instr.generic == Op::G_UNMERGE_VALUES { count - 1 } else { instr.def_count() };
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
    let has_scalar_form = match (instr.generic, instr.ty(2).map(Llt::bits)) {
        (Op::G_ICMP, Some(32)) => true,
        (Op::G_ICMP, Some(64)) => is_equality && selector.has_feature("gfx8-insts"),
        (Op::G_FCMP, Some(16 | 32)) => selector.has_feature("salu-float"),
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
            !selector.function.env.chosen_release_has(Change::AmdgpuValuelessLoadsDivergent)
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

//! The rules of casts, arithmetic, constants and intrinsics that do not fit the table.

use super::{Generic, Step, Stop};
use crate::checks::codes;
use crate::checks::operands::misread;
use crate::model::{Fault, GenericOpcode as Op, OperandKind, Place, Remedy};
use crate::syntax::Change;

pub(super) fn constant(instr: Generic<'_>) -> Step {
    let bits = match (instr.0.generic, instr.0.kind(1)) {
        (Op::G_CONSTANT, Some(OperandKind::Integer { bits, .. }))
        | (Op::G_FCONSTANT, Some(OperandKind::Float { bits, .. })) => bits,
        (Op::G_CONSTANT, _) => {
            return instr.fail(
                codes::OPERAND_KIND,
                1,
                "needs a typed integer here, such as `i32 0`",
            );
        }
        _ => {
            return instr.fail(
                codes::OPERAND_KIND,
                1,
                "needs a typed float here, such as `float 1.0`",
            );
        }
    };
    match instr.sized(0)?.bits() {
        width if width == u64::from(bits) => Ok(()),
        width => instr.fail(
            codes::TYPE_RULE,
            1,
            format_args!(
                "needs a value of {width} bits, like `{}`, but this has {bits}",
                instr.name(0)
            ),
        ),
    }
}

pub(super) fn phi(instr: Generic<'_>) -> Step {
    (1..instr.count())
        .filter(|&index| instr.0.reg(index).is_some())
        .try_for_each(|index| instr.same_type(index, 0))
}

pub(super) fn bitcast(instr: Generic<'_>) -> Step {
    let (result, source) = (instr.ty(0)?, instr.ty(1)?);
    let sort = if result.is_pointer() {
        "a pointer, like its result,"
    } else {
        "something other than a pointer, like its result,"
    };
    instr.expect(source.is_pointer() == result.is_pointer(), 1, sort)?;
    let function = instr.0.function;
    let may_differ_in_kind = function.has_merged_type_kinds
        && function.env.some_release_has(Change::MoreTargetsKeepTypeKinds);
    instr.expect(source != result || may_differ_in_kind, 1, "a type other than its result's")?;
    let (result, source) = (instr.sized(0)?, instr.sized(1)?);
    let is_same_size = (source.bits(), source.scalable) == (result.bits(), result.scalable);
    instr.expect(is_same_size, 1, format_args!("the size of its result (`{result}`)"))
}

pub(super) fn address_space_cast(instr: Generic<'_>) -> Step {
    instr.expect(
        instr.ty(0)?.address_space() != instr.ty(1)?.address_space(),
        1,
        "an address space other than its result's",
    )
}

pub(super) fn pointer_offset(instr: Generic<'_>) -> Step {
    let layout = instr.0.function.env.layout.as_ref().ok_or(Stop::Unknown)?;
    let bits = layout.index_bits(instr.ty(1)?.address_space().unwrap_or(0)).next_multiple_of(8);
    instr.expect(instr.ty(2)?.scalar_bits == bits, 2, format_args!("an offset of {bits} bits"))
}

/// Operand 2 counts the low bits of operand 1 that matter.
pub(super) fn width_within(instr: Generic<'_>) -> Step {
    let (width, bits) = (instr.imm(2)?, i64::from(instr.sized(1)?.scalar_bits));
    if (1..bits).contains(&width) {
        return Ok(());
    }
    instr.fail(
        codes::TYPE_RULE,
        2,
        format_args!("needs a width of at least 1 and below {bits} here"),
    )
}

/// An assertion is removed by replacing its result with its source.
pub(super) fn keeps_bank(instr: Generic<'_>) -> Step {
    let function = instr.0.function;
    let register =
        |index| instr.0.vreg(index).map(|vreg| &function.vregs[vreg]).ok_or(Stop::Unknown);
    let (result, source) = (register(0)?, register(1)?);
    let source_bank = match source.class() {
        Some(class) => function.env.target.bank_of_class(class).or(result.bank()),
        None => source.bank(),
    };
    let differs = (result.class().is_some() && result.class() != source.class())
        || (result.bank().is_some() && result.bank() != source_bank);
    if differs && function.env.knows_target() {
        return instr.fail(codes::TYPE_RULE, 1, "cannot change a register's bank or class");
    }
    Ok(())
}

pub(super) fn byte_swap(instr: Generic<'_>) -> Step {
    instr.expect(instr.sized(0)?.scalar_bits.is_multiple_of(16), 0, "a multiple of 16 bits")
}

pub(super) fn shift(instr: Generic<'_>) -> Step {
    let is_vector = instr.ty(1)?.is_vector();
    instr.expect(
        instr.ty(2)?.is_vector() == is_vector,
        2,
        if is_vector { "a vector of amounts" } else { "a scalar amount" },
    )
}

pub(super) fn select(instr: Generic<'_>) -> Step {
    if instr.ty(1)?.is_vector() { instr.same_shape(1, 0) } else { Ok(()) }
}

pub(super) fn three_way_result(instr: Generic<'_>) -> Step {
    instr.expect(instr.ty(0)?.scalar_bits >= 2, 0, "at least 2 bits")
}

/// llc loads a compare with any first operand, and reads it as the kind that the opcode wants.
pub(super) fn predicate(instr: Generic<'_>) -> Step {
    let wants_float = instr.0.generic == Op::G_FCMP;
    match instr.0.kind(1) {
        Some(OperandKind::Predicate(predicate)) if predicate.is_float == wants_float => Ok(()),
        _ => instr.fail(
            codes::WRONG_PREDICATE,
            1,
            if wants_float {
                "needs a `floatpred(...)` here"
            } else {
                "needs an `intpred(...)` here"
            },
        ),
    }
}

pub(super) fn extract(instr: Generic<'_>) -> Step {
    part_fits(instr, 0, 1, 2)
}

pub(super) fn insert(instr: Generic<'_>) -> Step {
    part_fits(instr, 2, 0, 3)
}

fn part_fits(instr: Generic<'_>, part: usize, whole: usize, offset: usize) -> Step {
    let start = instr.imm(offset)?;
    let (bits, room) = (instr.sized(part)?.bits(), instr.sized(whole)?.bits());
    // LLVM lets a negative offset make room for a wider result, and lets a huge one wrap.
    let ends_inside = i128::from(start.wrapping_add(bits as i64)) <= i128::from(room);
    instr.expect(
        bits < room || (bits > room && ends_inside && instr.0.generic == Op::G_EXTRACT),
        part,
        format_args!("fewer than the {room} bits of `{}`", instr.name(whole)),
    )?;
    if !ends_inside {
        return instr.fail(
            codes::TYPE_RULE,
            offset,
            format_args!(
                "reaches past the end of `{}`; the offset can be at most {}",
                instr.name(whole),
                room - bits
            ),
        );
    }
    Ok(())
}

/// The opcode must say whether the intrinsic touches memory and whether it is convergent.
pub(super) fn intrinsic(instr: Generic<'_>) -> Step {
    let Some(name) = instr.0.intrinsic() else {
        return instr.fail(
            codes::OPERAND_KIND,
            instr.0.def_count(),
            "needs an `intrinsic(@...)` as its first operand",
        );
    };
    let intrinsic = instr.0.function.env.llvm.intrinsic(name).ok_or(Stop::Unknown)?;
    let (wanted, nature) = match (intrinsic.is_convergent(), intrinsic.accesses_memory()) {
        (false, false) => (Op::G_INTRINSIC, "has no side effects and is not convergent"),
        (false, true) => (Op::G_INTRINSIC_W_SIDE_EFFECTS, "has side effects and is not convergent"),
        (true, false) => (Op::G_INTRINSIC_CONVERGENT, "is convergent and has no side effects"),
        (true, true) => {
            (Op::G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS, "is convergent and has side effects")
        }
    };
    let wanted = wanted.name();
    if instr.0.name == wanted {
        return Ok(());
    }
    let message = format!("`@{}` {nature}, so it needs `{wanted}`", intrinsic.name());
    Err(Fault::new(codes::OPERAND_KIND, Place::Opcode(instr.0.id), message)
        .fix(Remedy::Respell(wanted.into()))
        .into())
}

pub(super) fn alignment_is_no_register(instr: Generic<'_>) -> Step {
    instr.0.reg(2).map_or(Ok(()), |_| Err(misread(instr.0, 2, "a number").into()))
}

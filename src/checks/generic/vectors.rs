//! The rules for putting values together and taking them apart.

use super::{Generic, Step, Stop};
use crate::base::counted;
use crate::checks::codes;
use crate::checks::operands::misread;
use crate::model::{GenericOpcode as Op, OperandKind};
use crate::syntax::Change;

pub(super) fn sources_alike(instr: Generic<'_>) -> Step {
    // llc checks the kind of only the first source.
    if let Some(index) = (2..instr.count()).find(|&index| instr.0.reg(index).is_none()) {
        return Err(misread(instr.0, index, "a register").into());
    }
    (2..instr.count()).try_for_each(|index| instr.same_type(index, 1))
}

pub(super) fn merge(instr: Generic<'_>) -> Step {
    let total = instr.sized(1)?.bits() * (instr.count() as u64 - 1);
    instr.expect(
        instr.sized(0)?.bits() == total,
        0,
        format_args!("the {total} bits of its sources"),
    )
}

pub(super) fn unmerge(instr: Generic<'_>) -> Step {
    let last = instr.count() - 1;
    (1..last).try_for_each(|index| instr.same_type(index, 0))?;
    let (part, whole) = (instr.sized(0)?, instr.sized(last)?);
    if part.is_vector() {
        let has_same_element = whole.element().matches(part.element()) || whole.holds_pointers();
        instr.expect(
            whole.is_vector() && has_same_element,
            last,
            format_args!("a vector of `{}`, like its results", part.element()),
        )?;
    }
    let total = part.bits() * last as u64;
    instr.expect(
        whole.bits() == total && whole.scalable == part.scalable,
        last,
        format_args!("the {total} bits of its results"),
    )
}

pub(super) fn build(instr: Generic<'_>) -> Step {
    let result = instr.ty(0)?;
    instr.expect(
        instr.ty(1)?.matches(result.element()),
        1,
        format_args!("the result's element type `{}`", result.element()),
    )?;
    if usize::from(result.lanes) == instr.count() - 1 {
        return Ok(());
    }
    let problem = format_args!(
        "needs {} for a `{result}`, but has {}",
        counted(result.lanes.into(), "source"),
        instr.count() - 1
    );
    instr.fail(codes::TYPE_RULE, instr.count(), problem)
}

pub(super) fn concat(instr: Generic<'_>) -> Step {
    if instr.count() < 3 {
        return instr.fail(codes::OPERAND_COUNT, instr.count(), "needs at least two sources");
    }
    let (result, source) = (instr.ty(0)?, instr.ty(1)?);
    let lanes = usize::from(source.lanes) * (instr.count() - 1);
    instr.expect(
        usize::from(result.lanes) == lanes && result.scalable == source.scalable,
        0,
        format_args!("the {lanes} lanes of its sources"),
    )
}

pub(super) fn shuffle(instr: Generic<'_>) -> Step {
    let Some(OperandKind::ShuffleMask(mask)) = instr.0.kind(3) else {
        return instr.fail(codes::OPERAND_KIND, 3, "needs a `shufflemask(...)` here");
    };
    let mask = &instr.0.function.shuffle_masks[mask as usize];
    let (result, source) = (instr.ty(0)?, instr.ty(1)?);
    instr.expect(
        source.element().matches(result.element()),
        1,
        format_args!("the result's element type `{}`", result.element()),
    )?;
    let (lanes, choices) = (result.lanes.max(1), 2 * i32::from(source.lanes.max(1)));
    if mask.len() != usize::from(lanes) {
        return instr.fail(
            codes::TYPE_RULE,
            3,
            format_args!("needs a mask of {} for a `{result}`", counted(lanes.into(), "lane")),
        );
    }
    match mask.iter().find(|&&lane| lane >= choices) {
        Some(lane) => instr.fail(
            codes::TYPE_RULE,
            3,
            format_args!("has lanes 0 to {} to choose from, so not {lane}", choices - 1),
        ),
        None => Ok(()),
    }
}

pub(super) fn splat(instr: Generic<'_>) -> Step {
    let bits = instr.sized(0)?.scalar_bits;
    instr.expect(instr.sized(1)?.scalar_bits >= bits, 1, format_args!("at least {bits} bits"))
}

/// The last operand picks a lane, and has the width that the target counts lanes in.
pub(super) fn lane_index(instr: Generic<'_>) -> Step {
    let env = &instr.0.function.env;
    let bits = match env.conventions.lane_index_bits {
        Some(bits) => bits,
        None => env.layout.as_ref().ok_or(Stop::Unknown)?.pointer_bits(0),
    };
    let index = if instr.0.generic == Op::G_INSERT_VECTOR_ELT { 3 } else { 2 };
    instr.expect(
        instr.sized(index)?.bits() == u64::from(bits),
        index,
        format_args!("an index of {bits} bits"),
    )
}

pub(super) fn subvector(instr: Generic<'_>, part: usize, whole: usize, index: usize) -> Step {
    let start = instr.imm(index)? as u64;
    let (small, large) = (instr.ty(part)?, instr.ty(whole)?);
    instr.expect(
        small.element().matches(large.element()),
        part,
        format_args!("a vector of `{}`", large.element()),
    )?;
    let env = &instr.0.function.env;
    let is_fixed_in_scalable = large.scalable && !small.scalable;
    let may_mix = !env.chosen_release_has(Change::SubvectorScalingMatches)
        || (is_fixed_in_scalable && env.some_release_has(Change::FixedSubvectorOfScalable));
    let sort = if large.scalable { "a scalable vector" } else { "a fixed vector" };
    instr.expect(
        small.scalable == large.scalable || may_mix,
        part,
        format_args!("{sort}, like `{}`,", instr.name(whole)),
    )?;
    let (lanes, room) = (u64::from(small.lanes), u64::from(large.lanes));
    instr.expect(
        lanes <= room || is_fixed_in_scalable,
        part,
        format_args!("at most the {room} lanes of `{}`", instr.name(whole)),
    )?;
    if !start.is_multiple_of(lanes)
        || start >= room
        || (start + lanes > room && !is_fixed_in_scalable)
    {
        return instr.fail(
            codes::TYPE_RULE,
            index,
            format_args!("needs a multiple of {lanes} here that stays within {room} lanes"),
        );
    }
    Ok(())
}

pub(super) fn vscale(instr: Generic<'_>) -> Step {
    match instr.0.kind(1) {
        Some(OperandKind::Integer { value, .. }) if value != 0 => Ok(()),
        _ => instr.fail(
            codes::TYPE_RULE,
            1,
            "needs a typed integer other than 0 here, such as `i64 1`",
        ),
    }
}

pub(super) fn step(instr: Generic<'_>) -> Step {
    let width = instr.ty(0)?.scalar_bits;
    match instr.0.kind(1) {
        Some(OperandKind::Integer { bits, value }) if bits == width && value > 0 => Ok(()),
        _ => instr.fail(codes::TYPE_RULE, 1, format_args!("needs a positive `i{width}` here")),
    }
}

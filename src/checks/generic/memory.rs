//! The memory operands of generic loads, stores, copies and fills.

use std::fmt::Display;

use super::{Generic, Step, Stop};
use crate::base::counted;
use crate::checks::codes;
use crate::model::{
    Fault, GenericOpcode as Op, MemoryFlags, MemoryOperand, Ordering, Place, Remedy,
};
use crate::syntax::Change;

pub(super) fn access(instr: Generic<'_>) -> Step {
    let [memory] = memory_operands(instr)?;
    let is_store = instr.0.name.ends_with("STORE");
    match memory.ordering {
        Some(Ordering::Acquire | Ordering::AcquireRelease) if is_store => {
            return wrong(instr, 0, "cannot acquire");
        }
        Some(Ordering::Release | Ordering::AcquireRelease) if !is_store => {
            return wrong(instr, 0, "cannot release");
        }
        _ => {}
    }
    let (value, stored) =
        (instr.sized(0)?, memory.ty.filter(|ty| ty.has_known_size()).ok_or(Stop::Unknown)?);
    // A fixed size says nothing against a scalable one.
    let is_comparable = stored.scalable || !value.scalable;
    match instr.0.generic {
        Op::G_LOAD | Op::G_STORE if is_comparable && stored.bytes() > value.bytes() => wrong(
            instr,
            0,
            format_args!(
                "cannot access a `{stored}`, which is larger than `{}` (`{value}`)",
                instr.name(0)
            ),
        ),
        Op::G_LOAD => match memory
            .range_bits
            .filter(|_| instr.0.function.env.chosen_release_has(Change::RangeMatchesLoad))
        {
            Some(bits)
                if stored.holds_pointers()
                    || stored.scalar_bits != bits
                    || value.is_scalar() != stored.is_scalar()
                    || (value.is_vector() && value.lanes != stored.lanes) =>
            {
                wrong(
                    instr,
                    0,
                    format_args!(
                        "cannot have a `!range` of `i{bits}` when it loads a `{stored}` into a `{value}`"
                    ),
                )
            }
            _ => Ok(()),
        },
        Op::G_STORE => Ok(()),
        _ if is_comparable && stored.bits() >= value.bits() => wrong(
            instr,
            0,
            format_args!("must access fewer bits than `{}` (`{value}`) has", instr.name(0)),
        ),
        _ => Ok(()),
    }
}

pub(super) fn copy(instr: Generic<'_>) -> Step {
    let [store, load] = memory_operands(instr)?;
    through_pointer(instr, 0, store, MemoryFlags::STORE)?;
    through_pointer(instr, 1, load, MemoryFlags::LOAD)?;
    let size = |memory: &MemoryOperand| match memory.ty {
        Some(ty) if !ty.has_known_size() => Err(Stop::Unknown),
        ty => Ok(ty.map(|ty| ty.bytes())),
    };
    if size(store)? == size(load)? {
        Ok(())
    } else {
        wrong(instr, 1, "must load as much as it stores")
    }
}

pub(super) fn fill(instr: Generic<'_>) -> Step {
    let [store] = memory_operands(instr)?;
    through_pointer(instr, 0, store, MemoryFlags::STORE)
}

/// The memory operand and the pointer with the same index belong together.
fn through_pointer(
    instr: Generic<'_>,
    index: usize,
    memory: &MemoryOperand,
    access: MemoryFlags,
) -> Step {
    if memory.flags & (MemoryFlags::LOAD | MemoryFlags::STORE) != access {
        return wrong(
            instr,
            index,
            if access == MemoryFlags::LOAD {
                "needs a plain `load` here"
            } else {
                "needs a plain `store` here"
            },
        );
    }
    let pointer = instr.ty(index)?;
    instr.expect(pointer.is_pointer(), index, "a pointer")?;
    match pointer.address_space().zip(memory.address_space) {
        Some((space, other)) if space != other => wrong(
            instr,
            index,
            format_args!("needs `addrspace {space}` here, like `{}`", instr.name(index)),
        ),
        _ => Ok(()),
    }
}

fn memory_operands<const N: usize>(instr: Generic<'_>) -> Step<&[MemoryOperand; N]> {
    let memory = instr.0.memory();
    memory.try_into().map_err(|_| {
        let message = format!(
            "`{}` needs {} after `::`, but has {}",
            instr.0.name,
            counted(N, "memory operand"),
            memory.len()
        );
        let place = instr.0.memory_ids.get(N).map_or(Place::Opcode(instr.0.id), Place::Memory);
        Fault::new(codes::MEMORY_OPERAND, place, message)
            .fix(memory.is_empty().then_some(Remedy::AddMemoryOperand(instr.0.id)))
            .into()
    })
}

#[cold]
fn wrong(instr: Generic<'_>, index: usize, problem: impl Display) -> Step {
    let place = instr.0.memory_ids.get(index).map_or(Place::Opcode(instr.0.id), Place::Memory);
    Err(Fault::new(codes::MEMORY_OPERAND, place, format!("`{}` {problem}", instr.0.name)).into())
}

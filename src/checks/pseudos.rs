//! The opcodes that every target has, other than generic ones (`visitMachineInstrBefore`).

use super::{Verdict, codes, copy_operands};
use crate::model::{Fault, GenericOpcode as Op, Instr, InstrAttributes, Place, Reg};
use crate::tables::SubIndex;

pub(super) fn check(instr: Instr<'_>) -> Verdict {
    match instr.generic {
        Op::COPY => copy_operands::check_copy(instr),
        Op::COPY_LANEMASK => copy_operands::check_lane_mask_copy(instr),
        Op::INSERT_SUBREG => check_insert(instr),
        Op::REG_SEQUENCE => check_sequence(instr),
        Op::STATEPOINT => check_statepoint(instr),
        Op::DBG_VALUE | Op::DBG_VALUE_LIST
            if instr.operands().len() == 4
                && !instr.attributes.contains(InstrAttributes::HAS_DEBUG_LOCATION) =>
        {
            Err(Fault::new(
                codes::DEBUG_INFO,
                Place::Opcode(instr.id),
                format!("`{}` needs a `debug-location`", instr.name),
            )
            .into())
        }
        _ => Ok(()),
    }
}

fn sub_index(instr: Instr<'_>, index: usize) -> Option<SubIndex> {
    instr.function.env.target.sub_index_by_number(instr.imm(index)?.try_into().ok()?)
}

fn check_insert(instr: Instr<'_>) -> Verdict {
    let function = instr.function;
    let subtarget = &function.env.subtarget;
    let sizes = || {
        let value = instr.reg(2).filter(|_| function.env.knows_subtarget())?;
        let bits = match (value.sub, value.reg, instr.ty(2)) {
            (Some(part), ..) => subtarget.sub_index_bits(part)?.into(),
            (None, _, Some(ty)) => ty.bits(),
            (None, Reg::Virtual(vreg), None) => {
                subtarget.class_bits(function.vregs[vreg].class()?)?.into()
            }
            (None, Reg::Physical(physical), None) => subtarget.register_bits(physical)?.into(),
            _ => return None,
        };
        let slot = sub_index(instr, 3)?;
        Some((bits, slot, u64::from(subtarget.sub_index_bits(slot)?)))
    };
    match sizes().filter(|(bits, _, room)| bits > room) {
        Some((bits, slot, room)) => {
            let message = format!(
                "this has {bits} bits, but `{}` holds only {room}",
                subtarget.sub_index_name(slot)
            );
            Err(Fault::new(codes::INVALID_SUB_REGISTER, instr.place(2), message).into())
        }
        None => Ok(()),
    }
}

fn check_sequence(instr: Instr<'_>) -> Verdict {
    let count = instr.operands().len();
    let wrong = |index, wanted| {
        Err(Fault::new(
            codes::OPERAND_KIND,
            instr.place(index),
            format!("`REG_SEQUENCE` needs {wanted}"),
        )
        .into())
    };
    if count.is_multiple_of(2) {
        let message = "`REG_SEQUENCE` takes pairs of a register and a sub-register index";
        return Err(Fault::new(codes::OPERAND_COUNT, instr.place(count - 1), message).into());
    }
    for index in (1..count).step_by(2) {
        if instr.reg(index).is_none() {
            return wrong(index, "a register here");
        }
        if sub_index(instr, index + 1).is_none() && instr.function.env.knows_target() {
            return wrong(index + 1, "a sub-register index here, such as `%subreg.name`");
        }
    }
    match instr.reg(0) {
        Some(result) if result.physical().is_some() || result.sub.is_some() => {
            wrong(0, "a whole virtual register for its result")
        }
        _ => check_sequence_overlap(instr),
    }
}

/// The sub-register indices of a `REG_SEQUENCE`, each with its operand's index.
pub(super) fn sequence_parts(instr: Instr<'_>) -> impl Iterator<Item = (usize, SubIndex)> + Clone {
    let indices = (2..instr.operands().len()).step_by(2);
    indices.filter_map(move |index| Some((index, sub_index(instr, index)?)))
}

/// llc copies the inputs in order, so a later one overwrites an earlier one. It skips `undef` ones.
fn check_sequence_overlap(instr: Instr<'_>) -> Verdict {
    let target = instr.function.env.target;
    let is_copied = |&(index, _): &(usize, _)| instr.reg(index - 1).is_some_and(|it| it.reads());
    let mut parts = sequence_parts(instr).filter(is_copied);
    let mut filled = 0;
    for (index, part) in parts.clone() {
        let lanes = target.sub_index_lane_mask(part);
        if filled & lanes != 0
            && let Some((first, other)) =
                parts.find(|it| target.sub_index_lane_mask(it.1) & lanes != 0)
        {
            let (name, other_name) = (target.sub_index_name(part), target.sub_index_name(other));
            let message = match part == other {
                true => format!("two inputs go to `{name}`, so the first is lost"),
                false => format!("`{name}` overlaps `{other_name}`, so it overwrites that input"),
            };
            let fault = Fault::new(codes::OVERLAPPING_PARTS, instr.place(index), message);
            return Err(fault.see(instr.place(first), "first filled here").into());
        }
        filled |= lanes;
    }
    Ok(())
}

/// After its results come an id, a size, a count of arguments, the callee and the arguments. The
/// rest is a stack map, in which each number follows a marker.
fn check_statepoint(instr: Instr<'_>) -> Verdict {
    const DIRECT: i64 = 0;
    const INDIRECT: i64 = 1;
    const CONSTANT: i64 = 2;
    let malformed = |index, wanted| {
        Box::new(Fault::new(
            codes::OPERAND_KIND,
            instr.place(index),
            format!("`STATEPOINT` needs {wanted}"),
        ))
    };
    let results = instr.def_count();
    if let Some(index) = (results..results + 3).find(|&index| instr.imm(index).is_none()) {
        return Err(malformed(index, "an immediate here"));
    }
    let count = |index| {
        instr.imm(index).map(|count| count.clamp(0, instr.operands().len() as i64) as usize)
    };
    let mut at = results + 4 + count(results + 2).unwrap_or(0);
    let mut gc_pointers = 0..0;
    // The calling convention and flags stand alone. The deopt values, GC pointers and allocas
    // follow their counts. The GC map is last.
    for field in 0..6 {
        let length = count(at + 1).filter(|_| instr.imm(at) == Some(CONSTANT));
        let length = length
            .ok_or_else(|| malformed(at, "a stack-map constant here: a 2, then its value"))?;
        at += 2;
        let start = at;
        for _ in 0..if (2..5).contains(&field) { length } else { 0 } {
            at += match instr.imm(at) {
                Some(DIRECT) => 3,
                Some(INDIRECT) => 4,
                Some(CONSTANT) => 2,
                _ => 1,
            };
        }
        if field == 3 {
            gc_pointers = start..at;
        }
    }
    let tied: Vec<_> = gc_pointers.filter_map(|index| instr.reg(index)?.tied_def).collect();
    match (0..results).find(|&result| !tied.contains(&(result as u16))) {
        Some(result) => Err(malformed(result, "each result to be tied to one of its GC pointers")),
        None => Ok(()),
    }
}

//! Encodes opcodes, sharing whatever their descriptions have in common.

use rustc_hash::FxHashMap;

use super::Result;
use super::records::{Record, Records, narrow};
use crate::tables::schema::{ABSENT, InstrsDraft, Shape};
use crate::tables::{OperandInfo, PhysReg};

/// By opcode name, the names of its operands. An operand without one has an empty name.
pub(crate) type OperandNames = FxHashMap<String, Vec<String>>;

/// `class_slots` has an entry for every operand of every opcode, unless classes are unknown.
pub(super) fn encode<'a>(
    opcodes: impl Iterator<Item = Record<'a>>,
    class_slots: &[u16],
) -> Result<InstrsDraft> {
    let mut draft = InstrsDraft::default();
    let mut class_slots = class_slots.iter().copied();
    let mut shapes = FxHashMap::default();
    for mut record in opcodes {
        draft.names.push(record.next()?);
        let (flags, ts_flags, size, defs) =
            (record.next()?, record.next()?, record.next()?, record.next()?);
        let mut implicit = || {
            let registers: Vec<PhysReg> = record.list()?.into_iter().map(PhysReg).collect();
            Result::Ok(draft.implicit.intern(&registers))
        };
        let (implicit_defs, implicit_uses) = (implicit()?, implicit()?);
        let numbers: Vec<u16> = record.list()?;
        let operands: Vec<OperandInfo> = (numbers.as_chunks().0.iter())
            .map(|&[operand_type, kind, generic_index, flags, tied_to]| OperandInfo {
                class_slot: class_slots.next().unwrap_or(ABSENT),
                operand_type,
                kind: kind as u8,
                generic_index: generic_index as u8,
                flags: flags as u8,
                tied_to: tied_to as u8,
            })
            .collect();
        let operands = draft.operands.intern(&operands);
        let shape = Shape { flags, ts_flags, operands, implicit_defs, implicit_uses, size, defs };
        draft.opcode_shapes.push(*shapes.entry(shape).or_insert_with(|| {
            draft.shapes.push(shape);
            draft.shapes.len() as u32 - 1
        }));
    }
    Ok(draft)
}

pub(super) fn add_mnemonics(records: &Records<'_>, draft: &mut InstrsDraft) -> Result<()> {
    draft.opcode_mnemonics = vec![ABSENT; draft.names.len()];
    for mut record in records.all("mnemonic") {
        let opcode: usize = record.next()?;
        draft.opcode_mnemonics[opcode] = narrow(draft.mnemonics.intern(record.word().as_bytes()))?;
    }
    Ok(())
}

pub(super) fn add_operand_names(names: &OperandNames, draft: &mut InstrsDraft) {
    if names.is_empty() {
        return;
    }
    for (opcode, &shape) in draft.names.iter().zip(&draft.opcode_shapes) {
        // The source may have moved on since the build, and wrong names are worse than none.
        let count = draft.operands.row_len(draft.shapes[shape as usize].operands);
        let names = names.get(opcode).filter(|names| names.len() == count);
        let words = names.map(|names| names.join(" ")).unwrap_or_default();
        draft.opcode_operand_names.push(draft.operand_names.intern(words.as_bytes()));
    }
}

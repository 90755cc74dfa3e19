//! Encodes what the probe learned from the instruction printer.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Result;
use super::records::{Records, narrow};
use crate::base::Sorting;
use crate::tables::schema::{ABSENT, InstrsDraft, VocabulariesDraft};

pub(super) fn add_formats(records: &Records<'_>, draft: &mut InstrsDraft) -> Result<()> {
    let mut rows = Vec::<Vec<u16>>::new();
    let mut ids = FxHashMap::default();
    for mut record in records.all("format") {
        let (opcode, index): (usize, usize) = (record.next()?, record.next()?);
        let id = *ids.entry(record.0).or_insert(draft.formats.len());
        if id == draft.formats.len() {
            draft.formats.push([record.next()?, record.next()?]);
            let switches = record.0.strip_prefix("switches ").unwrap_or_default();
            draft.format_switches.push(switches.as_bytes());
        }
        rows.resize(rows.len().max(opcode + 1), Vec::new());
        rows[opcode].resize(index, ABSENT);
        rows[opcode].push(narrow(id)?);
    }
    // The oldest generation counts, since gfx12 prints `v_cndmask_b32_dpp` with `vcc` inside a `|v0|`.
    for (pseudo, real) in printed_as(records, draft)?.into_iter().rev() {
        if let Some(row) = rows.get(real).filter(|row| !row.is_empty()).cloned() {
            rows.resize(rows.len().max(pseudo + 1), Vec::new());
            rows[pseudo] = row;
        }
    }
    for row in rows {
        draft.opcode_formats.push(narrow(draft.operand_formats.intern(&row))?);
    }
    Ok(())
}

/// Pairs of a pseudo and an instruction that it becomes with the same operands: those that the
/// backend lists, and those whose names differ by `_PSEUDO`.
fn printed_as(records: &Records<'_>, draft: &InstrsDraft) -> Result<Vec<(usize, usize)>> {
    let listed = records.all("printed_as").map(|mut pair| Ok((pair.next()?, pair.next()?)));
    let opcodes: FxHashMap<&str, usize> = draft.names.iter().map(String::as_str).zip(0..).collect();
    let operand_count = |opcode: usize| {
        draft.operands.row_len(draft.shapes[draft.opcode_shapes[opcode] as usize].operands)
    };
    let named = draft.names.iter().enumerate().filter_map(|(pseudo, name)| {
        let real = *opcodes.get(name.strip_suffix("_PSEUDO")?)?;
        (operand_count(pseudo) == operand_count(real)).then_some(Ok((pseudo, real)))
    });
    listed.chain(named).collect()
}

pub(super) fn vocabularies(records: &Records<'_>) -> Result<VocabulariesDraft> {
    let mut draft = VocabulariesDraft::default();
    let mut vocabularies = BTreeMap::<&str, Vec<[u16; 3]>>::new();
    for mut record in records.all("spelling") {
        let (name, number, condition) = (record.word(), record.next()?, record.word());
        let mut row = |text: &str| narrow(draft.texts.intern(text.as_bytes()));
        vocabularies.entry(name).or_default().push([number, row(condition)?, row(record.0)?]);
    }
    for (name, mut entries) in vocabularies {
        // The sort is stable, so the entry for any other subtarget stays last.
        entries.order_by_key(|entry| entry[0]);
        draft.names.push(name.into());
        draft.entries.push(&entries);
    }
    Ok(draft)
}

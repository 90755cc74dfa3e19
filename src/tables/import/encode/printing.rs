//! Encodes what the probe learned from the instruction printer.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Result;
use super::records::{Records, narrow};
use crate::tables::schema::{ABSENT, InstrsDraft, VocabulariesDraft};

pub(super) fn add_formats(records: &Records<'_>, draft: &mut InstrsDraft) -> Result<()> {
    let mut rows = Vec::<Vec<u16>>::new();
    let mut ids = FxHashMap::default();
    for mut record in records.all("format") {
        let (opcode, index): (usize, usize) = (record.next()?, record.next()?);
        let id = *ids.entry(record.0).or_insert(draft.formats.len());
        if id == draft.formats.len() {
            draft.formats.push([record.next()?, record.next()?]);
        }
        rows.resize(rows.len().max(opcode + 1), Vec::new());
        rows[opcode].resize(index, ABSENT);
        rows[opcode].push(narrow(id)?);
    }
    for row in rows {
        draft.opcode_formats.push(narrow(draft.operand_formats.intern(&row))?);
    }
    Ok(())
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
        entries.sort_by_key(|entry| entry[0]);
        draft.names.push(name.into());
        draft.entries.push(&entries);
    }
    Ok(draft)
}

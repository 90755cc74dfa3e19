//! Turns the probe's output into a tables file. Equal output gives equal bytes.

mod instrs;
pub(crate) mod named_operands;
mod printing;
mod records;
mod registers;
mod tree;
mod variants;

use std::collections::BTreeMap;

use self::records::{Records, narrow};
use super::Result;
use crate::base::Sorting;
use crate::tables::format::{self, Column, Set};
use crate::tables::schema::{NamedDraft, Release, ReleaseDraft, TargetDraft, TargetTables};

pub(crate) use self::instrs::OperandNames;

/// A backend that the probe found.
#[derive(Debug)]
pub(crate) struct Backend {
    pub name: String,
    /// Each spelling of an architecture with its canonical one. The canonical ones come first.
    pub spellings: Vec<(String, String)>,
}

/// The backends in the output of `probe release`, sorted by name.
pub(crate) fn backends(release_output: &str) -> Result<Vec<Backend>> {
    let mut groups: BTreeMap<(&str, u32), Vec<(String, String)>> = BTreeMap::new();
    for mut record in Records::new(release_output).all("arch") {
        let spelling = (record.next()?, record.next()?);
        groups.entry((record.word(), record.next()?)).or_default().push(spelling);
    }
    let mut backends: Vec<Backend> = Vec::new();
    for ((name, _), mut spellings) in groups.into_iter().rev() {
        spellings.order_by_key(|(spelling, canonical)| spelling != canonical);
        // One library can hold two instruction sets. The smaller goes by its architecture: R600.
        let is_taken = backends.iter().any(|backend| backend.name == name);
        let name = match name {
            _ if is_taken => spellings[0].1.to_uppercase(),
            "PPC" => "PowerPC".into(),
            "XTENSA" => "Xtensa".into(),
            _ => name.into(),
        };
        backends.push(Backend { name, spellings });
    }
    backends.order_by(|a, b| a.name.cmp(&b.name));
    Ok(backends)
}

/// One backend's tables, from the output of `probe target`.
pub(crate) fn target(
    backend: &Backend,
    output: &str,
    operand_names: &OperandNames,
) -> Result<Vec<u8>> {
    let records = Records::new(output);
    let mut draft = TargetDraft {
        name: backend.name.clone().into_bytes(),
        sections: records.names("known")?,
        function_info_keys: records.names("function_info_key")?,
        divergent_intrinsics: records.names("divergent")?,
        uniform_intrinsics: records.names("uniform")?,
        direct_flags: named(&records, "direct_flag")?,
        bitmask_flags: named(&records, "bitmask_flag")?,
        memory_flags: named(&records, "memory_flag")?,
        target_indices: named(&records, "target_index")?,
        ..TargetDraft::default()
    };
    for mut record in records.all("mask") {
        draft.masks.push(record.word().to_lowercase());
        draft.mask_registers.push(&Set::encode(&record.list()?));
    }
    registers::encode(&records, &mut draft)?;
    let class_slots = variants::encode(backend, &records, &mut draft)?;
    draft.instrs = instrs::encode(records.all("opcode"), &class_slots)?;
    instrs::add_mnemonics(&records, &mut draft.instrs)?;
    instrs::add_operand_names(operand_names, &mut draft.instrs);
    printing::add_formats(&records, &mut draft.instrs)?;
    draft.vocabularies = printing::vocabularies(&records)?;
    Ok(TargetTables::write(&draft))
}

fn named(records: &Records<'_>, tag: &str) -> Result<NamedDraft> {
    let mut draft = NamedDraft::default();
    for mut record in records.all(tag) {
        draft.names.push(record.next()?);
        draft.values.push(record.next()?);
    }
    Ok(draft)
}

/// The tables for an unknown target: the opcodes that any backend's output starts with.
pub(crate) fn generic_target(
    release_output: &str,
    target_output: &str,
    operand_names: &OperandNames,
) -> Result<Vec<u8>> {
    let mut count = Records::new(release_output)
        .all("standard_opcodes")
        .next()
        .ok_or("no opcodes were listed")?;
    let mut draft = TargetDraft { name: "generic".into(), ..TargetDraft::default() };
    draft.instrs =
        instrs::encode(Records::new(target_output).all("opcode").take(count.next()?), &[])?;
    instrs::add_operand_names(operand_names, &mut draft.instrs);
    registers::encode(&Records::new("register noreg 0 0"), &mut draft)?;
    Ok(TargetTables::write(&draft))
}

/// The whole file.
pub(crate) fn release(
    version: &str,
    release_output: &str,
    generic: Vec<u8>,
    targets: Vec<(&Backend, Vec<u8>)>,
) -> Result<Vec<u8>> {
    let records = Records::new(release_output);
    let sorted = |tag| {
        let mut names = records.names(tag)?;
        names.order();
        names.dedup();
        Result::Ok(names)
    };
    let mut draft = ReleaseDraft {
        version: version.into(),
        sections: records.names("known")?,
        targets: vec![generic],
        passes: sorted("pass")?,
        new_passes: sorted("new_pass")?,
        ..ReleaseDraft::default()
    };
    for (backend, tables) in targets {
        for (spelling, _) in &backend.spellings {
            draft.spellings.push(spelling.clone());
            draft.spelling_targets.push(narrow(draft.targets.len())?);
        }
        draft.targets.push(tables);
    }
    for mut record in records.all("march") {
        draft.marches.push(record.next()?);
        draft.march_triples.push(record.word().as_bytes());
    }
    for mut record in records.all("intrinsic") {
        draft.intrinsics.push(record.next()?);
        draft.intrinsic_flags.push(record.next()?);
    }
    Ok(format::seal(&Release::write(&draft)))
}

//! Encodes registers, sub-register indices, classes and banks.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Result;
use super::records::{Records, narrow};
use crate::base::Sorting;
use crate::tables::PhysReg;
use crate::tables::format::Set;
use crate::tables::schema::{ABSENT, BanksDraft, RegisterRecord, RegistersDraft, TargetDraft};

pub(super) fn encode(records: &Records<'_>, draft: &mut TargetDraft) -> Result<()> {
    draft.registers = registers(records)?;
    classes(records, draft)?;
    draft.banks = banks(records)?;
    Ok(())
}

fn registers(records: &Records<'_>) -> Result<RegistersDraft> {
    let mut draft = RegistersDraft::default();
    let mut all_subs: Vec<Vec<[u16; 2]>> = Vec::new();
    for mut record in records.all("register") {
        let reg = narrow(draft.names.len())?;
        draft.names.push(record.word().to_lowercase());
        let (encoding, flags) = (record.next()?, record.next()?);
        let mut units: Vec<u16> = record.list()?;
        units.order();
        let first_unit = units.first().copied().unwrap_or(0);
        units.iter_mut().for_each(|unit| *unit -= first_unit);
        let mut subs: Vec<[u16; 2]> = record.list()?.as_chunks().0.to_vec();
        subs.order_by_key(|sub| sub[0]);
        let distances: Vec<_> =
            subs.iter().map(|&[index, sub]| [index, sub.wrapping_sub(reg)]).collect();
        all_subs.push(subs);
        draft.records.push(RegisterRecord {
            encoding,
            flags,
            minimal_class: ABSENT,
            first_unit,
            units: narrow(draft.unit_distances.intern(&units))?,
            subs: narrow(draft.sub_distances.intern(&distances))?,
            supers: ABSENT,
        });
    }

    let mut supers = vec![Vec::new(); all_subs.len()];
    for (reg, subs) in (0u16..).zip(&all_subs) {
        subs.iter().for_each(|&[_, sub]| supers[usize::from(sub)].push(reg.wrapping_sub(sub)));
    }
    for (record, mut distances) in draft.records.iter_mut().zip(supers) {
        distances.dedup();
        record.supers = narrow(draft.super_distances.intern(&distances))?;
    }
    draft.compositions = compositions(&all_subs);

    for mut record in records.all("unit") {
        draft.unit_roots.push(&record.list()?.into_iter().map(PhysReg).collect::<Vec<_>>());
    }
    draft.sub_indices.push(String::new());
    draft.sub_index_lanes.push(u64::MAX);
    for mut record in records.all("sub_index") {
        draft.sub_indices.push(record.next()?);
        draft.sub_index_lanes.push(record.next()?);
    }
    Ok(draft)
}

/// LLVM's own table also has entries for pairs that mean nothing, so this one is read off the
/// registers: one of each set of indices.
fn compositions(all_subs: &[Vec<[u16; 2]>]) -> Vec<[u16; 3]> {
    let mut seen = FxHashSet::default();
    let mut table = BTreeMap::new();
    for subs in all_subs
        .iter()
        .filter(|subs| seen.insert(subs.iter().map(|sub| sub[0]).collect::<Vec<_>>()))
    {
        let index_of: FxHashMap<u16, u16> = subs.iter().map(|&[index, sub]| (sub, index)).collect();
        for &[outer, sub] in subs {
            for [inner, part] in &all_subs[usize::from(sub)] {
                if let Some(&composed) = index_of.get(part) {
                    table.entry((outer, *inner)).or_insert(composed);
                }
            }
        }
    }
    table.into_iter().map(|((outer, inner), composed)| [outer, inner, composed]).collect()
}

fn classes(records: &Records<'_>, target: &mut TargetDraft) -> Result<()> {
    let draft = &mut target.classes;
    let mut subclasses: Vec<Vec<u16>> = Vec::new();
    for mut record in records.all("class_details") {
        draft.lanes.push(record.next()?);
        draft.ts_flags.push(record.next()?);
        let list = record.list()?;
        draft.subclasses.push(&Set::encode(&list));
        subclasses.push(list);
    }
    for mut record in records.all("class") {
        let class = narrow(draft.names.len())?;
        let name = record.word();
        draft.names.push(name.to_lowercase());
        draft.original_names.push(name.as_bytes());
        let allocatable = record.next()?;
        draft.allocatable.push(allocatable);
        let members: Vec<u16> = record.list()?;
        draft.members.push(&Set::encode(&members));
        for member in members {
            let register = &mut target.registers.records[usize::from(member)];
            register.flags |= RegisterRecord::ALLOCATABLE * u16::from(allocatable);
            let best = subclasses.get(usize::from(register.minimal_class));
            if register.minimal_class == ABSENT
                || best.is_some_and(|best| best.binary_search(&class).is_ok())
            {
                register.minimal_class = class;
            }
        }
    }
    for record in records.all("value_types") {
        draft.value_types.push(record.0.as_bytes());
    }
    for mut record in records.all("sub_register_class") {
        draft.sub_register_classes.push([record.next()?, record.next()?, record.next()?]);
    }
    for mut record in records.all("super_classes") {
        let (class, index) = (record.next()?, record.next()?);
        let row = draft.super_class_sets.intern(&Set::encode(&record.list()?));
        draft.super_classes.push([class, index, narrow(row)?]);
    }
    draft.super_classes.order();
    Ok(())
}

fn banks(records: &Records<'_>) -> Result<BanksDraft> {
    let mut draft = BanksDraft::default();
    for mut record in records.all("bank") {
        draft.names.push(record.word().to_lowercase());
        draft.covered.push(&Set::encode(&record.list()?));
    }
    for mut record in records.all("class_bank") {
        draft.class_banks.push([record.next()?, record.next()?, record.next()?]);
    }
    Ok(draft)
}

//! Encodes CPUs, features, and the facts that the probe sampled over subtargets.

use rustc_hash::FxHashMap;

use super::records::{Record, Records, narrow};
use super::tree::Forest;
use super::{Backend, Result};
use crate::base::Sorting;
use crate::tables::Section;
use crate::tables::format::{self, Column, Set};
use crate::tables::schema::{
    FACT_COUNT, Fact, Processors, ProcessorsDraft, Reservation, TargetDraft, VariantsDraft,
};

/// One subtarget that the probe asked.
struct Sample<'a> {
    spelling: &'a str,
    platform: &'a str,
    cpu: &'a str,
    features: &'a str,
    /// Its answers, as positions among the values. A crash cuts the list short.
    values: Vec<usize>,
}

/// A distinct answer, and the name of its question.
type Value<'a> = (&'a str, Record<'a>);

impl Sample<'_> {
    fn answers(&self, values: &[Value<'_>], question: &str) -> Vec<usize> {
        self.values.iter().copied().filter(|&value| values[value].0 == question).collect()
    }
}

/// Returns the class slot of every operand of every opcode.
pub(super) fn encode(
    backend: &Backend,
    records: &Records<'_>,
    draft: &mut TargetDraft,
) -> Result<Vec<u16>> {
    let values: Vec<Value<'_>> =
        records.all("value").map(|mut record| (record.word(), record)).collect();
    let samples = records.all("sample").map(sample).collect::<Result<Vec<_>>>()?;
    draft.processors = processors(backend, records, &samples, &values)?;
    if !draft.sections.iter().any(|section| section == Section::Subtargets.name()) {
        return Ok(Vec::new());
    }

    // The trees learn from features as we will work them out, not as LLVM did, so that each sample
    // gets its answer even where a backend adjusts its features in code.
    let processors = Processors::read(format::leak(&Processors::write(&draft.processors)));
    let processors = processors.ok_or("the features cannot be read back")?;
    let configure = |sample: &Sample<'_>| {
        processors.configure_platform(sample.spelling, sample.platform, sample.cpu, sample.features)
    };
    let mut forest =
        Forest::new(processors.tests(), &samples.iter().map(configure).collect::<Vec<_>>());

    let variants = &mut draft.variants;
    variants.roots = vec![0; FACT_COUNT];
    let mut operand_classes = Vec::new();
    for (fact, question) in QUESTIONS {
        let mut rows = FxHashMap::default();
        for (position, &(_, record)) in
            values.iter().enumerate().filter(|(_, value)| value.0 == question)
        {
            rows.insert(position, narrow(add_row(fact, record, variants, &mut operand_classes)?)?);
        }
        let answer =
            |sample: &Sample<'_>| sample.values.iter().find_map(|value| rows.get(value).copied());
        variants.roots[fact as usize] =
            forest.learn(&samples.iter().map(answer).collect::<Vec<_>>(), None)?;
    }
    variants.reserved = reserved(draft.registers.names.len(), &samples, &values, &mut forest)?;
    variants.nodes = forest.nodes;
    class_slots(&operand_classes, variants)
}

const QUESTIONS: [(Fact, &str); FACT_COUNT] = [
    (Fact::OperandClasses, "operand_classes"),
    (Fact::ClassBits, "class_bits"),
    (Fact::BankBits, "bank_bits"),
    (Fact::SubIndexRanges, "sub_index_ranges"),
    (Fact::SubClasses, "sub_classes"),
    (Fact::LargestSuperClasses, "largest_super_classes"),
    (Fact::Dwarf, "dwarf"),
    (Fact::Special, "special"),
    (Fact::DataLayout, "data_layout"),
];

fn sample(mut record: Record<'_>) -> Result<Sample<'_>> {
    let [spelling, platform, cpu, features] = std::array::from_fn(|_| {
        Some(record.word()).filter(|&word| word != "-").unwrap_or_default()
    });
    Ok(Sample { spelling, platform, cpu, features, values: record.list()? })
}

fn add_row(
    fact: Fact,
    mut record: Record<'_>,
    variants: &mut VariantsDraft,
    operand_classes: &mut Vec<Vec<u16>>,
) -> Result<u32> {
    Ok(match fact {
        Fact::OperandClasses => {
            operand_classes.push(record.list()?);
            operand_classes.len() as u32 - 1
        }
        Fact::ClassBits => variants.class_bits.push(&record.list()?),
        Fact::BankBits => variants.bank_bits.push(&record.list()?),
        Fact::SubIndexRanges => variants.sub_index_ranges.push(&record.list()?),
        Fact::SubClasses => variants.sub_classes.push(record.list()?.as_chunks().0),
        Fact::LargestSuperClasses => variants.largest_super_classes.push(&record.list()?),
        Fact::Dwarf => variants.dwarf.push(&Set::encode(&record.list()?)),
        Fact::Special => variants.special.push(&record.list()?),
        Fact::DataLayout => variants.data_layout.push(record.0.as_bytes()),
    })
}

/// Gives one slot to all operands whose classes agree in every variant.
fn class_slots(operand_classes: &[Vec<u16>], variants: &mut VariantsDraft) -> Result<Vec<u16>> {
    let mut slots = FxHashMap::default();
    let mut rows = vec![Vec::new(); operand_classes.len()];
    let mut operand_slots = Vec::new();
    for operand in 0..operand_classes.first().map_or(0, Vec::len) {
        let classes: Vec<u16> = operand_classes.iter().map(|variant| variant[operand]).collect();
        let next = narrow(slots.len())?;
        operand_slots.push(*slots.entry(classes).or_insert_with_key(|classes| {
            rows.iter_mut().zip(classes).for_each(|(row, &class)| row.push(class));
            next
        }));
    }
    for row in rows {
        variants.operand_classes.push(&row);
    }
    Ok(operand_slots)
}

/// The tree of each register. Registers that are always reserved together share one.
fn reserved(
    registers: usize,
    samples: &[Sample<'_>],
    values: &[Value<'_>],
    forest: &mut Forest,
) -> Result<Vec<u16>> {
    let mut memberships = vec![Vec::new(); registers];
    for (position, &(question, mut record)) in values.iter().enumerate() {
        if question == "reserved" {
            record.list::<usize>()?.into_iter().for_each(|reg| memberships[reg].push(position));
        }
    }
    let scenarios: Vec<Vec<usize>> =
        samples.iter().map(|sample| sample.answers(values, "reserved")).collect();
    let mut trees = FxHashMap::default();
    let mut roots = Vec::new();
    for sets in &memberships {
        if !trees.contains_key(sets) {
            let answers: Vec<_> =
                scenarios.iter().map(|scenarios| reservation(sets, scenarios)).collect();
            trees.insert(sets, forest.learn(&answers, Some(Reservation::SomeAndPlain as u16))?);
        }
        roots.push(trees[sets]);
    }
    Ok(roots)
}

/// How a register in the reserved `sets` fares in one sample's `scenarios`, the plain one first.
fn reservation(sets: &[usize], scenarios: &[usize]) -> Option<u16> {
    let is_reserved = |set: &usize| sets.binary_search(set).is_ok();
    let reservation = match is_reserved(scenarios.first()?) {
        true if scenarios.iter().all(is_reserved) => Reservation::All,
        true => Reservation::SomeAndPlain,
        false if scenarios.iter().any(is_reserved) => Reservation::SomeButNotPlain,
        false => Reservation::None,
    };
    Some(reservation as u16)
}

fn processors(
    backend: &Backend,
    records: &Records<'_>,
    samples: &[Sample<'_>],
    values: &[Value<'_>],
) -> Result<ProcessorsDraft> {
    let mut draft = ProcessorsDraft {
        features: records.names("feature")?,
        cpus: records.names("cpu")?,
        spellings: backend.spellings.iter().map(|(spelling, _)| spelling.clone()).collect(),
        platforms: vec!["none".into()],
        ..ProcessorsDraft::default()
    };
    let position = |names: &[String], name: &str| {
        narrow(names.iter().position(|other| other == name).unwrap_or(0))
    };
    for (_, canonical) in &backend.spellings {
        draft.architectures.push(position(&draft.spellings, canonical)?);
    }
    let direct = records.all("feature").map(|mut record| (record.word(), record.list()).1);
    let direct: Vec<Vec<u16>> = direct.collect::<Result<_>>()?;
    for implied in &direct {
        draft.implied.push(&closure(implied, &direct));
    }
    for sample in samples {
        if !draft.platforms.iter().any(|platform| platform == sample.platform) {
            draft.platforms.push(sample.platform.into());
        }
        let (Some(&features), "") = (sample.answers(values, "features").first(), sample.features)
        else {
            continue;
        };
        let row = narrow(draft.feature_sets.intern(&Set::encode(&{ values[features].1 }.list()?)))?;
        let spelling = position(&draft.spellings, sample.spelling)?;
        let platform = position(&draft.platforms, sample.platform)?;
        if sample.cpu.is_empty() {
            draft.triple_features.push([spelling, platform, row]);
        } else if draft.architectures[usize::from(spelling)] == spelling {
            let cpu = position(&draft.cpus, sample.cpu)?;
            draft.cpu_features.push([Processors::cpu_row(spelling, platform), cpu, row]);
        }
    }
    for table in [&mut draft.triple_features, &mut draft.cpu_features] {
        table.order_by_key(|entry| (entry[0], entry[1]));
        table.dedup_by_key(|entry| (entry[0], entry[1]));
    }
    Ok(draft)
}

/// `features` and all that they imply, sorted.
fn closure(features: &[u16], direct: &[Vec<u16>]) -> Vec<u16> {
    let mut all = features.to_vec();
    let mut next = 0;
    while let Some(&feature) = all.get(next) {
        for implied in &direct[usize::from(feature)] {
            if !all.contains(implied) {
                all.push(*implied);
            }
        }
        next += 1;
    }
    all.order();
    all
}

//! Inferred facts and decoded numbers, shown in the line. Only what the text does not already say
//! gets a hint, and a guess ends in `?`.

use super::encoded::{comment_after, describe_operands};
use super::{FunctionView, Snapshot};
use crate::analysis::operands::Description;
use crate::analysis::{Basis, Fact, probabilities};
use crate::base::{IdRange, Sorting, Span};
use crate::db;
use crate::model::{Instr, InstrId, OperandId, VReg};

/// Which kinds of hint are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InlayOptions {
    pub banks: bool,
    pub spirv_types: bool,
    pub divergence: bool,
    pub decoded_numbers: bool,
    pub operand_names: OperandNames,
}

/// Which operands get their name in front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OperandNames {
    None,
    /// Numbers other than 0 whose purpose shows in no other way.
    Unobvious,
    All,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InlayHint {
    pub offset: u32,
    pub label: String,
    /// Plain text.
    pub tooltip: Option<String>,
    /// It names the operand that follows it, rather than adding to what precedes it.
    pub is_before: bool,
}

pub(crate) fn inlay_hints(
    snapshot: &Snapshot,
    range: Span,
    options: InlayOptions,
) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    for view in snapshot.functions_or_dumps_in(range) {
        let (start, end) = (range.start.saturating_sub(view.offset), range.end - view.offset);
        let first = view.map.instrs.raw.partition_point(|instr| instr.whole.end < start);
        let last = view.map.instrs.raw.partition_point(|instr| instr.whole.start <= end);
        let mut hinter = Hinter { view, options, hints: &mut hints };
        for id in
            (IdRange { start: InstrId::new(first), end: InstrId::new(last.max(first)) }).iter()
        {
            hinter.instr(view.function.instr(id));
        }
        if options.decoded_numbers {
            hinter.probabilities(Span { start, end });
        }
    }
    hints.retain(|hint| range.touches(hint.offset));
    hints.order_by_key(|hint| hint.offset);
    // Some editors run hints at one position together.
    hints.dedup_by(|next, kept| {
        let is_shared = (next.offset, next.is_before) == (kept.offset, kept.is_before);
        if is_shared {
            kept.label = format!("{} {}", kept.label, next.label);
            kept.tooltip = [kept.tooltip.take(), next.tooltip.take()]
                .into_iter()
                .flatten()
                .reduce(|first, second| format!("{first}; {second}"));
        }
        is_shared
    });
    hints
}

struct Hinter<'h, 's> {
    view: FunctionView<'s>,
    options: InlayOptions,
    hints: &'h mut Vec<InlayHint>,
}

impl Hinter<'_, '_> {
    fn instr(&mut self, instr: Instr<'_>) {
        for (id, register) in instr.registers().filter(|(_, register)| register.is_def()) {
            if let Some(vreg) =
                register.vreg().filter(|&vreg| instr.function.vregs[vreg].first_def == Some(id))
            {
                self.definition(id, vreg);
            }
        }
        let description = describe_operands(instr);
        for (index, id) in instr.operand_ids.iter().enumerate() {
            let is_wanted = |name: &&str| match self.options.operand_names {
                OperandNames::None => false,
                OperandNames::Unobvious => self.needs_name(instr, index, name, &description),
                OperandNames::All => true,
            };
            if let Some(name) = description.name(index).filter(is_wanted) {
                self.add(self.view.map.operands[id].whole.start, format!("{name}:"), None, true);
            }
        }
        for decoded in description.meanings.into_iter().filter(|it| !it.is_obvious) {
            let last = instr.operand_ids.get(*decoded.operands.end());
            if let Some(last) =
                last.filter(|&last| self.options.decoded_numbers && !self.is_explained(last))
            {
                self.add(self.end_of(last), decoded.text, Some(decoded.what.into()), false);
            }
        }
    }

    fn needs_name(
        &self,
        instr: Instr<'_>,
        index: usize,
        name: &str,
        description: &Description,
    ) -> bool {
        // These say only that it is a value.
        const PLAIN: [&str; 7] = ["src", "imm", "amt", "shamt", "simm", "arg", "flag"];
        let is_plain = PLAIN.iter().any(|it| name.trim_end_matches(char::is_numeric) == *it);
        let has_meaning = || description.meaning(index).is_some();
        instr.imm(index).is_some_and(|value| value != 0)
            && !(is_plain || description.usual.contains(&index) || has_meaning())
            && instr.operand_ids.get(index).is_some_and(|id| !self.is_explained(id))
    }

    /// llc spells some numbers in words, or follows them with a comment.
    fn is_explained(&self, operand: OperandId) -> bool {
        let (text, span) = (self.view.text, self.view.map.operands[operand].whole);
        let is_number = self.view.function.operands[operand].imm().is_some();
        (is_number && text[span].starts_with(['.', '%'])) || comment_after(text, span.end).is_some()
    }

    fn definition(&mut self, def: OperandId, vreg: VReg) {
        let FunctionView { db, unit, function, .. } = self.view;
        let register = &function.vregs[vreg];
        // A class implies its bank, except where the type decides it.
        let is_news = |fact: &Fact| register.class().is_none() || fact.value == "vcc";
        let bank =
            self.options.banks.then(|| db::banks::fact(db, unit, vreg)).flatten().filter(is_news);
        let spirv_type =
            self.options.spirv_types.then(|| db::spirv_types::fact(db, unit, vreg)).flatten();
        let is_divergent = self.options.divergence && db::uniformity::is_divergent(db, unit, vreg);
        let divergence = is_divergent.then(|| db::uniformity::fact(db, unit, vreg)).flatten();
        for fact in [bank.filter(|fact| fact.basis != Basis::Written), spirv_type, divergence]
            .into_iter()
            .flatten()
        {
            let label = if fact.basis == Basis::Guessed { fact.value + "?" } else { fact.value };
            self.add(
                self.end_of(def),
                label,
                Some(fact.reason.replace('`', "")).filter(|reason| !reason.is_empty()),
                false,
            );
        }
    }

    fn probabilities(&mut self, range: Span) {
        let FunctionView { function, map, .. } = self.view;
        let first = map.block_at(range.start).map_or(0, |block| block.index());
        for (block, spans) in function
            .blocks
            .iter()
            .zip(map.blocks.iter())
            .skip(first)
            .take_while(|(_, spans)| spans.label.start <= range.end)
        {
            for (percentage, span) in
                probabilities(block).zip(&spans.successors).filter(|_| block.successors.len() > 1)
            {
                percentage
                    .into_iter()
                    .for_each(|percentage| self.add(span.end, percentage, None, false));
            }
        }
    }

    fn end_of(&self, operand: OperandId) -> u32 {
        self.view.map.operands[operand].whole.end
    }

    fn add(&mut self, offset: u32, label: String, tooltip: Option<String>, is_before: bool) {
        self.hints.push(InlayHint { offset: offset + self.view.offset, label, tooltip, is_before });
    }
}

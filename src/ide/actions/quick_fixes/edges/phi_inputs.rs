//! Gives each PHI one input for each predecessor that the branches give its block.

use std::ops::Range;

use super::{LONGEST_CHAIN, Mender, only};
use crate::base::{Sorting, Span};
use crate::ide::FunctionView;
use crate::ide::actions::lines;
use crate::ide::actions::quick_fixes::phis;
use crate::model::{BlockId, Instr, InstrId, RegOperand};

impl Mender<'_> {
    /// Nothing if a new input is needed and cannot be written.
    pub(super) fn mend_phi(&mut self, phi: Instr<'_>, fresh: &mut Range<u32>) -> Option<()> {
        let (view, function) = (self.view, self.view.function);
        let predecessors = &self.predecessors[phi.block];
        let inputs = Input::all(view, phi.id);
        let input_from = |block| inputs.iter().find(|input| input.block == block);
        let is_stale = |input: &Input<'_>| predecessors.binary_search(&input.block).is_err();
        let mut named: Vec<_> = inputs.iter().map(|input| input.block).collect();
        named.order();
        let missing = predecessors.iter().filter(|from| named.binary_search(from).is_err());
        if 2 * inputs.len() + 1 != phi.operands().len()
            || (missing.clone().next().is_none() && !inputs.iter().any(is_stale))
        {
            return Some(());
        }

        let mut pairs: Vec<_> = (inputs.iter())
            .map(|input| (!is_stale(input)).then(|| format!("{}, {}", input.value, input.label)))
            .collect();
        for &from in missing {
            let label = function.block_name(from);
            let before = |&block: &BlockId| only(&self.predecessors[block]);
            let mut chain = std::iter::successors(Some(from), before).take(LONGEST_CHAIN);
            let origin = chain.find_map(|block| inputs.iter().position(|it| it.block == block));
            if let Some(index) = origin.filter(|&index| pairs[index].is_none()) {
                pairs[index] = Some(format!("{}, {label}", inputs[index].value));
                self.has_moved_edge = true;
                continue;
            }
            // A branch that now skips a block brings the value that came through that block.
            let mut skipped = function.blocks[from].successors.iter();
            let value = skipped.find_map(|it| value_before(view, input_from(it.block)?, from));
            let value = match value.or(origin.map(|index| inputs[index].value)) {
                Some(value) => value.into(),
                None => {
                    let name = format!("%{}", fresh.next()?);
                    self.edits.push(phis::define_undefined(view, phi, &name, from)?);
                    name
                }
            };
            pairs.push(Some(format!("{value}, {label}")));
            (self.changes, self.is_safe) = (self.changes + 1, false);
        }
        let removed = pairs.iter().filter(|pair| pair.is_none()).count();
        (self.changes, self.is_safe) = (self.changes + removed, self.is_safe && removed == 0);

        let spans = view.map.instrs[phi.id];
        let last = phi.operand_ids.last().filter(|_| !inputs.is_empty());
        let end = last.map_or(spans.opcode.end, |last| view.map.operands[last].whole.end);
        let line = format!(
            "{} {}{}",
            &view.text[spans.whole.to(spans.opcode)],
            pairs.into_iter().flatten().collect::<Vec<_>>().join(", "),
            &view.text[Span { start: end, ..spans.whole }],
        );
        self.edits.push(lines::replace_instr(view.text, spans.whole, &[line.trim_end().into()]));
        Some(())
    }
}

/// One of a PHI's pairs.
struct Input<'s> {
    block: BlockId,
    /// The instruction that defines the value.
    def: Option<Instr<'s>>,
    /// As written.
    value: &'s str,
    label: &'s str,
}

impl<'s> Input<'s> {
    fn all(view: FunctionView<'s>, phi: InstrId) -> Vec<Input<'s>> {
        let phi = view.function.instr(phi);
        let written = |index| &view.text[view.locate(phi.place(index))];
        let input = |(index, value, block): (usize, RegOperand, _)| Input {
            block,
            def: value.vreg().and_then(|vreg| view.function.only_def(vreg)),
            value: written(index),
            label: written(index + 1),
        };
        phi.phi_inputs().map(input).collect()
    }
}

/// The value of `input` when its block is entered from `from`, unless that block computes it.
fn value_before<'s>(view: FunctionView<'s>, input: &Input<'s>, from: BlockId) -> Option<&'s str> {
    match input.def? {
        def if def.block != input.block => Some(input.value),
        def if def.is_phi() => {
            Some(Input::all(view, def.id).iter().find(|it| it.block == from)?.value)
        }
        _ => None,
    }
}

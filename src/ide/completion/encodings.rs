//! At an operand that encodes one of a list of things, offers the meanings and inserts the number.

use super::shortlist::Shortlist;
use super::{Item, ItemKind};
use crate::analysis::operands::Slot;
use crate::base::Span;
use crate::ide::FunctionView;
use crate::ide::encoded::operand_rules;
use crate::tables::Opcode;

/// `opcode` stands at `span`. Returns whether the operand has such a list.
pub(super) fn offer(
    shortlist: &mut Shortlist<'_>,
    view: FunctionView<'_>,
    (opcode, span): (Opcode, Span),
    index: usize,
) -> bool {
    let env = &view.function.env;
    let rules = operand_rules(env);
    let written =
        view.map.instr_at(span.start).and_then(|id| Slot::in_instr(view.function.instr(id), rules));
    let slot = written.unwrap_or_else(|| Slot::declared(env, opcode, rules)).at(index);
    let choices = slot.notation().map_or_else(Vec::new, |notation| notation.choices(slot));
    for (number, meaning) in &choices {
        let item = || Item { encoding: Some(*number), ..Item::new(ItemKind::Value) };
        shortlist.offer("", meaning, || item().detail(number.to_string()));
    }
    !choices.is_empty()
}

//! Fixes to a block's `liveins:` and `successors:`.

use super::Fix;
use crate::base::{Span, TextEdit};
use crate::ide::FunctionView;
use crate::ide::actions::lines;
use crate::model::{BlockId, Reg};
use crate::syntax::end_of_body_line;
use crate::tables::PhysReg;

pub(super) fn add_live_in(
    view: FunctionView<'_>,
    block: BlockId,
    register: PhysReg,
) -> Option<Fix> {
    let (function, spans) = (view.function, &view.map.blocks[block]);
    let is_allocatable = function.env.target.is_allocatable(register);
    let is_entered_from_outside = block.index() == 0 || function.blocks[block].is_landing_pad;
    if is_allocatable && !is_entered_from_outside && !function.properties.no_phis {
        return None;
    }
    let name = function.reg_name(Reg::Physical(register));
    let edit = match spans.live_in_lists.last() {
        Some(&list) => append(list, &spans.live_ins, &name),
        None => add_header_line(view, block, &format!("liveins: {name}")),
    };
    // A flags register must also be live out of each predecessor, which is not for us to arrange.
    let fix = Fix::safe(
        format!("Add `{name}` to the live-ins of `{}`", function.block_name(block)),
        [edit],
    );
    Some(fix.safe_only_if(is_allocatable || block.index() == 0))
}

pub(super) fn add_successor(view: FunctionView<'_>, from: BlockId, to: BlockId) -> Option<Fix> {
    let name = view.function.block_name(to);
    let spans = &view.map.blocks[from];
    let edit = append(*spans.successor_lists.last()?, &spans.successors, &name);
    let fix = Fix::safe(format!("Add `{name}` to the successors"), [edit]);
    // Beside written weights, llc may give the new edge a probability of zero.
    let successors = &view.function.blocks[from].successors;
    Some(fix.safe_only_if(successors.iter().all(|successor| successor.weight.is_none())))
}

pub(super) fn remove_successor(
    view: FunctionView<'_>,
    block: BlockId,
    index: usize,
) -> Option<Fix> {
    let successors = &view.function.blocks[block].successors;
    let span = *view.map.blocks[block].successors.get(index)?;
    let is_repeat =
        successors[..index].iter().any(|earlier| earlier.block == successors[index].block);
    let title = format!(
        "Remove `{}` from the successors",
        view.function.block_name(successors[index].block)
    );
    let has_weights = successors.iter().any(|successor| successor.weight.is_some());
    let fix = Fix::safe(title, [lines::delete_item(view.text, span)]);
    Some(fix.safe_only_if(is_repeat && !has_weights))
}

/// `items` are those of all the block's lists of this kind, of which `list` is the last.
fn append(list: Span, items: &[Span], item: &str) -> TextEdit {
    let has_items = items.last().is_some_and(|last| list.touches(last.start));
    TextEdit::insert(list.end, format!("{}{item}", if has_items { ", " } else { " " }))
}

/// Adds a line after the block's label and lists.
pub(super) fn add_header_line(view: FunctionView<'_>, block: BlockId, line: &str) -> TextEdit {
    let (text, spans) = (view.text, &view.map.blocks[block]);
    let first_instr =
        view.function.blocks[block].instrs.get(0).map(|instr| view.map.instrs[instr].whole);
    match (spans.successor_lists.iter().chain(&spans.live_in_lists).max(), first_instr) {
        (Some(&list), _) => lines::insert_after(text, list, line),
        (None, Some(instr))
            if crate::base::line_at(text, instr.start).touches(spans.label.start) =>
        {
            lines::insert_before(text, instr, line)
        }
        (None, _) => {
            let indentation = first_instr
                .map_or(format!("{}  ", lines::indentation(text, spans.label.start)), |instr| {
                    lines::indentation(text, instr.start).into()
                });
            let end = end_of_body_line(text, spans.label.start);
            TextEdit::insert(end, [lines::line_ending(text, end), &indentation, line].concat())
        }
    }
}

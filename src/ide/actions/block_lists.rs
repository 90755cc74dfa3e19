//! Edits to a block's `successors:` and `liveins:` lines. Spans index the function's text.

use super::lines;
use crate::base::{Span, TextEdit};
use crate::db;
use crate::ide::FunctionView;
use crate::model::{BlockId, InstrId, Reg};
use crate::syntax::end_of_body_line;

pub(super) fn add_live_in(view: FunctionView<'_>, block: BlockId, register: &str) -> TextEdit {
    let spans = &view.map.blocks[block];
    match spans.live_in_lists.last() {
        Some(&list) => append(list, &spans.live_ins, register),
        None => add_header_line(view, block, &format!("liveins: {register}")),
    }
}

/// Nothing if the block's successors are inferred.
pub(super) fn add_successor(
    view: FunctionView<'_>,
    block: BlockId,
    item: &str,
) -> Option<TextEdit> {
    let spans = &view.map.blocks[block];
    Some(append(*spans.successor_lists.last()?, &spans.successors, item))
}

/// Makes `items` the block's only list of successors.
pub(super) fn set_successors(
    view: FunctionView<'_>,
    block: BlockId,
    items: &[String],
) -> Vec<TextEdit> {
    let line = list_line("successors", items);
    let Some((&first, rest)) = view.map.blocks[block].successor_lists.split_first() else {
        return vec![add_header_line(view, block, &line)];
    };
    let others = rest.iter().map(|&list| lines::delete_instr(view.text, list));
    others.chain([lines::replace_instr(view.text, first, &[line])]).collect()
}

/// Each successor as it is written, with its weight.
pub(super) fn written_successors(view: FunctionView<'_>, block: BlockId) -> Vec<String> {
    view.map.blocks[block].successors.iter().map(|&span| view.text[span].into()).collect()
}

pub(super) fn list_line(keyword: &str, items: &[String]) -> String {
    format!("{keyword}: {}", items.join(", ")).trim_end().into()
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

/// The live-ins of a block that would start at `first`, or why it cannot have them.
pub(super) fn live_ins_from(view: FunctionView<'_>, first: InstrId) -> Result<Vec<String>, String> {
    let (function, cfg) = (view.function, db::cfg(view.db, view.unit));
    if !function.properties.tracks_liveness {
        return Ok(Vec::new());
    }
    let liveness = db::liveness(view.db, view.unit).as_ref().map_err(|unknown| unknown.reason())?;
    let registers = liveness.live_ins_from(function, cfg, first);
    let name = |&register| function.reg_name(Reg::Physical(register));
    match registers.iter().find(|&&register| function.env.target.is_allocatable(register)) {
        Some(register) if !function.properties.no_phis => Err(format!(
            "`{}` is live here, and before PHI elimination no allocatable register can be live into a block",
            name(register)
        )),
        _ => Ok(registers.iter().map(name).collect()),
    }
}

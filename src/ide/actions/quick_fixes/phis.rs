//! Fixes to PHIs. Each invents or drops a value, so none is safe.

use super::Fix;
use crate::base::{Span, TextEdit};
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{block_lists, lines};
use crate::model::{BlockId, Constraint, GenericOpcode as Op, Instr, OperandId, VReg};
use crate::tables::InstrFlags;

pub(super) fn define_input(view: FunctionView<'_>, input: OperandId) -> Option<Fix> {
    let function = view.function;
    let (phi, vreg) = (function.owner(input), function.operands[input].reg()?.vreg()?);
    let from = function.operands.get(input.index() + 1)?.block()?;
    // Only the entry block comes before every one of several uses.
    let home =
        if db::uses(view.db, view.unit).uses[vreg].len() == 1 { from } else { BlockId::ENTRY };
    let model =
        if function.vregs[vreg].constraint == Constraint::Unknown { phi.vreg(0)? } else { vreg };
    let name = function.vreg_name(vreg);
    let (opcode, line) = undefined_value(phi, name, model)?;
    let title = format!("Define `{name}` with `{opcode}` in `{}`", function.block_name(home));
    Some(Fix::guess(title, [add_at_end(view, home, &line)]))
}

pub(super) fn add_pair(
    view: FunctionView<'_>,
    phi: Instr<'_>,
    from: BlockId,
    fresh: u32,
) -> Option<Fix> {
    let (name, block) = (format!("%{fresh}"), view.function.block_name(from));
    let definition = define_undefined(view, phi, &name, from)?;
    let pair = match phi.operand_ids.last().filter(|_| phi.operands().len() > 1) {
        Some(last) => {
            TextEdit::insert(view.map.operands[last].whole.end, format!(", {name}, {block}"))
        }
        None => TextEdit::insert(view.map.instrs[phi.id].opcode.end, format!(" {name}, {block}")),
    };
    Some(Fix::guess(format!("Add an undefined value for `{block}`"), [pair, definition]))
}

pub(super) fn remove_pair(view: FunctionView<'_>, value: OperandId) -> Option<Fix> {
    let block = view.map.operands.get(value.index() + 1)?.whole;
    let pair: Span = view.map.operands[value].whole.to(block);
    let title = format!("Remove the value for `{}`", &view.text[block]);
    Some(Fix::guess(title, [lines::delete_item(view.text, pair)]))
}

/// Defines `name` at the end of `block`, as an undefined input for `phi`.
pub(super) fn define_undefined(
    view: FunctionView<'_>,
    phi: Instr<'_>,
    name: &str,
    block: BlockId,
) -> Option<TextEdit> {
    let (_, line) = undefined_value(phi, name, phi.vreg(0)?)?;
    Some(add_at_end(view, block, &line))
}

/// The opcode and the line that define `name` as any value, with the class and type of `model`.
fn undefined_value(phi: Instr<'_>, name: &str, model: VReg) -> Option<(&'static str, String)> {
    let (target, register) = (phi.function.env.target, &phi.function.vregs[model]);
    let constraint = match register.constraint {
        Constraint::Class(class) => target.class_name(class),
        Constraint::Bank(bank) => target.bank_name(bank),
        Constraint::Generic => "_",
        Constraint::Unknown => return None,
    };
    let ty = register.ty.or(phi.ty(0)).map_or(String::new(), |ty| format!("({ty})"));
    let opcode = if register.is_generic() { Op::G_IMPLICIT_DEF } else { Op::IMPLICIT_DEF }.name();
    Some((opcode, format!("{name}:{constraint}{ty} = {opcode}")))
}

/// Adds a line before the block's terminators.
fn add_at_end(view: FunctionView<'_>, block: BlockId, line: &str) -> TextEdit {
    let function = view.function;
    let span = |instr: Instr<'_>| view.map.instrs[instr.id].whole;
    match (
        function.bundles_in(block).find(|instr| instr.bundle_is(InstrFlags::TERMINATOR)),
        function.bundles_in(block).next_back(),
    ) {
        (Some(terminator), _) => lines::insert_before(view.text, span(terminator), line),
        (None, Some(last)) => {
            lines::insert_after(view.text, span(last).to(view.map.blocks[block].whole), line)
        }
        (None, None) => block_lists::add_header_line(view, block, line),
    }
}

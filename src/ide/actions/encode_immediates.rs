//! Replaces a value that is written as in assembly by the number that encodes it.
//!
//! ```diff
//!  # RUN: llc -mtriple=aarch64 %s
//!  ---
//!  name: f
//!  body: |
//!    bb.0:
//! -    $w0 = ANDWri $w1, 0xff00
//! +    $w0 = ANDWri $w1, 1543
//! ```

use super::{Action, ActionKind, Outcome, Provider};
use crate::analysis::operands::{Notation, Slot};
use crate::base::{Span, TextEdit, line_at};
use crate::ide::encoded::operand_rules;
use crate::ide::{FunctionView, Snapshot};
use crate::model::Instr;
use crate::syntax::body::InstrSyntax;
use crate::syntax::quoted;

inventory::submit!(Provider { name: "encode-immediates", rank: 5, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, _is_asking: bool) -> Vec<Action> {
    let action = |view: FunctionView<'_>| {
        let id = view
            .map
            .instr_at(line_at(view.text, range.start.checked_sub(view.offset)?).end)
            .or_else(|| view.map.instr_at(range.start - view.offset))?;
        let value = spelled_value(view, view.function.instr(id))?;
        let title = format!("Encode {}", quoted(&view.text[value.span]));
        let work = move |view: FunctionView<'_>| encode(view, view.function.instr(id));
        Some(Action::in_function(title, view, work).of_kind(ActionKind::QuickFix))
    };
    snapshot.function_at(range.start).and_then(action).into_iter().collect()
}

fn apply(snapshot: &Snapshot) -> Outcome {
    snapshot
        .functions()
        .flat_map(|view| view.function.all_instrs().map(move |instr| encode(view, instr)))
        .collect()
}

fn encode(view: FunctionView<'_>, instr: Instr<'_>) -> Outcome {
    let Some(SpelledValue { slot, notation, span, shorter }) = spelled_value(view, instr) else {
        return Outcome::default();
    };
    let attempt = |span: Span| match notation.encode(slot, &view.text[span]) {
        Ok(number) => Ok(vec![TextEdit::replace(span, number.to_string()).shifted(view.offset)]),
        Err(reason) => Err((span.shifted(view.offset), reason)),
    };
    // The commas too many may be in this value, or in a later one.
    attempt(span)
        .or_else(|refusal| shorter.into_iter().find_map(|it| attempt(it).ok()).ok_or(refusal))
        .into()
}

/// Words where an encoded number belongs.
struct SpelledValue<'s> {
    slot: Slot<'s>,
    notation: &'static Notation,
    /// With all the commas that the instruction has too many, as in `e32, m2, ta, ma`.
    span: Span,
    /// With fewer and fewer of them.
    shorter: Vec<Span>,
}

/// The first in the instruction. llc cannot read one, so only a line with an error can have any.
fn spelled_value<'s>(view: FunctionView<'s>, instr: Instr<'s>) -> Option<SpelledValue<'s>> {
    let first = Slot::in_instr(instr, operand_rules(&instr.function.env))
        .filter(|_| !instr.is_resolved())?;
    let text = view.text;
    let written = InstrSyntax::parse(text, view.map.instrs[instr.id].whole);
    let parts = written.defs.iter().chain(&written.operands).map(|operand| operand.whole);
    let parts: Vec<_> = parts.take_while(|&part| !text[part].starts_with("implicit")).collect();
    let surplus =
        parts.len().checked_sub(first.desc.operand_count()).filter(|&surplus| surplus < 64)?;
    (written.defs.len()..first.desc.operand_count()).find_map(|index| {
        let slot = first.at(index);
        let notation = slot.notation().filter(|_| is_assembly(&text[parts[index]]))?;
        let span = |extra: usize| parts[index].to(parts[index + extra]);
        Some(SpelledValue {
            slot,
            notation,
            span: span(surplus),
            shorter: (0..surplus).rev().map(span).collect(),
        })
    })
}

/// A number in decimal is taken to be encoded already, and the rest are MIR's own operands.
fn is_assembly(operand: &str) -> bool {
    let first_word = operand.split([' ', '\t']).next().unwrap_or_default();
    let is_register = operand.contains(['%', '$'])
        && !operand.starts_with(['-', '|'])
        && !operand.contains("sext(");
    !(operand.is_empty()
        || first_word.parse::<i128>().is_ok()
        || is_register
        || operand.starts_with(['@', '&', '.', '<', '!'])
        || operand.starts_with("target-"))
}

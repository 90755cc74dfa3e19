//! Turns llc's raw output into a test that a reviewer can read, by leaving out what llc would
//! supply itself. Only what no pass reads is dropped; `strip_ir` goes further.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 -run-pass=none -o - %s
//!  ---
//!  name: f
//! -legalized: false
//! -registers:
//! -  - { id: 0, class: gpr, preferred-register: '' }
//!  body: |
//!    bb.0:
//! -    successors: %bb.1(0x80000000)
//! -    %0 = ADDI $x0, 1
//! +    %0:gpr = ADDI $x0, 1
//!    bb.1:
//!      PseudoRET
//! ```

mod defaults;
mod module;
mod module_use;
mod registers;
mod run_line;

use self::registers::Numbering;
use super::{Action, Outcome, Provider, TestFile, has_reading_errors, lines};
use crate::base::{Sorting, Span, TextEdit, line_at};
use crate::ide::{FunctionView, Snapshot};
use crate::model::BlockId;

inventory::submit!(Provider { name: "simplify", rank: 60, offer, apply });

fn offer(snapshot: &Snapshot, _range: Span, is_asking: bool) -> Vec<Action> {
    let applies = is_asking && snapshot.functions().next().is_some();
    Vec::from_iter(applies.then(|| Action::repeated("Simplify this file", apply)))
}

fn apply(snapshot: &Snapshot) -> Outcome {
    simplify(snapshot, Scope::Unread)
}

/// What may be dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// What no pass reads.
    Unread,
    /// Also what passes read, if llc loads the same instructions without it.
    NotNeededToLoad,
}

pub(super) fn simplify(snapshot: &Snapshot, scope: Scope) -> Outcome {
    let test = TestFile::new(snapshot);
    if test.expects_failure && test.has_checks {
        let call = snapshot.run_lines().calls.iter().find(|call| call.expects_failure);
        let reason = "the test expects llc to fail, and any line may be the cause";
        return Err((call.map_or(Span::default(), |call| call.span), reason.into())).into();
    }
    let mut outcome = Outcome::default();
    let drops_module = match module::remove(snapshot, &test, scope) {
        Ok(edits) => {
            outcome.edits = edits;
            !outcome.edits.is_empty()
        }
        Err((span, reason)) => {
            outcome.edits = module::remove_unread_lines(snapshot);
            outcome.declined.push((span, format!("the IR module stays, since {reason}")));
            false
        }
    };
    let numbering = Numbering::new(snapshot, scope == Scope::Unread && !test.runs_no_pass);
    for view in snapshot.functions() {
        if has_reading_errors(view) {
            outcome
                .declined
                .push((view.map.name.shifted(view.offset), "the function has errors".into()));
            continue;
        }
        let inlined = registers::inline(view, &numbering).unwrap_or_else(|refusal| {
            outcome.declined.push(refusal);
            registers::Inlined::default()
        });
        let edits =
            defaults::remove(view, &inlined.entries, drops_module).into_iter().chain(inlined.edits);
        let in_blocks = view.function.blocks.indices().flat_map(|block| {
            inferable_successors(view, block).into_iter().chain(blank_line_after_lists(view, block))
        });
        let edits = edits.chain(in_blocks);
        outcome.edits.extend(edits.map(|edit| edit.shifted(view.offset)));
    }
    drop_edits_in_deleted_text(&mut outcome.edits);
    outcome
}

/// A block's IR name may stand in a `successors:` line that goes as a whole.
fn drop_edits_in_deleted_text(edits: &mut Vec<TextEdit>) {
    edits.order_by_key(|edit| edit.span);
    edits.dedup_by(|edit, earlier| {
        earlier.span.start < edit.span.start
            && edit.span.start < earlier.span.end
            && edit.span.end <= earlier.span.end
    });
}

/// llc infers the same successors, in the same order and with equal weights.
fn inferable_successors(view: FunctionView<'_>, block: BlockId) -> Vec<TextEdit> {
    let written = &view.function.blocks[block].successors;
    let lists = &view.map.blocks[block].successor_lists;
    // Written thirds are rounded differently from inferred ones.
    let is_even = written.iter().all(|successor| successor.weight == written[0].weight)
        && (written.is_empty() || written.len().is_power_of_two());
    let (inferred, is_certain) = view.function.inferred_successors(block);
    if !is_even || !is_certain || !written.iter().map(|successor| successor.block).eq(inferred) {
        return Vec::new();
    }
    lists.iter().map(|&list| lines::delete_instr(view.text, list)).collect()
}

/// The blank line that llc prints between a block's lists and its instructions.
fn blank_line_after_lists(view: FunctionView<'_>, block: BlockId) -> Option<TextEdit> {
    let (text, spans) = (view.text, &view.map.blocks[block]);
    let last = spans.successor_lists.iter().chain(&spans.live_in_lists).max()?;
    let next = line_at(text, lines::delete_lines(text, *last).span.end);
    let is_before_instrs = !view.function.blocks[block].instrs.is_empty();
    (is_before_instrs && text[next].trim().is_empty()).then(|| lines::delete_lines(text, next))
}

//! Turns llc's raw output into a test that a reviewer can read, by leaving out what llc would
//! supply itself. What it loads stays the same, apart from the names of things in the IR.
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
mod registers;
mod run_line;

use super::numbering::CheckedNumbers;
use super::{Action, Outcome, Provider, has_reading_errors, lines};
use crate::base::{Span, TextEdit};
use crate::ide::{FunctionView, Snapshot};
use crate::model::BlockId;

inventory::submit!(Provider { name: "simplify", rank: 60, offer, apply });

fn offer(snapshot: &Snapshot, _range: Span, is_asking: bool) -> Vec<Action> {
    let applies = is_asking && snapshot.functions().next().is_some();
    Vec::from_iter(applies.then(|| Action::repeated("Simplify this file", apply)))
}

fn apply(snapshot: &Snapshot) -> Outcome {
    let mut outcome = Outcome::default();
    let checked_numbers = CheckedNumbers::new(snapshot, &["%"]);
    let drops_module = match module::remove(snapshot) {
        Ok(edits) => {
            outcome.edits = edits;
            !outcome.edits.is_empty()
        }
        Err((span, reason)) => {
            outcome.declined.push((span, format!("the IR module stays, since {reason}")));
            false
        }
    };
    for view in snapshot.functions() {
        if has_reading_errors(view) {
            outcome
                .declined
                .push((view.map.name.shifted(view.offset), "the function has errors".into()));
            continue;
        }
        let inlined = registers::inline(view, &checked_numbers).unwrap_or_else(|refusal| {
            outcome.declined.push(refusal);
            registers::Inlined::default()
        });
        let edits =
            defaults::remove(view, &inlined.entries, drops_module).into_iter().chain(inlined.edits);
        let edits = edits.chain(
            view.function.blocks.indices().flat_map(|block| inferable_successors(view, block)),
        );
        outcome.edits.extend(edits.map(|edit| edit.shifted(view.offset)));
    }
    drop_edits_in_deleted_text(&mut outcome.edits);
    outcome
}

/// A block's IR name may stand in a `successors:` line that goes as a whole.
fn drop_edits_in_deleted_text(edits: &mut Vec<TextEdit>) {
    edits.sort_by_key(|edit| edit.span);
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
    let is_even = written.iter().all(|successor| successor.weight == written[0].weight);
    let (inferred, is_certain) = view.function.inferred_successors(block);
    if !is_even || !is_certain || !written.iter().map(|successor| successor.block).eq(inferred) {
        return Vec::new();
    }
    let mut edits: Vec<_> =
        lists.iter().map(|&list| lines::delete_instr(view.text, list)).collect();
    // The blank line that parted the lists from the instructions goes with the last of them.
    if let Some(last) = edits.last_mut().filter(|_| view.map.blocks[block].live_in_lists.is_empty())
    {
        let next = crate::base::line_at(view.text, last.span.end);
        if next.start == last.span.end
            && view.text[next].trim().is_empty()
            && !view.function.blocks[block].instrs.is_empty()
        {
            last.span.end = lines::delete_lines(view.text, next).span.end;
        }
    }
    edits
}

//! Starts a new block at the cursor's instruction. The first part falls through into it.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 %s
//!  ---
//!  name: f
//!  tracksRegLiveness: true
//!  body: |
//!    bb.0:
//! -    successors: %bb.1
//! +    successors: %bb.2
//!      $x10 = ADDI $x0, 1
//! +  bb.2:
//! +    successors: %bb.1
//! +    liveins: $x10
//!      $x10 = ADDI $x10, 2
//!    bb.1:
//!      PseudoRET
//! ```

use super::block_edits::{self, NewBlock, needs_place};
use super::block_lists::{list_line, live_ins_from, set_successors, written_successors};
use super::{Action, Provider, Refusal, lines};
use crate::base::{Span, TextEdit, line_at};
use crate::db;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{Instr, InstrId};
use crate::tables::InstrFlags;

inventory::submit!(Provider { name: "split-block", rank: 44, offer, apply: needs_place });

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    let view = snapshot.function_at(range.start).filter(|_| is_asking);
    let action = view.and_then(|view| {
        let line = line_at(view.text, range.start - view.offset);
        let first = view
            .map
            .instr_at(line.start + lines::indentation(view.text, line.start).len() as u32)?;
        let work = move |view: FunctionView<'_>| block_edits::edit(view, || split(view, first));
        Some(Action::in_function("Split the block before this instruction", view, work))
    });
    Vec::from_iter(action)
}

/// `first` is the first instruction of the new block.
fn split(view: FunctionView<'_>, first: InstrId) -> Result<Vec<TextEdit>, Refusal> {
    let (function, cfg) = (view.function, db::cfg(view.db, view.unit));
    let (instr, start) = (function.instr(first), view.map.instrs[first].whole);
    if let Some(reason) = reason_not_to_split(view, instr) {
        return Err((start, reason.into()));
    }
    let (block, old) = (instr.block, &function.blocks[instr.block]);
    let mut new = NewBlock::beside(view, block)?;
    let (name, mut edits) = (new.name(), Vec::new());

    // llc infers a successor from any operand that names a block.
    let mut head = function.instrs_in(block).take_while(|each| each.id < first);
    let names_block =
        head.any(|each| !each.is_phi() && each.operands().iter().any(|it| it.block().is_some()));
    if old.successors_are_written || names_block {
        let successors = match old.successors_are_written {
            true => written_successors(view, block),
            false => cfg.successors[block].iter().map(|&to| function.block_name(to)).collect(),
        };
        new.lines.push(list_line("successors", &successors));
        edits.extend(set_successors(view, block, std::slice::from_ref(&name)));
    }
    let live_ins = live_ins_from(view, first).map_err(|reason| (start, reason))?;
    new.lines.extend((!live_ins.is_empty()).then(|| list_line("liveins", &live_ins)));
    edits.push(new.insert(view, block_edits::end_of_previous_line(view.text, start.start), block));

    for &successor in &cfg.successors[block] {
        edits.extend(block_edits::redirect_phis(view, successor, block, &name));
    }
    // The epilogue goes at the end of the restore point.
    let frame = view.map.yaml.root().get(view.text, "frameInfo");
    if let Some(points) = frame.and_then(|frame| frame.get(view.text, "restorePoint")) {
        let mentions = block_edits::mentions_of(view, points, block);
        edits.extend(mentions.into_iter().map(|span| TextEdit::replace(span, &name)));
    }
    let kept = first.index() - old.instrs.start.index();
    edits.extend(block_edits::move_calls(view, |position, offset| {
        Some(match position == block.index() && offset >= kept {
            true => (position + 1, offset - kept),
            false => (position + usize::from(position > block.index()), offset),
        })
    })?);
    Ok(edits)
}

fn reason_not_to_split(view: FunctionView<'_>, first: Instr<'_>) -> Option<&'static str> {
    let (function, subtarget) = (view.function, &view.function.env.subtarget);
    let block = &function.blocks[first.block];
    let mut head = function.instrs_in(first.block).filter(|each| each.id < first.id);
    let (setup, destroy) =
        (subtarget.call_frame_setup_opcode(), subtarget.call_frame_destroy_opcode());
    let last_frame_instr =
        head.clone().rfind(|each| each.opcode == setup || each.opcode == destroy);
    Some(if first.id == block.instrs.start {
        "the block already starts here"
    } else if first.is_phi() {
        "a PHI must stay at the start of its block"
    } else if first.is_inside_bundle() {
        "a bundle cannot be split"
    } else if head.any(|each| each.is(InstrFlags::TERMINATOR | InstrFlags::BARRIER)) {
        "a block's terminators must stay together"
    } else if last_frame_instr.map_or(block.call_frame_size != 0, |each| each.opcode == setup) {
        "a call frame is open here"
    } else if block
        .successors
        .iter()
        .any(|it| function.blocks[it.block].is_entered_without_branch())
    {
        "a call or inline asm in this block can leave it, so its successors cannot all move"
    } else {
        return None;
    })
}

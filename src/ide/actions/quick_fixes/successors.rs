//! Fixes that add or remove one successor. `edges` mends several faults at once.

use super::{Fix, edges};
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{block_lists, lines};
use crate::model::BlockId;

pub(super) fn add(view: FunctionView<'_>, from: BlockId, to: BlockId) -> Option<Fix> {
    let function = view.function;
    let name = function.block_name(to);
    let edit = block_lists::add_successor(view, from, &name)?;
    // With a successor to spare, or a PHI that knows nothing of this edge, the branch may be wrong.
    let targets = edges::branch_targets(view, from);
    let listed = &function.blocks[from].successors;
    let are_all_reached =
        targets.is_none_or(|it| listed.iter().all(|each| it.contains(&each.block)));
    let mut phis = function.instrs_in(to).take_while(|instr| instr.is_phi());
    let phis_agree = phis.all(|phi| phi.phi_inputs().any(|(_, _, block)| block == from));
    let is_safe = are_all_reached && phis_agree && !has_weights(view, from);
    Some(Fix::safe_if(is_safe, format!("Add `{name}` to the successors"), [edit]))
}

pub(super) fn remove(view: FunctionView<'_>, block: BlockId, index: usize) -> Option<Fix> {
    let successors = &view.function.blocks[block].successors;
    let span = *view.map.blocks[block].successors.get(index)?;
    let removed = successors[index].block;
    let is_repeat = successors[..index].iter().any(|earlier| earlier.block == removed);
    // A repeat may be a slip for a block that is missing.
    let cfg = db::cfg(view.db, view.unit);
    let is_complete = edges::branch_targets(view, block)
        .is_none_or(|targets| targets.iter().all(|&to| cfg.has_edge(block, to)));
    Some(Fix::safe_if(
        is_repeat && is_complete && !has_weights(view, block),
        format!("Remove `{}` from the successors", view.function.block_name(removed)),
        [lines::delete_item(view.text, span)],
    ))
}

/// Beside written weights, a change to the list changes the probabilities.
fn has_weights(view: FunctionView<'_>, block: BlockId) -> bool {
    view.function.blocks[block].successors.iter().any(|successor| successor.weight.is_some())
}

//! Puts an empty block on the edge that the cursor's line names.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 %s
//!  ---
//!  name: f
//!  tracksRegLiveness: true
//!  body: |
//!    bb.0:
//! -    successors: %bb.1(3), %bb.2(1)
//! +    successors: %bb.1(3), %bb.3(1)
//!      %0:gpr = ADDI $x0, 1
//! -    BEQ %0, $x0, %bb.2
//! +    BEQ %0, $x0, %bb.3
//!    bb.1:
//!      %1:gpr = ADDI %0, 1
//!    bb.2:
//! -    %2:gpr = PHI %0, %bb.0, %1, %bb.1
//! +    %2:gpr = PHI %0, %bb.3, %1, %bb.1
//!      PseudoRET
//! +  bb.3:
//! +    successors: %bb.2
//! +    PseudoBR %bb.2
//! ```

use super::block_edits::{self, NewBlock, needs_place};
use super::{Action, Provider, Refusal, branches_indirectly};
use crate::base::{Span, TextEdit, line_at};
use crate::db;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{BlockId, GenericOpcode as Op, Instr, OperandKind};
use crate::syntax::end_of_body_line;
use crate::syntax::lexer::tokens;
use crate::tables::InstrFlags;

inventory::submit!(Provider { name: "split-edge", rank: 45, offer, apply: needs_place });

#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge {
    from: BlockId,
    to: BlockId,
}

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    const MOST_OFFERED: usize = 8;
    let Some(view) = snapshot.function_at(range.start).filter(|_| is_asking) else {
        return Vec::new();
    };
    let cursor = range.start - view.offset;
    let mut named = named_edges(view, line_at(view.text, cursor));
    if named.iter().any(|(span, _)| span.touches(cursor)) {
        named.retain(|(span, _)| span.touches(cursor));
    }
    let action = |(_, edge): (Span, Edge)| {
        let (from, to) = (view.function.block_name(edge.from), view.function.block_name(edge.to));
        let work = move |view: FunctionView<'_>| block_edits::edit(view, || split(view, edge));
        Action::in_function(format!("Split the edge from `{from}` to `{to}`"), view, work)
    };
    named.into_iter().take(MOST_OFFERED).map(action).collect()
}

/// The edges that a `successors:` list, a branch or a PHI names on `line`.
fn named_edges(view: FunctionView<'_>, line: Span) -> Vec<(Span, Edge)> {
    let (function, cfg) = (view.function, db::cfg(view.db, view.unit));
    let Some(block) = view.map.block_at(line.end) else { return Vec::new() };
    let listed = view.map.blocks[block].successors.iter().zip(&function.blocks[block].successors);
    let listed = listed.map(|(&span, successor)| (span, Edge { from: block, to: successor.block }));
    let operands = function.instrs_in(block).flat_map(|instr| {
        instr.operand_ids.iter().filter_map(move |id| {
            let other = function.operands[id].block()?;
            let (from, to) = if instr.is_phi() { (other, block) } else { (block, other) };
            Some((view.map.operands[id].whole, Edge { from, to }))
        })
    });
    let all = listed.chain(operands);
    all.filter(|(span, edge)| span.meets(line) && cfg.has_edge(edge.from, edge.to)).collect()
}

fn split(view: FunctionView<'_>, edge: Edge) -> Result<Vec<TextEdit>, Refusal> {
    let (function, text, Edge { from, to }) = (view.function, view.text, edge);
    let refuse = |reason: &str| (view.map.blocks[from].label, reason.to_owned());
    if function.blocks[to].is_entered_without_branch() {
        return Err(refuse("an edge to a landing pad or to a target of inline asm has no branch"));
    }
    let mut new = NewBlock::beside(view, from)?;
    let name = new.name();
    let mut edits = redirect_branches(view, edge, &name).map_err(refuse)?;
    for (&span, successor) in
        view.map.blocks[from].successors.iter().zip(&function.blocks[from].successors)
    {
        let written = tokens(text, span).next().filter(|_| successor.block == to);
        edits.extend(written.map(|block| TextEdit::replace(block.span, &name)));
    }
    edits.extend(block_edits::redirect_phis(view, to, from, &name));

    new.call_frame_size = function.blocks[to].call_frame_size;
    new.lines.push(format!("successors: {}", function.block_name(to)));
    new.lines.extend(view.map.blocks[to].live_in_lists.iter().map(|&list| text[list].to_owned()));
    let previous = choose_place(view, edge)
        .ok_or_else(|| refuse("every block may fall through to the next"))?;
    if function.next_block(previous) != Some(to) {
        new.lines.push(jump(view, to).map_err(refuse)?);
    }
    edits.push(new.insert(view, end_of_body_line(text, view.map.blocks[previous].whole.end), from));
    edits.extend(block_edits::move_calls(view, |position, offset| {
        Some((position + usize::from(position > previous.index()), offset))
    })?);
    Ok(edits)
}

/// Makes the branches and jump tables that take the edge lead to the block named `new`.
fn redirect_branches(
    view: FunctionView<'_>,
    edge: Edge,
    new: &str,
) -> Result<Vec<TextEdit>, &'static str> {
    let (function, cfg, Edge { from, to }) = (view.function, db::cfg(view.db, view.unit), edge);
    let mut edits = Vec::new();
    for bundle in function.bundles_in(from).filter(|instr| !instr.is_phi()) {
        let before = edits.len();
        edits.extend(
            bundle.bundle().flat_map(|it| block_edits::redirect_operands(view, it, to, new)),
        );
        if edits.len() > before && !bundle.bundle_is(InstrFlags::TERMINATOR) {
            return Err("an instruction that is not a branch names the successor");
        }
    }
    for (id, blocks) in block_edits::jump_tables(view) {
        let entries = block_edits::mentions_of(view, blocks, to);
        if entries.is_empty() || !may_use_table(view, from, id) {
            continue;
        }
        if cfg.predecessors[to].iter().any(|&other| other != from && may_use_table(view, other, id))
        {
            return Err("another block may use the same jump table");
        }
        edits.extend(entries.into_iter().map(|span| TextEdit::replace(span, new)));
    }
    let falls_through =
        function.next_block(from) == Some(to) && !branches_indirectly(function, from);
    if edits.is_empty() && !falls_through {
        return Err("no branch or jump table of this block names the successor");
    }
    Ok(edits)
}

/// The table's address may have been computed in an earlier block.
fn may_use_table(view: FunctionView<'_>, block: BlockId, id: u32) -> bool {
    let (function, cfg) = (view.function, db::cfg(view.db, view.unit));
    let terminators = function.instrs_in(block).filter(|instr| instr.is(InstrFlags::TERMINATOR));
    let named = terminators.flat_map(Instr::operands).find_map(|operand| match operand.kind {
        OperandKind::JumpTable(named) => Some(named),
        _ => None,
    });
    named.map_or_else(
        || {
            let table = function.jump_tables.iter().filter(|table| table.0 == id);
            branches_indirectly(function, block)
                && table.flat_map(|it| &it.1).all(|&to| cfg.has_edge(block, to))
        },
        |named| named == id,
    )
}

/// The block that the new one can follow without coming between a block and its fall-through.
fn choose_place(view: FunctionView<'_>, Edge { from, to }: Edge) -> Option<BlockId> {
    let (function, cfg) = (view.function, db::cfg(view.db, view.unit));
    // Just before its successor, it needs no branch.
    let before = to.index().checked_sub(1).map(BlockId::from_usize);
    let before = before.filter(|&block| block == from || !cfg.has_edge(block, to));
    let never_falls_through = |&block: &BlockId| {
        let data = &function.blocks[block];
        let last = function.bundles_in(block).rfind(|instr| !instr.is_debug());
        let ends_in_barrier = last.is_some_and(|last| last.bundle_is(InstrFlags::BARRIER));
        match function.next_block(block).filter(|&next| cfg.has_edge(block, next)) {
            // A predicated barrier falls through, so the edge must be the barrier's own.
            Some(next) => {
                ends_in_barrier
                    && last.is_some_and(|last| {
                        last.operands().iter().any(|it| it.block() == Some(next))
                    })
            }
            None => ends_in_barrier || data.successors_are_written,
        }
    };
    before.or_else(|| {
        [from].into_iter().chain(function.blocks.indices().rev()).find(never_falls_through)
    })
}

fn jump(view: FunctionView<'_>, to: BlockId) -> Result<String, &'static str> {
    let function = view.function;
    let has_filled_slot = |bundle: Instr<'_>| {
        bundle.bundle().nth(1).is_some() && bundle.bundle().any(|it| it.is(InstrFlags::DELAY_SLOT))
    };
    if function.blocks.indices().flat_map(|block| function.bundles_in(block)).any(has_filled_slot) {
        return Err("delay slots are filled already, and a new branch would need its own");
    }
    let is_generic = !function.properties.selected
        && function.all_instrs().any(|it| it.is(InstrFlags::PRE_ISEL_OPCODE));
    let shapes = db::backend(view.db, view.unit).analysis.branches.as_ref();
    let (opcode, rest) = match is_generic {
        true => (Op::G_BR.name(), ""),
        false => shapes
            .and_then(|shapes| (shapes.jump)(function))
            .ok_or("this target's unconditional branch is not known")?,
    };
    Ok(format!("{opcode} {}{rest}", function.block_name(to)))
}

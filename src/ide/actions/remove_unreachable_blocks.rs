//! Removes blocks that no path reaches, with the PHI inputs and jump table entries that name them.
//! Their comments stay.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 %s
//!  ---
//!  name: f
//!  tracksRegLiveness: true
//!  body: |
//!    bb.0:
//!      %0:gpr = ADDI $x0, 1
//!      PseudoBR %bb.2
//! -  bb.1:
//! -    %1:gpr = ADDI $x0, 2
//!    bb.2:
//! -    %2:gpr = PHI %0, %bb.0, %1, %bb.1
//! +    %2:gpr = PHI %0, %bb.0
//! ```

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{Action, Outcome, Provider, Refusal, block_edits, entries, lines, register_syntax};
use crate::base::{Span, TextEdit, line_at};
use crate::db;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{BlockId, Instr, OperandId, OperandKind};
use crate::syntax::body::body_lines;
use crate::syntax::lexer::tokens;
use crate::syntax::mentions::{Symbol, mentions_in};

inventory::submit!(Provider { name: "remove-unreachable-blocks", rank: 46, offer, apply });

type Blocks = IndexVec<BlockId, bool>;

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    let action = snapshot.function_at(range.start).and_then(|view| {
        let line = line_at(view.text, range.start - view.offset);
        let block = view.map.block_at(line.end)?;
        let cfg = db::cfg(view.db, view.unit);
        if cfg.is_reachable(block)
            || !cfg.is_complete
            || !(is_asking || view.map.blocks[block].label.meets(line))
        {
            return None;
        }
        let group = unreachable_group(view, block);
        let title = match group.iter().filter(|&&is_in| is_in).count() {
            0 => return None,
            1 => "Remove this unreachable block".into(),
            count => format!("Remove these {count} unreachable blocks"),
        };
        Some(Action::in_function(title, view, move |view| {
            block_edits::edit(view, || remove(view, &group))
        }))
    });
    Vec::from_iter(action)
}

fn apply(snapshot: &Snapshot) -> Outcome {
    let in_function = |view| match unreachable(view) {
        blocks if blocks.iter().any(|&is_in| is_in) => {
            block_edits::edit(view, || remove(view, &blocks))
        }
        _ => Outcome::default(),
    };
    snapshot.functions().map(in_function).collect()
}

/// A block whose address is taken counts as reached.
fn unreachable(view: FunctionView<'_>) -> Blocks {
    let cfg = db::cfg(view.db, view.unit);
    let mut blocks: Blocks =
        view.function.blocks.indices().map(|it| !cfg.is_reachable(it)).collect();
    let is_taken =
        |block| block_edits::attributes(view, block).iter().any(|it| it.ends_with("address-taken"));
    let mut reached: Vec<_> =
        blocks.indices().filter(|&block| blocks[block] && is_taken(block)).collect();
    while let Some(block) = reached.pop() {
        if std::mem::take(&mut blocks[block]) {
            reached.extend(&cfg.successors[block]);
        }
    }
    blocks
}

/// The unreachable blocks that are joined to `start` by edges. They may use each other's values.
fn unreachable_group(view: FunctionView<'_>, start: BlockId) -> Blocks {
    let (cfg, unreachable) = (db::cfg(view.db, view.unit), unreachable(view));
    let mut group = index_vec![false; unreachable.len()];
    let mut pending = vec![start];
    while let Some(block) = pending.pop() {
        if unreachable[block] && !std::mem::replace(&mut group[block], true) {
            pending.extend(cfg.successors[block].iter().chain(&cfg.predecessors[block]));
        }
    }
    group
}

fn remove(view: FunctionView<'_>, removed: &Blocks) -> Result<Vec<TextEdit>, Refusal> {
    check_registers(view, removed)?;
    let mut edits = remove_from_header(view, removed)?;
    for instr in view.function.all_instrs().filter(|instr| !removed[instr.block]) {
        if instr.is_phi() {
            edits.extend(remove_inputs(view, instr, removed));
        } else if instr.operands().iter().any(|it| it.block().is_some_and(|block| removed[block])) {
            return Err((
                view.map.instrs[instr.id].whole,
                "this instruction names the block".into(),
            ));
        }
    }
    let mut kept = 0;
    let mut positions = Vec::new();
    for (block, &is_removed) in removed.iter_enumerated() {
        positions.push((!is_removed).then_some(kept));
        match is_removed {
            true => edits.extend(remove_text(view, block)),
            false => kept += 1,
        }
    }
    edits.extend(block_edits::move_calls(view, |position, offset| {
        Some(((*positions.get(position)?)?, offset))
    })?);
    Ok(edits)
}

/// Refuses if a register that stays would lose its only definition, or its only written class.
fn check_registers(view: FunctionView<'_>, removed: &Blocks) -> Result<(), Refusal> {
    let (function, uses) = (view.function, db::uses(view.db, view.unit));
    let stays = |&&operand: &&OperandId| {
        let instr = function.owner(operand);
        let index = operand.index() - instr.operand_ids.start.index();
        let source = instr.block_operand(index + 1).filter(|_| instr.is_phi());
        !removed[instr.block] && !source.is_some_and(|block| removed[block])
    };
    let has_class =
        |&operand: &OperandId| register_syntax(view, operand).is_some_and(|it| it.class.is_some());
    let listed = view.map.yaml.root().items(view.text, "registers").count();
    for vreg in function.vregs.indices() {
        let (defs, all) = (&uses.defs[vreg], uses.defs[vreg].iter().chain(&uses.uses[vreg]));
        let Some(&first) = all.clone().find(stays).filter(|_| !all.clone().all(|it| stays(&it)))
        else {
            continue;
        };
        let lost = if !defs.is_empty() && !defs.iter().any(|def| stays(&def)) {
            "definition"
        } else if vreg.index() >= listed && !all.filter(stays).any(has_class) {
            "class"
        } else {
            continue;
        };
        let reason = format!("`{}` would lose its {lost}", function.vreg_name(vreg));
        return Err((view.map.operands[first].whole, reason));
    }
    Ok(())
}

/// Removes the blocks from the jump tables that no remaining instruction uses.
fn remove_from_header(view: FunctionView<'_>, removed: &Blocks) -> Result<Vec<TextEdit>, Refusal> {
    let (function, text) = (view.function, view.text);
    let blocks = function.blocks.iter().zip(removed).filter(|(_, is_removed)| **is_removed);
    let symbols: FxHashSet<_> = blocks.map(|(block, _)| Symbol::Block(block.number)).collect();
    let remaining =
        function.all_instrs().filter(|instr| !removed[instr.block]).flat_map(Instr::operands);
    let used_tables: FxHashSet<_> = remaining
        .filter_map(|operand| match operand.kind {
            OperandKind::JumpTable(id) => Some(id),
            _ => None,
        })
        .collect();
    let mut edits = Vec::new();
    for (_, list) in block_edits::jump_tables(view).filter(|(id, _)| !used_tables.contains(id)) {
        edits.extend(entries::remove(text, list, |entry| {
            mentions_in(text, entry.content()).any(|mention| symbols.contains(&mention.symbol))
        }));
    }
    let is_left = |span: Span| {
        let next = edits.partition_point(|edit| edit.span.end < span.end);
        !view.map.body.touches(span.start)
            && !edits.get(next).is_some_and(|edit| edit.span.touches(span.start))
    };
    match view.mentions().iter().find(|it| symbols.contains(&it.symbol) && is_left(it.token)) {
        Some(mention) => {
            Err((mention.token, format!("`{}` is still named here", &text[mention.token])))
        }
        None => Ok(edits),
    }
}

fn remove_inputs(view: FunctionView<'_>, phi: Instr<'_>, removed: &Blocks) -> Vec<TextEdit> {
    let operand = |index| view.locate(phi.place(index));
    let pairs: Vec<_> = (phi.phi_inputs())
        .map(|(index, _, block)| (operand(index).to(operand(index + 1)), removed[block]))
        .collect();
    let first_kept = pairs.iter().position(|pair| !pair.1).unwrap_or(pairs.len());
    // Each pair takes the comma on the side away from the first one that stays.
    let removal = |(index, &(pair, _)): (usize, &(Span, bool))| match pairs.get(index + 1) {
        _ if index > first_kept => Span { start: pairs[index - 1].0.end, ..pair },
        Some((next, _)) => Span { end: next.start, ..pair },
        None => pair,
    };
    pairs.iter().enumerate().filter(|(_, pair)| pair.1).map(removal).map(TextEdit::delete).collect()
}

/// Removes its code, and the blank lines in and before it. It is not the first block.
fn remove_text(view: FunctionView<'_>, block: BlockId) -> Vec<TextEdit> {
    let (text, blocks) = (view.text, &view.map.blocks);
    let (previous, whole) = (blocks[block - 1].whole, blocks[block].whole);
    let end = crate::syntax::end_of_body_line(text, whole.end);
    let indent = lines::indentation(text, blocks[BlockId::ENTRY].label.start).len();
    let code = body_lines(text, Span { start: line_at(text, whole.start).start, end }, indent)
        .filter_map(|line| {
            let first = tokens(text, line).next()?.span;
            Some(lines::delete_instr(text, first.to(tokens(text, line).last()?.span)))
        });
    let all = crate::syntax::lines(text, Span { start: line_at(text, previous.end).start, end });
    let blank = all.filter(|line| line.content.is_empty());
    code.chain(blank.map(|line| lines::delete_lines(text, line.content_span()))).collect()
}

//! A block's `liveins:`. Entries that are right stay as they are written.

use rustc_hash::FxHashSet;

use crate::analysis::liveness::units::{is_real, listed_units, real_units};
use crate::analysis::liveness::{Liveness, Tracking};
use crate::base::{Sorting, Span, TextEdit};
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{Refusal, block_lists, lines};
use crate::model::{BlockId, Instr, Reg};
use crate::syntax::body::{BodyLine, Statement};
use crate::tables::PhysReg;

pub(super) fn edits(
    view: FunctionView<'_>,
    liveness: &Liveness,
    block: BlockId,
) -> Result<Vec<TextEdit>, Refusal> {
    let (function, target) = (view.function, view.function.env.target);
    let (data, lists) = (&function.blocks[block], &view.map.blocks[block].live_in_lists);
    let kept = kept_entries(view, liveness, block);
    let listed: FxHashSet<_> = kept.iter().flat_map(|&at| listed_units(target, data, at)).collect();
    let mut missing = liveness.at_start(block).clone();
    missing.retain_units(|unit| !listed.contains(&unit));
    let missing = missing.physical(target);
    if missing.is_empty() && kept.len() == data.live_ins.len() {
        return Ok(Vec::new());
    }
    if !function.properties.no_phis
        && block != BlockId::ENTRY
        && !data.is_entered_without_branch()
        && let Some(&register) = missing.iter().find(|&&register| target.is_allocatable(register))
        && function.all_instrs().any(Instr::is_phi)
    {
        let name = function.reg_name(Reg::Physical(register));
        let reason = format!(
            "`{name}` is live into this block, which llc refuses while a function has PHIs"
        );
        return Err((view.map.blocks[block].label.shifted(view.offset), reason));
    }

    let written = written_entries(view.text, lists);
    let mut entries: Vec<(PhysReg, String)> =
        kept.iter().map(|&at| (data.live_ins[at], view.text[written[at]].into())).collect();
    // llc lists them in the order of their numbers.
    let is_sorted = entries.is_sorted();
    entries.extend(missing.into_iter().map(|new| (new, function.reg_name(Reg::Physical(new)))));
    if is_sorted {
        entries.order();
    }
    let entries: Vec<_> = entries.into_iter().map(|(_, entry)| entry).collect();
    let line = block_lists::list_line("liveins", &entries);
    let Some((&first, rest)) = lists.split_first() else {
        return Ok(vec![block_lists::add_header_line(view, block, &line)]);
    };
    let line = Vec::from_iter((!entries.is_empty()).then_some(line));
    let others = rest.iter().map(|&list| lines::delete_instr(view.text, list));
    Ok(others.chain([lines::replace_instr(view.text, first, &line)]).collect())
}

/// The indices of the written live-ins that stay.
fn kept_entries(view: FunctionView<'_>, liveness: &Liveness, block: BlockId) -> Vec<usize> {
    let (data, target) = (&view.function.blocks[block], view.function.env.target);
    // There the list says what the caller or the unwinder hands over, which the code cannot tell.
    let is_entered_from_outside = block == BlockId::ENTRY
        || data.is_landing_pad
        || db::cfg(view.db, view.unit).predecessors[block].is_empty();
    let live = liveness.at_start(block);
    let exact: FxHashSet<_> = live.physical(target).into_iter().collect();
    // `$eax` has all the units of `$rax`, but does not stand for it.
    let is_too_narrow = |register| {
        target.super_registers(register).any(|whole| {
            exact.contains(&whole) && real_units(target, whole).eq(real_units(target, register))
        })
    };
    let is_kept = |&index: &usize| {
        let (register, units) = (data.live_ins[index], listed_units(target, data, index));
        is_entered_from_outside
            || liveness.tracking(register) == Tracking::Reserved
            || (units.iter().any(|&unit| live.has_unit(unit))
                && units.iter().all(|&unit| live.has_unit(unit) || !is_real(target, unit))
                && !is_too_narrow(register))
    };
    (0..data.live_ins.len()).filter(is_kept).collect()
}

/// Each entry with its lane mask.
fn written_entries(text: &str, lists: &[Span]) -> Vec<Span> {
    let statements = lists.iter().flat_map(|&list| BodyLine::parse(text, list).statements);
    let items = statements.flat_map(|statement| match statement {
        Statement::LiveIns(list) => list.items,
        _ => Vec::new(),
    });
    items.collect()
}

//! The instructions whose results a read of a physical register may see.

use index_vec::index_vec;

use crate::base::{Sorting, Span, line_at};
use crate::db;
use crate::ide::FunctionView;
use crate::model::{Instr, OperandKind};
use crate::tables::{PhysReg, RegUnit};

/// A set of the register's units, each by its place among them.
type Units = u128;

/// Walks back along every path until each unit is written. A path that reaches the function's
/// start ends on its `liveins`.
pub(super) fn find(view: FunctionView<'_>, name: &str, offset: u32) -> Vec<Span> {
    let (function, offset) = (view.function, offset - view.offset);
    let target = function.env.target;
    let (Some(register), Some(block)) = (target.register(name), view.map.block_at(offset)) else {
        return Vec::new();
    };
    let units = target.units(register).take(Units::BITS as usize).collect();
    let mut search = Search { view, register, units, found: Vec::new() };
    let cfg = db::cfg(view.db, view.unit);
    let mut sought = index_vec![0; function.blocks.len()];
    let mut work = vec![(block, search.units_of(register), line_at(view.text, offset).start)];
    while let Some((block, mut pending, before)) = work.pop() {
        let earlier = function
            .instrs_in(block)
            .rev()
            .filter(|instr| view.map.instrs[instr.id].whole.start < before);
        // A bundle's header only repeats what its instructions write.
        for instr in earlier.filter(|instr| instr.name != "BUNDLE") {
            pending &= !search.record_writes(instr, pending);
            if pending == 0 {
                break;
            }
        }
        let predecessors = &cfg.predecessors[block];
        if predecessors.is_empty() || block.index() == 0 {
            for (&live_in, &span) in
                function.blocks[block].live_ins.iter().zip(&view.map.blocks[block].live_ins)
            {
                if search.units_of(live_in) & pending != 0 {
                    search.found.push(span);
                }
            }
        }
        for &predecessor in predecessors {
            let fresh: Units = pending & !sought[predecessor];
            if fresh != 0 {
                sought[predecessor] |= fresh;
                work.push((predecessor, fresh, u32::MAX));
            }
        }
    }
    search.found.order();
    search.found.dedup();
    search.found.into_iter().map(|span| span.shifted(view.offset)).collect()
}

struct Search<'s> {
    view: FunctionView<'s>,
    register: PhysReg,
    units: Vec<RegUnit>,
    found: Vec<Span>,
}

impl Search<'_> {
    fn units_of(&self, register: PhysReg) -> Units {
        let units = self.view.function.env.target.units(register);
        units
            .filter_map(|unit| self.units.binary_search(&unit).ok())
            .fold(0, |set, place| set | 1 << place)
    }

    /// Returns which of `pending` the instruction writes. A call's mask counts where no operand does.
    fn record_writes(&mut self, instr: Instr<'_>, pending: Units) -> Units {
        let FunctionView { function, map, .. } = self.view;
        let mut written = 0;
        for (id, operand) in instr.registers().filter(|(_, operand)| operand.is_def()) {
            let units = operand.physical().map_or(0, |register| self.units_of(register));
            if units & pending & !written != 0 {
                written |= units & pending;
                self.found.push(map.operands[id].token);
            }
        }
        let clobbers = |kind| match kind {
            OperandKind::Mask(mask) => !function.env.target.preserves(mask, self.register),
            OperandKind::CustomMask(list) => {
                !function.register_lists[list as usize].contains(&self.register)
            }
            _ => false,
        };
        match instr.operand_ids.iter().find(|&id| clobbers(function.operands[id].kind)) {
            Some(mask) if written != pending => {
                self.found.push(map.operands[mask].token);
                pending
            }
            _ => written,
        }
    }
}

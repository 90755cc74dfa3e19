//! Makes a register live into a block, and through every block between there and its definitions.

use rustc_hash::FxHashSet;

use super::Fix;
use crate::base::TextEdit;
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{block_lists, lines};
use crate::model::{BlockId, Function, OperandId, OperandKind, Reg, RegFlags};
use crate::tables::PhysReg;

pub(super) fn add(view: FunctionView<'_>, block: BlockId, register: PhysReg) -> Option<Fix> {
    let (function, cfg) = (view.function, db::cfg(view.db, view.unit));
    let mut search = Search {
        view,
        register,
        edits: Vec::new(),
        is_defined: false,
        is_in_doubt: !cfg.is_complete,
    };
    let (mut lacking, mut searched) = (vec![block], FxHashSet::default());
    let mut next = 0;
    while let Some(&current) = lacking.get(next) {
        next += 1;
        // The unwinder, and not the block before, gives a landing pad its registers.
        if function.blocks[current].is_landing_pad {
            search.is_in_doubt = true;
            continue;
        }
        for &before in cfg.predecessors[current].iter().filter(|&&it| searched.insert(it)) {
            if search.lacks_value_at_end_of(before) && before != block {
                lacking.push(before);
            }
        }
    }

    let is_allocatable = function.env.target.is_allocatable(register);
    if is_allocatable && !lacking.iter().all(|&each| takes_allocatable_live_ins(function, each)) {
        return None;
    }
    // An argument is defined on no path, and any other value on every path.
    let is_argument = lacking.contains(&BlockId::ENTRY);
    let may_be_argument = !search.is_defined && (is_allocatable || block == BlockId::ENTRY);
    let is_safe = !search.is_in_doubt && (!is_argument || may_be_argument);

    let name = function.reg_name(Reg::Physical(register));
    let mut title = format!("Add `{name}` to the live-ins of `{}`", function.block_name(block));
    match lacking[1..] {
        [] => {}
        [other] => title += &format!(" and `{}`", function.block_name(other)),
        _ => title += &format!(" and {} blocks before it", lacking.len() - 1),
    }
    let additions = lacking.iter().map(|&each| block_lists::add_live_in(view, each, &name));
    Some(Fix::safe_if(is_safe, title, additions.chain(search.edits)))
}

fn takes_allocatable_live_ins(function: &Function, block: BlockId) -> bool {
    function.properties.no_phis || block == BlockId::ENTRY || function.blocks[block].is_landing_pad
}

/// Looks back for the register's value.
struct Search<'s> {
    view: FunctionView<'s>,
    register: PhysReg,
    /// They remove the flags that end the value too early.
    edits: Vec<TextEdit>,
    /// On some path.
    is_defined: bool,
    /// On some path the value is clobbered, dead, or only partly there.
    is_in_doubt: bool,
}

impl Search<'_> {
    fn lacks_value_at_end_of(&mut self, block: BlockId) -> bool {
        let (function, register) = (self.view.function, self.register);
        let target = function.env.target;
        for instr in function.instrs_in(block).rev() {
            self.is_in_doubt |= !instr.is_resolved();
            let overlapping = instr.registers().filter_map(|(id, operand)| {
                let other = operand.physical().filter(|&other| target.overlaps(other, register))?;
                Some((id, operand, other))
            });
            let defs: Vec<_> = overlapping.clone().filter(|it| it.1.is_def()).collect();
            if !defs.is_empty() {
                for &(id, ..) in defs.iter().filter(|it| it.1.has(RegFlags::DEAD)) {
                    self.is_in_doubt = true;
                    self.remove_flag(id, "dead");
                }
                self.found(defs.iter().map(|it| it.2));
                return false;
            }
            let clobbers = |kind| match kind {
                OperandKind::Mask(mask) => !target.preserves(mask, register),
                OperandKind::CustomMask(list) => {
                    !function.register_lists[list as usize].contains(&register)
                }
                _ => false,
            };
            if instr.operands().iter().any(|operand| clobbers(operand.kind)) {
                self.is_in_doubt = true;
                return false;
            }
            for (id, ..) in overlapping.filter(|it| it.1.has(RegFlags::KILLED)) {
                self.remove_flag(id, "killed");
            }
        }
        let live_ins = function.blocks[block].live_ins.iter().copied();
        let mut live_ins = live_ins.filter(|&other| target.overlaps(other, register)).peekable();
        let is_lacking = live_ins.peek().is_none();
        if !is_lacking {
            self.found(live_ins);
        }
        is_lacking
    }

    fn found(&mut self, providers: impl Iterator<Item = PhysReg>) {
        let target = self.view.function.env.target;
        let provided: Vec<_> = providers.flat_map(|each| target.units(each)).collect();
        self.is_defined = true;
        self.is_in_doubt |= !target.units(self.register).all(|unit| provided.contains(&unit));
    }

    fn remove_flag(&mut self, operand: OperandId, flag: &str) {
        let FunctionView { text, map, .. } = self.view;
        self.edits.extend(lines::delete_flag(text, map.operands[operand].whole, flag));
    }
}

//! Virtual registers that are defined in parts or more than once. llc follows their lanes only
//! when it computes live intervals, and then aborts or takes them for undefined.
//!
//! - A sub-register that is read without `undef` is defined on some path.
//! - `undef` on a partial definition does not discard lanes that are yet to be read.
//! - The value of a `dead` definition is not read.

use index_vec::index_vec;
use rustc_hash::FxHashSet;

use super::search::{Search, Value};
use super::{ended_too_soon, part_name};
use crate::analysis::Grouped;
use crate::analysis::liveness::lanes_of;
use crate::checks::pseudos::sequence_parts;
use crate::checks::{Context, codes};
use crate::model::{
    BlockId, Fault, Function, GenericOpcode, OperandId, Place, Reg, RegFlags, RegOperand, VReg,
};

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    let Some(mentions) = suspects(ctx) else { return };
    let mut search = Search::new(function, ctx.cfg);
    for vreg in function.vregs.indices().filter(|&vreg| !mentions[vreg].is_empty()) {
        let register = Register::new(ctx, vreg, &mentions[vreg]);
        let fault = (0..register.mentions.len()).find_map(|index| {
            let (id, operand) = register.mentions[index];
            match operand.is_def() {
                true => (register.dead_but_read(id, operand, &mut search))
                    .or_else(|| register.discarded_but_read(index, &mut search)),
                false => register.never_defined(id, operand, &mut search),
            }
        });
        ctx.faults.extend(fault);
    }
}

/// The mentions of each register that could break a rule and has no fault yet.
fn suspects(ctx: &Context<'_>) -> Option<Grouped<VReg, OperandId>> {
    let function = ctx.function;
    let mut is_suspect = index_vec![false; function.vregs.len()];
    for operand in &function.operands {
        let Some(def) = operand.reg().filter(|register| register.is_def()) else { continue };
        let Some(vreg) = def.vreg() else { continue };
        let register = &function.vregs[vreg];
        let is_unusual = def.sub.is_some()
            || (def.has(RegFlags::DEAD) && register.def_count > 1)
            || function.instrs[operand.instr].generic == GenericOpcode::REG_SEQUENCE;
        is_suspect[vreg] |= is_unusual && !register.is_tainted && !register.has_conflict;
    }
    let vreg_of = |operand: OperandId| function.operands[operand].reg()?.vreg();
    for fault in &ctx.faults {
        if let Place::Operand(operand) = fault.place
            && let Some(vreg) = vreg_of(operand)
        {
            is_suspect[vreg] = false;
        }
    }
    if !is_suspect.raw.contains(&true) {
        return None;
    }
    let mentions = function.operands.indices().filter_map(|id| Some((vreg_of(id)?, id)));
    let mentions =
        mentions.filter(|&(vreg, id)| is_suspect[vreg] && !function.owner(id).is_debug());
    Some(Grouped::new(function.vregs.len(), Vec::from_iter(mentions).into_iter()))
}

struct Register<'c, 'f> {
    ctx: &'c Context<'f>,
    vreg: VReg,
    /// In the order of the text, as are `defs`.
    mentions: Vec<(OperandId, RegOperand)>,
    defs: Vec<Def>,
}

#[derive(Clone, Copy)]
struct Def {
    id: OperandId,
    lanes: u64,
    /// The other lanes keep their values.
    is_partial: bool,
}

impl<'c, 'f> Register<'c, 'f> {
    fn new(ctx: &'c Context<'f>, vreg: VReg, mentions: &[OperandId]) -> Register<'c, 'f> {
        let function = ctx.function;
        let mentions: Vec<_> =
            mentions.iter().filter_map(|&id| Some((id, function.operands[id].reg()?))).collect();
        let defs = mentions.iter().filter(|(_, operand)| operand.is_def()).map(|&(id, def)| Def {
            id,
            lanes: defined_lanes(function, id, def),
            // Within an instruction or a bundle, several definitions may each say `undef`.
            is_partial: def.sub.is_some()
                && (!def.has(RegFlags::UNDEF) || has_company(function, id, vreg)),
        });
        Register { ctx, vreg, defs: defs.collect(), mentions }
    }

    fn never_defined(
        &self,
        read: OperandId,
        operand: RegOperand,
        search: &mut Search<'_>,
    ) -> Option<Fault> {
        let (function, cfg) = (self.ctx.function, self.ctx.cfg);
        let instr = function.owner(read);
        if operand.sub.is_none() || !operand.reads() || instr.is_bundled() || !cfg.is_complete {
            return None;
        }
        let lanes = lanes_of(function, operand);
        let block_of = |def: &Def| function.owner(def.id).block;
        let home = block_of(self.defs.first()?);
        let start = if home != instr.block && self.defs.last().map(block_of) == Some(home) {
            // One block has every definition, as is usual, so the way there needs no search.
            (home, None)
        } else if instr.is_phi() {
            (function.operands.get(read + 1)?.block()?, None)
        } else {
            (instr.block, Some(instr.operand_ids.start))
        };
        let (mut pending, mut entered, mut nearest) = (vec![start], FxHashSet::default(), None);
        'paths: while let Some((block, before)) = pending.pop() {
            for def in self.defs_in(block).iter().rev() {
                search.spend(1)?;
                if before.is_some_and(|before| def.id >= before) {
                    continue;
                }
                if def.lanes & lanes != 0 {
                    return None;
                }
                nearest.get_or_insert(def.id);
                if !def.is_partial {
                    continue 'paths;
                }
            }
            search.spend(1 + cfg.predecessors[block].len())?;
            let earlier = cfg.predecessors[block].iter().filter(|&&from| entered.insert(from));
            pending.extend(earlier.map(|&from| (from, None)));
        }
        let message = format!("no path to here defines `{}`", part_name(function, operand));
        let fault = Fault::new(codes::UNDEFINED_LANE, read, message);
        Some(fault.see(nearest?, "this defines only other lanes"))
    }

    fn defs_in(&self, block: BlockId) -> &[Def] {
        let block_of = |def: &Def| self.ctx.function.owner(def.id).block;
        let rest = &self.defs[self.defs.partition_point(|def| block_of(def) < block)..];
        &rest[..rest.partition_point(|def| block_of(def) == block)]
    }

    /// The mention at `index` is a definition. The one before it is what it may discard.
    fn discarded_but_read(&self, index: usize, search: &mut Search<'_>) -> Option<Fault> {
        let function = self.ctx.function;
        let ((id, def), (earlier_id, earlier)) =
            (self.mentions[index], self.mentions[index.checked_sub(1)?]);
        let (instr, earlier_instr) = (function.owner(id), function.owner(earlier_id));
        let is_suspect = def.sub.is_some()
            && def.has(RegFlags::UNDEF)
            && earlier.is_def()
            && !earlier.has(RegFlags::DEAD)
            && earlier_instr.block == instr.block
            && earlier_instr.generic != GenericOpcode::IMPLICIT_DEF
            && !has_company(function, id, self.vreg);
        let lost = defined_lanes(function, earlier_id, earlier) & !lanes_of(function, def);
        if !is_suspect || lost == 0 {
            return None;
        }
        let read = search.read_after(instr, Value::Lanes(self.vreg, lost))?;
        let message = format!(
            "`undef` discards the rest of `{}`, which is defined above and read later",
            function.vreg_name(self.vreg)
        );
        let fault = Fault::new(codes::UNDEFINED_LANE, id, message);
        Some(fault.see(earlier_id, "defined here").see(read, "read here"))
    }

    fn dead_but_read(
        &self,
        id: OperandId,
        def: RegOperand,
        search: &mut Search<'_>,
    ) -> Option<Fault> {
        let function = self.ctx.function;
        if !def.has(RegFlags::DEAD) || has_company(function, id, self.vreg) {
            return None;
        }
        let value = Value::Lanes(self.vreg, lanes_of(function, def));
        let read = search.read_after(function.owner(id), value)?;
        Some(ended_too_soon(function, id, def, "it is read later", read))
    }
}

fn defined_lanes(function: &Function, id: OperandId, def: RegOperand) -> u64 {
    let instr = function.owner(id);
    if instr.generic != GenericOpcode::REG_SEQUENCE {
        return lanes_of(function, def);
    }
    let mut parts = sequence_parts(instr).map(|it| function.env.target.sub_index_lane_mask(it.1));
    // Parts that overlap have a fault of their own.
    parts.try_fold(0, |all, lanes| (all & lanes == 0).then_some(all | lanes)).unwrap_or(u64::MAX)
}

/// Whether a definition of `vreg` is in a bundle, or may be beside another definition of it.
fn has_company(function: &Function, def: OperandId, vreg: VReg) -> bool {
    const MOST_SEARCHED: usize = 64;
    let instr = function.owner(def);
    let is_other = |(id, other): (OperandId, RegOperand)| {
        id != def && other.is_def() && other.reg == Reg::Virtual(vreg)
    };
    instr.is_bundled() || instr.operand_ids.len() > MOST_SEARCHED || instr.registers().any(is_other)
}

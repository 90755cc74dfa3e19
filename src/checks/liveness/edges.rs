//! Whether each block provides what its successors list as live-ins.
//!
//! - A live-in that is never allocated, such as a flags register, has a value at the end of each
//!   predecessor (`verifyLiveIns`).
//! - llc checks no other live-in, but its passes rely on them all. So one that is read must not be
//!   `killed`, `dead` or clobbered at the end of a predecessor, nor unknown to it.

use rustc_hash::FxHashMap;

use super::block_state::{BlockState, State};
use super::ended_too_soon;
use super::search::{Search, Value};
use crate::analysis::liveness::units::{is_real, listed_units};
use crate::checks::{Context, codes};
use crate::model::{BlockId, Fault, OperandId, Place, Reg, Remedy};
use crate::tables::{PhysReg, RegUnit, Reserved};

pub(super) struct Edges<'f> {
    search: Search<'f>,
    /// A list is checked once for each predecessor, which a long one with many must not multiply.
    entries_left: usize,
    /// Whether llc checks each register that has been asked about.
    is_checked: FxHashMap<PhysReg, bool>,
    /// Where in the faults each entry of a list has been reported.
    reported: FxHashMap<(BlockId, usize), usize>,
}

/// An entry of the `liveins:` of `to`, on the edge that comes from `from`.
#[derive(Clone, Copy)]
struct Entry {
    from: BlockId,
    to: BlockId,
    index: usize,
    register: PhysReg,
}

impl<'f> Edges<'f> {
    pub fn new(ctx: &Context<'f>) -> Edges<'f> {
        const FREE_ENTRIES: usize = 100_000;
        const CHECKS_PER_ENTRY: usize = 8;
        let entries: usize = ctx.function.blocks.iter().map(|block| block.live_ins.len()).sum();
        Edges {
            entries_left: FREE_ENTRIES + CHECKS_PER_ENTRY * entries,
            search: Search::new(ctx.function, ctx.cfg),
            is_checked: FxHashMap::default(),
            reported: FxHashMap::default(),
        }
    }

    /// `live` is as it is at the end of `from`.
    pub fn check(&mut self, ctx: &mut Context<'f>, from: BlockId, live: &mut BlockState) {
        let (function, cfg) = (ctx.function, ctx.cfg);
        for &to in &cfg.successors[from] {
            let entries = &function.blocks[to].live_ins;
            let Some(left) = self.entries_left.checked_sub(entries.len()) else { continue };
            self.entries_left = left;
            for (index, &register) in entries.iter().enumerate() {
                if register != PhysReg::NONE && !live.has_all_of(register) {
                    self.check_entry(ctx, Entry { from, to, index, register }, live);
                }
            }
        }
    }

    fn check_entry(&mut self, ctx: &mut Context<'f>, entry: Entry, live: &mut BlockState) {
        let Entry { from, to, index, register } = entry;
        let (function, target) = (ctx.function, ctx.function.env.target);
        if live.is_pristine(register) || ctx.reserved(register) != Reserved::Never {
            return;
        }
        let is_checked = *self.is_checked.entry(register).or_insert_with(|| {
            !target.is_allocatable(register) && target.aliases(register).is_empty()
        });
        if is_checked {
            return self.report(ctx, entry, |ctx| unprovided_flags_register(ctx, entry));
        }
        // Such an edge leaves from the middle of a block, whose end then says nothing.
        if function.blocks[to].is_entered_without_branch()
            || !ctx.cfg.is_reachable(from)
            || !function.blocks[from].edges_are_known
        {
            return;
        }
        let mut units = listed_units(target, &function.blocks[to], index);
        units.retain(|unit| is_real(target, *unit));
        // llc often lists a whole register of which it has defined only a part.
        let is_provided = units.iter().any(|&unit| live.state_of_unit(unit) == State::Live);
        for unit in units {
            let state = live.state_of_unit(unit);
            let flag = state.cause().and_then(|end| Some((end, function.operands[end].reg()?)));
            if (is_provided && flag.is_none())
                || flag.is_some_and(|(end, _)| live.blamed.contains(&end))
                || is_pristine(ctx, live, unit)
            {
                continue;
            }
            let Some(read) = self.search.read_from_start(to, Value::Unit(unit)) else { continue };
            return match flag {
                Some((end, operand)) => {
                    live.blamed.insert(end);
                    let but = live_into(ctx, entry, operand.reg);
                    let fault = ended_too_soon(function, end, operand, &but, read);
                    ctx.faults.push(fault.see(Place::LiveIn(to, index), "listed here"));
                }
                None => self.report(ctx, entry, |ctx| unprovided(ctx, entry, state, read)),
            };
        }
    }

    /// Further predecessors that lack the same register become related places.
    fn report(
        &mut self,
        ctx: &mut Context<'_>,
        entry: Entry,
        fault: impl FnOnce(&Context<'_>) -> Fault,
    ) {
        let at = *self.reported.entry((entry.to, entry.index)).or_insert(ctx.faults.len());
        match ctx.faults.get_mut(at) {
            Some(first) => {
                first.add_related(Place::Block(entry.from), "nor at the end of this one")
            }
            None => ctx.faults.push(fault(ctx)),
        }
    }
}

fn is_pristine(ctx: &Context<'_>, live: &BlockState, unit: RegUnit) -> bool {
    ctx.function.env.target.unit_roots(unit).iter().any(|&root| live.is_pristine(root))
}

fn no_value(ctx: &Context<'_>, entry: Entry) -> String {
    let name = ctx.function.reg_name(Reg::Physical(entry.register));
    format!("`{name}` has no value at the end of `{}`", ctx.function.block_name(entry.from))
}

fn unprovided_flags_register(ctx: &Context<'_>, entry: Entry) -> Fault {
    Fault::new(codes::INVALID_LIVE_IN, Place::LiveIn(entry.to, entry.index), no_value(ctx, entry))
        .see(Place::Block(entry.from), "the predecessor")
}

fn unprovided(ctx: &Context<'_>, entry: Entry, state: State, read: OperandId) -> Fault {
    let fault = |why: &str| {
        let message = format!("{}, {why}", no_value(ctx, entry));
        Fault::new(codes::LIVE_IN_NOT_PROVIDED, Place::LiveIn(entry.to, entry.index), message)
    };
    let fault = match state.cause() {
        Some(mask) => fault("since a call clobbers it").see(mask, "this mask does not preserve it"),
        None => fault("which neither defines it nor lists it in `liveins`")
            .see(Place::Block(entry.from), "the predecessor")
            .fix(Remedy::AddLiveIn(entry.from, entry.register)),
    };
    fault.see(read, "read here")
}

fn live_into(ctx: &Context<'_>, entry: Entry, ended: Reg) -> String {
    let subject = match Reg::Physical(entry.register) {
        listed if listed == ended => "it".into(),
        listed => format!("`{}`", ctx.function.reg_name(listed)),
    };
    format!("{subject} is live into `{}`", ctx.function.block_name(entry.to))
}

//! `killed` and `dead`. A missing flag is harmless and a wrong one is not, so each is removed on
//! suspicion and added only where it is certain.

use rustc_hash::FxHashSet;

use crate::analysis::liveness::{LiveSet, Liveness, Tracking, lanes_of};
use crate::base::TextEdit;
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{lines, register_syntax};
use crate::model::{
    BlockId, GenericOpcode, Instr, InstrAttributes, OperandId, Properties, Reg, RegFlags,
    RegOperand,
};

/// What becomes of the value that an operand reads or defines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Ends,
    Lives,
    /// The operand is right with or without its flag.
    Either,
}

pub(super) fn edits(view: FunctionView<'_>, liveness: &Liveness, block: BlockId) -> Vec<TextEdit> {
    let function = view.function;
    let mut flags = Flags { view, liveness, edits: Vec::new() };
    let mut live = liveness.at_end(function, db::cfg(view.db, view.unit), block);
    for bundle in function.bundles_in(block).rev().filter(|it| !it.is_debug() || it.is_bundled()) {
        liveness.add_restored(&mut live, bundle);
        bundle.bundle().for_each(|instr| flags.mend_defs(instr, &live));
        Liveness::remove_defs(&mut live, bundle);
        bundle.bundle().for_each(|instr| flags.mend_reads(instr, &live));
        liveness.add_reads(&mut live, bundle);
    }
    flags.edits
}

struct Flags<'s> {
    view: FunctionView<'s>,
    liveness: &'s Liveness,
    edits: Vec<TextEdit>,
}

impl Flags<'_> {
    /// Mends what is judged by the values that are live after the bundle: its definitions, and its
    /// reads of them.
    fn mend_defs(&mut self, instr: Instr<'_>, live: &LiveSet) {
        // An epilogue restores the caller's registers, even if no stack object says so.
        let may_add =
            may_gain_flags(instr) && !instr.attributes.contains(InstrAttributes::FRAME_DESTROY);
        for (id, operand) in instr.registers() {
            let fate = self.fate(operand, live);
            let is_dead = operand.has(RegFlags::DEAD);
            match fate {
                Fate::Lives if is_dead && !is_dead_in_part(instr, operand, live) => {
                    self.remove(id, "dead")
                }
                Fate::Lives if operand.flags.contains(RegFlags::KILLED | RegFlags::INTERNAL) => {
                    self.remove(id, "killed")
                }
                Fate::Ends if operand.is_def() && !is_dead && may_add => self.add(id, "dead"),
                _ => {}
            }
        }
    }

    /// `live` has the values that outlive the bundle. Of two reads of a register, one is killed.
    fn mend_reads(&mut self, instr: Instr<'_>, live: &LiveSet) {
        let uses = instr.registers().filter(|(_, operand)| operand.reads() && !operand.is_def());
        let killed = uses.clone().filter(|(_, operand)| operand.has(RegFlags::KILLED));
        let mut killed: FxHashSet<_> = killed.map(|(_, operand)| operand.reg).collect();
        // Passes on SSA form move and add reads without minding the flag. llc sets it after them.
        let Properties { is_ssa, no_vregs, .. } = instr.function.properties;
        let may_add = may_gain_flags(instr) && !instr.is_phi() && (no_vregs || !is_ssa);
        for (id, operand) in uses.filter(|_| !instr.is_debug()) {
            // A PHI's input ends in the predecessor, but llc takes its flag to speak of this block.
            match if instr.is_phi() { Fate::Lives } else { self.fate(operand, live) } {
                Fate::Lives if operand.has(RegFlags::KILLED) => self.remove(id, "killed"),
                Fate::Ends if may_add && killed.insert(operand.reg) => self.add(id, "killed"),
                _ => {}
            }
        }
    }

    fn fate(&self, operand: RegOperand, live: &LiveSet) -> Fate {
        let function = self.view.function;
        match operand.reg {
            Reg::Physical(register) => match self.liveness.tracking(register) {
                Tracking::Reserved => Fate::Either,
                _ if function.env.target.units(register).any(|it| live.has_unit(it)) => Fate::Lives,
                Tracking::Doubted => Fate::Either,
                Tracking::Tracked => Fate::Ends,
            },
            Reg::Virtual(vreg) if live.lanes(vreg).is_some() => Fate::Lives,
            Reg::Virtual(vreg) if function.vregs[vreg].class().is_some() => Fate::Ends,
            Reg::Virtual(_) | Reg::None | Reg::Unknown => Fate::Either,
        }
    }

    fn remove(&mut self, operand: OperandId, flag: &str) {
        let FunctionView { text, map, .. } = self.view;
        self.edits.extend(lines::delete_flag(text, map.operands[operand].whole, flag));
    }

    /// Puts the flag where llc prints it.
    fn add(&mut self, operand: OperandId, flag: &str) {
        let Some(register) = register_syntax(self.view, operand) else { return };
        let rank = |word: &str| RegFlags::KEYWORDS.iter().position(|keyword| keyword.0 == word);
        let mut written = register.flag_spans(self.view.text);
        let next = written.find(|&other| rank(&self.view.text[other]) > rank(flag));
        let offset = next.unwrap_or(register.name.span).start;
        self.edits.push(TextEdit::insert(offset, format!("{flag} ")));
    }
}

fn may_gain_flags(instr: Instr<'_>) -> bool {
    let function = instr.function;
    // GlobalISel's passes do not keep the flags true as they rewrite.
    let is_generic =
        |operand: RegOperand| operand.vreg().is_some_and(|vreg| function.vregs[vreg].ty.is_some());
    // The order within a bundle means different things to different targets.
    (instr.generic == GenericOpcode::BUNDLE || !instr.is_bundled())
        && !function.env.conventions.registers_are_ids
        && !instr.is_generic()
        && !instr.registers().any(|(_, operand)| is_generic(operand))
}

/// Whether `dead` is right although a part of the register is live: it speaks only of the lanes
/// that are defined, and not of a part that another operand defines, as in
/// `dead $eax = MOV32r0 implicit-def $al`.
fn is_dead_in_part(instr: Instr<'_>, def: RegOperand, live: &LiveSet) -> bool {
    let (function, target) = (instr.function, instr.function.env.target);
    match def.reg {
        Reg::Physical(register) => {
            let others = instr.registers().map(|(_, other)| other);
            let alive = others.filter(|other| other.is_def() && !other.has(RegFlags::DEAD));
            let defined = alive.filter_map(RegOperand::physical).flat_map(|it| target.units(it));
            let mut needed = target.units(register).filter(|&unit| live.has_unit(unit));
            needed.all(|unit| defined.clone().any(|other| other == unit))
        }
        Reg::Virtual(vreg) => {
            let lanes = live.lanes(vreg).unwrap_or(0);
            def.sub.is_some() && lanes & lanes_of(function, def) == 0
        }
        Reg::None | Reg::Unknown => true,
    }
}

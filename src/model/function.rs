use std::ops::Index;
use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{
    BlockId, Environment, Frame, Instr, InstrData, InstrId, MemoryId, MemoryOperand, Operand,
    OperandId, Reg, VReg,
};
use crate::base::{IdRange, Span};
use crate::syntax::Llt;
use crate::syntax::ir::IrFunction;
use crate::tables::{Bank, InstrFlags, PhysReg, RegClass};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Function {
    pub name: String,
    pub env: Arc<Environment>,
    /// Its namesake in the IR module, unless that is missing or unreadable.
    pub ir: Option<Arc<IrFunction>>,
    /// It was read from a log, which says less than MIR does.
    pub is_dump: bool,
    /// The YAML around the body has no error, so a key that is absent was really left out.
    pub header_is_resolved: bool,
    /// It spells types such as `i32` and `f32` for a target that we take to read them as `s32`.
    pub has_merged_type_kinds: bool,
    /// It could read differently with another CPU, other features or other options.
    pub(super) rests_on_options: bool,
    pub properties: Properties,
    pub frame: Frame,
    /// The top-level `liveins`.
    pub live_ins: Vec<(PhysReg, Option<VReg>)>,
    /// Each jump table's id and blocks.
    pub jump_tables: Vec<(u32, Vec<BlockId>)>,
    /// The scalars under `machineFunctionInfo`, each with its nearest key.
    pub target_info: Vec<(Text, Text)>,
    pub blocks: IndexVec<BlockId, Block>,
    pub instrs: IndexVec<InstrId, InstrData>,
    pub operands: IndexVec<OperandId, Operand>,
    pub memory_operands: IndexVec<MemoryId, MemoryOperand>,
    pub vregs: IndexVec<VReg, VirtualRegister>,
    pub shuffle_masks: Vec<Vec<i32>>,
    /// The registers of each `CustomRegMask(...)` and `liveout(...)`.
    pub register_lists: Vec<Vec<PhysReg>>,
    pub(super) texts: String,
}

/// A name or literal that a function keeps; index the function with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Text(Span);

impl Text {
    /// Joins two texts that were kept one after the other.
    pub(super) fn to(self, last: Text) -> Text {
        Text(self.0.to(last.0))
    }

    /// Where it is once the texts from offset `from` on have moved to offset `to`.
    pub(super) fn moved(self, from: u32, to: u32) -> Text {
        match self.0 {
            _ if self == Text::default() => self,
            Span { start, end } => Text(Span { start: start - from, end: end - from }.shifted(to)),
        }
    }
}

/// As llc sets them on loading: written, or else inferred from the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Properties {
    pub tracks_liveness: bool,
    pub legalized: bool,
    pub banks_selected: bool,
    pub selected: bool,
    /// llc does not verify such a function.
    pub failed_isel: bool,
    pub tracks_debug_values: bool,
    pub is_ssa: bool,
    pub no_phis: bool,
    pub no_vregs: bool,
    /// `isSSA` is written, whichever way.
    pub ssa_is_declared: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    /// The N of `bb.N`.
    pub number: u32,
    /// The name of its IR block, if it has one.
    pub name: Text,
    /// It stands for an IR block, which may be unnamed.
    pub has_ir_block: bool,
    pub instrs: IdRange<InstrId>,
    /// As written, repeats included, or else as llc infers them.
    pub successors: SmallVec<[Successor; 2]>,
    pub successors_are_written: bool,
    /// If false, it may have more successors than those listed.
    pub edges_are_known: bool,
    pub live_ins: SmallVec<[PhysReg; 8]>,
    /// The lane mask of each live-in. It is all ones unless one is written.
    pub live_in_lanes: SmallVec<[u64; 2]>,
    pub live_ins_are_known: bool,
    pub is_landing_pad: bool,
    pub is_inline_asm_target: bool,
    pub call_frame_size: u32,
}

impl Block {
    /// Whether control reaches it by unwinding or from inline asm.
    pub fn is_entered_without_branch(&self) -> bool {
        self.is_landing_pad || self.is_inline_asm_target
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Successor {
    pub block: BlockId,
    /// As written. llc scales a block's weights to a total of `1 << 31`.
    pub weight: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct VirtualRegister {
    /// With its `%`.
    pub name: Text,
    pub constraint: Constraint,
    pub ty: Option<Llt>,
    /// It is mentioned on a line that could not be read, or has an error of its own, so nothing
    /// is certain about its definitions.
    pub is_tainted: bool,
    /// Its class or type is unknown, missing or contradicted, so neither can be relied on.
    pub has_conflict: bool,
    pub first_def: Option<OperandId>,
    pub def_count: u32,
}

/// What follows the colon in `%0:gpr`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Constraint {
    /// Nothing usable was written, or the target is unknown.
    Unknown,
    /// `_`
    Generic,
    Bank(Bank),
    Class(RegClass),
}

impl VirtualRegister {
    pub(super) fn named(name: Text) -> VirtualRegister {
        VirtualRegister {
            name,
            constraint: Constraint::Unknown,
            ty: None,
            is_tainted: false,
            has_conflict: false,
            first_def: None,
            def_count: 0,
        }
    }

    pub fn class(&self) -> Option<RegClass> {
        match self.constraint {
            Constraint::Class(class) => Some(class),
            _ => None,
        }
    }

    /// Its class, unless that is in doubt.
    pub fn certain_class(&self) -> Option<RegClass> {
        self.class().filter(|_| !self.has_conflict)
    }

    /// The bank that is written, not one that its class implies.
    pub fn bank(&self) -> Option<Bank> {
        match self.constraint {
            Constraint::Bank(bank) => Some(bank),
            _ => None,
        }
    }

    /// It is known to have no class.
    pub fn is_generic(&self) -> bool {
        matches!(self.constraint, Constraint::Generic | Constraint::Bank(_))
    }
}

impl Function {
    pub(super) fn empty(env: Arc<Environment>, ir: Option<Arc<IrFunction>>) -> Function {
        Function {
            name: String::new(),
            env,
            ir,
            is_dump: false,
            header_is_resolved: true,
            has_merged_type_kinds: false,
            rests_on_options: false,
            properties: Properties::default(),
            frame: Frame::default(),
            live_ins: Vec::new(),
            jump_tables: Vec::new(),
            target_info: Vec::new(),
            blocks: IndexVec::default(),
            instrs: IndexVec::default(),
            operands: IndexVec::default(),
            memory_operands: IndexVec::default(),
            vregs: IndexVec::default(),
            shuffle_masks: Vec::new(),
            register_lists: Vec::new(),
            texts: String::with_capacity(64),
        }
    }

    /// What reading the same text against `env` would give, if that is sure to be the same.
    pub fn under(&self, env: Arc<Environment>) -> Option<Function> {
        self.reads_alike_under(&env).then(|| Function { env, ..self.clone() })
    }

    pub fn reads_alike_under(&self, env: &Environment) -> bool {
        !self.rests_on_options && self.env.reads_like(env)
    }

    pub fn instr(&self, id: InstrId) -> Instr<'_> {
        Instr::new(self, id)
    }

    pub fn all_instrs(&self) -> impl DoubleEndedIterator<Item = Instr<'_>> + Clone {
        self.instrs.indices().map(|id| self.instr(id))
    }

    /// A block's instructions, those inside bundles included.
    pub fn instrs_in(&self, block: BlockId) -> impl DoubleEndedIterator<Item = Instr<'_>> + Clone {
        self.blocks[block].instrs.iter().map(|id| self.instr(id))
    }

    /// A block's bundles, each as its first instruction. A lone instruction is a bundle of one.
    pub fn bundles_in(&self, block: BlockId) -> impl DoubleEndedIterator<Item = Instr<'_>> + Clone {
        self.instrs_in(block).filter(|instr| !instr.is_inside_bundle())
    }

    /// The block that follows in the text.
    pub fn next_block(&self, block: BlockId) -> Option<BlockId> {
        Some(block + 1).filter(|next| next.index() < self.blocks.len())
    }

    /// The successors that llc gives a block that lists none: each block that its instructions
    /// name, then the next one unless it ends in a barrier. Also whether that is certainly all.
    pub fn inferred_successors(&self, block: BlockId) -> (SmallVec<[BlockId; 2]>, bool) {
        let branches = self.bundles_in(block).filter(|instr| !instr.is_phi());
        let mut successors: SmallVec<_> =
            branches.flat_map(Instr::operands).filter_map(Operand::block).collect();
        let last =
            self.bundles_in(block).rfind(|instr| !instr.is_debug() && instr.name != "PSEUDO_PROBE");
        let end_is_known =
            last.is_none_or(|last| last.bundle().all(|instr| instr.opcode.is_some()));
        if end_is_known && !last.is_some_and(|last| last.bundle_is(InstrFlags::BARRIER)) {
            successors.extend(self.next_block(block));
        }
        // Two that differ are the usual case, and need no set.
        if successors.len() > 2 || matches!(successors[..], [one, other] if one == other) {
            let mut seen = FxHashSet::default();
            successors.retain(|block| seen.insert(*block));
        }
        let may_hide_branch = |instr: Instr<'_>| {
            !instr.is_resolved() && instr.is(InstrFlags::TERMINATOR | InstrFlags::BRANCH)
        };
        let has_end = end_is_known || self.next_block(block).is_none();
        (successors, has_end && !self.instrs_in(block).any(may_hide_branch))
    }

    pub fn owner(&self, operand: OperandId) -> Instr<'_> {
        self.instr(self.operands[operand].instr)
    }

    /// The instruction that defines `vreg`, if there is certainly just one.
    pub fn only_def(&self, vreg: VReg) -> Option<Instr<'_>> {
        let register = &self.vregs[vreg];
        register
            .first_def
            .filter(|_| register.def_count == 1 && !register.is_tainted)
            .map(|def| self.owner(def))
    }

    pub fn vreg_name(&self, vreg: VReg) -> &str {
        &self[self.vregs[vreg].name]
    }

    /// A register as MIR spells it.
    pub fn reg_name(&self, reg: Reg) -> String {
        match reg {
            Reg::Virtual(vreg) => self.vreg_name(vreg).into(),
            Reg::Physical(register) => format!("${}", self.env.target.register_name(register)),
            Reg::None => "$noreg".into(),
            Reg::Unknown => "$?".into(),
        }
    }

    /// A block as an operand spells it, without its IR name.
    pub fn block_name(&self, block: BlockId) -> String {
        format!("%bb.{}", self.blocks[block].number)
    }

    /// The values under `key` in `machineFunctionInfo`.
    pub fn target_info(&self, key: &str) -> impl Iterator<Item = &str> {
        self.target_info
            .iter()
            .filter(move |entry| &self[entry.0] == key)
            .map(|entry| &self[entry.1])
    }

    pub(super) fn keep(&mut self, text: &str) -> Text {
        let start = self.texts.len();
        self.texts.push_str(text);
        Text(Span::new(start, self.texts.len()))
    }
}

impl Index<Text> for Function {
    type Output = str;

    fn index(&self, text: Text) -> &str {
        &self.texts[text.0.range()]
    }
}

use super::{Layout, Notation, OperandRules};
use crate::model::{Environment, GenericOpcode, Instr, OperandKind, Reg};
use crate::tables::{
    Format, InstrDesc, InstrFlags, Llvm, Opcode, Position, Section, Switch, Target,
};

/// An operand of an opcode, and the instruction that it is in if one has been written.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'f> {
    pub env: &'f Environment,
    pub opcode: Opcode,
    pub opcode_name: &'static str,
    pub desc: InstrDesc,
    /// Counting the defs.
    pub index: usize,
    /// It may be half typed.
    pub instr: Option<Instr<'f>>,
    def_count: usize,
    generic: GenericOpcode,
    rules: &'f OperandRules,
    /// The same opcode in a bundled release, for what an import lacks.
    bundled: Option<(Target, InstrDesc)>,
}

impl<'f> Slot<'f> {
    /// The opcode's first operand.
    pub fn declared(env: &'f Environment, opcode: Opcode, rules: &'f OperandRules) -> Slot<'f> {
        let name = env.target.opcode_name(opcode);
        Slot::new(env, opcode, name, GenericOpcode::from_name(name), rules)
    }

    /// The first operand of an instruction that may have errors.
    pub fn in_instr(instr: Instr<'f>, rules: &'f OperandRules) -> Option<Slot<'f>> {
        let slot = Slot::new(&instr.function.env, instr.opcode?, instr.name, instr.generic, rules);
        Some(Slot { instr: Some(instr), def_count: instr.def_count(), ..slot })
    }

    /// The same, if each of its operands is certainly the one that the opcode declares there.
    pub fn in_well_formed(instr: Instr<'f>, rules: &'f OperandRules) -> Option<Slot<'f>> {
        // A call's register mask follows the operands that it declares.
        let is_mask = |index| {
            matches!(instr.kind(index), Some(OperandKind::Mask(_) | OperandKind::CustomMask(_)))
        };
        let (written, declared) = (instr.explicit_count(), instr.desc()?.operand_count());
        let is_complete = instr.is(InstrFlags::VARIADIC)
            || (written >= declared && (declared..written).all(is_mask));
        Slot::in_instr(instr, rules).filter(|_| instr.is_resolved() && is_complete)
    }

    fn new(
        env: &'f Environment,
        opcode: Opcode,
        opcode_name: &'static str,
        generic: GenericOpcode,
        rules: &'f OperandRules,
    ) -> Slot<'f> {
        let desc = env.target.instr(opcode);
        let (def_count, bundled) = (desc.def_count(), bundled_twin(env, opcode_name, desc));
        Slot {
            env,
            opcode,
            opcode_name,
            desc,
            index: 0,
            instr: None,
            def_count,
            generic,
            rules,
            bundled,
        }
    }

    pub fn at(self, index: usize) -> Slot<'f> {
        Slot { index, ..self }
    }

    pub fn name(self) -> Option<&'static str> {
        if let Some(layout) = self.layout() {
            return layout.name(self.index, self.def_count);
        }
        let by_position = || match self.format()?.position {
            Position::Offset | Position::VectorOffset => Some("offset"),
            Position::Lane => Some("lane"),
            Position::Other => None,
        };
        self.declared_name()
            .or_else(|| self.notation()?.name)
            .or_else(|| (self.rules.name)(self))
            .or_else(by_position)
            .or_else(|| self.name_on_any_target())
    }

    /// The roles that LLVM's target-independent code relies on.
    fn name_on_any_target(self) -> Option<&'static str> {
        let (subtarget, opcode) = (&self.env.subtarget, Some(self.opcode));
        let frames = [subtarget.call_frame_setup_opcode(), subtarget.call_frame_destroy_opcode()];
        if frames.contains(&opcode) && self.takes_number() {
            return ["amt1", "amt2", "amt3"].get(self.index).copied();
        }
        let mut numbers = (0..self.desc.operand_count()).filter(|&it| self.at(it).takes_number());
        (self.desc.is(InstrFlags::MOVE_IMM) && numbers.next() == Some(self.index)).then_some("imm")
    }

    /// It is declared, and is neither a register nor a part of a predicate.
    pub fn takes_number(self) -> bool {
        self.index >= self.def_count
            && self.desc.operands().get(self.index).is_some_and(|info| !info.is_predicate())
            && self.env.subtarget.operand_class(self.opcode, self.index).is_none()
    }

    /// Whether the next operand has a notation of this name.
    pub fn precedes(self, name: &str) -> bool {
        self.at(self.index + 1).notation().is_some_and(|next| next.name == Some(name))
    }

    /// The name that LLVM's description of the opcode gives it.
    pub fn declared_name(self) -> Option<&'static str> {
        self.desc.operand_name(self.index).or_else(|| self.bundled?.1.operand_name(self.index))
    }

    /// The operand of the same instruction that has this declared name.
    pub fn sibling(self, name: &str) -> Option<Slot<'f>> {
        let mut slots = (0..self.desc.operand_count()).map(|index| self.at(index));
        slots.find(|slot| slot.declared_name() == Some(name))
    }

    pub fn layout(self) -> Option<Layout> {
        Layout::of(self.generic)
    }

    pub fn notation(self) -> Option<&'static Notation> {
        let is_own = self.generic == GenericOpcode::Other && self.index < self.desc.operand_count();
        is_own.then(|| (self.rules.notation)(self))?
    }

    /// The number that is written here, if it encodes something.
    pub fn encoded(self) -> Option<(i64, &'static Notation)> {
        Some((self.imm()?, self.notation()?))
    }

    pub fn imm(self) -> Option<i64> {
        self.instr?.imm(self.index)
    }

    /// The register that is written here: a physical one without its `$`, as in assembly.
    pub fn register(self) -> Option<String> {
        let instr = self.instr?;
        let operand = instr.reg(self.index)?;
        let sub = operand.sub.map(|sub| format!(".{}", self.env.target.sub_index_name(sub)));
        match operand.reg {
            Reg::Physical(register) => Some(self.env.target.register_name(register).into()),
            Reg::Virtual(vreg) => {
                Some(instr.function.vreg_name(vreg).to_owned() + &sub.unwrap_or_default())
            }
            Reg::None | Reg::Unknown => None,
        }
    }

    pub fn has_feature(self, name: &str) -> bool {
        self.env.subtarget.has_feature(name)
    }

    pub fn format(self) -> Option<Format> {
        self.printed().1.operand_format(self.index)
    }

    /// Its bits, if each is printed by itself. An import may have to borrow them.
    pub fn switches(self) -> impl Iterator<Item = Switch> + use<> {
        let borrowed = || self.bundled?.1.operand_format(self.index);
        self.desc
            .operand_format(self.index)
            .or_else(borrowed)
            .into_iter()
            .flat_map(Format::switches)
    }

    /// The word that one of the printer's vocabularies has for `number` on this subtarget.
    pub fn word(self, vocabulary: &str, number: i64) -> Option<&'static str> {
        let cpu = Some(&*self.env.choice.cpu).filter(|cpu| !cpu.is_empty()).unwrap_or("generic");
        self.printed().0.vocabulary(vocabulary).word(number, cpu, &self.env.subtarget)
    }

    /// The numbers that it may have a word for.
    pub fn numbers_in(self, vocabulary: &str) -> impl Iterator<Item = i64> + use<> {
        self.printed().0.vocabulary(vocabulary).numbers()
    }

    /// The tables that know how the opcode is printed, and its description there.
    pub(super) fn printed(self) -> (Target, InstrDesc) {
        let borrowed = self.bundled.filter(|_| !self.env.target.knows(Section::Formats));
        borrowed.unwrap_or((self.env.target, self.desc))
    }
}

/// For imported tables, the opcode in the nearest bundled release, if its operands look the same.
fn bundled_twin(env: &Environment, name: &str, desc: InstrDesc) -> Option<(Target, InstrDesc)> {
    let releases = Some(Llvm::bundled()).filter(|releases| !releases.contains(&env.llvm))?;
    let nearest = releases.iter().min_by_key(|llvm| llvm.version().abs_diff(env.llvm.version()))?;
    let target = nearest.target_for_triple(&env.choice.triple).unwrap_or(nearest.generic());
    let twin = target.instr(target.opcode(name)?);
    let outline = |desc: InstrDesc| desc.operands().iter().map(|operand| operand.tied_to());
    (twin.def_count() == desc.def_count() && outline(twin).eq(outline(desc)))
        .then_some((target, twin))
}

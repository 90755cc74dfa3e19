//! One copy to expand, with what the targets ask about it and the moves that they have emitted.

use std::cell::Cell;

use super::instruction::{def, read};
use super::{
    CopyRules, Expansion, Flags, Instruction, NO_INSTRUCTION, Operand, Refusal, RestOfBlock,
};
use crate::syntax::Release;
use crate::tables::{PhysReg, Subtarget};

/// What a function is compiled for.
pub(crate) struct Machine<'a> {
    pub rules: &'a CopyRules,
    pub subtarget: Subtarget,
    /// The subtarget that `tune-cpu` selects, or else the same one.
    pub tuning: Subtarget,
    /// If false, an expansion that depends on a feature is declined.
    pub knows_features: bool,
    pub release: Release,
    /// Only for these have the expansions been compared with llc's.
    pub is_bundled_release: bool,
    /// The words before the IR function's name, such as its calling convention.
    pub keywords: &'a [String],
    /// Those of the IR function.
    pub attributes: &'a [(String, String)],
    pub llc_options: &'a [(String, String)],
    /// The scalars under `machineFunctionInfo`, each with its key.
    pub function_info: Vec<(&'a str, &'a str)>,
}

impl Machine<'_> {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|entry| entry.0 == name).map(|entry| &*entry.1)
    }

    pub fn has_switch(&self, name: &str) -> bool {
        let option = self.llc_options.iter().rfind(|entry| entry.0 == name);
        option.is_some_and(|option| !matches!(&*option.1, "0" | "false"))
    }

    pub fn info(&self, key: &str) -> impl Iterator<Item = &str> {
        self.function_info.iter().filter(move |entry| entry.0 == key).map(|entry| entry.1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PhysicalCopy<'a> {
    pub dest: PhysReg,
    pub source: PhysReg,
    pub kills_source: bool,
    pub source_is_renamable: bool,
    pub implicit: &'a [Operand],
}

pub(crate) struct Request<'a> {
    pub machine: &'a Machine<'a>,
    pub target: &'a Subtarget,
    pub copy: PhysicalCopy<'a>,
    pub expansion: Expansion,
    rest_of_block: Option<&'a RestOfBlock<'a>>,
    asked_for_feature: Cell<bool>,
}

/// A destination class, a source class and the opcode that moves between them.
pub(crate) type PlainMove = (&'static str, &'static str, &'static str);

/// Imported tables may come from an LLVM that has renamed things.
const NOT_IN_TABLES: Refusal =
    Refusal::Unknown("this LLVM lacks an instruction or register that the move needs");

impl<'a> Request<'a> {
    pub fn new(
        machine: &'a Machine<'a>,
        copy: PhysicalCopy<'a>,
        rest_of_block: Option<&'a RestOfBlock<'a>>,
    ) -> Request<'a> {
        let (target, expansion) = (&machine.subtarget, Expansion::default());
        Request { machine, target, copy, expansion, rest_of_block, asked_for_feature: false.into() }
    }

    pub fn rest_of_block(&self) -> Result<&'a RestOfBlock<'a>, Refusal> {
        self.rest_of_block.ok_or(Refusal::Unknown(
            "it depends on the rest of its block, which is too long or not fully understood",
        ))
    }

    pub fn has(&self, feature: &str) -> bool {
        self.asked_for_feature.set(true);
        self.target.has_feature(feature)
    }

    pub fn is_tuned_for(&self, feature: &str) -> bool {
        self.asked_for_feature.set(true);
        self.machine.tuning.has_feature(feature)
    }

    pub fn is_in(&self, class: &str, register: PhysReg) -> bool {
        self.target.class(class).is_some_and(|class| self.target.contains(class, register))
    }

    /// Whether the copy is to a register of one class from a register of the other.
    pub fn is_between(&self, dest_class: &str, source_class: &str) -> bool {
        self.is_in(dest_class, self.copy.dest) && self.is_in(source_class, self.copy.source)
    }

    pub fn is_within(&self, class: &str) -> bool {
        self.is_between(class, class)
    }

    /// The opcode in the first row that fits the copy.
    pub fn find_move(&self, table: &[PlainMove]) -> Option<&'static str> {
        table.iter().find(|row| self.is_between(row.0, row.1)).map(|row| row.2)
    }

    pub fn name(&self, register: PhysReg) -> &'static str {
        self.target.register_name(register)
    }

    pub fn register(&self, name: &str) -> Result<PhysReg, Refusal> {
        self.target.register(name).ok_or(NOT_IN_TABLES)
    }

    pub fn part(&self, register: PhysReg, index: &str) -> Result<PhysReg, Refusal> {
        let index = self.target.sub_index(index).ok_or(NOT_IN_TABLES)?;
        let part = self.target.sub_register(register, index);
        part.ok_or(Refusal::Unknown("one of them lacks a part that llc would move"))
    }

    /// The register of `class` that contains `register`.
    pub fn widened(&self, register: PhysReg, class: &str) -> Result<PhysReg, Refusal> {
        let wider = self.target.super_registers(register).find(|&wider| self.is_in(class, wider));
        wider.ok_or(Refusal::Unknown("llc would widen it to a register that does not exist"))
    }

    /// A read of `register` that kills it if the copy kills its source.
    pub fn last_read(&self, register: PhysReg) -> Operand {
        read(register).killed(self.copy.kills_source)
    }

    /// Adds a move. The opcode's own implicit operands go before those in `operands`.
    pub fn emit(&mut self, opcode: &str, operands: &[Operand]) -> Result<(), Refusal> {
        let opcode = self.target.opcode(opcode).ok_or(NOT_IN_TABLES)?;
        let desc = self.target.instr(opcode);
        let (explicit, implicit) =
            operands.split_at(operands.partition_point(|operand| !operand.has(Flags::IMPLICIT)));
        if explicit.len() != desc.operand_count() {
            return Err(NOT_IN_TABLES);
        }
        let explicit = explicit.iter().zip(desc.operands());
        let operands = explicit
            .map(|(operand, info)| operand.with(Flags::EARLY_CLOBBER, info.is_early_clobber()))
            .chain(desc.implicit_defs().iter().map(|&register| def(register).implicit()))
            .chain(desc.implicit_uses().iter().map(|&register| read(register).implicit()))
            .chain(implicit.iter().copied());
        self.expansion.moves.push(Instruction { opcode, operands: operands.collect() });
        Ok(())
    }

    /// Adds `dest = opcode source`, the commonest shape.
    pub fn emit_move(
        &mut self,
        opcode: &str,
        dest: PhysReg,
        source: PhysReg,
    ) -> Result<(), Refusal> {
        self.emit(opcode, &[def(dest), self.last_read(source)])
    }

    /// Adds the move from `table` that fits the copy, or refuses it.
    pub fn emit_plain_move(&mut self, table: &[PlainMove]) -> Result<(), Refusal> {
        let opcode = self.find_move(table).ok_or(NO_INSTRUCTION)?;
        self.emit_move(opcode, self.copy.dest, self.copy.source)
    }

    /// Moves each of the sub-registers in turn. The last move also defines the whole destination.
    pub fn emit_by_parts(
        &mut self,
        indices: &[&str],
        move_part: impl Fn(&mut Self, PhysReg, PhysReg) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        for index in indices {
            let (to, from) =
                (self.part(self.copy.dest, index)?, self.part(self.copy.source, index)?);
            move_part(self, to, from)?;
        }
        if let Some(last) = self.expansion.moves.last_mut() {
            last.operands.push(def(self.copy.dest).implicit());
        }
        Ok(())
    }

    /// Hands the copy's implicit operands to the last move.
    pub fn finish(mut self) -> Result<Expansion, Refusal> {
        if self.asked_for_feature.get() && !self.machine.knows_features {
            return Err(Refusal::Unknown(
                "the move depends on the triple and CPU, which are unknown",
            ));
        }
        for &operand in self.copy.implicit {
            let last = self.expansion.moves.last_mut().ok_or(Refusal::Unknown(
                "it needs no move, so llc gives its implicit operands to another instruction",
            ))?;
            // Such a kill would end the life of what the earlier moves have just written.
            let covers_dest = !self.machine.rules.expands_every_copy
                && operand.overlaps(self.target.target(), self.copy.dest);
            last.operands.push(if covers_dest { operand.killed(false) } else { operand });
        }
        Ok(self.expansion)
    }
}

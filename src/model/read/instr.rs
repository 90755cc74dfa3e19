//! One instruction: resolves the parts that the grammar finds.

use smallvec::SmallVec;

use super::blocks::BlockUser;
use super::{Reader, codes};
use crate::base::{IdRange, Sorting, Span};
use crate::model::other_releases::Namesake;
use crate::model::{
    Fault, GenericOpcode, InstrAttributes, InstrData, InstrId, InstrSpans, OperandId, OperandKind,
    Reg, RegFlags, RegOperand, Remedy,
};
use crate::syntax::body::{INSTR_FLAGS, InstrVisitor, RegisterSyntax, UNREADABLE_FLAG, grammar};
use crate::syntax::cursor::{Cursor, Parse};
use crate::syntax::lexer::Kind;
use crate::syntax::{Change, Versions};
use crate::tables::{InstrDesc, InstrFlags};

/// The instruction that is being read.
struct InstrReader<'r, 't> {
    reader: &'r mut Reader<'t>,
    data: InstrData,
    opcode: Span,
}

impl<'t> InstrVisitor<'t> for InstrReader<'_, 't> {
    fn register(&mut self, register: &RegisterSyntax) -> Parse<()> {
        self.reader.register_operand(register)
    }

    fn repeated_register_flag(&mut self, span: Span, flag: RegFlags) {
        self.reader.misplaced_flag(span, flag, "says nothing new here");
    }

    fn flag(&mut self, span: Span, versions: Versions) {
        if &self.reader.text[span] == UNREADABLE_FLAG && !self.reader.function.is_dump {
            let message = "llc prints this flag, but cannot read it back; remove it";
            self.reader.add_harmless(Fault::new(codes::UNKNOWN_OPCODE, span, message));
        }
        self.reader.require_one_of(versions, span);
        self.data.attributes |= InstrAttributes::of_flag(&self.reader.text[span]);
    }

    fn opcode(&mut self, span: Span, cursor: &Cursor<'t>) {
        self.opcode = span;
        let (target, data) = (self.reader.env().target, &mut self.data);
        let Some(opcode) = target.opcode(&self.reader.text[span]) else {
            return self.reader.unknown_opcode(span, cursor.at(b':'));
        };
        (data.opcode, data.name, data.flags) =
            (Some(opcode), target.opcode_name(opcode), target.instr(opcode).flags());
        if opcode.index() < self.reader.env().generic_opcodes {
            data.generic = GenericOpcode::from_name(data.name);
        }
    }

    fn other_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let index = self.reader.function.operands[self.data.operand_ids.start..].len();
        self.reader.operand(cursor, &self.data, index)
    }

    fn trailer(&mut self, keyword: Span, versions: Versions, cursor: &mut Cursor<'t>) -> Parse<()> {
        let reader = &mut *self.reader;
        reader.require_one_of(versions, keyword);
        match &reader.text[keyword] {
            "pre-instr-symbol" | "post-instr-symbol" => {
                cursor.expect_kind(Kind::McSymbol, "a symbol such as `<mcsymbol name>`")?;
            }
            "cfi-type" => _ = reader.unsigned(cursor, "a type hash")?,
            "deactivation-symbol" => {
                _ = reader.global(cursor.expect_kind(Kind::Global, "a global")?)
            }
            "debug-instr-number" => {
                self.data.debug_number = reader.unsigned(cursor, "an instruction number")?
            }
            "debug-location" => {
                reader.debug_location(cursor)?;
                self.data.attributes |= InstrAttributes::HAS_DEBUG_LOCATION;
            }
            _ => _ = reader.metadata_reference(cursor)?,
        }
        Ok(())
    }

    fn memory_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let (reader, start) = (&mut *self.reader, cursor.token.span);
        let operand = cursor.parenthesized(|cursor| reader.memory_operand(cursor))?;
        reader.function.memory_operands.push(operand);
        reader.map.memory_operands.push(cursor.since(start));
        if self.data.generic == GenericOpcode::BUNDLE && cursor.at(b'{') {
            reader.require(Change::BundleMemoryOperands, start.to(cursor.token.span));
        }
        Ok(())
    }
}

impl<'t> Reader<'t> {
    /// Adds an instruction, with as much as could be read of it.
    pub(super) fn instr(
        &mut self,
        cursor: &mut Cursor<'t>,
        attributes: InstrAttributes,
    ) -> Parse<()> {
        let start = cursor.token.span;
        let (first_operand, first_memory) =
            (self.function.operands.next_idx(), self.function.memory_operands.next_idx());
        let data = InstrData {
            opcode: None,
            name: "",
            generic: GenericOpcode::Other,
            flags: InstrFlags::empty(),
            block: self.current_block(),
            operand_ids: IdRange { start: first_operand, end: first_operand },
            memory_ids: IdRange::default(),
            attributes,
            debug_number: 0,
        };
        let mut visitor = InstrReader { reader: self, data, opcode: Span::empty_at(start.start) };
        let result = grammar::instr(cursor, &mut visitor);
        let InstrReader { mut data, opcode, .. } = visitor;
        data.operand_ids.end = self.function.operands.next_idx();
        data.memory_ids =
            IdRange { start: first_memory, end: self.function.memory_operands.next_idx() };
        let mut end = cursor.clone();
        if result.is_err() {
            end.skip_line();
        }
        let id = self.function.instrs.push(data);
        self.map.instrs.push(InstrSpans { whole: end.since(start), opcode });
        if result.is_ok() {
            self.settle_operands(id);
        }
        if result.is_err() || self.line_is_broken {
            self.function.instrs[id].attributes |= InstrAttributes::BROKEN;
        }
        result
    }

    #[cold]
    fn unknown_opcode(&mut self, span: Span, is_before_colon: bool) {
        let target = self.env().target;
        let candidates = target
            .opcodes_spelt_like(&self.text[span])
            .chain(INSTR_FLAGS.iter().map(|flag| flag.0))
            .chain(["successors", "liveins"]);
        if let Some(&namesake) = self.env().namesakes(&self.text[span]).first() {
            self.opcode_of_another_release(span, namesake);
        } else if self.is_opcode_of_no_host(&self.text[span]) {
            let message = format!("no target has an opcode {}", self.quote(span));
            self.unknown(codes::UNKNOWN_OPCODE, span, message, candidates);
        } else {
            self.unknown_to_target(codes::UNKNOWN_OPCODE, span, "opcode", candidates);
        }
        if is_before_colon {
            // Probably a misspelt label or list, so little is certain about this block.
            let block = self.current_block();
            let block = &mut self.function.blocks[block];
            (block.edges_are_known, block.live_ins_are_known) = (false, false);
        }
    }

    fn opcode_of_another_release(&mut self, span: Span, namesake: Namesake) {
        if self.repeat_unknown(codes::UNKNOWN_OPCODE, span) {
            return;
        }
        let (target, name) = (self.env().target, &self.text[span]);
        let (own, other) = (self.env().llvm.version(), namesake.version);
        let absence = format!("`{name}` is an opcode of LLVM {other}, but not of LLVM {own}");
        let (message, remedy) = match namesake.known_name().filter(|it| target.opcode(it).is_some())
        {
            Some(new) => {
                let how = if own > other { "which renamed it" } else { "where it is still named" };
                (format!("{absence}, {how} `{new}`"), Some(Remedy::Respell(new.into())))
            }
            None => match self.may_suggest().then(|| namesake.likely_name(target)).flatten() {
                Some(new) => (
                    format!("{absence}; if it was renamed, did you mean `{new}`?"),
                    Some(Remedy::Guess(new.into())),
                ),
                None => (absence, None),
            },
        };
        self.add_unknown(span, Fault::new(codes::UNKNOWN_OPCODE, span, message).fix(remedy));
    }

    /// A RUN line with no triple means whichever host llc runs on, and that is a known target.
    fn is_opcode_of_no_host(&self, word: &str) -> bool {
        let env = self.env();
        env.choice.triple.is_empty()
            && env.choice.llc_options.is_some()
            && !env.may_have_option("mtriple")
            && env.llvm.targets().all(|target| target.opcode(word).is_none())
    }

    /// Does what llc does once it has all the operands.
    fn settle_operands(&mut self, id: InstrId) {
        self.check_written_ties(id);
        let Some(desc) = self.function.instr(id).desc() else { return };
        // Only MIR's parser asks for these. A pass is free to replace or drop them.
        let is_checked = !self.line_is_broken && !self.function.is_dump;
        if is_checked && !desc.is(InstrFlags::VARIADIC | InstrFlags::CALL) {
            self.check_implicit_operands(id, desc);
        }
        if !self.function.instr(id).is_inline_asm() {
            self.move_implicit_operands_last(id);
        }
        let operands =
            &mut self.function.operands[self.function.instrs[id].operand_ids.range()].raw;
        for (operand, info) in operands.iter_mut().zip(desc.operands()) {
            if let (OperandKind::Register(register), Some(def)) =
                (&mut operand.kind, info.tied_to())
                && !register.has(RegFlags::DEF | RegFlags::IMPLICIT)
            {
                register.tied_def.get_or_insert(def as u16);
            }
        }
    }

    fn check_written_ties(&mut self, id: InstrId) {
        let instr = self.function.instr(id);
        let mut tied_defs = SmallVec::<[u16; 8]>::new();
        let wrong = instr.registers().find_map(|(operand, register)| {
            let def = register.tied_def?;
            let problem = match instr.operands().get(usize::from(def)) {
                None => "does not exist",
                Some(other) if !other.reg().is_some_and(RegOperand::is_def) => {
                    "is not a register definition"
                }
                Some(_) if tied_defs.contains(&def) => "is tied to another operand already",
                Some(_) => {
                    tied_defs.push(def);
                    return None;
                }
            };
            Some(Fault::new(
                codes::INVALID_TIE,
                operand,
                format!("this is tied to operand {def}, which {problem}"),
            ))
        });
        wrong.into_iter().for_each(|fault| self.add(fault));
    }

    fn check_implicit_operands(&mut self, id: InstrId, desc: InstrDesc) {
        let instr = self.function.instr(id);
        let defs = desc.implicit_defs().iter().map(|&register| (register, true));
        let missing: Vec<_> = defs
            .chain(desc.implicit_uses().iter().map(|&register| (register, false)))
            .filter(|&(wanted, is_def)| {
                !instr
                    .registers()
                    .any(|(_, each)| each.reg == Reg::Physical(wanted) && each.is_def() == is_def)
            })
            .map(|(register, is_def)| {
                let keyword = if is_def { "implicit-def" } else { "implicit" };
                format!("{keyword} {}", self.function.reg_name(Reg::Physical(register)))
            })
            .collect();
        if !missing.is_empty() {
            let mut message =
                format!("`{}` needs `{}` after its other operands", instr.name, missing.join(", "));
            let count = |desc: InstrDesc| desc.implicit_defs().len() + desc.implicit_uses().len();
            let namesakes = self.env().namesakes(instr.name);
            if let Some(other) =
                namesakes.iter().find(|it| count(it.desc) + missing.len() == count(desc))
            {
                message += &format!("; its implicit operands differ in LLVM {}", other.version);
            }
            let fault =
                Fault::new(codes::MISSING_IMPLICIT_OPERAND, self.map.instrs[id].opcode, message);
            self.add(fault.fix(Remedy::AddImplicitOperands(id, missing)));
        }
    }

    fn move_implicit_operands_last(&mut self, id: InstrId) {
        let ids = self.function.instrs[id].operand_ids;
        let operands = &self.function.operands[ids.range()].raw;
        if operands.is_sorted_by_key(|operand| operand.is_implicit()) {
            return;
        }
        let mut order: Vec<_> =
            ids.iter().map(|id| (id, self.function.operands[id], self.map.operands[id])).collect();
        order.order_by_key(|(_, operand, _)| operand.is_implicit());
        let mut new_ids = vec![OperandId::default(); ids.len()];
        for (new, (old, operand, spans)) in ids.iter().zip(order) {
            (self.function.operands[new], self.map.operands[new]) = (operand, spans);
            new_ids[old.index() - ids.start.index()] = new;
        }
        for block_use in self.body.block_uses.iter_mut().rev() {
            match &mut block_use.user {
                BlockUser::Operand(operand) if *operand >= ids.start => {
                    *operand = new_ids[operand.index() - ids.start.index()]
                }
                _ => break,
            }
        }
    }
}

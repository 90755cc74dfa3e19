//! Operands other than registers and literals.

use super::blocks::{BlockUse, BlockUser};
use super::{Reader, codes};
use crate::base::Span;
use crate::model::{
    Fault, GenericOpcode, InstrData, Operand, OperandKind, OperandSpans, Predicate, RegFlags,
    Remedy,
};
use crate::syntax::body::starts_register;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::ir::{GlobalKind, Symbol};
use crate::syntax::lexer::{Kind, unquote};
use crate::syntax::schema::Numbered;
use crate::syntax::{Change, Versions};
use crate::tables::Section;

impl<'t> Reader<'t> {
    /// Adds operand `index` of an instruction, which is not a register.
    pub(super) fn operand(
        &mut self,
        cursor: &mut Cursor<'t>,
        instr: &InstrData,
        index: usize,
    ) -> Parse<()> {
        if self.function.is_dump && self.dump_operand(cursor, instr.generic, index)? {
            return Ok(());
        }
        let start = cursor.token.span;
        let mut target_flags = 0;
        if cursor.eat_word("target-flags") {
            target_flags = cursor.parenthesized(|cursor| self.target_flags(cursor))?;
            if starts_register(cursor) {
                return error(cursor.since(start), "a register cannot have target flags");
            }
        }
        let token = cursor.token.span;
        let kind = match instr.generic {
            GenericOpcode::INLINEASM | GenericOpcode::INLINEASM_BR => {
                self.inline_asm_operand(cursor, index)?
            }
            _ if cursor.at(b'.') => self.mnemonic_immediate(cursor, instr.name)?,
            _ => self.operand_kind(cursor)?,
        };
        self.push_operand(kind, target_flags, OperandSpans { whole: cursor.since(start), token });
        Ok(())
    }

    pub(super) fn push_operand(
        &mut self,
        kind: OperandKind,
        target_flags: u32,
        spans: OperandSpans,
    ) {
        self.function.operands.push(Operand {
            kind,
            instr: self.function.instrs.next_idx(),
            target_flags,
        });
        self.map.operands.push(spans);
    }

    pub(super) fn operand_kind(&mut self, cursor: &mut Cursor<'t>) -> Parse<OperandKind> {
        let token = cursor.token;
        let kind = match token.kind {
            Kind::Integer => return super::literals::immediate(cursor),
            Kind::Word => return self.keyword_operand(cursor),
            Kind::Metadata | Kind::MetadataKeyword => return self.metadata_operand(cursor),
            Kind::Block => {
                let (number, user) = (
                    cursor.number_in(token)?,
                    BlockUser::Operand(self.function.operands.next_idx()),
                );
                self.body.block_uses.push(BlockUse { number, token: cursor.bump(), user });
                return Ok(OperandKind::Unknown);
            }
            Kind::StackObject | Kind::FixedStackObject => {
                return Ok(self
                    .stack_object(cursor)?
                    .map_or(OperandKind::Unknown, OperandKind::Stack));
            }
            Kind::JumpTable => {
                return Ok(self
                    .declared_id(cursor, Numbered::JumpTable)?
                    .map_or(OperandKind::Unknown, OperandKind::JumpTable));
            }
            Kind::SubIndex => {
                let name = Some(cursor.bump().payload())
                    .filter(|name| !name.is_empty())
                    .unwrap_or(token.span);
                return Ok(self.sub_index(name).map_or(OperandKind::Unknown, |index| {
                    OperandKind::Immediate(index.index() as i64)
                }));
            }
            Kind::Constant => self
                .declared_id(cursor, Numbered::Constant)?
                .map_or(OperandKind::Unknown, OperandKind::Constant),
            Kind::Global => OperandKind::Global(self.global(cursor.bump())),
            Kind::ExternalSymbol => OperandKind::ExternalSymbol(
                self.function.keep(&unquote(&self.text[cursor.bump().payload()])),
            ),
            Kind::McSymbol => {
                cursor.bump();
                OperandKind::McSymbol
            }
            _ => return cursor.expected("an operand"),
        };
        cursor.offset()?;
        Ok(kind)
    }

    fn keyword_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<OperandKind> {
        let word = cursor.word();
        let span = cursor.bump().span;
        if let Some(kind) = self.typed_literal(span, cursor)? {
            return Ok(kind);
        }
        let target = self.env().target;
        match word {
            "intpred" => cursor.parenthesized(|cursor| self.predicate(cursor, false)),
            "floatpred" => cursor.parenthesized(|cursor| self.predicate(cursor, true)),
            "intrinsic" => cursor.parenthesized(|cursor| self.intrinsic(cursor)),
            "shufflemask" => cursor.parenthesized(|cursor| self.shuffle_mask(cursor)),
            "CustomRegMask" => cursor
                .parenthesized(|cursor| self.register_list(cursor, true))
                .map(OperandKind::CustomMask),
            "liveout" => cursor
                .parenthesized(|cursor| self.register_list(cursor, false))
                .map(OperandKind::LiveOut),
            "lanemask" => {
                self.require(Change::LaneMaskOperands, span);
                cursor
                    .parenthesized(|cursor| cursor.any_integer("a lane mask"))
                    .map(OperandKind::LaneMask)
            }
            "dbg-instr-ref" => cursor.parenthesized(|cursor| {
                cursor.integer::<u32>("an instruction number")?;
                cursor.expect(b',')?;
                cursor.integer::<u32>("an operand index").map(|_| OperandKind::InstrRef)
            }),
            "blockaddress" => {
                cursor.parenthesized(|cursor| self.block_address(cursor))?;
                cursor.offset().map(|_| OperandKind::BlockAddress)
            }
            "target-index" => {
                let name = cursor
                    .parenthesized(|cursor| cursor.expect_kind(Kind::Word, "a target index"))?
                    .span;
                if target.target_indices().get(&self.text[name]).is_none() {
                    self.unknown_to_target(
                        codes::UNKNOWN_NAME,
                        name,
                        "target index",
                        target.target_indices().names(),
                    );
                }
                cursor.offset().map(|_| OperandKind::TargetIndex)
            }
            _ => match target.mask(word) {
                Some(mask) => Ok(OperandKind::Mask(mask)),
                None if self.cfi(span, cursor)? => Ok(OperandKind::Cfi),
                None => self.unknown_word(span),
            },
        }
    }

    fn unknown_word(&mut self, span: Span) -> Parse<OperandKind> {
        let target = self.env().target;
        let word = &self.text[span];
        if target.register(word).is_some() {
            let fault = Fault::new(
                codes::SYNTAX_ERROR,
                span,
                format!("a physical register starts with `$`: `${word}`"),
            );
            self.add(fault.fix(Remedy::Respell(format!("${word}"))));
        } else if (self.env().knows_target() && target.knows(Section::Names)) || !word.contains('_')
        {
            let masks = target.masks().map(|mask| target.mask_name(mask));
            let keywords = RegFlags::KEYWORDS.iter().map(|keyword| keyword.0).chain([
                "intpred",
                "floatpred",
                "intrinsic",
                "shufflemask",
                "target-flags",
                "debug-location",
            ]);
            let message = format!(
                "{} is not an operand keyword, a type or a register mask",
                self.quote(span)
            );
            self.unknown(codes::UNKNOWN_NAME, span, message, keywords.chain(masks));
        }
        self.line_is_broken = true;
        Ok(OperandKind::Unknown)
    }

    fn target_flags(&mut self, cursor: &mut Cursor<'t>) -> Parse<u32> {
        let (direct, bitmask) =
            (self.env().target.direct_flags(), self.env().target.bitmask_flags());
        let (mut flags, mut is_first) = (0, true);
        cursor.comma_separated(|cursor| {
            let span = cursor.expect_kind(Kind::Word, "a target flag")?.span;
            let name = &self.text[span];
            match (direct.get(name), bitmask.get(name)) {
                (Some(flag), _) if is_first => flags |= flag,
                (_, Some(flag)) => flags |= flag,
                (Some(_), None) => {
                    return error(span, format!("`{name}` can only be the first target flag"));
                }
                (None, None) => self.unknown_to_target(
                    codes::UNKNOWN_NAME,
                    span,
                    "target flag",
                    direct.names().chain(bitmask.names()),
                ),
            }
            is_first = false;
            Ok(())
        })?;
        Ok(flags)
    }

    fn predicate(&mut self, cursor: &mut Cursor<'t>, is_float: bool) -> Parse<OperandKind> {
        let span = cursor.expect_kind(Kind::Word, "a predicate")?.span;
        let (names, kind) = if is_float {
            (Predicate::FLOAT, "a floating-point")
        } else {
            (Predicate::INTEGER, "an integer")
        };
        if let Some(name) = names.iter().find(|name| **name == &self.text[span]) {
            return Ok(OperandKind::Predicate(Predicate { is_float, name }));
        }
        let message =
            format!("{} is not {kind} predicate ({})", self.quote(span), names.join(", "));
        self.unknown(codes::UNKNOWN_NAME, span, message, names.iter().copied());
        Ok(OperandKind::Unknown)
    }

    fn intrinsic(&mut self, cursor: &mut Cursor<'t>) -> Parse<OperandKind> {
        let token = cursor.expect_kind(Kind::Global, "an intrinsic such as `@llvm.trap`")?;
        let name = unquote(&self.text[token.payload()]);
        let llvm = self.env().llvm;
        if llvm.intrinsic(&name).is_none() {
            self.line_is_broken = true;
            // An unknown target has intrinsics of its own.
            if self.env().knows_target() && llvm.knows(Section::Intrinsics) {
                let message =
                    format!("LLVM {} has no intrinsic {}", llvm.version(), self.quote(token.span));
                self.unknown(
                    codes::UNKNOWN_NAME,
                    token.payload(),
                    message,
                    llvm.intrinsics().map(|each| each.name()),
                );
            }
        }
        Ok(OperandKind::Intrinsic(self.function.keep(&name)))
    }

    fn shuffle_mask(&mut self, cursor: &mut Cursor<'t>) -> Parse<OperandKind> {
        let start = cursor.token.span;
        let mut lanes = Vec::new();
        cursor.comma_separated(|cursor| {
            lanes.push(if cursor.eat_word("undef") {
                -1
            } else {
                cursor.integer::<i64>("a lane or `undef`")? as i32
            });
            Ok(())
        })?;
        if lanes.len() == 1 && cursor.at(b')') {
            let versions = Versions::before(Change::NoOneLaneShuffles);
            self.require_for(versions, start, "a shuffle mask of one lane");
        }
        self.function.shuffle_masks.push(lanes);
        Ok(OperandKind::ShuffleMask(self.function.shuffle_masks.len() as u32 - 1))
    }

    fn register_list(&mut self, cursor: &mut Cursor<'t>, may_end_anywhere: bool) -> Parse<u32> {
        let mut registers = Vec::new();
        cursor.comma_separated(|cursor| {
            if !(may_end_anywhere && cursor.at(b')')) {
                registers.extend(self.physical_register_only(cursor)?);
            }
            Ok(())
        })?;
        self.function.register_lists.push(registers);
        Ok(self.function.register_lists.len() as u32 - 1)
    }

    fn block_address(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let function = cursor.expect_kind(Kind::Global, "a function such as `@f`")?;
        let name = self.global(function);
        let globals = self.scope.file.globals_with(Symbol::Value(self.function[name].into()));
        if globals.values.get(&self.function[name]) == Some(&GlobalKind::Data) {
            return error(
                function.span,
                format!("{} is not a function", self.quote(function.span)),
            );
        }
        cursor.expect(b',')?;
        let block =
            cursor.expect_kind(Kind::IrBlock, "an IR block such as `%ir-block.name`")?.payload();
        if self.function[name] == self.function.name {
            self.check_ir_block(block, false);
        }
        Ok(())
    }
}

//! The lines of a body: block labels, their lists, and the braces of bundles.

use std::ops::Range;

use super::{Reader, codes, misprints};
use crate::base::{IdRange, Severity, Span};
use crate::model::{
    Block, BlockId, BlockSpans, Fault, InstrAttributes, InstrId, OperandId, OperandKind, Place,
    Successor,
};
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::{Kind, Token, tokens, unquote};
use crate::syntax::{Change, body_lines};

const USUAL_LINE_BYTES: usize = 32;
const USUAL_OPERANDS: usize = 4;

#[derive(Default)]
pub(super) struct BodyState {
    /// The brace of the bundle that is open, and the instruction before it.
    open_bundle: Option<(Span, InstrId)>,
    pub empty_bundles: Vec<(Span, InstrId)>,
    /// References to blocks, which may come before their labels.
    pub block_uses: Vec<BlockUse>,
    /// The blocks that `ir-block-address-taken` names.
    pub address_taken: Vec<Span>,
}

pub(super) struct BlockUse {
    pub number: u32,
    pub token: Token,
    pub user: BlockUser,
}

pub(super) enum BlockUser {
    Operand(OperandId),
    Successor { of: BlockId, weight: Option<u32>, span: Span },
}

impl<'t> Reader<'t> {
    pub(super) fn body(&mut self, body: Span, indent: usize) {
        self.map.body = body;
        let mut lines = Vec::with_capacity(body.len() as usize / USUAL_LINE_BYTES);
        lines.extend(body_lines(self.text, body, indent));
        self.reserve(lines.len(), lines.len() * USUAL_OPERANDS, lines.len());
        lines.into_iter().for_each(|line| self.line(line));
        self.close_block();
        self.link_blocks(BlockId::ENTRY..self.function.blocks.next_idx());
    }

    pub(super) fn reserve(&mut self, instrs: usize, operands: usize, vregs: usize) {
        let (function, map) = (&mut self.function, &mut self.map);
        function.instrs.reserve(instrs);
        map.instrs.reserve(instrs);
        function.operands.reserve(operands);
        map.operands.reserve(operands);
        function.vregs.reserve(vregs);
        map.vregs.reserve(vregs);
        self.registers.first_written.reserve(vregs);
    }

    pub(super) fn line(&mut self, span: Span) {
        let faults_before = self.faults.len();
        let mut cursor = Cursor::new(self.text, span);
        let result = self.statements(&mut cursor);
        if let Some(block) = self.map.blocks.last_mut() {
            block.whole.end = block.whole.end.max(cursor.previous.end);
        }
        if result.is_ok() {
            return;
        }
        self.note_fault();
        // An unknown name is often the cause of what follows it.
        if self.faults[faults_before..].iter().all(|fault| fault.severity != Severity::Error) {
            self.report_syntax(result);
        }
        self.salvage(span, cursor.token.span.start);
    }

    /// Takes what can be had from a line that broke at `offset`, so that no other line is blamed.
    fn salvage(&mut self, line: Span, offset: u32) {
        for token in tokens(self.text, line) {
            let is_unread = token.span.start >= offset;
            match token.kind {
                Kind::VirtualRegister => {
                    if let Ok(vreg) = self.vreg(token) {
                        self.function.vregs[vreg].is_tainted = true;
                    }
                }
                Kind::Punctuation(b'{') if is_unread && self.body.open_bundle.is_none() => {
                    self.body.open_bundle =
                        self.function.instrs.indices().next_back().map(|instr| (token.span, instr));
                }
                Kind::Block => self
                    .function
                    .blocks
                    .last_mut()
                    .into_iter()
                    .for_each(|block| block.edges_are_known = false),
                Kind::Punctuation(b'}') if is_unread => self.body.open_bundle = None,
                _ => {}
            }
        }
    }

    fn statements(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        if cursor.token.kind == Kind::BlockLabel {
            self.label(cursor)?;
        }
        while !cursor.at_end() {
            self.line_is_broken = false;
            if self.function.blocks.is_empty() {
                self.report(
                    codes::SYNTAX_ERROR,
                    cursor.token.span,
                    "a body must start with a block label such as `bb.0:`",
                );
                self.open_block(cursor.token.span, Block::default());
            }
            match cursor.word() {
                "successors" => self.list(cursor, Reader::successors)?,
                "liveins" => self.list(cursor, Reader::live_ins)?,
                _ if cursor.eat(b'}') => self.close_bundle(cursor.previous),
                _ => self.instr_and_brace(cursor)?,
            }
            if self.line_is_broken {
                self.note_fault();
            }
        }
        Ok(())
    }

    fn instr_and_brace(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let attributes = if self.body.open_bundle.is_some() {
            InstrAttributes::INSIDE_BUNDLE
        } else {
            InstrAttributes::empty()
        };
        let instr = self.function.instrs.next_idx();
        self.instr(cursor, attributes)?;
        if !cursor.eat(b'{') {
            self.pass_stray_token(cursor);
            return cursor.expect_end();
        }
        match self.body.open_bundle.replace((cursor.previous, instr)) {
            Some(_) => error(cursor.previous, "a bundle cannot be inside another"),
            None => Ok(()),
        }
    }

    /// llc drops one token after the likes of `debug-location !1`, taking it for the end of the line.
    fn pass_stray_token(&mut self, cursor: &mut Cursor<'t>) {
        use Kind::{BlockLabel, End, MetadataKeyword, Punctuation, Unclosed, Unknown};
        let Token { kind, span } = cursor.token;
        if matches!(
            kind,
            End | Unknown | Unclosed | MetadataKeyword | BlockLabel | Punctuation(b'}')
        ) {
            return;
        }
        let mut after = cursor.clone();
        after.bump();
        if after.at_end() {
            *cursor = after;
            let message = format!(
                "expected the end of the line; llc ignores {}, or aborts if it has assertions",
                self.quote(span)
            );
            self.add_harmless(
                Fault::new(codes::SYNTAX_ERROR, span, message).with_severity(Severity::Warning),
            );
        }
    }

    fn close_bundle(&mut self, brace: Span) {
        match self.body.open_bundle.take() {
            None => self.report(codes::SYNTAX_ERROR, brace, "this `}` closes no bundle"),
            Some((open, first)) if first.index() + 1 == self.function.instrs.len() => {
                self.body.empty_bundles.push((open, first));
                self.note_fault();
            }
            Some(_) => {}
        }
    }

    fn label(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let token = cursor.bump();
        let (_, name) = token.number_and_name(self.text);
        let number = cursor.number_in(token);
        let block = self.open_block(
            token.span,
            Block { number: *number.as_ref().unwrap_or(&u32::MAX), ..Block::default() },
        );
        let number = number?;
        if let Some(&first) = self.blocks.get(&number) {
            let fault = Fault::new(
                codes::DUPLICATE_DEFINITION,
                token.span,
                format!("`bb.{number}` is defined twice"),
            );
            self.add(fault.see(Place::Block(first), "first defined here"));
            self.function.blocks[first].edges_are_known = false;
            cursor.skip_line();
            return Ok(());
        }
        self.blocks.insert(number, block);
        if !name.is_empty() {
            misprints::check_block_name(self.text, name, self.function.ir.as_deref())?;
            if self.text[name].starts_with('"') {
                self.require(Change::QuotedIrNames, token.span);
            }
            self.check_ir_block(name, true);
            self.function.blocks[block].has_ir_block = true;
            self.function.blocks[block].name = self.function.keep(&unquote(&self.text[name]));
        }
        if cursor.eat(b'(') {
            cursor.comma_separated(|cursor| self.block_attribute(cursor, block))?;
            cursor.expect(b')')?;
        }
        cursor.expect(b':')?;
        let block = &mut self.function.blocks[block];
        (block.edges_are_known, block.live_ins_are_known) = (true, true);
        Ok(())
    }

    fn block_attribute(&mut self, cursor: &mut Cursor<'t>, block: BlockId) -> Parse<()> {
        if cursor.at(b')') || cursor.at(b',') {
            return Ok(());
        }
        if cursor.token.kind == Kind::IrBlock {
            let name = cursor.bump().payload();
            self.check_ir_block(name, false);
            self.function.blocks[block].has_ir_block = true;
            if self.text[name].parse::<u32>().is_err()
                && self.function[self.function.blocks[block].name].is_empty()
            {
                self.function.blocks[block].name = self.function.keep(&unquote(&self.text[name]));
            }
            return Ok(());
        }
        let keyword = cursor.expect_kind(Kind::Word, "a block attribute such as `align 16`")?.span;
        let data = &mut self.function.blocks[block];
        match &self.text[keyword] {
            "landing-pad" => data.is_landing_pad = true,
            "inlineasm-br-indirect-target" => data.is_inline_asm_target = true,
            "call-frame-size" => data.call_frame_size = cursor.any_integer("a size")?,
            "machine-block-address-taken" | "ehfunclet-entry" => {}
            "ehscope-entry" => self.require(Change::EhScopeEntryBlocks, keyword),
            "cleanup-funclet-entry" | "ehcont-target" => {
                self.require(Change::FuncletAndPaddingAttributes, keyword)
            }
            "max-bytes-for-alignment" => {
                self.require(Change::FuncletAndPaddingAttributes, keyword);
                cursor.any_integer::<u32>("a size")?;
            }
            "align" => _ = cursor.alignment()?,
            "ir-block-address-taken" => {
                let name = cursor
                    .expect_kind(Kind::IrBlock, "an IR block such as `%ir-block.name`")?
                    .payload();
                self.check_ir_block(name, false);
                self.body.address_taken.push(name);
                // The whole file decides whether this is right.
                self.trail = None;
            }
            "bbsections" if cursor.eat_word("Exception") || cursor.eat_word("Cold") => {}
            "bbsections" => {
                _ = self.unsigned(cursor, "`Cold`, `Exception` or a section's number")?
            }
            "bb_id" => self.block_id(cursor)?,
            _ => {
                return error(keyword, format!("{} is not a block attribute", self.quote(keyword)));
            }
        }
        Ok(())
    }

    /// What follows `bb_id`: an id, and perhaps that of a clone.
    pub(super) fn block_id(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        if cursor.token.kind == Kind::Float {
            self.require(Change::DottedBlockIds, cursor.bump().span);
            return Ok(());
        }
        self.any_unsigned(cursor, "a block id")?;
        let mut ahead = cursor.clone();
        if ahead.eat(b',') && ahead.token.kind == Kind::Integer {
            self.require(Change::DottedBlockIds, cursor.bump().span);
        }
        if cursor.token.kind == Kind::Integer {
            self.unsigned(cursor, "a clone id")?;
        }
        Ok(())
    }

    /// A `successors:` or `liveins:` line.
    fn list(
        &mut self,
        cursor: &mut Cursor<'t>,
        item: fn(&mut Self, &mut Cursor<'t>) -> Parse<()>,
    ) -> Parse<()> {
        let is_successors = cursor.word() == "successors";
        let keyword = cursor.bump().span;
        let block = self.current_block();
        if self.function.blocks[block].instrs.start != self.function.instrs.next_idx() {
            let message =
                format!("{} must come before the block's first instruction", self.quote(keyword));
            self.report(codes::SYNTAX_ERROR, keyword, message);
        }
        let result = cursor.expect(b':').and_then(|()| {
            if !cursor.at_end() {
                cursor.comma_separated(|cursor| item(self, cursor))?;
            }
            if cursor.at_end() { Ok(()) } else { cursor.expected("`,` or the end of the line") }
        });
        let is_resolved = result.is_ok() && !self.line_is_broken;
        let (data, spans) = (&mut self.function.blocks[block], &mut self.map.blocks[block]);
        if is_successors {
            data.successors_are_written = true;
            data.edges_are_known &= is_resolved;
            spans.successor_lists.push(cursor.since(keyword));
        } else {
            data.live_ins_are_known &= is_resolved;
            spans.live_in_lists.push(cursor.since(keyword));
        }
        result
    }

    fn successors(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let token = cursor.expect_kind(Kind::Block, "a block such as `%bb.1`")?;
        let number = cursor.number_in(token)?;
        let mut weight = None;
        if cursor.eat(b'(') {
            weight = Some(self.any_unsigned(cursor, "a branch weight")?);
            cursor.expect(b')')?;
        }
        let user = BlockUser::Successor {
            of: self.current_block(),
            weight,
            span: cursor.since(token.span),
        };
        self.body.block_uses.push(BlockUse { number, token, user });
        Ok(())
    }

    fn live_ins(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let span = cursor.token.span;
        let register = self.physical_register_only(cursor)?;
        let lanes = if cursor.eat(b':') { cursor.any_integer("a lane mask")? } else { u64::MAX };
        if let Some(register) = register {
            let block = self.current_block();
            self.function.blocks[block].live_ins.push(register);
            self.function.blocks[block].live_in_lanes.push(lanes);
            self.map.blocks[block].live_ins.push(span);
        }
        Ok(())
    }

    pub(super) fn current_block(&self) -> BlockId {
        self.function.blocks.last_idx()
    }

    fn open_block(&mut self, label: Span, block: Block) -> BlockId {
        if let Some((brace, _)) = self.body.open_bundle.take() {
            self.add(unclosed_bundle(brace).see(label, "the next block starts here"));
        }
        self.close_block();
        self.note_boundary();
        self.note_block(Some(self.function.blocks.next_idx()));
        let start = self.function.instrs.next_idx();
        self.map.blocks.push(BlockSpans { label, whole: label, ..BlockSpans::default() });
        self.function.blocks.push(Block { instrs: IdRange { start, end: start }, ..block })
    }

    pub(super) fn is_in_bundle(&self) -> bool {
        self.body.open_bundle.is_some()
    }

    pub(super) fn close_block(&mut self) {
        if let Some((brace, _)) = self.body.open_bundle.take() {
            self.add(
                unclosed_bundle(brace).see(Span::empty_at(self.map.body.end), "the body ends here"),
            );
        }
        let end = self.function.instrs.next_idx();
        if let Some(block) = self.function.blocks.last_mut() {
            block.instrs.end = end;
        }
    }

    /// Finds the edges of the blocks that were `parsed`, once every label is known.
    pub(super) fn link_blocks(&mut self, parsed: Range<BlockId>) {
        self.note_boundary();
        self.resolve_block_uses();
        self.note_block(None);
        self.infer_successors(IdRange { start: parsed.start, end: parsed.end });
    }

    fn resolve_block_uses(&mut self) {
        for BlockUse { number, token, user } in std::mem::take(&mut self.body.block_uses) {
            self.note_block(Some(match user {
                BlockUser::Operand(operand) => self.function.owner(operand).block,
                BlockUser::Successor { of, .. } => of,
            }));
            match (self.resolve_block(number, token), user) {
                (Some(block), BlockUser::Operand(operand)) => {
                    self.function.operands[operand].kind = OperandKind::Block(block)
                }
                (None, BlockUser::Operand(operand)) => {
                    let instr = self.function.operands[operand].instr;
                    self.function.instrs[instr].attributes |= InstrAttributes::BROKEN;
                }
                (Some(block), BlockUser::Successor { of, weight, span }) => {
                    self.function.blocks[of].successors.push(Successor { block, weight });
                    self.map.blocks[of].successors.push(span);
                }
                (None, BlockUser::Successor { of, .. }) => {
                    self.function.blocks[of].edges_are_known = false
                }
            }
        }
    }

    fn infer_successors(&mut self, blocks: IdRange<BlockId>) {
        for block in blocks.iter() {
            // A dump lists the successors of every block that has any.
            self.function.blocks[block].successors_are_written |= self.function.is_dump;
            if self.function.blocks[block].successors_are_written {
                continue;
            }
            let (successors, is_certain) = self.function.inferred_successors(block);
            let data = &mut self.function.blocks[block];
            data.successors =
                successors.into_iter().map(|block| Successor { block, weight: None }).collect();
            data.edges_are_known &= is_certain;
        }
    }
}

fn unclosed_bundle(brace: Span) -> Fault {
    Fault::new(codes::SYNTAX_ERROR, brace, "this bundle is not closed by a `}`")
}

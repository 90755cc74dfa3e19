//! What the thing under the cursor is. Each kind of thing has a file.

mod blocks;
mod markdown;
mod memory;
mod opcodes;
mod registers;
#[cfg(test)]
mod tests;

use self::markdown::{Card, code};
use super::{FunctionView, Snapshot};
use crate::analysis::decoding;
use crate::base::{Span, line_at, line_ends};
use crate::model::{InstrId, Reg};
use crate::syntax::lexer::{Kind, Token, tokens};
use crate::syntax::mentions::{Mention, Symbol, mentions_in};
use crate::syntax::schema::Numbered;

pub(crate) struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub(crate) fn hover(snapshot: &Snapshot, offset: u32) -> Option<Hover> {
    let view = snapshot.function_at(offset)?;
    let site = Site { file: snapshot.text(), view };
    let at = offset - view.offset;
    let (span, card) =
        if view.map.body.touches(at) { site.in_body(at) } else { site.in_header(at) }?;
    Some(Hover { span: span.shifted(view.offset), markdown: card.finish() })
}

/// The function that the cursor is in. Spans count from its start.
#[derive(Clone, Copy)]
struct Site<'s> {
    file: &'s str,
    view: FunctionView<'s>,
}

impl Site<'_> {
    fn in_body(self, at: u32) -> Option<(Span, Card)> {
        let FunctionView { text, map, .. } = self.view;
        let line = line_at(text, at);
        // Between two tokens, the cursor is on the one that says more.
        let touched = tokens(text, line).filter(|token| token.span.touches(at));
        let token = touched
            .max_by_key(|token| !matches!(token.kind, Kind::Punctuation(_) | Kind::ColonColon))?;
        let named = mentions_in(text, token.span).next().and_then(|mention| self.symbol(&mention));
        named.map(|card| (token.span, card)).or_else(|| match map.instr_at(at) {
            Some(instr) => self.in_instr(instr, token),
            None => blocks::probability(self, token.span),
        })
    }

    fn in_instr(self, id: InstrId, token: Token) -> Option<(Span, Card)> {
        let FunctionView { text, map, function, .. } = self.view;
        let instr = function.instr(id);
        let holds = |span: Span| span.start <= token.span.start && token.span.end <= span.end;
        if holds(map.instrs[id].opcode) {
            return Some((token.span, opcodes::opcode(instr)?));
        }
        if let Some(memory) =
            instr.memory_ids.iter().find(|&memory| holds(map.memory_operands[memory]))
        {
            return Some((
                map.memory_operands[memory],
                memory::memory_operand(function, &function.memory_operands[memory]),
            ));
        }
        let index =
            instr.operand_ids.iter().position(|operand| holds(map.operands[operand].whole))?;
        let operand = map.operands[instr.operand_ids.get(index)?].whole;
        if let Some(Reg::Virtual(vreg)) = instr.reg(index).map(|register| register.reg) {
            let class = function.vregs[vreg]
                .class()
                .filter(|&class| function.env.target.class_name(class) == &text[token.span]);
            return Some(class.map_or_else(
                || (operand, registers::virtual_register(self, vreg)),
                |class| (token.span, registers::class(function, class)),
            ));
        }
        let decoded =
            decoding::decode(instr).into_iter().find(|decoded| decoded.operands.contains(&index));
        let mut card = Card::default();
        match decoded {
            Some(decoded) => card.line(format_args!("{}: {}", decoded.what, code(&decoded.text))),
            None => opcodes::operand(instr, index, &mut card)?,
        }
        Some((operand, card))
    }

    fn in_header(self, at: u32) -> Option<(Span, Card)> {
        let mention = self.view.mentions().into_iter().find(|mention| mention.token.touches(at))?;
        Some((mention.token, self.symbol(&mention)?))
    }

    fn symbol(self, mention: &Mention<'_>) -> Option<Card> {
        let function = self.view.function;
        let vreg_named = |name: &str| {
            function.vregs.indices().find(|&vreg| &function.vreg_name(vreg)[1..] == name)
        };
        match mention.symbol {
            Symbol::NamedRegister(name) => {
                Some(registers::virtual_register(self, vreg_named(name)?))
            }
            Symbol::Numbered(Numbered::VirtualRegister, id) => {
                Some(registers::virtual_register(self, vreg_named(&id.to_string())?))
            }
            Symbol::PhysicalRegister(name) => {
                registers::physical_register(function, function.env.target.register(name)?)
            }
            Symbol::Block(number) => Some(blocks::block(
                self,
                function.blocks.indices().find(|&block| function.blocks[block].number == number)?,
            )),
            Symbol::Numbered(kind, id) => memory::frame_entry(self, kind, id),
            Symbol::Global(_) | Symbol::IrLocal(_) | Symbol::Metadata(_) => None,
        }
    }

    /// Counted from 1.
    fn line_number(self, offset: u32) -> usize {
        line_ends(&self.file[..(self.view.offset + offset) as usize]) + 1
    }
}

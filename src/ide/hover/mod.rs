//! What the thing under the cursor is. Each kind of thing has a file.

mod blocks;
mod liveness;
mod markdown;
mod memory;
mod opcodes;
mod operands;
mod registers;
#[cfg(test)]
mod tests;

use self::markdown::{Card, code};
use super::at_cursor::{AtCursor, InstrPart};
use super::{FunctionView, Snapshot, code_actions};
use crate::base::{Span, line_ends};
use crate::model::{InstrId, Reg};
use crate::syntax::mentions::{Mention, Symbol};
use crate::syntax::schema::Numbered;

pub(crate) struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub(crate) fn hover(snapshot: &Snapshot, offset: u32) -> Option<Hover> {
    let cursor = AtCursor::new(snapshot, offset)?;
    let view = cursor.view;
    let (span, mut card) = Site { file: snapshot.text(), view }.describe(cursor)?;
    // Editors hide an action that declines, so its reason stands on the opcode.
    if let Some((_, InstrPart::Opcode)) = cursor.instr_part() {
        for action in code_actions(snapshot, Span::empty_at(offset), false) {
            if let Some(reason) = action.known_refusal() {
                card.line(format_args!("{} is not possible: {reason}.", code(&action.title)));
            }
        }
    }
    Some(Hover { span: span.shifted(view.offset), markdown: card.finish() })
}

/// The function that the cursor is in. Spans count from its start.
#[derive(Clone, Copy)]
struct Site<'s> {
    file: &'s str,
    view: FunctionView<'s>,
}

impl Site<'_> {
    fn describe(self, cursor: AtCursor<'_>) -> Option<(Span, Card)> {
        let FunctionView { map, function, .. } = self.view;
        if let Some(name) = cursor.names().first()
            && let Some(mut card) = self.symbol(name)
        {
            if let Some((instr, InstrPart::Operand(index))) = cursor.instr_part() {
                operands::add_name(function.instr(instr), index, &mut card);
            }
            return Some((name.token, card));
        }
        let token = cursor.token()?.span;
        match cursor.instr_part() {
            Some((instr, InstrPart::Opcode)) => {
                let mut card = opcodes::opcode(function.instr(instr))?;
                liveness::after_instr(self, function.instr(instr), &mut card);
                Some((token, card))
            }
            Some((instr, InstrPart::Operand(index))) => self.operand(instr, index, token),
            Some((_, InstrPart::Memory(memory))) => Some((
                map.memory_operands[memory],
                memory::memory_operand(function, &function.memory_operands[memory]),
            )),
            None => blocks::probability(self, token),
        }
    }

    fn operand(self, id: InstrId, index: usize, token: Span) -> Option<(Span, Card)> {
        let FunctionView { text, map, function, .. } = self.view;
        let instr = function.instr(id);
        let operand = map.operands[instr.operand_ids.get(index)?].whole;
        if let Some(Reg::Virtual(vreg)) = instr.reg(index).map(|register| register.reg) {
            let class = function.vregs[vreg]
                .class()
                .filter(|&class| function.env.target.class_name(class) == &text[token]);
            return Some(class.map_or_else(
                || (operand, registers::virtual_register(self, vreg)),
                |class| (token, registers::class(function, class)),
            ));
        }
        Some((operand, operands::operand(instr, index)?))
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

//! Gives an encoded immediate another value, which the user spells as in assembly.

use super::at_cursor::{AtCursor, InstrPart};
use super::{FunctionView, Snapshot};
use crate::analysis::operands::{Description, Notation, OperandRules, Slot, describe};
use crate::base::{Span, TextEdit};
use crate::model::{Environment, Instr};
use crate::targets;

/// A number that encodes something.
pub(crate) struct Encoded<'s> {
    view: FunctionView<'s>,
    slot: Slot<'s>,
    notation: &'static Notation,
    /// Within the function.
    span: Span,
}

impl<'s> Encoded<'s> {
    pub fn at(snapshot: &'s Snapshot, offset: u32) -> Option<Encoded<'s>> {
        let cursor = AtCursor::new(snapshot, offset)?;
        let (view, (id, InstrPart::Operand(index))) = (cursor.view, cursor.instr_part()?) else {
            return None;
        };
        let instr = view.function.instr(id);
        let slot = Slot::in_well_formed(instr, operand_rules(&view.function.env))?.at(index);
        let span = view.map.operands[instr.operand_ids.get(index)?].whole;
        Some(Encoded { view, slot, notation: slot.encoded()?.1, span })
    }

    /// In the file.
    pub fn span(&self) -> Span {
        self.span.shifted(self.view.offset)
    }

    /// Such as "shift".
    pub fn what(&self) -> String {
        self.notation.what_in_sentence()
    }

    /// What it means now, or else its digits.
    pub fn meaning(&self) -> String {
        let meaning = self.slot.imm().and_then(|number| self.notation.spell(self.slot, number));
        meaning.unwrap_or_else(|| self.view.text[self.span].into())
    }

    /// The error says why `wanted` has no encoding.
    pub fn rewrite(&self, wanted: &str) -> Result<TextEdit, String> {
        let number = self.notation.encode(self.slot, wanted)?;
        // The comment in which llc explained the old number would now be wrong.
        let end = comment_after(self.view.text, self.span.end).map_or(self.span.end, |it| it.end);
        Ok(TextEdit::replace(Span { end, ..self.span }, number.to_string())
            .shifted(self.view.offset))
    }
}

pub(super) fn operand_rules(env: &Environment) -> &'static OperandRules {
    &targets::of(env.target).analysis.operands
}

pub(super) fn describe_operands(instr: Instr<'_>) -> Description {
    describe(instr, operand_rules(&instr.function.env))
}

/// The `/* comment */` that follows `offset` on its line.
pub(super) fn comment_after(text: &str, offset: u32) -> Option<Span> {
    let rest = text[offset as usize..].trim_start_matches([' ', '\t']);
    let line = rest.strip_prefix("/*")?.lines().next()?;
    Some(Span::of(&rest[.."/*".len() + line.find("*/")? + "*/".len()], text))
}

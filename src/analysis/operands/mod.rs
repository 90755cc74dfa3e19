//! What each operand is called, and what its number means.
//!
//! A [`Slot`] is one operand of one opcode. Its name comes from the tables, or else from its role.
//! If its number encodes something, the target gives it a [`Notation`], which translates both ways
//! between the number and the words of llc's assembly. Where a meaning is not certain there is none.

mod examples;
mod generic;
mod matching;
mod notation;
mod runs;
mod slot;
mod stack_maps;

pub(crate) use self::examples::Examples;
pub(crate) use self::generic::Layout;
pub(crate) use self::matching::{float_in, integer_in};
pub(crate) use self::notation::Notation;
pub(crate) use self::runs::{Decoded, address_part};
pub(crate) use self::slot::Slot;
use crate::base::Sorting;
use crate::model::Instr;

/// What a target knows of its operands beyond the tables.
pub(crate) struct OperandRules {
    /// How the number in this operand is written in assembly, if it encodes something.
    pub notation: fn(Slot<'_>) -> Option<&'static Notation>,
    /// The role of an operand that neither the tables nor its notation name.
    pub name: fn(Slot<'_>) -> Option<&'static str>,
    /// The meanings of a resolved instruction that no notation gives.
    pub decode: fn(Instr<'_>) -> Vec<Decoded>,
    /// Whether 0 may be invalid in an operand of this opcode. Most numbers are 0, so those of other
    /// opcodes are not looked up at each keystroke.
    pub may_refuse_zero: fn(&str) -> bool,
}

impl OperandRules {
    pub const DEFAULT: OperandRules = OperandRules {
        notation: |_| None,
        name: |_| None,
        decode: |_| Vec::new(),
        may_refuse_zero: |_| false,
    };
}

/// What there is to say of an instruction's explicit operands.
#[derive(Default)]
pub(crate) struct Description {
    /// By index.
    pub names: Vec<Option<&'static str>>,
    /// In the order of the operands.
    pub meanings: Vec<Decoded>,
    /// The indices of the numbers that have their usual value, and need no remark.
    pub usual: Vec<usize>,
}

impl Description {
    pub fn name(&self, index: usize) -> Option<&'static str> {
        *self.names.get(index)?
    }

    pub fn meaning(&self, index: usize) -> Option<&Decoded> {
        let from = self.meanings.partition_point(|decoded| *decoded.operands.end() < index);
        self.meanings.get(from).filter(|decoded| decoded.operands.contains(&index))
    }
}

/// Empty if the instruction has an error or the wrong number of operands, since any of them may
/// then be out of place.
pub(crate) fn describe(instr: Instr<'_>, rules: &OperandRules) -> Description {
    let mut description = Description::default();
    let Some(first) = Slot::in_well_formed(instr, rules) else { return description };
    description.meanings =
        if instr.is_inline_asm() { runs::inline_asm_flags(instr) } else { (rules.decode)(instr) };
    for slot in (0..instr.explicit_count()).map(|index| first.at(index)) {
        description.names.push(slot.name());
        let Some((value, notation)) = slot.encoded() else { continue };
        let is_obvious = notation.is_usual(slot, value);
        description.usual.extend(is_obvious.then_some(slot.index));
        description.meanings.extend(
            notation.spell(slot, value).map(|text| Decoded {
                is_obvious,
                ..Decoded::one(slot.index, notation.what, text)
            }),
        );
    }
    generic::name_inline_asm(instr, &mut description);
    stack_maps::describe(instr, &mut description);
    description.meanings.order_by_key(|decoded| *decoded.operands.end());
    description
}

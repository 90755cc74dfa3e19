//! Meanings that take several operands to spell, such as an address, or that cannot be encoded again.

use std::ops::RangeInclusive;

use crate::model::inline_asm::{self, EFFECTS};
use crate::model::{Instr, OperandKind, Reg};

pub(crate) struct Decoded {
    /// Their indices.
    pub operands: RangeInclusive<usize>,
    /// What sort of thing they spell.
    pub what: &'static str,
    pub text: String,
    /// It can be read off the operands at a glance, and is not worth a hint.
    pub is_obvious: bool,
}

impl Decoded {
    pub fn one(index: usize, what: &'static str, text: impl Into<String>) -> Decoded {
        Decoded { operands: index..=index, what, text: text.into(), is_obvious: false }
    }
}

pub(super) fn inline_asm_flags(instr: Instr<'_>) -> Vec<Decoded> {
    let target = instr.function.env.target;
    let effects = instr.imm(1).map(|bits| {
        let is_intel = |name| name == "attdialect" && bits & 4 != 0;
        let names = EFFECTS
            .iter()
            .filter(|&&(name, bit)| bits & bit == bit && !is_intel(name))
            .map(|effect| effect.0);
        Decoded::one(1, "Effects", names.collect::<Vec<_>>().join(" "))
    });
    let groups = inline_asm::groups(instr).map(|(index, flag)| {
        let class = flag.class_id().and_then(|id| target.class_by_id(id));
        let class =
            class.map_or(String::new(), |class| format!(":{}", target.class_original_name(class)));
        let tie = flag.tied_group().map_or(String::new(), |group| format!(" tiedto:${group}"));
        let count = if flag.operand_count() == 1 {
            String::new()
        } else {
            format!(" ×{}", flag.operand_count())
        };
        Decoded::one(index, "Operand group", format!("{}{class}{tie}{count}", flag.kind()))
    });
    effects.into_iter().chain(groups).collect()
}

/// An operand as a part of an address, or nothing for one that is absent or zero.
pub(crate) fn address_part(instr: Instr<'_>, index: usize) -> Option<String> {
    let function = instr.function;
    Some(match instr.kind(index)? {
        OperandKind::Register(register) if register.reg == Reg::None => return None,
        OperandKind::Immediate(0) => return None,
        OperandKind::Register(register) => function.reg_name(register.reg),
        OperandKind::Immediate(value) => value.to_string(),
        OperandKind::Stack(object) => function.frame.objects[object].spelling(),
        OperandKind::Global(name) => format!("@{}", &function[name]),
        OperandKind::ExternalSymbol(name) => format!("&{}", &function[name]),
        OperandKind::Constant(id) => format!("%const.{id}"),
        OperandKind::JumpTable(id) => format!("%jump-table.{id}"),
        _ => "symbol".into(),
    })
}

//! Puts into words the operands that MIR shows only as numbers.

use std::ops::RangeInclusive;

use super::{spirv_types, ve_addresses, x86_addresses};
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
    fn one(index: usize, what: &'static str, text: impl Into<String>) -> Decoded {
        Decoded { operands: index..=index, what, text: text.into(), is_obvious: false }
    }
}

pub(crate) fn decode(instr: Instr<'_>) -> Vec<Decoded> {
    match instr.function.env.target.name() {
        _ if !instr.is_resolved() => Vec::new(),
        _ if instr.is_inline_asm() => inline_asm_flags(instr),
        "X86" => x86_address(instr).into_iter().chain(x86_condition(instr)).collect(),
        "AArch64" => aarch64_condition(instr).into_iter().collect(),
        "ARM" => arm_condition(instr).into_iter().collect(),
        "SPIRV" => {
            let decoded = spirv_types::decoded_operands(instr).into_iter();
            decoded
                .map(|(operands, text)| Decoded {
                    operands,
                    what: "Meaning",
                    text,
                    is_obvious: false,
                })
                .collect()
        }
        "VE" => ve_address(instr).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn inline_asm_flags(instr: Instr<'_>) -> Vec<Decoded> {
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
fn address_part(instr: Instr<'_>, index: usize) -> Option<String> {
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

/// Base, scale, index, displacement and segment.
fn x86_address(instr: Instr<'_>) -> Option<Decoded> {
    let base = x86_addresses::base(instr)?;
    instr.reg(base + 4)?;
    let scale = instr.imm(base + 1)?;
    let index = address_part(instr, base + 2)
        .map(|index| if scale == 1 { index } else { format!("{scale}*{index}") });
    let parts: Vec<_> = [address_part(instr, base), index, address_part(instr, base + 3)]
        .into_iter()
        .flatten()
        .collect();
    let segment = address_part(instr, base + 4).map_or(String::new(), |segment| segment + ":");
    let sum = if parts.is_empty() { "0".into() } else { parts.join(" + ").replace("+ -", "- ") };
    let is_obvious = parts.len() < 2 && segment.is_empty();
    Some(Decoded {
        operands: base..=base + 4,
        what: "Address",
        text: format!("{segment}[{sum}]"),
        is_obvious,
    })
}

/// As VE's assembly has it: `displacement(index, base)`.
fn ve_address(instr: Instr<'_>) -> Option<Decoded> {
    let address = ve_addresses::address(instr)?;
    let part = |index| address_part(instr, index);
    let registers = match (address.index.and_then(part), part(address.base)) {
        (None, None) => String::new(),
        (Some(index), None) => format!("({index})"),
        (None, Some(base)) if address.index.is_none() => format!("({base})"),
        (index, Some(base)) => format!("({}, {base})", index.unwrap_or_default()),
    };
    let text = part(address.displacement).unwrap_or("0".into()) + &registers;
    Some(Decoded {
        operands: address.base..=address.displacement,
        what: "Address",
        text,
        is_obvious: registers.is_empty(),
    })
}

fn condition(instr: Instr<'_>, index: usize, names: &[&str]) -> Option<Decoded> {
    Some(Decoded::one(index, "Condition", *names.get(usize::try_from(instr.imm(index)?).ok()?)?))
}

fn x86_condition(instr: Instr<'_>) -> Option<Decoded> {
    const NAMES: [&str; 16] =
        ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"];
    // The number of the operand type varies by version, so a known instruction supplies it.
    let target = instr.function.env.target;
    let condition_type = target.instr(target.opcode("JCC_1")?).operands().get(1)?.operand_type();
    let operands = instr.desc()?.operands();
    let is_pseudo_move = instr.name.starts_with("CMOV_");
    let index = operands
        .iter()
        .position(|info| info.operand_type() == condition_type)
        .or(is_pseudo_move.then_some(3))?;
    condition(instr, index, &NAMES)
}

const ARM_CONDITIONS: [&str; 16] = [
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv",
];

fn aarch64_condition(instr: Instr<'_>) -> Option<Decoded> {
    let ends_in_one =
        ["CSEL", "CSINC", "CSINV", "CSNEG", "CCMP", "CCMN", "FCSEL", "FCCMP", "F128CSEL"];
    match instr.name {
        "Bcc" | "BCcc" => condition(instr, 0, &ARM_CONDITIONS),
        name if ends_in_one.iter().any(|prefix| name.starts_with(prefix)) => {
            condition(instr, 3, &ARM_CONDITIONS)
        }
        _ => None,
    }
}

fn arm_condition(instr: Instr<'_>) -> Option<Decoded> {
    let index = instr.desc()?.operands().iter().position(|info| info.is_predicate())?;
    condition(instr, index, &ARM_CONDITIONS)
        .map(|decoded| Decoded { is_obvious: decoded.text == "al", ..decoded })
}

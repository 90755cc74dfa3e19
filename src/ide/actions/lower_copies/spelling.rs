//! Writes moves as llc prints them.

use crate::analysis::copies::{Flags, Instruction, Operand};
use crate::base::Span;
use crate::syntax::body::InstrSyntax;
use crate::tables::Target;

pub(super) fn instruction(target: Target, instruction: &Instruction) -> String {
    let desc = target.instr(instruction.opcode);
    let spell = |operands: &[Operand]| {
        let spelled = operands.iter().map(|&each| {
            let keeps_flag = desc.allows_renaming(each.has(Flags::DEF));
            operand(target, if keeps_flag { each } else { each.with(Flags::RENAMABLE, false) })
        });
        spelled.collect::<Vec<_>>().join(", ")
    };
    let (defs, rest) = instruction.operands.split_at(desc.def_count());
    let equals = if defs.is_empty() { "" } else { " = " };
    let name = target.opcode_name(instruction.opcode);
    format!("{}{equals}{name} {}", spell(defs), spell(rest)).trim_end().into()
}

fn operand(target: Target, operand: Operand) -> String {
    const KEYWORDS: [(Flags, &str); 6] = [
        (Flags::INTERNAL, "internal "),
        (Flags::DEAD, "dead "),
        (Flags::KILLED, "killed "),
        (Flags::UNDEF, "undef "),
        (Flags::EARLY_CLOBBER, "early-clobber "),
        (Flags::RENAMABLE, "renamable "),
    ];
    match operand {
        Operand::Register(register, flags) => {
            let role = match (flags.contains(Flags::IMPLICIT), flags.contains(Flags::DEF)) {
                (true, true) => "implicit-def ",
                (true, false) => "implicit ",
                _ => "",
            };
            let keywords = KEYWORDS.iter().filter(|keyword| flags.contains(keyword.0));
            let keywords: String = keywords.map(|keyword| keyword.1).collect();
            let tie = if flags.contains(Flags::TIED) { "(tied-def 0)" } else { "" };
            format!("{role}{keywords}${}{tie}", target.register_name(register))
        }
        Operand::Immediate(value) => value.to_string(),
        Operand::Explained(value, comment) => format!("{value} /* {comment} */"),
        Operand::Mask(mask) => target.mask_name(mask).into(),
        Operand::Other => "$noreg".into(),
    }
}

/// Adds a `debug-location` or the like to an instruction that has no memory operands.
pub(super) fn append_trailer(line: &mut String, trailer: &str) {
    let has_operands = !InstrSyntax::parse(line, Span::new(0, line.len())).operands.is_empty();
    line.push_str(if has_operands { ", " } else { " " });
    line.push_str(trailer);
}

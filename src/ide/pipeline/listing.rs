//! The instructions of a dump, in the forms by which they are compared with another dump's.

use crate::base::Span;
use crate::syntax::body::{InstrSyntax, RegFlags};
use crate::syntax::lexer::Kind;
use crate::syntax::log::Dump;

pub(super) struct Listed<'t> {
    /// Among the dump's lines, from 0.
    pub line: usize,
    pub slot_index: &'t str,
    /// A slice of the log.
    pub text: &'t str,
    pub opcode: &'t str,
    /// Its opcode and operands, without what many passes touch in passing: flags, classes, block
    /// numbers and memory operands.
    pub essence: String,
    /// The register that it defines first.
    pub result: Option<&'t str>,
    /// Each virtual register, and whether it is defined here.
    pub virtual_registers: Vec<(&'t str, bool)>,
}

pub(super) fn listing<'t>(text: &'t str, dump: &Dump) -> Vec<Listed<'t>> {
    let lines = dump.lines(text).enumerate();
    let body = lines.skip_while(|(_, line)| !line.code.trim_start().starts_with("bb."));
    let listed =
        body.filter(|(_, line)| !line.code.starts_with('#')).filter_map(|(index, line)| {
            let instr = InstrSyntax::parse(text, Span::of(line.code, text));
            let opcode = &text[instr.opcode?];
            let operands =
                instr.defs.iter().chain(&instr.operands).map(|operand| match operand.register {
                    Some(register) => &text[register.name_and_sub_register()],
                    None if text[operand.whole].starts_with("%bb.") => "%bb",
                    None => &text[operand.whole],
                });
            let words = [opcode].into_iter().chain(operands);
            let virtual_registers =
                instr.registers().filter(|it| it.name.kind == Kind::VirtualRegister);
            Some(Listed {
                line: index,
                slot_index: line.slot_index,
                text: &text[instr.whole],
                opcode,
                essence: words.collect::<Vec<_>>().join(" "),
                result: instr.defs.first().and_then(|def| Some(&text[def.register?.name.span])),
                virtual_registers: virtual_registers
                    .map(|it| (&text[it.name.span], it.flags.contains(RegFlags::DEF)))
                    .collect(),
            })
        });
    listed.collect()
}

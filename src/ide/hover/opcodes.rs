use super::markdown::{Card, code};
use crate::base::counted;
use crate::ide::signature_help::Signature;
use crate::model::{Instr, Reg};
use crate::tables::{InstrFlags, PhysReg};

/// A line for each group of the opcodes that every target has: their names, `: `, and a sentence.
const SENTENCES: &str = include_str!("opcodes.txt");

const FLAGS: [(InstrFlags, &str); 17] = [
    (InstrFlags::TERMINATOR, "terminator"),
    (InstrFlags::BRANCH, "branch"),
    (InstrFlags::INDIRECT_BRANCH, "indirect"),
    (InstrFlags::BARRIER, "barrier"),
    (InstrFlags::RETURN, "return"),
    (InstrFlags::CALL, "call"),
    (InstrFlags::DELAY_SLOT, "delay slot"),
    (InstrFlags::MAY_LOAD, "may load"),
    (InstrFlags::MAY_STORE, "may store"),
    (InstrFlags::UNMODELED_SIDE_EFFECTS, "side effects"),
    (InstrFlags::MAY_RAISE_FP_EXCEPTION, "may raise FP exceptions"),
    (InstrFlags::CONVERGENT, "convergent"),
    (InstrFlags::COMMUTABLE, "commutable"),
    (InstrFlags::PREDICABLE, "predicable"),
    (InstrFlags::REMATERIALIZABLE, "rematerializable"),
    (InstrFlags::META, "emits no code"),
    (InstrFlags::PSEUDO, "pseudo"),
];

pub(super) fn opcode(instr: Instr<'_>) -> Option<Card> {
    let desc = instr.desc()?;
    let signature = Signature::explicit(&instr.function.env, instr.opcode?);
    let mut card = Card::showing(&signature.label);
    match (sentence(instr.name), desc.mnemonic()) {
        (Some(sentence), _) => card.line(sentence),
        (None, Some(mnemonic)) => card.line(format_args!(
            "{} instruction, printed as {}",
            instr.function.env.target.name(),
            code(mnemonic)
        )),
        (None, None) => card.line(format_args!("{} instruction", instr.function.env.target.name())),
    }
    let name = |register: &PhysReg| instr.function.reg_name(Reg::Physical(*register));
    card.names("implicit defs", desc.implicit_defs().iter().map(name));
    card.names("implicit uses", desc.implicit_uses().iter().map(name));
    let flags: Vec<_> = FLAGS.iter().filter(|flag| instr.is(flag.0)).map(|flag| flag.1).collect();
    if !flags.is_empty() {
        card.item("flags", flags.join(", "));
    }
    if desc.size() != 0 {
        card.item("size", counted(desc.size(), "byte"));
    }
    Some(card)
}

pub(super) fn sentence(opcode: &str) -> Option<&'static str> {
    let mut entries = SENTENCES.lines().filter_map(|line| line.split_once(": "));
    entries
        .find(|(names, _)| names.split(' ').any(|name| name == opcode))
        .map(|(_, sentence)| sentence)
}

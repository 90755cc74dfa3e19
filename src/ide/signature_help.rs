//! An opcode's operands, and which of them the cursor is on.

use std::fmt::Write;

use super::Snapshot;
use super::at_cursor::AtCursor;
use super::encoded::operand_rules;
use crate::analysis::operands::Slot;
use crate::base::Span;
use crate::model::{Environment, GenericOpcode as Op};
use crate::syntax::body::Statement;
use crate::syntax::lexer::Kind;
use crate::tables::{InstrDesc, InstrFlags, Opcode, OperandKind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    /// Such as `gr32 = ADD32rr gr32(tied-def 0), gr32, implicit-def $eflags`.
    pub label: String,
    /// Where each operand is in the label. `...` stands for any number more.
    pub operands: Vec<Span>,
}

/// The signature of the instruction at `offset`, with the index of the operand there.
pub(crate) fn signature_help(
    snapshot: &Snapshot,
    offset: u32,
) -> Option<(Signature, Option<usize>)> {
    let cursor = AtCursor::new(snapshot, offset).filter(|cursor| cursor.is_in_body())?;
    let (text, offset, env) = (cursor.view.text, cursor.offset, &*cursor.view.function.env);
    let instr = cursor.written_instr();
    let name = instr.opcode?;
    let opcode = env.target.opcode(&text[name])?;
    let typed = cursor.typed_so_far()?;
    let (index, operand) = typed.operand();
    let (signature, desc) = (Signature::new(env, opcode), env.target.instr(opcode));

    let written_defs = instr.defs.len();
    let words =
        || operand.iter().filter(|token| token.kind == Kind::Word).map(|token| &text[token.span]);
    let active = if offset <= name.end {
        Some(index).filter(|&index| index < written_defs.min(desc.def_count()))
    } else if matches!(&typed.statement, Statement::Instr(typed) if typed.double_colon.is_some()) {
        None
    } else if let Some(keyword) = words().find(|word| word.starts_with("implicit")) {
        let written = operand.last().filter(|token| token.kind == Kind::PhysicalRegister);
        let start = format!("{keyword} {}", written.map_or("", |token| &text[token.span]));
        signature
            .operands
            .iter()
            .position(|&operand| signature.label[operand.range()].starts_with(&start))
    } else {
        // A definition may be missing, or may follow the opcode with `def`.
        let is_missing = written_defs == 0
            && !instr.operands.first().is_some_and(|first| text[first.whole].starts_with("def "));
        let index = index + if is_missing { desc.def_count() } else { 0 };
        let index = match index {
            _ if let Some(layout) = slot(env, opcode, 0).layout() => {
                let defs = written_defs.max(desc.def_count());
                desc.def_count() + layout.place(index.saturating_sub(defs))
            }
            _ if desc.is(InstrFlags::VARIADIC) => index.min(desc.operand_count()),
            _ => index,
        };
        Some(index).filter(|&index| index < signature.operands.len())
    };
    Some((signature, active))
}

impl Signature {
    pub(super) fn new(env: &Environment, opcode: Opcode) -> Signature {
        let (target, desc) = (env.target, env.target.instr(opcode));
        let mut signature = Signature::explicit(env, opcode);
        for (keyword, registers) in
            [("implicit-def $", desc.implicit_defs()), ("implicit $", desc.implicit_uses())]
        {
            for &register in registers {
                signature.add_source(desc, |label| {
                    label.extend([keyword, target.register_name(register)])
                });
            }
        }
        signature
    }

    /// Without the implicit operands.
    pub(super) fn explicit(env: &Environment, opcode: Opcode) -> Signature {
        let (target, desc) = (env.target, env.target.instr(opcode));
        let mut signature = Signature { label: String::new(), operands: Vec::new() };
        let first = slot(env, opcode, 0);
        let explicit = |label: &mut String, index: usize| {
            if let Some(name) = first.at(index).name() {
                label.extend([name, ": "]);
            }
            label.push_str(operand_type(env, opcode, index));
            if let Some(def) = desc.operands().get(index).and_then(|operand| operand.tied_to()) {
                _ = write!(label, "(tied-def {def})");
            }
        };
        for index in 0..desc.def_count() {
            signature.add(if index == 0 { "" } else { ", " }, |label| explicit(label, index));
        }
        signature
            .label
            .extend([if desc.def_count() == 0 { "" } else { " = " }, target.opcode_name(opcode)]);
        if let Some(layout) = first.layout() {
            for name in layout.fixed.iter().chain(layout.repeated) {
                signature.add_source(desc, |label| label.push_str(name));
            }
        } else {
            for index in desc.def_count()..desc.operand_count() {
                signature.add_source(desc, |label| explicit(label, index));
            }
        }
        if desc.is(InstrFlags::VARIADIC) {
            signature.add_source(desc, |label| label.push_str("..."));
        }
        signature
    }

    /// Adds an operand after the opcode.
    fn add_source(&mut self, desc: InstrDesc, write: impl FnOnce(&mut String)) {
        self.add(if self.operands.len() == desc.def_count() { " " } else { ", " }, write);
    }

    fn add(&mut self, separator: &str, write: impl FnOnce(&mut String)) {
        self.label.push_str(separator);
        let start = self.label.len();
        write(&mut self.label);
        self.operands.push(Span::new(start, self.label.len()));
    }
}

/// The operands that the tables list, and for a PHI one pair of a value and a block.
pub(super) fn operands_in_signature(env: &Environment, opcode: Opcode) -> usize {
    env.target.instr(opcode).operand_count() + if is_phi(env, opcode) { 2 } else { 0 }
}

fn is_phi(env: &Environment, opcode: Opcode) -> bool {
    matches!(Op::from_name(env.target.opcode_name(opcode)), Op::PHI | Op::G_PHI)
}

/// One word for an explicit operand: its name if that is known, or else what it takes.
pub(super) fn operand_placeholder(env: &Environment, opcode: Opcode, index: usize) -> &'static str {
    slot(env, opcode, index).name().unwrap_or_else(|| operand_type(env, opcode, index))
}

pub(super) fn slot(env: &Environment, opcode: Opcode, index: usize) -> Slot<'_> {
    Slot::declared(env, opcode, operand_rules(env)).at(index)
}

/// One word for what an explicit operand takes.
pub(super) fn operand_type(env: &Environment, opcode: Opcode, index: usize) -> &'static str {
    const TYPES: [&str; 6] = ["type0", "type1", "type2", "type3", "type4", "type5"];
    if let Some(class) = env.subtarget.operand_class(opcode, index) {
        return env.target.class_name(class);
    }
    let desc = env.target.instr(opcode);
    match (
        desc.operands().get(index).map(|operand| operand.kind()),
        Op::from_name(env.target.opcode_name(opcode)),
    ) {
        (Some(OperandKind::GenericType(index)), _) => {
            TYPES.get(usize::from(index)).unwrap_or(&"type")
        }
        _ if takes_block(env, opcode, index) => "block",
        (Some(OperandKind::Immediate | OperandKind::GenericImm(_) | OperandKind::Target), _) => {
            "imm"
        }
        (Some(OperandKind::Register), _) | (_, Op::COPY) => "reg",
        (Some(OperandKind::Memory), _) => "mem",
        (Some(OperandKind::PcRel), _) => "symbol",
        (_, Op::G_ICMP | Op::G_FCMP) => "predicate",
        _ if index < desc.def_count() => "reg",
        (_, Op::PHI | Op::G_PHI) => "value",
        _ if desc.operand_format(index).is_some() => "imm",
        _ if slot(env, opcode, index).notation().is_some() => "imm",
        _ => "operand",
    }
}

/// The tables have no kind for a block, so this is a likelihood: good enough to rank by.
pub(super) fn takes_block(env: &Environment, opcode: Opcode, index: usize) -> bool {
    let desc = env.target.instr(opcode);
    if is_phi(env, opcode) {
        return index > 0 && index.is_multiple_of(2);
    }
    let is_direct_branch = desc.is(InstrFlags::BRANCH) && !desc.is(InstrFlags::INDIRECT_BRANCH);
    let mut candidates = desc.operands().iter().enumerate().filter(|&(index, operand)| {
        !operand.is_predicate() && env.subtarget.operand_class(opcode, index).is_none()
    });
    let with_kind = |kinds: &[OperandKind]| {
        candidates.clone().rfind(|(_, operand)| kinds.contains(&operand.kind()))
    };
    let place = with_kind(&[OperandKind::PcRel]).or(with_kind(&[OperandKind::Unknown]));
    is_direct_branch && place.or(candidates.next_back()).is_some_and(|(place, _)| place == index)
}

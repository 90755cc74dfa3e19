//! Opcodes, each with a snippet of its operands.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::shortlist::{LongList, Shortlist};
use super::{Item, ItemKind};
use crate::base::Sorting;
use crate::ide::signature_help::{Signature, operand_placeholder, operands_in_signature};
use crate::model::{Environment, Function, GenericOpcode as Op};
use crate::tables::Opcode;

/// How much of an instruction is inserted with its opcode.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    /// Operands follow already.
    Name,
    Uses,
    /// The line is empty so far.
    DefsAndUses,
}

/// First those that the function uses most, then those of its stage of compilation, then the rest.
pub(super) fn offer(shortlist: &mut Shortlist<'_>, function: &Function, extent: Extent) {
    let env = &*function.env;
    let target = env.target;
    let describe = |name: &str| {
        let item = Item::new(ItemKind::Opcode);
        let Some(opcode) = target.opcode(name) else { return item };
        let item = item.detail(Signature::new(env, opcode).label);
        if extent == Extent::Name { item } else { item.snippet(snippet(env, opcode, extent)) }
    };

    let mut counts = FxHashMap::<Opcode, u32>::default();
    for opcode in function.instrs.iter().filter_map(|instr| instr.opcode) {
        *counts.entry(opcode).or_default() += 1;
    }
    let mut used: Vec<_> = counts.into_iter().collect();
    used.order_by_key(|&(opcode, count)| (Reverse(count), opcode));
    let used = used.into_iter().map(|(opcode, _)| target.opcode_name(opcode));

    let is_generic =
        !function.properties.selected && function.vregs.iter().any(|vreg| vreg.is_generic());
    let common = env.llvm.generic();
    let generic = common.opcodes().map(|opcode| common.opcode_name(opcode));
    let generic = generic
        .filter(|name| is_generic && name.starts_with("G_") && !name.starts_with("G_ASSERT"));

    // What is typed in full must find room in the list.
    let exact = target.opcode(shortlist.typed).map(|opcode| target.opcode_name(opcode));
    for name in exact
        .into_iter()
        .chain(used)
        .chain([Op::COPY, Op::IMPLICIT_DEF].map(Op::name))
        .chain(generic)
    {
        shortlist.offer("", name, || describe(name));
    }
    shortlist.offer_list("", LongList::Opcodes(target), describe);
}

fn snippet(env: &Environment, opcode: Opcode, extent: Extent) -> String {
    let (name, desc) = (env.target.opcode_name(opcode), env.target.instr(opcode));
    let mut stops = 0;
    let mut operand = |index| {
        stops += 1;
        match (Op::from_name(name), index) {
            (Op::G_ICMP, 1) => format!("intpred(${stops})"),
            (Op::G_FCMP, 1) => format!("floatpred(${stops})"),
            (Op::G_CONSTANT, 1) => format!("${{{stops}:i32 0}}"),
            (Op::G_FCONSTANT, 1) => format!("${{{stops}:float 0.0}}"),
            (generic, 0) if generic.calls_intrinsic() && desc.def_count() == 0 => {
                format!("intrinsic(${stops})")
            }
            _ => format!("${{{stops}:{}}}", operand_placeholder(env, opcode, index)),
        }
    };
    let mut text = String::new();
    if extent == Extent::DefsAndUses && desc.def_count() > 0 {
        text = (0..desc.def_count()).map(&mut operand).collect::<Vec<_>>().join(", ") + " = ";
    }
    text += name;
    let implicit =
        |keyword, register| format!("{keyword} \\${}", env.target.register_name(register));
    let uses = (desc.def_count()..operands_in_signature(env, opcode))
        .map(operand)
        .chain(desc.implicit_defs().iter().map(|&register| implicit("implicit-def", register)))
        .chain(desc.implicit_uses().iter().map(|&register| implicit("implicit", register)));
    for (place, operand) in uses.enumerate() {
        text.extend([if place == 0 { " " } else { ", " }, &operand]);
    }
    text
}

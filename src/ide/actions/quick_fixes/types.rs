//! Fixes that write a register's type, class or bank.

use super::Fix;
use crate::base::TextEdit;
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{lines, register_syntax};
use crate::model::{Constraint, GenericOpcode as Op, Instr, OperandId, OperandKind, VReg};
use crate::syntax::{Llt, Scalar};
use crate::tables::{InstrFlags, OperandKind as Expected, RegClass};

pub(super) fn add_type(view: FunctionView<'_>, def: OperandId, known: Option<Llt>) -> Option<Fix> {
    let vreg = view.function.operands.get(def.index())?.reg()?.vreg()?;
    let (ty, is_certain) = known.map(|ty| (ty, true)).or_else(|| infer_type(view, vreg))?;
    let edit = TextEdit::insert(view.map.operands[def].whole.end, format!("({ty})"));
    let title = format!("Give `{}` the type `{ty}`", view.function.vreg_name(vreg));
    Some(Fix::safe_if(is_certain, title, [edit]))
}

pub(super) fn add_class(view: FunctionView<'_>, vreg: VReg) -> Option<Fix> {
    let function = view.function;
    let (register, name) = (&function.vregs[vreg], function.vreg_name(vreg));
    if register.constraint == Constraint::Generic {
        return Some(set_bank(view, vreg, &db::banks::fact(view.db, view.unit, vreg)?.value));
    }
    let def = register.first_def?;
    let (annotation, is_certain) = match (infer_class(view, vreg), register.ty) {
        (Some((class, is_certain)), _) => {
            (function.env.target.class_name(class).into(), is_certain)
        }
        (None, Some(_)) => ("_".into(), true),
        (None, None) => {
            infer_type(view, vreg).map(|(ty, is_certain)| (format!("_({ty})"), is_certain))?
        }
    };
    // After bank selection, `_` is not among the choices.
    let is_certain =
        is_certain && !(function.properties.banks_selected && annotation.starts_with('_'));
    let edit = lines::add_class(register_syntax(view, def)?, &annotation)?;
    Some(Fix::safe_if(is_certain, format!("Declare `{name}:{annotation}`"), [edit]))
}

/// Rewrites every place that gives `vreg` a bank or `_`.
pub(super) fn set_bank(view: FunctionView<'_>, vreg: VReg, bank: &str) -> Fix {
    let (text, name) = (view.text, view.function.vreg_name(vreg));
    let inline = mentions(view, vreg).filter_map(|(id, _, _)| register_syntax(view, id)?.class);
    let entries = view.map.yaml.root().items(text, "registers");
    let listed = entries
        .filter(|entry| entry.get(text, "id").is_some_and(|id| text[id.content()] == name[1..]));
    let spans = inline.chain(listed.filter_map(|entry| Some(entry.get(text, "class")?.content())));
    Fix::guess(
        format!("Put `{name}` in the bank `{bank}`"),
        spans.map(|span| TextEdit::replace(span, bank)),
    )
}

/// Each operand that names `vreg`, definitions first, with its instruction and its index there.
fn mentions<'s>(
    view: FunctionView<'s>,
    vreg: VReg,
) -> impl Iterator<Item = (OperandId, Instr<'s>, usize)> {
    let uses = db::uses(view.db, view.unit);
    uses.defs[vreg].iter().chain(&uses.uses[vreg]).map(move |&id| {
        let instr = view.function.owner(id);
        (id, instr, id.index() - instr.operand_ids.start.index())
    })
}

/// The largest class that suits every instruction that constrains `vreg`. Failing that, a guess
/// from what it is copied to or from.
fn infer_class(view: FunctionView<'_>, vreg: VReg) -> Option<(RegClass, bool)> {
    let (function, env) = (view.function, &view.function.env);
    let whole = || {
        mentions(view, vreg)
            .filter(|(_, instr, index)| instr.reg(*index).is_some_and(|each| each.sub.is_none()))
    };
    let mut required =
        whole().filter_map(|(_, instr, index)| env.subtarget.operand_class(instr.opcode?, index));
    if let Some(first) = required.next() {
        let common =
            required.try_fold(first, |common, class| env.target.common_subclass(common, class))?;
        let allocatable = |&class: &RegClass| {
            env.target.is_class_allocatable(class) && env.target.has_subclass_eq(common, class)
        };
        // The class may lack a sub-register that some operand names.
        let is_certain = whole().count() == mentions(view, vreg).count();
        return Some(common).filter(allocatable).map(|class| (class, is_certain)).or(env
            .target
            .classes()
            .find(allocatable)
            .map(|class| (class, false)));
    }
    if function.vregs[vreg].ty.is_some()
        || whole().any(|(_, instr, _)| instr.is(InstrFlags::PRE_ISEL_OPCODE))
    {
        return None;
    }
    let copied = whole()
        .filter(|(_, instr, _)| instr.generic == Op::COPY || instr.generic == Op::PHI)
        .find_map(|(_, instr, index)| {
            let other = instr.reg(usize::from(index == 0)).filter(|other| other.sub.is_none())?;
            let holding = |physical| {
                env.target.classes().find(|&class| {
                    env.target.is_class_allocatable(class) && env.target.contains(class, physical)
                })
            };
            other
                .vreg()
                .map_or_else(|| holding(other.physical()?), |other| function.vregs[other].class())
        });
    copied.map(|class| (class, false))
}

/// A type for it, and whether its instructions allow no other.
fn infer_type(view: FunctionView<'_>, vreg: VReg) -> Option<(Llt, bool)> {
    if let Some(ty) = view.function.vregs[vreg].ty {
        return Some((ty, true));
    }
    let all = || mentions(view, vreg).map(|(_, instr, index)| (instr, index));
    let mut forced = all().filter_map(|(instr, index)| forced_type(instr, index));
    if let Some(ty) = forced.next() {
        return Some((ty, forced.all(|other| other == ty)));
    }
    let layout = view.function.env.layout.as_ref();
    let def = all().map(|(instr, _)| instr).find(|instr| instr.generic == Op::G_CONSTANT);
    if let Some(OperandKind::Integer { bits, .. }) = def.and_then(|def| def.kind(1)) {
        // A constant may also be a pointer of its width, in any address space.
        const NARROWEST_POINTER: u32 = 16;
        const ADDRESS_SPACES: u32 = 512;
        let may_be_pointer = layout.map_or(bits >= NARROWEST_POINTER, |layout| {
            (0..ADDRESS_SPACES).any(|space| layout.pointer_bits(space) == bits)
        });
        return Some(match all().find_map(|(instr, index)| address_space(instr, index)) {
            Some(space) => (Llt { scalar: Scalar::Pointer(space), ..Llt::bits_of(bits) }, false),
            None => (Llt::bits_of(bits), !may_be_pointer),
        });
    }
    all().find_map(|(instr, index)| likely_type(instr, index)).map(|ty| (ty, false))
}

/// The address space of the operand, if it is the address of a load or store.
fn address_space(instr: Instr<'_>, index: usize) -> Option<u32> {
    let accesses =
        matches!(instr.generic, Op::G_LOAD | Op::G_SEXTLOAD | Op::G_ZEXTLOAD | Op::G_STORE);
    (accesses && index == 1)
        .then(|| instr.memory().first().and_then(|it| it.address_space).unwrap_or(0))
}

fn likely_type(instr: Instr<'_>, index: usize) -> Option<Llt> {
    match (instr.generic, index) {
        (Op::G_ICMP | Op::G_FCMP, 0) => {
            Some(Llt { scalar: Llt::bits_of(1).scalar, scalar_bits: 1, ..instr.ty(2)? })
        }
        (Op::G_LOAD | Op::G_STORE, 0) => instr.memory().first()?.ty,
        (Op::COPY, _) => {
            let other = instr.reg(usize::from(index == 0))?.physical()?;
            instr.function.env.subtarget.register_bits(other).map(Llt::bits_of)
        }
        _ => None,
    }
}

/// The type that the verifier demands of an operand, given the instruction's others.
fn forced_type(instr: Instr<'_>, index: usize) -> Option<Llt> {
    let mut others = (0..instr.operands().len()).filter(move |&other| other != index);
    match (instr.generic, instr.kind(1)) {
        (Op::COPY | Op::G_PHI, _) if instr.registers().any(|it| it.1.sub.is_some()) => None,
        (Op::COPY | Op::G_PHI, _) => others.find_map(|other| instr.ty(other)),
        (Op::G_FCONSTANT, Some(OperandKind::Float { bits, .. })) => Some(Llt::bits_of(bits)),
        _ => {
            let kind = |index: usize| {
                Some(instr.desc()?.operands().get(index)?.kind())
                    .filter(|kind| matches!(kind, Expected::GenericType(_)))
            };
            let own = kind(index)?;
            others.filter(|&other| kind(other) == Some(own)).find_map(|other| instr.ty(other))
        }
    }
}

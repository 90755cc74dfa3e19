use super::Site;
use super::markdown::{Card, code};
use crate::analysis::reserved::Reservations;
use crate::analysis::{banks, constants};
use crate::base::{Sorting, counted};
use crate::db;
use crate::model::{Function, Reg, VReg};
use crate::tables::{PhysReg, RegClass, Reserved, Section};
use crate::targets;

pub(super) fn virtual_register(site: Site<'_>, vreg: VReg) -> Card {
    let view = site.view;
    let (function, register) = (view.function, &view.function.vregs[vreg]);
    let target = function.env.target;
    let definition = register.first_def.map(|def| function.owner(def));
    let span = definition.map(|instr| view.map.instrs[instr.id].whole);
    let mut card = Card::showing(span.map_or(function.vreg_name(vreg), |span| &view.text[span]));
    let is_id = function.env.conventions.registers_are_ids;
    if let Some(class) = register.class() {
        let bits = function.env.subtarget.class_bits(class).filter(|_| !is_id);
        card.item("class", format_args!("{}{}", code(target.class_name(class)), size(bits)));
    }
    match db::banks::fact(view.db, view.unit, vreg) {
        _ if is_id && register.bank().is_none() => {}
        Some(fact) => card.fact("bank", &fact),
        None if !function.env.knows_target() || !target.knows(Section::Banks) => {}
        None if target.banks().len() == 0 => {
            card.item("bank", format_args!("none: {} has no register banks", target.name()))
        }
        None if register.class().is_some() => card.item("bank", "none: no bank covers its class"),
        None => card.item("bank", "not assigned yet"),
    }
    if let Some(ty) = register.ty {
        card.item("type", code(&ty.to_string()));
    }
    if let Some(fact) = db::spirv_types::fact(view.db, view.unit, vreg) {
        card.fact("SPIR-V type", &fact);
    }
    if let Some(fact) = db::uniformity::fact(view.db, view.unit, vreg) {
        card.fact("uniformity", &fact);
    }
    if let Some(fact) = constants::fact(function, vreg) {
        card.fact("constant", &fact);
    }
    let uses = db::uses(view.db, view.unit).uses[vreg]
        .iter()
        .filter(|&&operand| !function.owner(operand).is_debug());
    let uses = counted(uses.count(), "use");
    match definition.zip(span) {
        Some((instr, span)) => {
            let (line, block) =
                (site.line_number(span.start), code(&function.block_name(instr.block)));
            let times = if register.def_count > 1 {
                format!("{} times, first ", register.def_count)
            } else {
                String::new()
            };
            card.line(format_args!("Defined {times}on line {line}, in {block} · {uses}"));
        }
        None => card.line(format_args!("Never defined · {uses}")),
    }
    card
}

pub(super) fn physical_register(function: &Function, register: PhysReg) -> Option<Card> {
    let (env, target) = (&function.env, function.env.target);
    let name = |register| function.reg_name(Reg::Physical(register));
    if register == PhysReg::NONE {
        return None;
    }
    let mut card = Card::showing(&name(register));
    card.line(format_args!(
        "Physical register of {}{}",
        target.name(),
        size(env.subtarget.register_bits(register))
    ));
    if let Some(bank) = banks::of_physical(env, register) {
        card.item("bank", code(target.bank_name(bank)));
    }
    let smallest = target.minimal_class(register);
    let mut classes: Vec<_> =
        target.classes().filter(|&class| target.contains(class, register)).collect();
    // The classes that people write have the short names; the rest are generated intersections.
    classes.order_by_key(|&class| (target.class_name(class).len(), Some(class) != smallest));
    card.names("classes", classes.into_iter().map(|class| target.class_name(class)));
    let real = |register: &PhysReg| !target.is_artificial(*register);
    card.names(
        "contains",
        target.sub_registers(register).map(|(_, part)| part).filter(real).map(name),
    );
    card.names("part of", target.super_registers(register).filter(real).map(name));
    let rules = &targets::of(target).analysis.registers;
    match Reservations::new(function, rules).get(function, register) {
        _ if target.is_constant(register) => card.item("reserved", "always holds the same value"),
        Reserved::Always => card.item("reserved", "never allocated, and always counted as live"),
        Reserved::Maybe => {
            card.item("reserved", "perhaps, depending on the function's frame or attributes")
        }
        Reserved::Never => {}
    }
    Some(card)
}

pub(super) fn class(function: &Function, class: RegClass) -> Card {
    let (env, target) = (&function.env, function.env.target);
    let mut card = Card::showing(target.class_name(class));
    card.line(format_args!(
        "Register class of {}{}",
        target.name(),
        size(env.subtarget.class_bits(class))
    ));
    if let Some(bank) = banks::of_class(env, class, None) {
        card.item("bank", code(target.bank_name(bank)));
    }
    card.names(
        "registers",
        target.members(class).map(|register| function.reg_name(Reg::Physical(register))),
    );
    card.names("value types", target.class_value_types(class));
    card
}

fn size(bits: Option<u32>) -> String {
    bits.filter(|&bits| bits != 0)
        .map_or(String::new(), |bits| format!(", {}", counted(bits as usize, "bit")))
}

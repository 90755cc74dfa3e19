//! Register operands (`visitMachineOperand`):
//!
//! - A register, or the part of it that is named, is in the class that its opcode wants there.
//! - A generic register has a type, no sub-registers and, as the function's stage demands, a bank
//!   that is wide enough; a selected function has none.
//! - Flags suit the register.

use super::{Context, Verdict, codes};
use crate::model::read::codes::{INVALID_REGISTER_FLAG, MISSING_TYPE, UNDEFINED_VIRTUAL_REGISTER};
use crate::model::{
    Constraint, Fault, Instr, OperandId, Place, Reg, RegFlags, RegOperand, Remedy, VReg,
};
use crate::syntax::Change;
use crate::tables::{InstrDesc, RegClass, Reserved, Section};

/// Tells whether the instruction's later checks can trust its registers.
pub(super) fn check(ctx: &mut Context<'_>, instr: Instr<'_>, desc: InstrDesc) -> bool {
    let function = ctx.function;
    let has_classes = function.env.knows_subtarget()
        && instr.opcode.is_some_and(|opcode| opcode.index() >= function.env.generic_opcodes);
    let (faults_before, mut is_trusted) = (ctx.faults.len(), true);
    for (id, register) in instr.registers() {
        let index = id.index() - instr.operand_ids.start.index();
        let wanted = if has_classes && index < desc.operand_count() {
            ctx.operand_class(instr, index)
        } else {
            None
        };
        let mut verdict = check_flags(ctx, instr, id, register);
        match register.reg {
            Reg::Physical(physical) => {
                if let Some(class) =
                    wanted.filter(|&class| !function.env.target.contains(class, physical))
                {
                    verdict = wrong_class(instr, id, register, "is not in it".into(), class);
                }
            }
            Reg::Virtual(vreg) => match function.vregs[vreg].constraint {
                _ if function.vregs[vreg].has_conflict => is_trusted = false,
                Constraint::Class(class) => {
                    verdict = verdict.and_then(|()| check_class(instr, id, register, class, wanted))
                }
                Constraint::Unknown => is_trusted &= !function.vregs[vreg].is_tainted,
                Constraint::Generic | Constraint::Bank(_) if !suits_stage(ctx, instr, id, vreg) => {
                    is_trusted = false
                }
                Constraint::Generic | Constraint::Bank(_) => {
                    verdict = verdict.and_then(|()| check_generic(instr, id, register, wanted))
                }
            },
            Reg::None | Reg::Unknown => {}
        }
        if let Err(fault) = verdict {
            ctx.faults.push(*fault);
        }
    }
    is_trusted && ctx.faults.len() == faults_before
}

fn check_flags(
    ctx: &Context<'_>,
    instr: Instr<'_>,
    id: OperandId,
    register: RegOperand,
) -> Verdict {
    if !register.has(RegFlags::DEBUG | RegFlags::UNDEF | RegFlags::RENAMABLE) {
        return Ok(());
    }
    let function = ctx.function;
    let is_undef = register.has(RegFlags::UNDEF);
    let (flag, problem) = match register.reg {
        _ if register.has(RegFlags::DEBUG) && (!instr.is_debug() || register.is_def()) => {
            ("debug-use", "is only for the uses of a debug instruction")
        }
        Reg::Virtual(vreg) if is_undef && function.vregs[vreg].is_generic() => {
            ("undef", "is not for a generic register; define one with `G_IMPLICIT_DEF`")
        }
        Reg::Virtual(_) if is_undef && register.is_def() && register.sub.is_none() => {
            ("undef", "on a definition needs a sub-register index")
        }
        Reg::Physical(physical)
            if register.has(RegFlags::RENAMABLE)
                && instr.desc().is_some_and(|desc| desc.allows_renaming(register.is_def()))
                && function.env.knows_subtarget()
                && ctx.reserved(physical) == Reserved::Always =>
        {
            ("renamable", "is not for a reserved register")
        }
        _ => return Ok(()),
    };
    Err(Fault::new(INVALID_REGISTER_FLAG, id, format!("`{flag}` {problem}"))
        .fix(Remedy::RemoveFlag(id, flag))
        .into())
}

fn check_class(
    instr: Instr<'_>,
    id: OperandId,
    register: RegOperand,
    class: RegClass,
    wanted: Option<RegClass>,
) -> Verdict {
    let env = &instr.function.env;
    let subtarget = &env.subtarget;
    if !subtarget.knows(Section::Classes) {
        return Ok(());
    }
    let Some(index) = register.sub else {
        return match wanted.filter(|&wanted| !subtarget.has_subclass_eq(wanted, class)) {
            Some(wanted) => wrong_class(
                instr,
                id,
                register,
                format!("is a `{}`", subtarget.class_name(class)),
                wanted,
            ),
            None => Ok(()),
        };
    };
    let (class_name, index_name) = (subtarget.class_name(class), subtarget.sub_index_name(index));
    let supporting = subtarget.sub_class_with_sub_index(class, index);
    if supporting != Some(class) && env.knows_subtarget() {
        let message = match supporting {
            Some(narrower) => format!(
                "not every `{class_name}` has a `{index_name}`; `{}` does",
                subtarget.class_name(narrower)
            ),
            None => format!("a `{class_name}` has no `{index_name}`"),
        };
        return Err(Fault::new(codes::INVALID_SUB_REGISTER, id, message).into());
    }
    let Some(wanted) = wanted else { return Ok(()) };
    let fits = |outer| {
        subtarget
            .matching_super_class(outer, wanted, index)
            .is_some_and(|fitting| subtarget.has_subclass_eq(fitting, class))
    };
    let outer = match env.chosen_release_has(Change::SubRegisterFitsOwnClass) {
        true => Some(class),
        false => subtarget.largest_legal_super_class(class),
    };
    if outer.is_none_or(fits) {
        return Ok(());
    }
    let message = format!(
        "`{}` needs a `{}` here, but the `{index_name}` of a `{class_name}` need not be one",
        instr.name,
        subtarget.class_name(wanted)
    );
    Err(Fault::new(codes::WRONG_REGISTER_CLASS, id, message)
        .fix(Remedy::InsertCopy(id, wanted))
        .into())
}

#[cold]
fn wrong_class(
    instr: Instr<'_>,
    id: OperandId,
    register: RegOperand,
    state: String,
    wanted: RegClass,
) -> Verdict {
    let function = instr.function;
    let (name, class) = (function.reg_name(register.reg), function.env.target.class_name(wanted));
    let message =
        format!("`{}` needs a register of class `{class}` here, but `{name}` {state}", instr.name);
    let fault = Fault::new(codes::WRONG_REGISTER_CLASS, id, message);
    Err(fault.fix(register.vreg().map(|_| Remedy::InsertCopy(id, wanted))).into())
}

fn check_generic(
    instr: Instr<'_>,
    id: OperandId,
    register: RegOperand,
    wanted: Option<RegClass>,
) -> Verdict {
    if register.sub.is_some() {
        let message = format!(
            "`{}` is generic, so it has no sub-registers",
            instr.function.reg_name(register.reg)
        );
        return Err(Fault::new(codes::INVALID_SUB_REGISTER, id, message).into());
    }
    wanted.map_or(Ok(()), |wanted| wrong_class(instr, id, register, "has no class".into(), wanted))
}

pub(super) fn never_defined(instr: Instr<'_>, id: OperandId, vreg: VReg) -> Fault {
    let message = format!("`{}` is never defined", instr.function.vreg_name(vreg));
    Fault::new(UNDEFINED_VIRTUAL_REGISTER, id, message)
        .fix(instr.is_phi().then_some(Remedy::DefinePhiInput(id)))
}

/// These faults belong to the register, so each is reported once however often it is mentioned.
fn suits_stage(ctx: &mut Context<'_>, instr: Instr<'_>, id: OperandId, vreg: VReg) -> bool {
    let function = ctx.function;
    let (register, properties) = (&function.vregs[vreg], function.properties);
    let name = || function.vreg_name(vreg);
    let fault = match (register.ty, register.bank()) {
        // A debug value may outlive the definition of its register.
        _ if register.def_count == 0
            && instr.name.starts_with("DBG_VALUE")
            && !properties.tracks_debug_values =>
        {
            return true;
        }
        _ if properties.selected => {
            let message = format!("`{}` has no class, which `selected: true` requires", name());
            Fault::new(codes::WRONG_STAGE, id, message).see(Place::Key("selected"), "declared here")
        }
        (None, _) if register.is_tainted => return false,
        (None, _) if register.def_count == 0 => never_defined(instr, id, vreg),
        (None, _) => {
            Fault::new(MISSING_TYPE, id, format!("`{}` is generic, but has no type", name()))
                .fix(register.first_def.map(|def| Remedy::AddType(def, None)))
        }
        (_, None) if properties.banks_selected => {
            let message =
                format!("`{}` has no bank, which `regBankSelected: true` requires", name());
            Fault::new(codes::WRONG_STAGE, id, message)
                .see(Place::Key("regBankSelected"), "declared here")
                .fix(Remedy::AddClass(vreg))
        }
        (Some(ty), Some(bank)) => match function.env.subtarget.bank_bits(bank) {
            Some(most)
                if ty.bits() > most.into() && !ty.scalable && function.env.knows_subtarget() =>
            {
                let bank = function.env.target.bank_name(bank);
                let message = format!(
                    "`{}` has {} bits, but the bank `{bank}` holds at most {most}",
                    name(),
                    ty.bits()
                );
                Fault::new(codes::BANK_TOO_SMALL, id, message)
            }
            _ => return true,
        },
        (Some(_), None) => return true,
    };
    ctx.report_once(fault.code.name, Reg::Virtual(vreg), fault);
    false
}

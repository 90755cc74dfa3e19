//! Operands against their opcode's description (`visitMachineInstrBefore`, `visitMachineOperand`):
//!
//! - There are as many as it declares, or more if it is variadic.
//! - Each is a register, a definition or a use where it says so, and is tied as it says.
//! - Memory operands and flags suit what the opcode does.

use super::{Verdict, codes};
use crate::analysis::operand_types::declared_class;
use crate::base::{Severity, counted};
use crate::model::other_releases::{Namesake, added_operand};
use crate::model::read::codes::INVALID_TIE;
use crate::model::{
    Fault, GenericOpcode, Instr, InstrAttributes, MemoryFlags, OperandKind, Place, Reg, Remedy,
    inline_asm,
};
use crate::tables::{InstrDesc, InstrFlags, OperandInfo, OperandKind as Expected};

/// The later checks rely on this one having passed.
pub(super) fn check_shape(instr: Instr<'_>, desc: InstrDesc) -> Verdict {
    check_count(instr, desc)?;
    let (is_variadic, declared) = (instr.is(InstrFlags::VARIADIC), desc.operands());
    for (index, (operand, &info)) in instr.operands().iter().zip(declared).enumerate() {
        let register = operand.reg();
        // A patchpoint's result is optional.
        let is_result = index < desc.def_count()
            && (instr.generic != GenericOpcode::PATCHPOINT || register.is_some());
        let problem = match register {
            None if is_result => "must be a register that it defines",
            Some(register) if is_result && !register.is_def() && !info.is_optional_def() => {
                "must be a definition, written before `=`"
            }
            _ if is_result => continue,
            _ if is_variadic && index + 1 == declared.len() => "",
            Some(register)
                if register.is_def()
                    && !info.is_optional_def()
                    && !instr.is(InstrFlags::VARIADIC_OPS_ARE_DEFS) =>
            {
                "is read, so it cannot be a definition"
            }
            Some(_) if takes_no_register(instr, info) => "cannot be a register",
            None if info.kind() == Expected::Register
                && !matches!(operand.kind, OperandKind::Stack(_)) =>
            {
                "must be a register"
            }
            _ => "",
        };
        if !problem.is_empty() {
            return Err(Fault::new(
                codes::OPERAND_KIND,
                instr.place(index),
                format!("operand {index} of `{}` {problem}", instr.name),
            )
            .into());
        }
        if info.tied_to().is_some() || register.is_some_and(|it| it.tied_def.is_some()) {
            check_tie(instr, index, info)?;
        }
    }
    check_extra_ties(instr, desc)
}

fn takes_no_register(instr: Instr<'_>, info: OperandInfo) -> bool {
    info.kind() == Expected::Immediate
        || (info.kind() == Expected::PcRel
            && !instr.function.env.conventions.indexes_pc_relative_addresses)
}

fn check_count(instr: Instr<'_>, desc: InstrDesc) -> Verdict {
    let (declared, operands) = (desc.operand_count(), instr.operands());
    let is_variadic = instr.is(InstrFlags::VARIADIC);
    // An implicit operand can stand in for a variadic opcode's last one.
    let least_explicit = declared - usize::from(is_variadic && declared > desc.def_count());
    let is_short = operands.len() < declared
        || (least_explicit > 0 && operands[least_explicit - 1].is_implicit());
    let may_be_extra = |kind| {
        matches!(
            kind,
            OperandKind::Mask(_)
                | OperandKind::CustomMask(_)
                | OperandKind::Metadata(_)
                | OperandKind::McSymbol
        )
    };
    let extra = (declared..operands.len())
        .find(|&index| !operands[index].is_implicit() && !may_be_extra(operands[index].kind));
    let place = match extra.filter(|_| !is_variadic) {
        _ if is_short => Place::Opcode(instr.id),
        Some(index) => instr.place(index),
        None => return Ok(()),
    };
    let (results, written_results) = (desc.def_count(), instr.def_count());
    let message = if written_results != results && !is_variadic {
        format!(
            "`{}` defines {} before its `=`, not {written_results}",
            instr.name,
            counted(results, "register")
        )
    } else {
        let (least, written) = (
            if is_variadic { "at least " } else { "" },
            instr.explicit_count().saturating_sub(results),
        );
        format!(
            "`{}` takes {least}{}, but has {written}",
            instr.name,
            counted(declared - results, "operand")
        )
    };
    Err(with_other_release(instr, desc, Fault::new(codes::OPERAND_COUNT, place, message)).into())
}

/// Adds to a fault in the number of operands, if they are those that another release takes.
#[cold]
fn with_other_release(instr: Instr<'_>, desc: InstrDesc, mut fault: Fault) -> Fault {
    let (env, count) = (&instr.function.env, instr.explicit_count());
    let fits = |other: &Namesake| {
        (other.desc.operand_count(), other.desc.def_count()) == (count, instr.def_count())
            && count != desc.operand_count()
    };
    let Some(other) = env.namesakes(instr.name).into_iter().find(fits) else { return fault };
    let own = env.llvm.version();
    fault.message += &format!(
        ", as in LLVM {}; LLVM {} changed its operands, and this file is read as LLVM {own}",
        other.version,
        if own > other.version { other.version + 1 } else { other.version }
    );
    // Its first source was a number that nothing read.
    let is_sure = instr.generic == GenericOpcode::SUBREG_TO_REG;
    let difference =
        |shorter, longer| if is_sure { Some(1) } else { added_operand(shorter, longer) };
    let (written, wanted) = (other.desc.operands(), desc.operands());
    let remedy = if count > wanted.len() {
        let index = difference(wanted, written).filter(|&index| instr.imm(index).is_some());
        let operand = index.and_then(|index| instr.operand_ids.get(index));
        operand.map(|operand| Remedy::RemoveOperand { operand, is_sure })
    } else {
        let is_number = |&index: &usize| {
            index >= desc.def_count()
                && wanted[index].kind() != Expected::Register
                && declared_class(instr, index).is_none()
        };
        let index = difference(written, wanted).filter(is_number);
        index.map(|index| Remedy::InsertZero { instr: instr.id, index, is_sure })
    };
    fault.fix(remedy)
}

/// The opcode or the text ties this operand.
fn check_tie(instr: Instr<'_>, index: usize, info: OperandInfo) -> Verdict {
    let register = instr.reg(index);
    let written = register.and_then(|register| register.tied_def).map(usize::from);
    let name = instr.name;
    let message = match (info.tied_to(), register) {
        (None, _) => format!("`{name}` does not tie operand {index} to a definition"),
        (Some(def), Some(register)) if written == Some(def) => {
            match (register.reg, instr.reg(def).map(|def| def.reg)) {
                (Reg::Physical(used), Some(defined @ Reg::Physical(other))) if used != other => {
                    format!(
                        "`{name}` overwrites this operand, so it must be `{}`, like the result",
                        instr.function.reg_name(defined)
                    )
                }
                _ => return Ok(()),
            }
        }
        (Some(def), _) => {
            format!("operand {index} of `{name}` must be a register that is tied to operand {def}")
        }
    };
    Err(Fault::new(INVALID_TIE, instr.place(index), message).into())
}

fn check_extra_ties(instr: Instr<'_>, desc: InstrDesc) -> Verdict {
    for (index, operand) in instr.operands().iter().enumerate().skip(desc.operand_count()) {
        if operand
            .reg()
            .and_then(|register| register.tied_def)
            .is_some_and(|def| usize::from(def) < desc.def_count())
            && !operand.is_implicit()
        {
            let message = format!(
                "beyond the operands that `{}` declares, only an implicit one can be tied to its result",
                instr.name
            );
            return Err(Fault::new(INVALID_TIE, instr.place(index), message).into());
        }
    }
    Ok(())
}

pub(super) fn check_traits(instr: Instr<'_>) -> Verdict {
    let name = instr.name;
    if instr.attributes.contains(InstrAttributes::NO_CONVERGENT)
        && !instr.is(InstrFlags::CONVERGENT)
    {
        let message = format!("`{name}` is not convergent, so it cannot be marked `noconvergent`");
        return Err(Fault::new(codes::CONVERGENCE_TOKEN, Place::Opcode(instr.id), message).into());
    }
    if instr.debug_number != 0 && instr.is(InstrFlags::META) {
        let message = format!("`{name}` emits no code, so it cannot have a `debug-instr-number`");
        return Err(Fault::new(codes::DEBUG_INFO, Place::Opcode(instr.id), message).into());
    }
    let accesses = [
        (MemoryFlags::LOAD, InstrFlags::MAY_LOAD, inline_asm::MAY_LOAD, "load"),
        (MemoryFlags::STORE, InstrFlags::MAY_STORE, inline_asm::MAY_STORE, "store"),
    ];
    for (id, memory) in instr.memory_ids.iter().zip(instr.memory()) {
        for (access, flag, effect, verb) in accesses {
            let may = |instr: Instr<'_>| {
                instr.is(flag)
                    || !instr.is_resolved()
                    || (instr.is_inline_asm()
                        && instr.imm(1).is_none_or(|effects| effects & effect != 0))
            };
            let speaks_for_bundle = !instr.is_inside_bundle();
            if memory.flags.contains(access)
                && !may(instr)
                && !(speaks_for_bundle && instr.bundle().any(may))
            {
                let message =
                    format!("`{name}` does not {verb}, but this memory operand says that it does");
                return Err(Fault::new(codes::MEMORY_OPERAND, Place::Memory(id), message).into());
            }
        }
    }
    Ok(())
}

/// A warning on an operand of the wrong kind, where llc does not check that.
#[cold]
pub(super) fn misread(instr: Instr<'_>, index: usize, wanted: &str) -> Fault {
    let message = format!("`{}` needs {wanted}; llc misreads anything else as one", instr.name);
    Fault::new(codes::OPERAND_KIND, instr.place(index), message).with_severity(Severity::Warning)
}

//! The opcodes that every target has, other than generic ones (`visitMachineInstrBefore`).

use super::{Verdict, codes};
use crate::base::Severity;
use crate::model::{Fault, Instr, InstrMarks, OperandKind, Place, Reg};
use crate::syntax::Llt;
use crate::target::tables::{PhysReg, RegClass, SubIndex};

pub(super) fn check(instr: Instr<'_>) -> Verdict {
    match instr.name {
        "COPY" => check_copy(instr),
        "COPY_LANEMASK" => check_lane_mask_copy(instr),
        "INSERT_SUBREG" => check_insert(instr),
        "REG_SEQUENCE" => check_sequence(instr),
        "STATEPOINT" => check_statepoint(instr),
        "DBG_VALUE" | "DBG_VALUE_LIST"
            if instr.operands().len() == 4
                && !instr.marks.contains(InstrMarks::HAS_DEBUG_LOCATION) =>
        {
            Err(Fault::new(
                codes::DEBUG_INFO,
                Place::Opcode(instr.id),
                format!("`{}` needs a `debug-location`", instr.name),
            )
            .into())
        }
        _ => Ok(()),
    }
}

fn check_copy(instr: Instr<'_>) -> Verdict {
    let function = instr.function;
    let Some((to, from)) = instr.reg(0).zip(instr.reg(1)) else {
        let fault = Fault::new(
            codes::OPERAND_KIND,
            instr.place(1),
            "`COPY` needs a register; llc misreads anything else as one",
        );
        return Err(fault.with_severity(Severity::Warning).into());
    };
    let name = |register: Reg| function.reg_name(register);
    let message = match (instr.ty(0), instr.ty(1)) {
        (None, None) => return Ok(()),
        (Some(result), Some(source)) if result.matches(source) => return Ok(()),
        (Some(result), Some(source)) => {
            format!(
                "`COPY` cannot change a type, but `{}` is `{source}` and `{}` is `{result}`",
                name(from.reg),
                name(to.reg)
            )
        }
        (Some(ty), None) | (None, Some(ty)) => {
            let (typed, other) = if instr.ty(0).is_some() { (to, from) } else { (from, to) };
            if other.reg == Reg::None {
                let message = format!(
                    "`COPY` needs a register of `{ty}`'s size; llc may crash looking for that of `$noreg`"
                );
                let fault = Fault::new(
                    codes::COPY_MISMATCH,
                    instr.place(usize::from(instr.ty(0).is_some())),
                    message,
                );
                return Err(fault.with_severity(Severity::Warning).into());
            }
            let is_comparable = to.sub.is_none()
                && from.sub.is_none()
                && !ty.scalable
                && ty.bits() != 0
                && function.env.knows_subtarget();
            match untyped_bits(instr, other.reg, ty)
                .filter(|&bits| is_comparable && bits != 0 && u64::from(bits) != ty.bits())
            {
                Some(bits) => format!(
                    "`COPY` cannot change a size, but `{}` has {bits} bits and `{}` has {}",
                    name(other.reg),
                    name(typed.reg),
                    ty.bits()
                ),
                None => return Ok(()),
            }
        }
    };
    Err(Fault::new(codes::COPY_MISMATCH, instr.place(1), message).into())
}

/// The size of a register with no type, when it is copied to or from a `ty`.
fn untyped_bits(instr: Instr<'_>, register: Reg, ty: Llt) -> Option<u32> {
    let subtarget = &instr.function.env.subtarget;
    match register {
        Reg::Virtual(vreg) => subtarget.class_bits(instr.function.vregs[vreg].class()?),
        Reg::Physical(physical) => match subtarget.register_bits(physical)? {
            bits if u64::from(bits) == ty.bits() => Some(bits),
            bits => class_for_type(instr, physical, ty)
                .map_or(Some(bits), |class| subtarget.class_bits(class)),
        },
        Reg::None | Reg::Unknown => None,
    }
}

/// One register can hold several sizes, as `$xmm0` does.
fn class_for_type(instr: Instr<'_>, register: PhysReg, ty: Llt) -> Option<RegClass> {
    let env = &instr.function.env;
    let target = env.target;
    let holds = |class: &RegClass| {
        target.contains(*class, register)
            && target.class_value_types(*class).any(|name| value_type_is(name, ty))
    };
    let mut classes = target.classes().filter(holds);
    if env.dialect.accepts(crate::syntax::Versions::since(23))
        && let Some(exact) = classes
            .clone()
            .find(|&class| env.subtarget.class_bits(class).map(u64::from) == Some(ty.bits()))
    {
        return Some(exact);
    }
    let first = classes.next()?;
    Some(
        classes.fold(
            first,
            |best, class| if target.has_subclass_eq(best, class) { class } else { best },
        ),
    )
}

/// `name` is a machine value type such as `f32` or `v4i16`.
fn value_type_is(name: &str, ty: Llt) -> bool {
    if name.eq_ignore_ascii_case("untyped") {
        return true;
    }
    let mut numbers = name
        .split(|each: char| !each.is_ascii_digit())
        .filter_map(|digits| digits.parse::<u32>().ok());
    let lanes = if name.starts_with('v') {
        numbers.next().filter(|&lanes| lanes > 1).unwrap_or(0)
    } else {
        0
    };
    !name.starts_with("nx")
        && !ty.holds_pointers()
        && lanes == u32::from(ty.lanes)
        && numbers.next() == Some(ty.scalar_bits)
}

fn check_lane_mask_copy(instr: Instr<'_>) -> Verdict {
    let function = instr.function;
    let class = instr.vreg(1).and_then(|vreg| function.vregs[vreg].class());
    let all_lanes = class.map(|class| function.env.target.class_lane_mask(class));
    let with_sub =
        (0..2).find(|&index| instr.reg(index).is_some_and(|register| register.sub.is_some()));
    let (index, problem) = match (with_sub, instr.kind(2)) {
        (Some(index), _) => (index, "takes no sub-register index"),
        (_, Some(OperandKind::LaneMask(0))) => (2, "must copy at least one lane"),
        (_, Some(OperandKind::LaneMask(mask))) if all_lanes == Some(mask) => {
            (2, "is for some of a register's lanes; use `COPY` for all")
        }
        (_, Some(OperandKind::LaneMask(mask))) if all_lanes.is_some_and(|all| mask > all) => {
            (2, "names lanes that its source lacks")
        }
        _ => return Ok(()),
    };
    Err(Fault::new(
        codes::INVALID_SUB_REGISTER,
        instr.place(index),
        format!("`COPY_LANEMASK` {problem}"),
    )
    .into())
}

fn sub_index(instr: Instr<'_>, index: usize) -> Option<SubIndex> {
    instr.function.env.target.sub_index_by_number(instr.imm(index)?.try_into().ok()?)
}

fn check_insert(instr: Instr<'_>) -> Verdict {
    let function = instr.function;
    let subtarget = &function.env.subtarget;
    let sizes = || {
        let value = instr.reg(2).filter(|_| function.env.knows_subtarget())?;
        let bits = match (value.sub, value.reg, instr.ty(2)) {
            (Some(part), ..) => subtarget.sub_index_bits(part)?.into(),
            (None, _, Some(ty)) => ty.bits(),
            (None, Reg::Virtual(vreg), None) => {
                subtarget.class_bits(function.vregs[vreg].class()?)?.into()
            }
            (None, Reg::Physical(physical), None) => subtarget.register_bits(physical)?.into(),
            _ => return None,
        };
        let slot = sub_index(instr, 3)?;
        Some((bits, slot, u64::from(subtarget.sub_index_bits(slot)?)))
    };
    match sizes().filter(|(bits, _, room)| bits > room) {
        Some((bits, slot, room)) => {
            let message = format!(
                "this has {bits} bits, but `{}` holds only {room}",
                subtarget.sub_index_name(slot)
            );
            Err(Fault::new(codes::INVALID_SUB_REGISTER, instr.place(2), message).into())
        }
        None => Ok(()),
    }
}

fn check_sequence(instr: Instr<'_>) -> Verdict {
    let count = instr.operands().len();
    let wrong = |index, wanted| {
        Err(Fault::new(
            codes::OPERAND_KIND,
            instr.place(index),
            format!("`REG_SEQUENCE` needs {wanted}"),
        )
        .into())
    };
    if count.is_multiple_of(2) {
        let message = "`REG_SEQUENCE` takes pairs of a register and a sub-register index";
        return Err(Fault::new(codes::OPERAND_COUNT, instr.place(count - 1), message).into());
    }
    for index in (1..count).step_by(2) {
        if instr.reg(index).is_none() {
            return wrong(index, "a register here");
        }
        if sub_index(instr, index + 1).is_none() && instr.function.env.knows_target() {
            return wrong(index + 1, "a sub-register index here, such as `%subreg.name`");
        }
    }
    match instr.reg(0) {
        Some(result) if result.physical().is_some() || result.sub.is_some() => {
            wrong(0, "a whole virtual register for its result")
        }
        _ => Ok(()),
    }
}

/// After its results come an id, a size, a count of arguments, the callee and the arguments. The
/// rest is a stack map, in which each number follows a marker.
fn check_statepoint(instr: Instr<'_>) -> Verdict {
    const DIRECT: i64 = 0;
    const INDIRECT: i64 = 1;
    const CONSTANT: i64 = 2;
    let malformed = |index, wanted| {
        Box::new(Fault::new(
            codes::OPERAND_KIND,
            instr.place(index),
            format!("`STATEPOINT` needs {wanted}"),
        ))
    };
    let results = instr.def_count();
    if let Some(index) = (results..results + 3).find(|&index| instr.imm(index).is_none()) {
        return Err(malformed(index, "an immediate here"));
    }
    let count = |index| {
        instr.imm(index).map(|count| count.clamp(0, instr.operands().len() as i64) as usize)
    };
    let mut at = results + 4 + count(results + 2).unwrap_or(0);
    let mut gc_pointers = 0..0;
    // The calling convention and flags stand alone. The deopt values, GC pointers and allocas
    // follow their counts. The GC map is last.
    for field in 0..6 {
        let length = count(at + 1).filter(|_| instr.imm(at) == Some(CONSTANT));
        let length = length
            .ok_or_else(|| malformed(at, "a stack-map constant here: a 2, then its value"))?;
        at += 2;
        let start = at;
        for _ in 0..if (2..5).contains(&field) { length } else { 0 } {
            at += match instr.imm(at) {
                Some(DIRECT) => 3,
                Some(INDIRECT) => 4,
                Some(CONSTANT) => 2,
                _ => 1,
            };
        }
        if field == 3 {
            gc_pointers = start..at;
        }
    }
    let tied: Vec<_> = gc_pointers.filter_map(|index| instr.reg(index)?.tied_def).collect();
    match (0..results).find(|&result| !tied.contains(&(result as u16))) {
        Some(result) => Err(malformed(result, "each result to be tied to one of its GC pointers")),
        None => Ok(()),
    }
}

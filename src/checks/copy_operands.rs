//! The types and sizes that a `COPY` may join, and the lanes of a `COPY_LANEMASK`.

use super::operands::misread;
use super::{Verdict, codes};
use crate::base::Severity;
use crate::model::{Fault, Instr, OperandKind, Reg};
use crate::syntax::{Change, Llt};
use crate::tables::{PhysReg, RegClass, Section};

pub(super) fn check_copy(instr: Instr<'_>) -> Verdict {
    let function = instr.function;
    let Some((to, from)) = instr.reg(0).zip(instr.reg(1)) else {
        return Err(misread(instr, 1, "a register").into());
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
            let has_no_size = match other.reg {
                Reg::Physical(register) => function.env.target.minimal_class(register).is_none(),
                other => other == Reg::None,
            };
            if has_no_size {
                let message = format!(
                    "`COPY` needs a register of `{ty}`'s size; llc may crash looking for that of `{}`",
                    name(other.reg)
                );
                let fault = Fault::new(
                    codes::COPY_MISMATCH,
                    instr.place(usize::from(instr.ty(0).is_some())),
                    message,
                );
                // For `$noreg` it reads outside a table, and is sometimes lucky.
                let severity =
                    if other.reg == Reg::None { Severity::Warning } else { Severity::Error };
                return Err(fault.with_severity(severity).into());
            }
            let is_comparable = to.sub.is_none()
                && from.sub.is_none()
                && !ty.scalable
                && ty.bits() != 0
                && function.env.knows_subtarget()
                && function.env.target.knows(Section::ValueTypes);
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

/// The size of a register with no type, if it must match that of the `ty` it is copied to or from.
fn untyped_bits(instr: Instr<'_>, register: Reg, ty: Llt) -> Option<u32> {
    let subtarget = &instr.function.env.subtarget;
    match register {
        Reg::Virtual(vreg) => subtarget.class_bits(instr.function.vregs[vreg].class()?),
        Reg::Physical(physical) => match subtarget.register_bits(physical)? {
            bits if u64::from(bits) == ty.bits() => Some(bits),
            bits => match class_for_type(instr, physical, ty) {
                None => Some(bits),
                Some(class) if settles_size(instr, class) => None,
                Some(class) => subtarget.class_bits(class),
            },
        },
        Reg::None | Reg::Unknown => None,
    }
}

/// Since `CopySizeFromType`, a class that holds the type is enough. But where a class's size
/// varies, so do its types, and the tables have those of one subtarget only.
fn settles_size(instr: Instr<'_>, class: RegClass) -> bool {
    let env = &instr.function.env;
    env.some_release_has(Change::CopySizeFromType)
        && (!env.subtarget.class_size_varies(class)
            || env.target.class_value_types(class).any(is_untyped))
}

fn is_untyped(value_type: &str) -> bool {
    value_type.eq_ignore_ascii_case("untyped")
}

/// One register can hold several sizes, as `$xmm0` does.
fn class_for_type(instr: Instr<'_>, register: PhysReg, ty: Llt) -> Option<RegClass> {
    let target = instr.function.env.target;
    let holds = |class: &RegClass| {
        target.contains(*class, register)
            && target.class_value_types(*class).any(|name| value_type_is(name, ty))
    };
    let narrower = |best, class| if target.has_subclass_eq(best, class) { class } else { best };
    target.classes().filter(holds).reduce(narrower)
}

/// `name` is a machine value type such as `f32` or `v4i16`.
fn value_type_is(name: &str, ty: Llt) -> bool {
    if is_untyped(name) {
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

pub(super) fn check_lane_mask_copy(instr: Instr<'_>) -> Verdict {
    let function = instr.function;
    let class = instr.reg(1).and_then(|source| match source.reg {
        Reg::Virtual(vreg) => function.vregs[vreg].class(),
        Reg::Physical(register) => function.env.target.minimal_class(register),
        Reg::None | Reg::Unknown => None,
    });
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

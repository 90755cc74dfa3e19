//! The register bank of each register.

use crate::model::{Constraint, Environment, Function, VReg};
use crate::syntax::Llt;
use crate::target::tables::{Bank, PhysReg, RegClass};

/// The bank that is written, or that follows from the class and type.
pub(crate) fn of_virtual(function: &Function, vreg: VReg) -> Option<Bank> {
    let register = &function.vregs[vreg];
    match register.constraint {
        Constraint::Bank(bank) => Some(bank),
        Constraint::Class(class) => of_class(&function.env, class, register.ty),
        Constraint::Generic | Constraint::Unknown => None,
    }
}

/// The bank of the register's smallest class.
pub(crate) fn of_physical(env: &Environment, register: PhysReg) -> Option<Bank> {
    of_class(env, env.target.minimal_class(register)?, None)
}

pub(crate) fn of_class(env: &Environment, class: RegClass, ty: Option<Llt>) -> Option<Bank> {
    if ty.is_some_and(is_boolean) {
        env.target.bank_of_s1_class(class)
    } else {
        env.target.bank_of_class(class)
    }
}

pub(crate) fn is_boolean(ty: Llt) -> bool {
    ty.is_scalar() && ty.scalar_bits == 1
}

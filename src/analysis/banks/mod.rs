//! The register bank of each register: written, implied by its class, or predicted.
//!
//! Prediction retraces RegBankSelect's fast mode, which visits the blocks in reverse postorder and
//! picks each result's bank from what it has picked so far.

pub(crate) mod floats;
mod predict;

pub(crate) use predict::{BankRules, ByUniformity, Choice, Predictions, Selector, Why};

use crate::model::{Constraint, Environment, Function, Reg, VReg};
use crate::syntax::Llt;
use crate::tables::{Bank, PhysReg, RegClass};

pub(crate) fn of_register(function: &Function, reg: Reg) -> Option<Bank> {
    match reg {
        Reg::Virtual(vreg) => of_virtual(function, vreg),
        Reg::Physical(register) => of_physical(&function.env, register),
        Reg::None | Reg::Unknown => None,
    }
}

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

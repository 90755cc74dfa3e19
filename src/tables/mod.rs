//! The facts that the probe reads from an LLVM: opcodes, registers, classes and more.
//!
//! Tables are flat arrays that are used where they lie, so opening them decodes nothing. Every
//! handle is `Copy` and `'static`. An id means something only to the [`Target`] that gave it out.
//! `docs/tables.md` describes the probe and the format.

mod bundled;
mod classes;
pub(crate) mod format;
mod ids;
pub(crate) mod import;
mod instr;
mod llvm;
mod printing;
pub(crate) mod processors;
mod registers;
pub(crate) mod schema;
mod subtarget;
pub(crate) mod tablegen;
mod target;
#[cfg(test)]
mod tests;
mod triple;

pub(crate) use self::{
    ids::{Bank, Mask, Opcode, PhysReg, RegClass, RegUnit, SubIndex},
    instr::{InstrDesc, InstrFlags, OperandInfo, OperandKind},
    llvm::{Intrinsic, Llvm},
    printing::{Format, Position, Switch},
    subtarget::{Reserved, Subtarget},
    target::{IntrinsicUniformity, Section, Target},
    triple::platform_of,
};

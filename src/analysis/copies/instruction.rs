//! Instructions on physical registers, with no more detail than copy lowering needs.

use crate::tables::{Mask, Opcode, PhysReg, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    /// The explicit ones come first.
    pub operands: Vec<Operand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Register(PhysReg, Flags),
    Immediate(i64),
    /// An immediate, with the comment that llc prints after it.
    Explained(i64, &'static str),
    Mask(Mask),
    /// Anything else, which lowering never copies.
    Other,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        const DEF = 1;
        const IMPLICIT = 1 << 1;
        const INTERNAL = 1 << 2;
        const DEAD = 1 << 3;
        const KILLED = 1 << 4;
        const UNDEF = 1 << 5;
        const EARLY_CLOBBER = 1 << 6;
        const RENAMABLE = 1 << 7;
        /// An implicit use that is tied to operand 0.
        const TIED = 1 << 8;
    }
}

pub(crate) fn def(register: PhysReg) -> Operand {
    Operand::Register(register, Flags::DEF)
}

pub(crate) fn read(register: PhysReg) -> Operand {
    Operand::Register(register, Flags::empty())
}

pub(crate) fn undef(register: PhysReg) -> Operand {
    Operand::Register(register, Flags::UNDEF)
}

pub(crate) fn imm(value: i64) -> Operand {
    Operand::Immediate(value)
}

impl Operand {
    pub fn with(self, flag: Flags, is_set: bool) -> Operand {
        match self {
            Operand::Register(register, flags) if is_set => {
                Operand::Register(register, flags | flag)
            }
            Operand::Register(register, flags) => Operand::Register(register, flags - flag),
            _ => self,
        }
    }

    pub fn killed(self, is_killed: bool) -> Operand {
        self.with(Flags::KILLED, is_killed)
    }

    pub fn implicit(self) -> Operand {
        self.with(Flags::IMPLICIT, true)
    }

    pub fn has(self, wanted: Flags) -> bool {
        matches!(self, Operand::Register(_, flags) if flags.intersects(wanted))
    }

    pub fn register(self) -> Option<PhysReg> {
        match self {
            Operand::Register(register, _) if register != PhysReg::NONE => Some(register),
            _ => None,
        }
    }

    pub fn immediate(self) -> Option<i64> {
        match self {
            Operand::Immediate(value) | Operand::Explained(value, _) => Some(value),
            _ => None,
        }
    }

    /// Whether it is `part` or one of its super-registers.
    pub fn covers(self, target: Target, part: PhysReg) -> bool {
        self.register()
            .is_some_and(|it| it == part || target.super_registers(part).any(|wider| wider == it))
    }

    pub fn overlaps(self, target: Target, other: PhysReg) -> bool {
        self.register().is_some_and(|register| target.overlaps(register, other))
    }
}

impl Instruction {
    /// Whether it writes or clobbers any part of `register`.
    pub fn modifies(&self, target: Target, register: PhysReg) -> bool {
        self.operands.iter().any(|&operand| match operand {
            Operand::Mask(mask) => !target.preserves(mask, register),
            _ => operand.has(Flags::DEF) && operand.overlaps(target, register),
        })
    }
}

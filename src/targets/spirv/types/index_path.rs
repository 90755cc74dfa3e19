//! Follows the indices of a GEP, an access chain, an extraction or an insertion.

use super::{Type, TypeId, Types, constant};
use crate::model::Instr;

/// The operands with which an instruction picks a part of a composite.
#[derive(Clone, Copy)]
pub(crate) struct IndexPath<'f> {
    instr: Instr<'f>,
    /// The operand that holds the composite, or points to it.
    pub base: usize,
    pub is_through_pointer: bool,
    first_index: usize,
}

/// Why a path leads nowhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Unknown,
    OutOfRange { operand: usize, index: i64, composite: TypeId, count: u64 },
}

impl<'f> IndexPath<'f> {
    pub fn of(instr: Instr<'f>) -> Option<IndexPath<'f>> {
        // Where the first index steps over whole pointees, it changes no type and is left out.
        let (base, is_through_pointer, first_index) = match instr.intrinsic().unwrap_or(instr.name)
        {
            "llvm.spv.gep" => (3, true, 5),
            "OpPtrAccessChain" | "OpInBoundsPtrAccessChain" => (2, true, 4),
            "OpAccessChain" | "OpInBoundsAccessChain" => (2, true, 3),
            "llvm.spv.extractv" | "OpCompositeExtract" => (2, false, 3),
            "llvm.spv.insertv" => (2, false, 4),
            "OpCompositeInsert" => (3, false, 4),
            _ => return None,
        };
        Some(IndexPath { instr, base, is_through_pointer, first_index })
    }

    /// The type of the part, given that of the base operand.
    pub fn follow(self, types: &Types, base: TypeId) -> Result<TypeId, Stop> {
        let instr = self.instr;
        let start = if self.is_through_pointer { types.pointee(base) } else { Some(base) };
        let mut composite = start.ok_or(Stop::Unknown)?;
        for operand in self.first_index..instr.explicit_count() {
            let index =
                instr.imm(operand).or_else(|| constant(instr.function, instr.vreg(operand)?));
            let within = |count: u64| match index {
                Some(index) if !u64::try_from(index).is_ok_and(|index| index < count) => {
                    Err(Stop::OutOfRange { operand, index, composite, count })
                }
                _ => Ok(()),
            };
            // An address may lie past the end of an array; a value may not.
            let part = match types[composite] {
                Type::Struct(ref members) => {
                    within(members.len() as u64)?;
                    members[index.ok_or(Stop::Unknown)? as usize]
                }
                Type::Array(Some(count), part) if !self.is_through_pointer => {
                    within(count).map(|()| part)?
                }
                Type::Vector(count, part) | Type::Matrix(count, part)
                    if !self.is_through_pointer =>
                {
                    within(count.into()).map(|()| part)?
                }
                Type::Array(_, part)
                | Type::RuntimeArray(part)
                | Type::Vector(_, part)
                | Type::Matrix(_, part) => part,
                _ => return Err(Stop::Unknown),
            };
            composite = types.unrolled(part);
        }
        Ok(composite)
    }
}

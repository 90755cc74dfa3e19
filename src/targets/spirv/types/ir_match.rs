//! Finds the IR value behind a register, and so the type that the IR module assigns to it.
//!
//! Nothing in MIR names that value. But translation keeps the order of a block's instructions, so
//! where both sides have equally many of one operation, the nth is the nth.

use std::collections::BTreeMap;

use super::ir_summary::{Assignment, IrBody, IrValue, without_overloads};
use super::ir_types::IrTypes;
use super::reasons::Reason;
use super::rules::{Evidence, Rank};
use super::solve::fits;
use super::{IrSummary, TypeId, Types};
use crate::analysis::Basis;
use crate::model::{Function, GenericOpcode as Op, Instr, OperandKind, VReg};

pub(super) fn gather(
    function: &Function,
    ir: &IrSummary,
    types: &mut Types,
    evidence: &mut Evidence,
) {
    let mut matcher = Matcher { function, ir, reader: IrTypes::new(ir, types), evidence };
    for instr in function.all_instrs() {
        matcher.global(instr);
        matcher.metadata(instr);
    }
    if let Some(body) = ir.functions.get(&function.name).filter(|body| !body.assignments.is_empty())
    {
        matcher.evidence.ir_assigns_types = true;
        matcher.assign_calls(body);
        matcher.values(body);
        matcher.constants(body);
    }
}

pub(super) fn global_name(instr: Instr<'_>) -> Option<&str> {
    match instr.kind(1)? {
        OperandKind::Global(name) if instr.generic == Op::G_GLOBAL_VALUE => {
            Some(&instr.function[name])
        }
        _ => None,
    }
}

struct Matcher<'a> {
    function: &'a Function,
    ir: &'a IrSummary,
    reader: IrTypes<'a>,
    evidence: &'a mut Evidence,
}

/// A block, an operation, and whether its result is held as a pointer.
type Group<'a> = (usize, &'a str, bool);

impl<'a> Matcher<'a> {
    fn global(&mut self, instr: Instr<'_>) -> Option<()> {
        let value = self.reader.read(self.ir.globals.get(global_name(instr)?)?)?;
        let ty = self.reader.types.pointer(instr.ty(0)?.address_space()?, value)?;
        // llc works out what the pointers inside point to, from the initialiser and the uses.
        let (rank, basis) = match self.reader.types.is_plain(value) {
            true => (Rank::Assigned, Basis::Deduced),
            false => (Rank::Declaration, Basis::Guessed),
        };
        self.evidence.claim(rank, instr.vreg(0)?, ty, basis, Reason::Global(instr.id));
        Some(())
    }

    /// A call that names its type as `!0`, which is how it must be written for llc to read it.
    fn metadata(&mut self, instr: Instr<'_>) -> Option<()> {
        let (vreg, at) = match without_overloads(instr.intrinsic()?) {
            "llvm.spv.assign.type" | "llvm.spv.assign.ptr.type" => (instr.vreg(1)?, 2),
            "llvm.spv.ptrcast" | "llvm.spv.track.constant" => (instr.vreg(0)?, 3),
            _ => return None,
        };
        let OperandKind::Metadata(Some(number)) = instr.kind(at)? else { return None };
        let mut ty = self.reader.read(self.ir.metadata.get(&number)?)?;
        if let Some(address_space) = instr.imm(at + 1) {
            ty = self.reader.types.pointer(address_space.try_into().ok()?, ty)?;
        }
        self.evidence.claim(Rank::Assigned, vreg, ty, Basis::Deduced, Reason::Assigned);
        Some(())
    }

    /// The calls are in the body too until the pre-legalizer, with unreadable types.
    fn assign_calls(&mut self, body: &'a IrBody) {
        let calls: Vec<_> = self
            .function
            .all_instrs()
            .filter(|instr| {
                let name = instr.intrinsic().map(without_overloads);
                matches!(name, Some("llvm.spv.assign.type" | "llvm.spv.assign.ptr.type"))
            })
            .collect();
        if calls.len() == body.assignments.len() {
            for (call, assignment) in calls.into_iter().zip(&body.assignments) {
                let is_global = |&vreg: &VReg| {
                    let def = self.function.vregs[vreg].first_def;
                    def.is_some_and(|def| self.function.owner(def).generic == Op::G_GLOBAL_VALUE)
                };
                if let Some(vreg) = call.vreg(1).filter(|vreg| !is_global(vreg)) {
                    self.assign(vreg, assignment, Basis::Deduced);
                }
            }
        }
    }

    fn values(&mut self, body: &'a IrBody) {
        let has_same_blocks = body.block_count == self.function.blocks.len();
        let block = |index| if has_same_blocks { index } else { 0 };
        let mut groups = BTreeMap::<Group<'_>, (Vec<VReg>, Vec<&IrValue>)>::new();
        for instr in self.function.all_instrs() {
            if let (Some(operation), Some(vreg)) = (ir_operation(instr), instr.vreg(0)) {
                let is_pointer =
                    instr.intrinsic().is_none() && instr.ty(0).is_some_and(|llt| llt.is_pointer());
                let group = (block(instr.block.index()), operation, is_pointer);
                groups.entry(group).or_default().0.push(vreg);
            }
        }
        for value in &body.values {
            let Assignment { address_space, text, .. } = &body.assignments[value.assignment];
            let is_pointer = !value.operation.starts_with("llvm.")
                && (address_space.is_some()
                    || text.starts_with("ptr")
                    || text.starts_with("target"));
            let group = (block(value.block), &*value.operation, is_pointer);
            groups.entry(group).or_default().1.push(value);
        }
        for (vregs, mut values) in groups.into_values() {
            let assignment = |value: &IrValue| &body.assignments[value.assignment];
            let are_alike =
                values.windows(2).all(|pair| assignment(pair[0]) == assignment(pair[1]));
            if are_alike {
                values.truncate(vregs.len());
            } else if values.len() != vregs.len() {
                values.retain(|value| !value.is_redundant);
            }
            if values.len() == vregs.len() {
                for (vreg, value) in vregs.into_iter().zip(values) {
                    self.assign(vreg, assignment(value), Basis::Deduced);
                }
            }
        }
    }

    /// Null and undefined pointers, of which there is one register for each address space.
    fn constants(&mut self, body: &'a IrBody) {
        let mut assigned = BTreeMap::<_, (&Assignment, Basis)>::new();
        for assignment in &body.assignments {
            let Some(constant) = &assignment.constant else { continue };
            let key = (self.reader.read(constant), constant.ends_with("null"));
            let (first, basis) = assigned.entry(key).or_insert((assignment, Basis::Deduced));
            if *first != assignment {
                *basis = Basis::Guessed;
            }
        }
        for instr in self.function.all_instrs() {
            let address_space = instr.ty(0).and_then(|llt| llt.address_space());
            if let (Op::G_CONSTANT | Op::G_IMPLICIT_DEF, Some(vreg), Some(address_space)) =
                (instr.generic, instr.vreg(0), address_space)
            {
                let byte = self.reader.types.integer(8);
                let key = (
                    self.reader.types.pointer(address_space, byte),
                    instr.generic == Op::G_CONSTANT,
                );
                if let Some(&(assignment, basis)) = assigned.get(&key) {
                    self.assign(vreg, assignment, basis);
                }
            }
        }
    }

    fn assign(&mut self, vreg: VReg, assignment: &'a Assignment, basis: Basis) {
        let Some(ty) = self.assigned_type(assignment) else { return };
        let types = &*self.reader.types;
        if fits(self.function, types, ty, vreg) {
            let is_number = types[types.component(ty)].bits().is_some();
            let rank = if is_number { Rank::Hint } else { Rank::Assigned };
            self.evidence.claim(rank, vreg, ty, basis, Reason::Assigned);
        }
    }

    fn assigned_type(&mut self, assignment: &'a Assignment) -> Option<TypeId> {
        let ty = self.reader.read(&assignment.text)?;
        assignment.address_space.map_or(Some(ty), |space| self.reader.types.pointer(space, ty))
    }
}

/// What the IR calls the operation, for those whose opcode leaves the result's type open.
fn ir_operation(instr: Instr<'_>) -> Option<&str> {
    if instr.def_count() != 1 {
        return None;
    }
    Some(match instr.generic {
        Op::G_LOAD => "load",
        Op::G_PHI => "phi",
        Op::G_SELECT => "select",
        Op::G_FREEZE => "freeze",
        Op::G_INTTOPTR => "inttoptr",
        Op::G_ADDRSPACE_CAST => "addrspacecast",
        Op::G_PTRMASK => "llvm.ptrmask",
        Op::G_STACKSAVE => "llvm.stacksave",
        opcode if opcode.is_atomic_rmw() => "atomicrmw",
        _ => without_overloads(instr.intrinsic()?),
    })
}

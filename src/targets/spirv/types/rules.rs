//! What each instruction says about the types of its registers.
//!
//! The links include those of LLVM's post-legalizer. That pass starts with most registers typed
//! already, so here an opcode's own kind comes first: `G_FPTOSI` gives an integer.

use super::opcodes::{self, Family, Kind};
use super::reasons::Reason;
use super::{Finding, Type, TypeId, Types};
use crate::analysis::Basis;
use crate::model::{Function, GenericOpcode as Op, Instr, InstrId, OperandKind, VReg};
use crate::syntax::{FloatFormat, Llt, Scalar};

#[derive(Default)]
pub(super) struct Evidence {
    pub claims: Vec<(Rank, VReg, Finding)>,
    pub links: Vec<Link>,
    /// The IR says what pointers point to, so one that it cannot be matched with is uncertain.
    pub ir_assigns_types: bool,
}

/// The order in which evidence is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Written,
    /// The IR, where only it can know: for pointers, aggregates and opaque types.
    Assigned,
    Opcode,
    Operands,
    /// A register class, or the IR for a number. The body may have been edited since.
    Hint,
    Uses,
    /// A global's type where it leaves open what its pointers point to.
    Declaration,
}

/// The type of `to` follows from that of `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    pub from: VReg,
    pub to: VReg,
    pub step: Step,
    pub instr: InstrId,
    /// `instr` uses `to`, rather than defining it.
    pub is_backward: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Same,
    /// The same component, in the shape of the register's low-level type.
    Reshape,
    Pointee,
    PointerTo,
    /// The same pointee, in the register's own address space.
    Recast,
    /// What the instruction's indices pick.
    Index,
}

impl Evidence {
    pub fn claim(&mut self, rank: Rank, vreg: VReg, ty: TypeId, basis: Basis, reason: Reason) {
        self.claims.push((rank, vreg, Finding { ty, basis, reason, rival: None }));
    }
}

pub(super) fn gather(function: &Function, types: &mut Types) -> Evidence {
    let mut evidence = Evidence::default();
    for instr in function.all_instrs() {
        Rules { instr, types, evidence: &mut evidence }.apply();
    }
    for (vreg, register) in function.vregs.iter_enumerated() {
        let Some(llt) = register.ty else { continue };
        let (kind, reason) = match (class_name(function, vreg), llt.scalar) {
            (_, Scalar::Float(_)) => (Kind::Float, Reason::LowLevelType),
            (_, Scalar::Bits | Scalar::Integer) if llt.scalar_bits == 1 => {
                (Kind::Bool, Reason::LowLevelType)
            }
            ("fid" | "vfid", _) => (Kind::Float, Reason::Class),
            ("vid", _) => (Kind::Integer, Reason::Class),
            _ => continue,
        };
        if let Some((ty, basis)) = of_kind(types, kind, llt) {
            evidence.claim(Rank::Hint, vreg, ty, basis, reason);
        }
    }
    evidence
}

pub(super) fn class_name(function: &Function, vreg: VReg) -> &'static str {
    function.vregs[vreg].class().map_or("", |class| function.env.target.class_name(class))
}

/// The type of this kind that has the width and shape of `llt`.
pub(super) fn of_kind(types: &mut Types, kind: Kind, llt: Llt) -> Option<(TypeId, Basis)> {
    let mut basis = Basis::Deduced;
    let component = match (kind, llt.scalar, llt.scalar_bits) {
        (_, Scalar::Pointer(_), _) | (_, _, 0) => return None,
        (Kind::Bool, ..) => types.intern(Type::Bool),
        (Kind::Integer, _, bits) => types.integer(bits),
        (Kind::Float, Scalar::Float(FloatFormat::Brain), _) => types.intern(Type::BrainFloat),
        (Kind::Float, Scalar::Bits, 16) if let Some(brain) = types.find(&Type::BrainFloat) => {
            basis = Basis::Guessed;
            types.find(&Type::Float(16)).unwrap_or(brain)
        }
        (Kind::Float, _, bits) => types.intern(Type::Float(bits)),
    };
    Some((types.shaped(component, llt), basis))
}

struct Rules<'a> {
    instr: Instr<'a>,
    types: &'a mut Types,
    evidence: &'a mut Evidence,
}

impl Rules<'_> {
    fn apply(&mut self) {
        let instr = self.instr;
        if opcodes::declares_type(instr) {
            return self.written(0, 0);
        }
        if instr.name.starts_with("Op") && instr.def_count() == 1 {
            self.written(0, 1);
        }
        if let Some(family) = opcodes::family(instr) {
            return self.family(family);
        }
        let (defs, end) = (instr.def_count(), instr.explicit_count());
        match instr.generic {
            Op::COPY | Op::G_FREEZE | Op::G_CONSTANT_FOLD_BARRIER => {
                self.both_ways(0, 1, Step::Same)
            }
            Op::PHI | Op::G_PHI => {
                (1..end).step_by(2).for_each(|at| self.both_ways(0, at, Step::Same))
            }
            Op::G_BUILD_VECTOR
            | Op::G_CONCAT_VECTORS
            | Op::G_SPLAT_VECTOR
            | Op::G_SHUFFLE_VECTOR => {
                (1..end).for_each(|index| self.both_ways(0, index, Step::Reshape));
            }
            Op::G_UNMERGE_VALUES => {
                (0..defs).for_each(|def| self.both_ways(def, defs, Step::Reshape))
            }
            Op::G_EXTRACT_VECTOR_ELT | Op::G_EXTRACT_SUBVECTOR => self.lanes(1..2),
            Op::G_INSERT_VECTOR_ELT | Op::G_INSERT_SUBVECTOR => self.lanes(1..3),
            Op::G_LOAD | Op::G_STORE => self.access(1, 0),
            Op::G_ADDRSPACE_CAST | Op::G_PTR_ADD | Op::G_PTRMASK => self.link(0, 1, Step::Recast),
            Op::G_FFREXP => {
                self.implied(0, Kind::Float);
                self.implied(1, Kind::Integer);
            }
            opcode
                if opcode.is_atomic_rmw()
                    || matches!(
                        opcode,
                        Op::G_ATOMIC_CMPXCHG | Op::G_ATOMIC_CMPXCHG_WITH_SUCCESS
                    ) =>
            {
                self.both_ways(0, defs + 1, Step::Same);
                self.access(defs, 0);
            }
            _ => self.spirv_operation(instr.intrinsic().unwrap_or(instr.name)),
        }
    }

    /// `name` is one of the target's opcodes or intrinsics.
    fn spirv_operation(&mut self, name: &str) {
        match name {
            "ASSIGN_TYPE" => [0, 1].into_iter().for_each(|index| self.written(index, 2)),
            "llvm.spv.extractelt" => self.lanes(2..3),
            "llvm.spv.insertelt" => self.lanes(2..4),
            "OpLoad" | "llvm.spv.load" => self.access(2, 0),
            "OpStore" => self.access(0, 1),
            "llvm.spv.store" => self.access(2, 1),
            "llvm.spv.init.global" => self.access(1, 2),
            "llvm.spv.generic.cast.to.ptr.explicit" => self.link(0, 2, Step::Recast),
            "llvm.spv.gep" => self.link(0, 3, Step::Index),
            "llvm.spv.extractv" => self.link(0, 2, Step::Index),
            "llvm.spv.insertv" | "llvm.spv.track.constant" | "llvm.spv.expect" => {
                self.both_ways(0, 2, Step::Same);
            }
            "OpReturnValue" => self.returned(),
            _ => self.shader_intrinsic(name.strip_prefix("llvm.spv.").unwrap_or_default()),
        }
    }

    fn family(&mut self, family: Family) {
        let instr = self.instr;
        let (first, end) = (opcodes::first_value(instr), instr.explicit_count());
        let (from, to) = match family {
            Family::Arithmetic(kind) => {
                (first..end).for_each(|index| self.both_ways(0, index, Step::Same));
                (Some(kind), Some(kind))
            }
            Family::Comparison(kind) => {
                self.both_ways(first, first + 1, Step::Same);
                (Some(kind), Some(Kind::Bool))
            }
            Family::Conversion { from, to } => (from, to),
            Family::Select => {
                (first + 1..end).for_each(|index| self.both_ways(0, index, Step::Same));
                (None, None)
            }
        };
        // The low-level types around a selected instruction are often mere placeholders.
        if !instr.is_generic() {
            return;
        }
        if let (Some(OperandKind::Float { bits: 16, literal }), Some(vreg)) =
            (instr.kind(1), instr.vreg(0))
            && let Some(("0x", rest)) = instr.function[literal].split_at_checked(2)
        {
            let ty = if rest.starts_with('R') { Type::BrainFloat } else { Type::Float(16) };
            let (ty, reason) = (self.types.intern(ty), Reason::Result(instr.id, Kind::Float));
            return self.evidence.claim(Rank::Opcode, vreg, ty, Basis::Deduced, reason);
        }
        if let Some(kind) = to {
            (0..instr.def_count()).for_each(|def| self.implied(def, kind));
        }
        if let Some(kind) = from {
            self.implied(first, kind);
        }
    }

    fn shader_intrinsic(&mut self, name: &str) {
        match name {
            "cross" | "degrees" | "distance" | "faceforward" | "frac" | "lerp" | "length"
            | "normalize" | "reflect" | "refract" | "rsqrt" | "saturate" | "smoothstep"
            | "step" | "fdot" | "radians" | "nclamp" => self.implied(0, Kind::Float),
            "sdot"
            | "udot"
            | "uclamp"
            | "sclamp"
            | "sign"
            | "firstbituhigh"
            | "firstbitshigh"
            | "firstbitlow"
            | "thread.id"
            | "group.id"
            | "thread.id.in.group"
            | "flattened.thread.id.in.group" => self.implied(0, Kind::Integer),
            _ if name.starts_with("wave.reduce.") || name == "wave.readlane" => {
                self.both_ways(0, 2, Step::Same);
            }
            _ => {}
        }
    }

    /// The operands in `vectors` hold lanes of the result, and the next one is an index.
    fn lanes(&mut self, vectors: std::ops::Range<usize>) {
        self.implied(vectors.end, Kind::Integer);
        vectors.for_each(|index| self.both_ways(0, index, Step::Reshape));
    }

    fn access(&mut self, pointer: usize, value: usize) {
        self.link(value, pointer, Step::Pointee);
        self.link(pointer, value, Step::PointerTo);
    }

    fn returned(&mut self) {
        if let (Some(vreg), Some(ty)) = (self.instr.vreg(0), self.types.returned()) {
            self.evidence.claim(Rank::Uses, vreg, ty, Basis::Deduced, Reason::Returned);
        }
    }

    /// Operand `index` has the type that operand `type_index` names.
    fn written(&mut self, index: usize, type_index: usize) {
        let ty = self.instr.vreg(type_index).and_then(|vreg| self.types.declared_by(vreg));
        if let (Some(vreg), Some(ty)) = (self.instr.vreg(index), ty) {
            self.evidence.claim(Rank::Written, vreg, ty, Basis::Written, Reason::Written);
        }
    }

    fn implied(&mut self, index: usize, kind: Kind) {
        let instr = self.instr;
        let (Some(vreg), Some(llt)) = (instr.vreg(index), instr.ty(index)) else { return };
        let Some((ty, basis)) = of_kind(self.types, kind, llt) else { return };
        let (rank, reason) = match self.is_def(index) {
            true => (Rank::Opcode, Reason::Result(instr.id, kind)),
            false => (Rank::Uses, Reason::Operand(instr.id, kind)),
        };
        self.evidence.claim(rank, vreg, ty, basis, reason);
    }

    fn both_ways(&mut self, one: usize, other: usize, step: Step) {
        self.link(one, other, step);
        self.link(other, one, step);
    }

    fn link(&mut self, to: usize, from: usize, step: Step) {
        let is_backward = !self.is_def(to);
        if let (Some(to), Some(from)) = (self.instr.vreg(to), self.instr.vreg(from)) {
            self.evidence.links.push(Link { from, to, step, instr: self.instr.id, is_backward });
        }
    }

    fn is_def(&self, index: usize) -> bool {
        self.instr.reg(index).is_some_and(|register| register.is_def())
    }
}

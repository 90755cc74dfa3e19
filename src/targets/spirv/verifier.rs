//! SPIR-V types that contradict each other. llc's verifier knows nothing of them, so it loads such
//! a function and emits a module that is not valid.
//!
//! - The operands of arithmetic, comparisons, conversions, selects and PHIs agree with the opcode
//!   and with each other, and a returned value agrees with the function.
//! - A result type is one that the instruction can give.
//! - A constant index picks a member that exists.
//!
//! Guesses are never held against the text. Nor are pointers: llc casts them as it needs.

use std::cell::LazyCell;

use index_vec::{IndexVec, index_vec};

use super::types::opcodes::{self, Family, Kind};
use super::types::{IndexPath, SpirvTypes, Stop, Type, TypeId};
use crate::base::declare_codes;
use crate::model::{Fault, Function, GenericOpcode as Op, Instr, InstrId, Place};

declare_codes! {
    SPIRV_OPERAND_TYPE: Warning = "spirv-operand-type";
    SPIRV_RESULT_TYPE: Warning = "spirv-result-type";
    SPIRV_INDEX_OUT_OF_RANGE: Warning = "spirv-index-out-of-range";
}

pub(crate) fn check(function: &Function, known: &SpirvTypes) -> Vec<Fault> {
    // The post-legalizer makes integers of the unused lanes of a split vector; selection drops them.
    let may_have_leftovers = known.is_translated && function.properties.legalized;
    let needed = LazyCell::new(|| needed_instrs(function));
    let faults = function.all_instrs().filter(|instr| instr.is_resolved()).filter_map(|instr| {
        let fault = Check { instr, known }.run()?;
        (!may_have_leftovers || instr.name.starts_with("Op") || needed[instr.id]).then_some(fault)
    });
    faults.collect()
}

/// Those without results, the selected ones, and all that they depend on.
fn needed_instrs(function: &Function) -> IndexVec<InstrId, bool> {
    let mut needed = index_vec![false; function.instrs.len()];
    let is_root = |instr: &Instr<'_>| instr.def_count() == 0 || instr.name.starts_with("Op");
    let mut stack: Vec<_> = function.all_instrs().filter(is_root).collect();
    while let Some(instr) = stack.pop() {
        if !std::mem::replace(&mut needed[instr.id], true) {
            let used = instr.registers().filter_map(|(_, register)| register.vreg());
            stack.extend(used.filter_map(|vreg| function.only_def(vreg)));
        }
    }
    needed
}

#[derive(Clone, Copy)]
struct Check<'a> {
    instr: Instr<'a>,
    known: &'a SpirvTypes,
}

impl Check<'_> {
    /// The instruction's first fault; any others are likely to follow from it.
    fn run(self) -> Option<Fault> {
        let instr = self.instr;
        if let Some(path) = IndexPath::of(instr) {
            return self.indexing(path);
        }
        if let Some(family) = opcodes::family(instr) {
            return self.family(family);
        }
        let end = instr.explicit_count();
        match instr.generic {
            Op::PHI | Op::G_PHI => self.all_alike((1..end).step_by(2)),
            Op::G_BUILD_VECTOR => self.lanes(1..end),
            Op::G_SHUFFLE_VECTOR | Op::G_INSERT_VECTOR_ELT => self.lanes(1..3),
            Op::G_EXTRACT_VECTOR_ELT => self.lanes(1..2),
            _ => self.spirv_operation(instr.intrinsic().unwrap_or(instr.name)),
        }
    }

    /// `name` is one of the target's opcodes or intrinsics.
    fn spirv_operation(self, name: &str) -> Option<Fault> {
        match name {
            "llvm.spv.extractelt" | "OpVectorExtractDynamic" => self.lanes(2..3),
            "llvm.spv.insertelt" | "OpVectorInsertDynamic" | "OpVectorShuffle" => self.lanes(2..4),
            "OpReturnValue" => {
                let returned = self.known.types.returned()?;
                self.operand_is(0, returned, || "the function returns".into())
            }
            _ => None,
        }
    }

    fn family(self, family: Family) -> Option<Fault> {
        let (first, end) = (opcodes::first_value(self.instr), self.instr.explicit_count());
        let takes = |kind| (first..end).find_map(|index| self.takes(index, kind));
        match family {
            Family::Arithmetic(kind) => {
                takes(kind).or_else(|| self.all_alike(first..end)).or_else(|| self.gives(kind))
            }
            Family::Comparison(kind) => {
                takes(kind).or_else(|| self.agree(first..end)).or_else(|| self.gives(Kind::Bool))
            }
            Family::Conversion { from, to } => {
                from.and_then(|kind| self.takes(first, kind)).or_else(|| self.gives(to?))
            }
            Family::Select => self.all_alike(first + 1..end),
        }
    }

    fn indexing(self, path: IndexPath<'_>) -> Option<Fault> {
        let base = self.certain(path.base)?;
        let part = match path.follow(&self.known.types, base) {
            Ok(part) => part,
            Err(Stop::Unknown) => return None,
            Err(Stop::OutOfRange { operand, index, composite, count }) => {
                let range = match count {
                    0 => "it is empty".into(),
                    _ => format!("its indices go from 0 to {}", count - 1),
                };
                let message = format!("`{}` has no member {index}: {range}", self.spell(composite));
                return Some(Fault::new(
                    SPIRV_INDEX_OUT_OF_RANGE,
                    self.instr.place(operand),
                    message,
                ));
            }
        };
        let source = || format!("that member of {} is", self.name(path.base));
        match self.instr.name {
            _ if path.is_through_pointer => None,
            "OpCompositeInsert" => self
                .operand_is(2, part, source)
                .or_else(|| self.result_is(base, || format!("{} is", self.name(path.base)))),
            _ if self.instr.intrinsic() == Some("llvm.spv.insertv") => {
                self.operand_is(3, part, source)
            }
            _ => self.result_is(part, source),
        }
    }

    /// The operands and the result have one type.
    fn all_alike(self, operands: impl Iterator<Item = usize> + Clone) -> Option<Fault> {
        self.agree(operands.clone()).or_else(|| {
            let (index, ty) = self.typed(operands).next()?;
            self.result_is(ty, || format!("{} is", self.name(index)))
        })
    }

    fn agree(self, operands: impl Iterator<Item = usize>) -> Option<Fault> {
        let mut typed = self.typed(operands);
        let (first, ty) = typed.next()?;
        let fault = typed.find_map(|(index, _)| {
            self.operand_is(index, ty, || format!("{} is", self.name(first)))
        });
        Some(fault?.see(self.instr.place(first), format!("this is `{}`", self.spell(ty))))
    }

    /// The operands and the result have one component type.
    fn lanes(self, operands: impl Iterator<Item = usize>) -> Option<Fault> {
        let types = &self.known.types;
        let mut typed = self.typed(operands.chain([0]));
        let (first, ty) = typed.next()?;
        let (index, _) = typed.find(|&(_, other)| types.component(other) != types.component(ty))?;
        let expected = format!(
            "{} is `{}`, and their components must agree",
            self.name(first),
            self.spell(ty)
        );
        self.mismatch(index, &expected)
    }

    fn takes(self, index: usize, kind: Kind) -> Option<Fault> {
        self.is_other_than(index, kind).then(|| {
            self.mismatch(index, &format!("`{}` takes {}", self.instr.name, kind.plural()))
        })?
    }

    fn gives(self, kind: Kind) -> Option<Fault> {
        // A constant also stands for the null value of an opaque type.
        let is_number =
            self.known.types[self.known.types.component(self.plain(0)?)].bits().is_some();
        (self.is_other_than(0, kind) && (is_number || self.instr.generic != Op::G_CONSTANT))
            .then(|| self.mismatch(0, &format!("`{}` gives {}", self.instr.name, kind.plural())))?
    }

    fn is_other_than(self, index: usize, kind: Kind) -> bool {
        let types = &self.known.types;
        self.plain(index).is_some_and(|ty| match (&types[types.component(ty)], kind) {
            // llc itself selects integer instructions for booleans.
            (Type::Bool, Kind::Bool | Kind::Integer) | (Type::Int(_), Kind::Integer) => false,
            (Type::Int(1), Kind::Bool) | (Type::Matrix(..), _) => false,
            // Cooperative matrices take part in arithmetic.
            (Type::Opaque(_), _) => false,
            (component, _) => !(component.is_float() && kind == Kind::Float),
        })
    }

    fn result_is(self, expected: TypeId, source: impl Fn() -> String) -> Option<Fault> {
        self.operand_is(0, expected, source)
    }

    fn operand_is(
        self,
        index: usize,
        expected: TypeId,
        source: impl Fn() -> String,
    ) -> Option<Fault> {
        (self.plain(index)? != expected && self.known.types.is_plain(expected))
            .then(|| self.mismatch(index, &format!("{} `{}`", source(), self.spell(expected))))?
    }

    fn mismatch(self, index: usize, expected: &str) -> Option<Fault> {
        let instr = self.instr;
        let found = self.spell(self.plain(index)?);
        if instr.reg(index)?.is_def() {
            let at = usize::from(instr.name.starts_with("Op"));
            let message = format!("the result type is `{found}`, but {expected}");
            return Some(Fault::new(SPIRV_RESULT_TYPE, instr.place(at), message));
        }
        let message = format!("{} is `{found}`, but {expected}", self.name(index));
        let def = instr.function.vregs[instr.vreg(index)?].first_def?;
        let fault = Fault::new(SPIRV_OPERAND_TYPE, instr.place(index), message);
        Some(fault.see(Place::Operand(def), "it is defined here"))
    }

    fn typed(self, operands: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, TypeId)> {
        operands.filter_map(move |index| Some((index, self.plain(index)?)))
    }

    fn plain(self, index: usize) -> Option<TypeId> {
        self.certain(index).filter(|&ty| self.known.types.is_plain(ty))
    }

    fn certain(self, index: usize) -> Option<TypeId> {
        let (function, vreg) = (self.instr.function, self.instr.vreg(index)?);
        let def = function.only_def(vreg).filter(|_| !function.vregs[vreg].has_conflict)?;
        // llc shares one undefined value between all the types of its size.
        let is_value = def.generic != Op::G_IMPLICIT_DEF
            && def.name != "OpUndef"
            && !opcodes::declares_type(def);
        self.known.certain(vreg).filter(|_| is_value)
    }

    fn name(self, index: usize) -> String {
        let vreg = self.instr.vreg(index);
        format!("`{}`", vreg.map_or("", |vreg| self.instr.function.vreg_name(vreg)))
    }

    fn spell(self, ty: TypeId) -> String {
        self.known.types.spell(ty, self.instr.function)
    }
}

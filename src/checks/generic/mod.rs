//! Generic opcodes (`verifyPreISelGenericInstruction`):
//!
//! - They take only virtual registers with types, and do not occur in a selected function.
//! - Operands that share a type index in the opcode's description have the same type.
//! - Each opcode's further rules hold; `rules` lists them.

mod memory;
mod rules;
mod scalars;
mod vectors;

use std::fmt::Display;

use super::{Context, Verdict, codes};
use crate::base::Code;
use crate::model::read::codes::MISSING_TYPE;
use crate::model::{Fault, Instr, Place, Reg, Remedy};
use crate::syntax::Llt;
use crate::tables::{InstrDesc, InstrFlags, OperandKind as Expected};

pub(super) fn check(ctx: &mut Context<'_>, instr: Instr<'_>, desc: InstrDesc) -> Verdict {
    if ctx.function.properties.selected {
        let message = format!("`{}` is generic, which `selected: true` forbids", instr.name);
        let fault = Fault::new(codes::WRONG_STAGE, Place::Opcode(instr.id), message);
        ctx.report_once("selected", Reg::None, fault.see(Place::Key("selected"), "declared here"));
        return Ok(());
    }
    let generic = Generic(instr);
    match generic.check_common(desc).and_then(|()| rules::check(generic)) {
        Err(Stop::Fault(fault)) => Err(fault),
        Err(Stop::Unknown) | Ok(()) => Ok(()),
    }
}

/// Why a check goes no further.
enum Stop {
    Fault(Box<Fault>),
    /// It needs a fact that we do not have.
    Unknown,
}

type Step<T = ()> = Result<T, Stop>;

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(Box::new(fault))
    }
}

/// A generic instruction, with what its rules are written in.
#[derive(Clone, Copy)]
struct Generic<'f>(Instr<'f>);

impl Generic<'_> {
    fn check_common(self, desc: InstrDesc) -> Step {
        let instr = self.0;
        if let Some((id, _)) =
            instr.registers().find(|(_, each)| matches!(each.reg, Reg::Physical(_) | Reg::Unknown))
        {
            let message = format!(
                "`{}` is generic, so it takes no physical register; `COPY` to or from a virtual one",
                instr.name
            );
            return Err(Fault::new(codes::OPERAND_KIND, id, message).into());
        }
        let mut firsts = [None; 8];
        for (index, info) in desc.operands().iter().enumerate() {
            let Expected::GenericType(type_index) = info.kind() else { continue };
            let ty = self.ty(index)?;
            let Some(first) = firsts.get_mut(usize::from(type_index)) else { continue };
            let (model, wanted) = *first.get_or_insert((index as u16, ty));
            if ty != wanted {
                self.same_type(index, model.into())?;
            }
        }
        if instr.is(InstrFlags::BRANCH)
            && !instr.is(InstrFlags::INDIRECT_BRANCH)
            && !instr.operands().iter().any(|each| each.block().is_some())
        {
            return self.fail(codes::OPERAND_KIND, self.count() - 1, "needs a block here");
        }
        Ok(())
    }

    fn count(self) -> usize {
        self.0.operands().len()
    }

    #[inline]
    fn ty(self, index: usize) -> Step<Llt> {
        match self.0.ty(index) {
            Some(ty) => Ok(ty),
            None => Err(self.untyped(index)),
        }
    }

    #[cold]
    fn untyped(self, index: usize) -> Stop {
        let instr = self.0;
        let Some(vreg) = instr.vreg(index) else {
            return Fault::new(
                codes::OPERAND_KIND,
                instr.place(index),
                format!("`{}` needs a virtual register here", instr.name),
            )
            .into();
        };
        let register = &instr.function.vregs[vreg];
        if register.is_tainted {
            return Stop::Unknown;
        }
        let message = format!(
            "`{}` needs typed registers, but `{}` has no type",
            instr.name,
            instr.function.vreg_name(vreg)
        );
        Fault::new(MISSING_TYPE, instr.place(index), message)
            .fix(register.first_def.map(|def| Remedy::AddType(def, None)))
            .into()
    }

    /// The type, if its size is known.
    fn sized(self, index: usize) -> Step<Llt> {
        Some(self.ty(index)?).filter(|ty| ty.has_known_size()).ok_or(Stop::Unknown)
    }

    fn imm(self, index: usize) -> Step<i64> {
        self.0
            .imm(index)
            .map_or_else(|| self.fail(codes::OPERAND_KIND, index, "needs an immediate here"), Ok)
    }

    fn same_type(self, index: usize, model: usize) -> Step {
        let wanted = self.ty(model)?;
        self.expect(
            self.ty(index)?.matches(wanted),
            index,
            format_args!("`{wanted}`, like `{}`", self.name(model)),
        )
    }

    fn same_shape(self, index: usize, model: usize) -> Step {
        let other = self.ty(model)?;
        if self.ty(index)?.has_shape_of(other) {
            return Ok(());
        }
        let shape = if other.is_vector() { "a vector with the lanes of" } else { "a scalar, like" };
        self.expect(false, index, format_args!("{shape} `{}` (`{other}`)", self.name(model)))
    }

    /// Unless it `holds`, says what operand `index` should have been.
    fn expect(self, holds: bool, index: usize, wanted: impl Display) -> Step {
        if holds {
            return Ok(());
        }
        let ty = self.ty(index)?;
        self.fail(
            codes::TYPE_RULE,
            index,
            format_args!("needs {wanted} here, but `{}` is `{ty}`", self.name(index)),
        )
    }

    /// A fault on operand `index`. `problem` follows the opcode's name.
    #[cold]
    fn fail<T>(self, code: &'static Code, index: usize, problem: impl Display) -> Step<T> {
        Err(Fault::new(code, self.0.place(index), format!("`{}` {problem}", self.0.name)).into())
    }

    fn name(&self, index: usize) -> impl Display {
        std::fmt::from_fn(move |formatter| {
            formatter
                .write_str(self.0.vreg(index).map_or("", |vreg| self.0.function.vreg_name(vreg)))
        })
    }
}

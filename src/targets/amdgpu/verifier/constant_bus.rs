//! The constant bus, over which a vector instruction reads scalar registers and literals.

use smallvec::SmallVec;

use super::features::cpu;
use super::immediates::{Type, may_be_same_literal};
use super::registers::File;
use super::{Amdgpu, Encoding, Features};
use crate::analysis::operand_types::{declared, declared_class};
use crate::base::Sorting;
use crate::checks::CONSTANT_BUS;
use crate::checks::Verdict;
use crate::checks::verdict::{describe, fail};
use crate::model::{Instr, Reg};

/// Operand indices.
type Indices = SmallVec<[usize; 5]>;

impl Amdgpu {
    pub(super) fn check_constant_bus(&self, instr: Instr<'_>, encoding: Encoding) -> Verdict {
        let sources = self.sources(instr, encoding);
        let register = |index: usize| instr.reg(index).map(|it| it.reg);
        let mut reads = Indices::new();
        for &index in sources.iter().filter(|&&index| self.registers.uses_bus(instr, index)) {
            // LLVM counts two parts of one virtual register as one read.
            if reads.iter().all(|&read| register(read) != register(index)) {
                reads.push(index);
            }
        }
        // It has a path of its own for its lane number, which may be a constant or `$m0`.
        if instr.name == "V_WRITELANE_B32" {
            reads.retain(|&mut read| physical_name(instr, read) != Some("m0"));
            return self.check_read_count(instr, &reads);
        }
        reads.extend(implicit_read(instr, &reads));

        let constants = (0..declared(instr).len())
            .filter(|&index| matches!(self.type_of(instr, index), Some(Type::Literal(_))));
        let mut literals: Indices = constants.collect();
        for index in sources.into_iter().filter(|&index| self.is_literal(instr, index)) {
            if literals.is_empty() {
                literals.push(index);
            } else if !literals.iter().any(|&literal| may_be_same_literal(instr, literal, index)) {
                return second_literal(instr, literals[0], index);
            }
        }
        if let Some(&literal) = literals.first() {
            if encoding.contains(Encoding::VOP3) && self.lacks(Features::VOP3_LITERAL) {
                let message = format!(
                    "on {}, `{}` takes no literal, and {} is not an inline constant",
                    cpu(&instr.function.env),
                    instr.name,
                    describe(instr, literal)
                );
                return fail(CONSTANT_BUS, instr.place(literal), message);
            }
            reads.push(literal);
        }
        reads.order();
        self.check_read_count(instr, &reads)
    }

    /// The operands that LLVM calls `src0` to `src2`, if they may be scalar.
    fn sources(&self, instr: Instr<'_>, encoding: Encoding) -> Indices {
        let infos = declared(instr);
        let first = instr.desc().map_or(0, |desc| desc.def_count());
        let uses = first..infos.len();
        let takes_constants = |index| {
            matches!(self.type_of(instr, index), Some(Type::Source(_) | Type::InlineSource(_)))
        };
        if instr.name.starts_with("V_DUAL_") {
            return uses.filter(|&index| takes_constants(index)).collect();
        }
        let vector_encodings = Encoding::VOP1 | Encoding::VOP2 | Encoding::VOPC | Encoding::VOP3;
        if !encoding.intersects(vector_encodings | Encoding::SDWA | Encoding::DPP)
            || ["V_MOV_B32_indirect", "V_INDIRECT_"].iter().any(|it| instr.name.starts_with(it))
        {
            return Indices::new();
        }
        // DPP's first use is the old value of its result.
        let uses = uses.filter(|&index| index != first || infos[index].tied_to().is_none());
        let classes = uses.filter_map(|index| Some((index, declared_class(instr, index)?))).take(3);
        let may_be_scalar = |&(index, class): &_| {
            takes_constants(index) || self.registers.file_of_class(class) == Some(File::Scalar)
        };
        classes.filter(may_be_scalar).map(|(index, _)| index).collect()
    }

    fn check_read_count(&self, instr: Instr<'_>, reads: &[usize]) -> Verdict {
        if reads.len() < 2 {
            return Ok(());
        }
        let is_narrow = self.lacks(Features::GFX10_OR_LATER) || is_wide_shift(instr.name);
        let limit = if is_narrow { 1 } else { 2 };
        if reads.len() <= limit {
            return Ok(());
        }
        let names: Vec<_> = reads.iter().map(|&read| describe(instr, read)).collect();
        let message = format!(
            "on {}, `{}` can read {}, but it reads {}: {}",
            cpu(&instr.function.env),
            instr.name,
            if is_narrow {
                "one scalar register or literal"
            } else {
                "two scalar registers or literals"
            },
            reads.len(),
            names.join(", ")
        );
        // An implicit read cannot be helped, so blame the last explicit one.
        let blamed = reads.iter().rfind(|&&read| read < declared(instr).len());
        fail(CONSTANT_BUS, instr.place(*blamed.unwrap_or(&reads[0])), message)
    }
}

pub(super) fn second_literal(instr: Instr<'_>, first: usize, second: usize) -> Verdict {
    let message = format!(
        "`{}` has room for one literal, but needs both {} and {}",
        instr.name,
        describe(instr, first),
        describe(instr, second)
    );
    fail(CONSTANT_BUS, instr.place(second), message)
}

fn physical_name(instr: Instr<'_>, index: usize) -> Option<&'static str> {
    Some(instr.function.env.target.register_name(instr.reg(index)?.physical()?))
}

/// The first implicit use that takes the bus, unless it overlaps one of `reads`.
fn implicit_read(instr: Instr<'_>, reads: &[usize]) -> Option<usize> {
    let index = (declared(instr).len()..instr.operands().len()).find(|&index| {
        instr.reg(index).is_some_and(|register| !register.is_def())
            && matches!(
                physical_name(instr, index),
                Some("vcc" | "vcc_lo" | "vcc_hi" | "m0" | "flat_scr")
            )
    })?;
    let register = instr.reg(index)?.physical()?;
    let overlaps = |&read: &usize| match instr.reg(read).map(|it| it.reg) {
        Some(Reg::Physical(read)) => instr.function.env.target.overlaps(read, register),
        _ => false,
    };
    (!reads.iter().any(overlaps)).then_some(index)
}

/// The 64-bit shifts that kept a single read when GFX10 gave the other instructions two.
fn is_wide_shift(name: &str) -> bool {
    let shifts = [
        "V_LSHLREV_B64",
        "V_LSHRREV_B64",
        "V_ASHRREV_I64",
        "V_LSHL_B64",
        "V_LSHR_B64",
        "V_ASHR_I64",
    ];
    let forms = ["_e64", "_gfx10", "_e64_gfx11", "_e32_gfx12", "_e64_gfx12"];
    shifts.iter().filter_map(|shift| name.strip_prefix(shift)).any(|form| forms.contains(&form))
}

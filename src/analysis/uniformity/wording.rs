//! Puts a verdict's cause into words.

use super::{Behaviour, Cause, Divergence, Source, Uniformity};
use crate::analysis::Fact;
use crate::analysis::phis;
use crate::model::{Function, Instr, Reg, VReg};
use crate::tables::InstrFlags;

impl Uniformity {
    /// Nothing for a register that has no definition.
    pub fn fact(&self, function: &Function, vreg: VReg, sources: &Divergence) -> Option<Fact> {
        let def = function.owner(function.vregs[vreg].first_def?);
        let (value, mut reason) = match self.causes[vreg] {
            Some((def, cause)) => ("divergent", self.why_divergent(function.instr(def), cause)),
            None => ("uniform", why_uniform(def, vreg, sources)),
        };
        if let Some(doubt) = self.doubt {
            reason = format!("{reason} ({doubt})");
        }
        Some(Fact { value: value.into(), basis: self.basis(), reason })
    }

    fn why_divergent(&self, def: Instr<'_>, cause: Cause) -> String {
        let function = def.function;
        let name = |vreg| function.vreg_name(vreg);
        match cause {
            Cause::Source(source) => describe_source(def, source),
            Cause::Operand { operand, origin } => {
                let mut reason = format!("depends on `{}`", name(operand));
                if origin != operand {
                    reason += &format!(" and so on `{}`", name(origin));
                }
                // An origin's cause is never another operand, so this recurses only once.
                if let Some((def, cause)) = self.causes[origin] {
                    reason += &format!(", {}", self.why_divergent(function.instr(def), cause));
                }
                reason
            }
            Cause::Join { branch } => format!(
                "chosen where paths from the divergent branch in `{}` meet",
                function.block_name(branch)
            ),
            Cause::Temporal { operand, header } => format!(
                "made from `{}` after lanes leave the cycle at `{}` in different iterations",
                name(operand),
                function.block_name(header)
            ),
            Cause::Irreducible { header, branch } => format!(
                "defined in the irreducible cycle at `{}`, where the divergent branch in `{}` puts \
                 lanes out of step",
                function.block_name(header),
                function.block_name(branch)
            ),
            Cause::Assumed => "chosen where paths from a divergent branch may meet".into(),
        }
    }
}

fn describe_source(def: Instr<'_>, source: Source) -> String {
    let (function, maker) = (def.function, maker(def));
    match source {
        Source::CopyOf(reg) => format!("copied from `{}`", function.reg_name(Reg::Physical(reg))),
        Source::Intrinsic | Source::Opcode => {
            format!("made by `{maker}`, which gives each lane its own result")
        }
        Source::Atomic => format!("made by the atomic `{maker}`, in which lanes take turns"),
        Source::PrivateLoad => "loaded from memory that may be private to each lane".into(),
        Source::AddressCast => "the flat address of each lane's private memory".into(),
        Source::VectorOperand(reg) => format!(
            "made by `{maker}` from `{}`, which has a value for each lane",
            function.reg_name(reg)
        ),
    }
}

fn why_uniform(def: Instr<'_>, vreg: VReg, sources: &Divergence) -> String {
    let function = def.function;
    if (sources.is_scalar)(function, vreg) {
        return "a scalar register holds one value for the whole wave".into();
    }
    if has_many_results(def) {
        return "nothing makes it differ between lanes".into();
    }
    if (sources.behaviour)(def) == Behaviour::AlwaysUniform || def.is(InstrFlags::TERMINATOR) {
        return match def.reg(1).filter(|_| def.name == "COPY") {
            Some(source) => format!("copied from `{}`", function.reg_name(source.reg)),
            None => format!("`{}` gives one result for the whole wave", maker(def)),
        };
    }
    if def.is_phi() {
        return match phis::only_value(def, |vreg| vreg) {
            Some((_, value)) => format!("its only value is `{}`", function.vreg_name(value)),
            None => "its inputs are uniform, and no divergent branch chooses between them".into(),
        };
    }
    if def.registers().any(|(_, operand)| operand.reads() && operand.vreg().is_some()) {
        return "all its operands are uniform".into();
    }
    format!("`{}` reads nothing that differs between lanes", maker(def))
}

/// Looking through the operands for each of them would take quadratic time.
fn has_many_results(def: Instr<'_>) -> bool {
    def.reg(256).is_some_and(|operand| operand.is_def())
}

fn maker(def: Instr<'_>) -> &str {
    if has_many_results(def) {
        return def.name;
    }
    def.intrinsic()
        .and_then(|name| def.function.env.llvm.intrinsic(name))
        .map_or(def.name, |it| it.name())
}

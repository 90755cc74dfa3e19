//! Asks the target how it lowers a function's copies, and puts a refusal into words.

use crate::model::{Function, Instr, Reg};
use crate::tables::copies::{self, Machine, Refusal};
use crate::tables::{Opcode, Subtarget};

/// The move for a copy on a target that keeps virtual registers.
pub(crate) fn virtual_move(copy: Instr<'_>) -> Result<Opcode, Refusal> {
    let env = &copy.function.env;
    let class = |index| match copy.reg(index)?.reg {
        Reg::Virtual(vreg) => copy.function.vregs[vreg].class(),
        Reg::Physical(register) => copies::class_of_physical(env.target, register),
        Reg::None | Reg::Unknown => None,
    };
    let (dest, source) =
        class(0).zip(class(1)).ok_or(Refusal::Unknown("both need a register class"))?;
    copies::virtual_move(&env.subtarget, env.chosen_release(), dest, source)
}

/// What the expansion of the function's physical copies depends on.
pub(crate) fn machine(function: &Function) -> Machine<'_> {
    let (env, ir) = (&function.env, function.ir.as_deref());
    let tuned = |cpu| Subtarget::new(env.target, &env.choice.triple, cpu, &env.choice.features);
    Machine {
        subtarget: env.subtarget,
        tuning: ir.and_then(|ir| ir.attribute("tune-cpu")).map_or(env.subtarget, tuned),
        knows_features: env.knows_subtarget(),
        release: env.chosen_release(),
        keywords: ir.map_or(&[], |ir| &ir.keywords),
        attributes: ir.map_or(&[], |ir| &ir.attributes),
        llc_options: env.llc_options(),
        function_info: function
            .target_info
            .iter()
            .map(|&(key, value)| (&function[key], &function[value]))
            .collect(),
    }
}

pub(crate) fn explain(copy: Instr<'_>, refusal: Refusal) -> String {
    let function = copy.function;
    let describe = |index| {
        let name = function.reg_name(copy.reg(index).map_or(Reg::None, |register| register.reg));
        match copy.vreg(index).and_then(|vreg| function.vregs[vreg].class()) {
            Some(class) => format!("`{name}:{}`", function.env.target.class_name(class)),
            None => format!("`{name}`"),
        }
    };
    let (dest, source) = (describe(0), describe(1));
    match refusal {
        Refusal::Impossible(why) => {
            format!("llc cannot lower a copy from {source} to {dest}: {why}")
        }
        Refusal::Unknown(why) => format!("the copy from {source} to {dest} is not lowered: {why}"),
    }
}

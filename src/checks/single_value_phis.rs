//! Phis that have only one value. llc has no such check.

use crate::analysis::{Cfg, phis};
use crate::base::{Sorting, declare_codes};
use crate::model::{Fault, Function, Instr, Place};

declare_codes! {
    SINGLE_VALUE_PHI: Hint = "single-value-phi";
}

pub(crate) fn check(function: &Function, cfg: &Cfg) -> Vec<Fault> {
    if function.properties.no_phis {
        return Vec::new();
    }
    // A phi with one predecessor is written on purpose, as a rule to close a loop.
    let joins = function.blocks.indices().filter(|&block| cfg.predecessors[block].len() > 1);
    let phis = joins.flat_map(|block| function.instrs_in(block).take_while(|it| it.is_phi()));
    phis.filter_map(|phi| check_phi(phi, cfg)).collect()
}

fn check_phi(phi: Instr<'_>, cfg: &Cfg) -> Option<Fault> {
    let function = phi.function;
    let (operand, value) = phis::only_value(phi, |vreg| vreg)?;
    let result = phi.vreg(0)?;
    // A phi with wrong pairs or types has an error, and its values may be about to change.
    let mut sources: Vec<_> = phi.phi_inputs().map(|(_, _, block)| block).collect();
    sources.order();
    let has_own_type = |index| phi.ty(index) == phi.ty(0);
    if sources != cfg.predecessors[phi.block] || !phi.phi_inputs().all(|it| has_own_type(it.0)) {
        return None;
    }
    let is_other = |index| ![Some(value), Some(result)].contains(&phi.vreg(index));
    let undefined = phi.phi_inputs().any(|(index, ..)| is_other(index));
    let sub = function.operands[operand].reg()?.sub;
    let sub = sub.map(|sub| format!(".{}", function.env.target.sub_index_name(sub)));
    let message = format!(
        "this phi has only one value: `{}` is `{}{}` {}",
        function.vreg_name(result),
        function.vreg_name(value),
        sub.unwrap_or_default(),
        if undefined { "wherever it is not undefined" } else { "on every path" },
    );
    Some(Fault::new(SINGLE_VALUE_PHI, Place::Opcode(phi.id), message))
}

//! Phis whose incoming values are all the same.

use crate::model::{GenericOpcode as Op, Instr, OperandId, RegFlags, VReg};

/// Whether the path by which a lane arrives makes no difference to the phi.
pub(super) fn is_constant(phi: Instr<'_>) -> bool {
    let mut values = values(phi, |vreg| vreg).map(|(_, value)| value);
    values.next().is_none_or(|first| values.all(|value| value == first))
}

/// The one value of a well-formed phi, and the first operand that names it. Each input stands for
/// the register that `resolve` gives for it.
pub(crate) fn only_value(
    phi: Instr<'_>,
    mut resolve: impl FnMut(VReg) -> VReg,
) -> Option<(OperandId, VReg)> {
    let mut values = values(phi, &mut resolve);
    let (index, value) = values.next()?;
    let sub = phi.reg(index)?.sub;
    let is_plain =
        |index| phi.reg(index).is_some_and(|input| input.sub == sub && !input.has(RegFlags::UNDEF));
    let is_only = is_plain(index)
        && values.all(|(index, other)| other == value && is_plain(index))
        && phi.vreg(0).is_some_and(|result| result != value)
        && is_well_formed(phi);
    is_only.then_some((phi.operand_ids.get(index)?, value))
}

/// The inputs that count, with their operand indices. A `G_PHI` may ignore its own result and
/// undefined values. LLVM does not let a `PHI` do so.
fn values(
    phi: Instr<'_>,
    mut resolve: impl FnMut(VReg) -> VReg,
) -> impl Iterator<Item = (usize, VReg)> {
    let is_undefined = move |vreg| {
        let def = phi.function.only_def(vreg);
        def.is_some_and(|def| matches!(def.generic, Op::G_IMPLICIT_DEF | Op::IMPLICIT_DEF))
    };
    let is_ignored =
        move |vreg| phi.generic == Op::G_PHI && (phi.vreg(0) == Some(vreg) || is_undefined(vreg));
    phi.phi_inputs()
        .filter_map(move |(index, input, _)| Some((index, resolve(input.vreg()?))))
        .filter(move |&(_, vreg)| !is_ignored(vreg))
}

fn is_well_formed(phi: Instr<'_>) -> bool {
    let is_defined = |vreg| phi.function.only_def(vreg).is_some();
    let pairs = phi.phi_inputs().filter(|(_, input, _)| input.vreg().is_some_and(is_defined));
    phi.is_resolved()
        && phi.def_count() == 1
        && phi.vreg(0).is_some_and(is_defined)
        && phi.operands().len() == 1 + 2 * pairs.count()
}

//! `amdgpu-regbankselect` goes by uniformity alone, and leaves it to the next pass to mend what the
//! hardware cannot do.

use super::amdgpu::{SGPR, VCC, VGPR, short_name};
use super::is_boolean;
use super::predict::{Choice, Why};
use crate::analysis::Uses;
use crate::model::{GenericOpcode as Op, Instr, VReg};
use crate::syntax::Llt;

pub(super) fn choose(
    def: Instr<'_>,
    vreg: VReg,
    ty: Llt,
    uses: &Uses,
    is_divergent: bool,
) -> Choice {
    let per_lane = if is_boolean(ty) { VCC } else { VGPR };
    if def.generic == Op::COPY && def.operands().len() == 3 && def.explicit_count() == 2 {
        return (
            per_lane,
            Why::Plain("a copy that reads the execution mask is made for each lane"),
        );
    }
    if !is_divergent {
        return (SGPR, Why::Plain("it is uniform, and `amdgpu-regbankselect` goes by that"));
    }
    let is_break = |instr| short_name(instr) == Some("if.break");
    let mut users = uses.uses[vreg].iter().map(|&operand| def.function.owner(operand));
    if is_break(def) || users.any(|user| user.vreg(3) == Some(vreg) && is_break(user)) {
        return (SGPR, Why::Plain("it is the mask of lanes that have left a loop"));
    }
    (per_lane, Why::Plain("it is divergent, and `amdgpu-regbankselect` goes by that"))
}

//! `amdgpu-regbankselect` goes by uniformity alone, and leaves it to the next pass to mend what the
//! hardware cannot do.

use super::{SGPR, VCC, VGPR, short_name};
use crate::analysis::Uses;
use crate::analysis::banks::is_boolean;
use crate::analysis::banks::{Choice, Why};
use crate::model::{Environment, GenericOpcode as Op, Instr, VReg};
use crate::syntax::Llt;

/// Whether the RUN line asks for this pass in place of `regbankselect`.
pub(super) fn is_asked_for(env: &Environment) -> bool {
    env.llc_options().iter().any(|(name, value)| match &**name {
        "new-reg-bank-select" => !matches!(&**value, "0" | "false"),
        _ => value.contains("amdgpu-regbankselect"),
    })
}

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

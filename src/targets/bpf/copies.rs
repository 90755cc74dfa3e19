//! BPF has one move for each of its two widths.

use crate::analysis::copies::{Refusal, Request};
use crate::tables::PhysReg;

pub(super) fn expand(request: &mut Request<'_>, _: PhysReg, _: PhysReg) -> Result<(), Refusal> {
    request.emit_plain_move(&[("gpr", "gpr", "MOV_rr"), ("gpr32", "gpr32", "MOV_rr_32")])
}

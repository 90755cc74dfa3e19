//! LoongArch copies integers and vectors by an `or` with zero.

use crate::analysis::copies::{PlainMove, Refusal, Request, def, imm, read};
use crate::tables::PhysReg;

const PLAIN: &[PlainMove] = &[
    ("cfr", "gpr", "MOVGR2CF"),
    ("gpr", "cfr", "MOVCF2GR"),
    ("cfr", "cfr", "PseudoCopyCFR"),
    ("fpr32", "fpr32", "FMOV_S"),
    ("fpr64", "fpr64", "FMOV_D"),
    ("gpr", "fpr32", "MOVFR2GR_S"),
    ("gpr", "fpr64", "MOVFR2GR_D"),
];

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let (opcode, zero) = if request.is_within("gpr") {
        ("OR", read(request.register("r0")?))
    } else if request.is_within("lsx128") {
        ("VORI_B", imm(0))
    } else if request.is_within("lasx256") {
        ("XVORI_B", imm(0))
    } else {
        return request.emit_plain_move(PLAIN);
    };
    request.emit(opcode, &[def(dest), request.last_read(source), zero])
}

//! SPARC moves a wide register in parts, unless the processor has a move of its whole width.

use crate::analysis::copies::{PlainMove, Refusal, Request, def, read};
use crate::tables::PhysReg;

const PLAIN: &[PlainMove] = &[
    ("fpregs", "fpregs", "FMOVS"),
    ("dfpregs", "dfpregs", "FMOVD"),
    ("qfpregs", "qfpregs", "FMOVQ"),
    ("intregs", "asrregs", "RDASR"),
];

const HALVES: &[&str] = &["sub_even", "sub_odd"];
const DOUBLES_OF_QUAD: &[&str] = &["sub_even64", "sub_odd64"];
const SINGLES_OF_QUAD: &[&str] =
    &["sub_even", "sub_odd", "sub_odd64_then_sub_even", "sub_odd64_then_sub_odd"];

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let zero = read(request.register("g0")?);
    if request.is_within("intregs") {
        request.emit("ORrr", &[def(dest), zero, request.last_read(source)])
    } else if request.is_between("asrregs", "intregs") {
        request.emit("WRASRrr", &[def(dest), zero, request.last_read(source)])
    } else if request.is_within("intpair") {
        request.emit_by_parts(HALVES, |request, to, from| {
            request.emit("ORrr", &[def(to), zero, read(from)])
        })
    } else if request.is_within("dfpregs") && !request.has("v9") {
        floats(request, HALVES, "FMOVS")
    } else if request.is_within("qfpregs") && !request.has("v9") {
        floats(request, SINGLES_OF_QUAD, "FMOVS")
    } else if request.is_within("qfpregs") && !request.has("hard-quad-float") {
        floats(request, DOUBLES_OF_QUAD, "FMOVD")
    } else {
        request.emit_plain_move(PLAIN)
    }
}

fn floats(request: &mut Request<'_>, parts: &[&str], opcode: &str) -> Result<(), Refusal> {
    request.emit_by_parts(parts, |request, to, from| request.emit(opcode, &[def(to), read(from)]))
}

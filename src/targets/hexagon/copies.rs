//! Hexagon copies with transfers, and predicates with a logical operation on themselves.

use crate::analysis::copies::{Flags, PlainMove, Refusal, Request, def, read};
use crate::tables::PhysReg;

const PLAIN: &[PlainMove] = &[
    ("intregs", "intregs", "A2_tfr"),
    ("doubleregs", "doubleregs", "A2_tfrp"),
    ("ctrregs", "intregs", "A2_tfrrcr"),
    ("intregs", "ctrregs", "A2_tfrcrr"),
    ("intregs", "predregs", "C2_tfrpr"),
    ("predregs", "intregs", "C2_tfrrp"),
    ("hvxvr", "hvxvr", "V6_vassign"),
];

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let source_twice = [def(dest), read(source), request.last_read(source)];
    if request.is_within("predregs") {
        request.emit("C2_or", &source_twice)
    } else if request.is_within("hvxqr") {
        request.emit("V6_pred_and", &source_twice)
    } else if request.is_within("hvxwr") {
        // Only one half of a pair may hold a value.
        let half = |index| {
            let half = request.part(source, index)?;
            let is_live = request.rest_of_block()?.is_live_before(request.target.target(), half);
            Ok(request.last_read(half).with(Flags::UNDEF, !is_live))
        };
        request.emit("V6_vcombine", &[def(dest), half("vsub_hi")?, half("vsub_lo")?])
    } else {
        request.emit_plain_move(PLAIN)
    }
}

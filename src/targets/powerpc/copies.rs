//! PowerPC mostly copies a register by an `or` with itself.

use crate::analysis::copies::{NO_INSTRUCTION, PlainMove, Refusal, Request, def, imm, read};
use crate::base::Sorting;
use crate::syntax::Change;
use crate::tables::PhysReg;

const PLAIN: &[PlainMove] = &[("f4rc", "f4rc", "FMR"), ("crrc", "crrc", "MCRF")];

/// These never kill their source.
const BETWEEN_FILES: &[PlainMove] = &[
    ("vsfrc", "g8rc", "MTVSRD"),
    ("g8rc", "vsfrc", "MFVSRD"),
    ("gprc", "sperc", "EFSCFD"),
    ("sperc", "gprc", "EFDCFS"),
];

/// These take the source twice.
const LOGICAL: &[PlainMove] = &[
    ("gprc", "gprc", "OR"),
    ("g8rc", "g8rc", "OR8"),
    ("vrrc", "vrrc", "VOR"),
    ("vsrc", "vsrc", "XXLOR"),
    ("crbitrc", "crbitrc", "CROR"),
    ("sperc", "sperc", "EVOR"),
];

/// The special register that holds the carry.
const XER: i64 = 1;

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let is_accumulator = |it| request.is_in("accrc", it) || request.is_in("uaccrc", it);
    let is_general = |it| request.is_in("gprc", it) || request.is_in("g8rc", it);
    if request.is_between("f8rc", "vsrc") {
        or(request, "XXLOR", request.widened(dest, "vsrc")?, source)
    } else if request.is_between("vsrc", "f8rc") {
        or(request, "XXLOR", dest, request.widened(source, "vsrc")?)
    } else if request.is_between("gprc", "crbitrc")
        || (is_general(dest) && request.is_in("crrc", source))
    {
        condition(request, dest, source)
    } else if is_general(dest) && request.name(source) == "carry" {
        let opcode = of_width(request, "MFSPR", dest);
        request.emit(&opcode, &[def(dest), imm(XER), read(source).implicit()])
    } else if request.name(dest) == "carry" && is_general(source) {
        let opcode = of_width(request, "MTSPR", source);
        request.emit(&opcode, &[imm(XER), read(source), def(dest).implicit()])
    } else if let Some(opcode) = request.find_move(BETWEEN_FILES) {
        request.emit(opcode, &[def(dest), read(source)])
    } else if let Some(opcode) = request.find_move(PLAIN) {
        request.emit_move(opcode, dest, source)
    } else if let Some(opcode) = request.find_move(LOGICAL) {
        or(request, opcode, dest, source)
    } else if request.is_within("vsfrc") {
        let opcode = if request.has("power9-vector") { "XSCPSGNDP" } else { "XXLORf" };
        or(request, opcode, dest, source)
    } else if request.is_within("g8prc") {
        or_each_part(request, "OR8", "g8rc")
    } else if request.is_within("vsrprc") && request.has("paired-vector-memops") {
        or_each_part(request, "XXLOR", "vsrc")
    } else if is_accumulator(dest) && is_accumulator(source) {
        accumulator(request, dest, source)
    } else if request.machine.release.has(Change::PowerpcDenseMathCopies) {
        dense_math(request)
    } else {
        Err(NO_INSTRUCTION)
    }
}

fn or(
    request: &mut Request<'_>,
    opcode: &str,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    request.emit(opcode, &[def(dest), read(source), request.last_read(source)])
}

/// Moves the sub-registers that are in `class`, from the lowest on.
fn or_each_part(request: &mut Request<'_>, opcode: &str, class: &str) -> Result<(), Refusal> {
    let parts = |whole| {
        let all = request.target.sub_registers(whole).map(|(_, part)| part);
        let mut parts: Vec<_> = all.filter(|&part| request.is_in(class, part)).collect();
        parts.order();
        parts
    };
    let mut pairs = parts(request.copy.dest).into_iter().zip(parts(request.copy.source));
    pairs.try_for_each(|(to, from)| or(request, opcode, to, from))
}

/// The form of `opcode` for a general register of either width.
fn of_width(request: &Request<'_>, opcode: &str, register: PhysReg) -> String {
    format!("{opcode}{}", if request.is_in("g8rc", register) { "8" } else { "" })
}

/// Reads a field of the condition register, and rotates it or one of its bits to the low end.
fn condition(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let number = i64::from(request.target.encoding(source));
    let (field, rotation, first_kept) = if request.is_in("crrc", source) {
        (source, 4 * (number + 1), 28)
    } else {
        (request.widened(source, "crrc")?, number + 1, 31)
    };
    request.emit(&of_width(request, "MFOCRF", dest), &[def(dest), read(field)])?;
    if request.name(source) == "cr7" {
        return Ok(());
    }
    let operands = [def(dest), read(dest).killed(true), imm(rotation), imm(first_kept), imm(31)];
    request.emit(&of_width(request, "RLWINM", dest), &operands)
}

fn dense_math(request: &mut Request<'_>) -> Result<(), Refusal> {
    let is_half = |it| request.is_in("waccrc", it) || request.is_in("wacc_hirc", it);
    if is_half(request.copy.dest) && is_half(request.copy.source) {
        return Err(Refusal::Unknown(
            "llc searches for two free pairs of vectors to move it through",
        ));
    }
    request.emit_plain_move(&[("dmrrc", "dmrrc", "DMMR")])
}

/// The vectors of a primed accumulator cannot be read or written until it is unprimed.
fn accumulator(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let in_place = |request: &mut Request<'_>, opcode, register| {
        if request.is_in("accrc", register) {
            request.emit(opcode, &[def(register), read(register)])?;
        }
        Ok(())
    };
    in_place(request, "XXMFACC", source)?;
    or_each_part(request, "XXLOR", "vsrc")?;
    in_place(request, "XXMTACC", dest)?;
    if request.copy.kills_source { Ok(()) } else { in_place(request, "XXMTACC", source) }
}

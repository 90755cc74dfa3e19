//! SystemZ holds 128 bits in a pair of general registers, a pair of floats or one vector.

use crate::analysis::copies::{NO_INSTRUCTION, PlainMove, Refusal, Request, def, imm, read, undef};
use crate::tables::PhysReg;

const PLAIN: &[PlainMove] = &[
    ("gr32bit", "gr32bit", "LR"),
    ("gr64bit", "gr64bit", "LGR"),
    ("fp16bit", "fp16bit", "LER16"),
    ("fp32bit", "fp32bit", "LER"),
    ("fp64bit", "fp64bit", "LDR"),
    ("fp128bit", "fp128bit", "LXR"),
    ("vr32bit", "vr32bit", "VLR32"),
    ("vr64bit", "vr64bit", "VLR64"),
    ("vr128bit", "vr128bit", "VLR"),
    ("ar32bit", "ar32bit", "CPYA"),
    ("gr64bit", "fp64bit", "LGDR"),
    ("fp64bit", "gr64bit", "LDGR"),
];

/// With the vector facility, a short float is moved with its whole register.
const SHORT_FLOATS: &[PlainMove] =
    &[("fp16bit", "fp16bit", "LDR16"), ("fp32bit", "fp32bit", "LDR32")];

/// A rotation and insertion reaches the high word of a general register.
const HIGH_WORDS: &[PlainMove] = &[
    ("grh32bit", "grh32bit", "RISBHH"),
    ("grh32bit", "gr32bit", "RISBHL"),
    ("gr32bit", "grh32bit", "RISBLH"),
];

const TO_CONDITION: &[PlainMove] = &[("ccr", "gr32bit", "TMLH"), ("ccr", "grh32bit", "TMHH")];

/// Where `IPM` leaves the condition code in the upper halfword.
const CONDITION_MASK: i64 = 0x3000;

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let value = request.last_read(source);
    let is_wide = |it| ["gr128bit", "fp128bit", "vr128bit"].iter().any(|c| request.is_in(c, it));
    let has_vector = || request.has("vector") && !is_soft_float(request);
    if let Some(opcode) = request.find_move(HIGH_WORDS) {
        const LAST_BIT_AND_ZERO_THE_REST: i64 = 31 + 128;
        let rotation = imm(if request.is_within("grh32bit") { 0 } else { 32 });
        let bits = [imm(0), imm(LAST_BIT_AND_ZERO_THE_REST), rotation];
        request.emit(opcode, &[[def(dest), undef(dest), value], bits].concat())
    } else if let Some(opcode) = request.find_move(TO_CONDITION) {
        request.emit(opcode, &[value, imm(CONDITION_MASK)])
    } else if let Some(opcode) = request.find_move(SHORT_FLOATS).filter(|_| has_vector()) {
        request.emit_move(opcode, dest, source)
    } else if request.find_move(PLAIN).is_none() && is_wide(dest) && is_wide(source) {
        wide(request, dest, source)
    } else if has_own_pass(request) {
        Err(Refusal::Unknown("`systemz-copy-physregs` expands such copies before allocation"))
    } else {
        request.emit_plain_move(PLAIN)
    }
}

fn is_soft_float(request: &Request<'_>) -> bool {
    request.has("soft-float") || request.machine.attribute("use-soft-float") == Some("true")
}

fn has_own_pass(request: &Request<'_>) -> bool {
    request.is_between("gr32bit", "ccr")
        || request.is_between("gr32bit", "ar32bit")
        || request.is_between("ar32bit", "gr32bit")
}

fn wide(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let halves = |pair| Ok([request.part(pair, "subreg_h64")?, request.part(pair, "subreg_l64")?]);
    let vectors = |pair| {
        let [high, low] = halves(pair)?;
        Ok([request.widened(high, "vr128bit")?, request.widened(low, "vr128bit")?])
    };
    let (value, whole_dest) = (request.last_read(source), def(dest).implicit());
    if request.is_within("gr128bit") {
        let ([to_high, to_low], [high, low]) = (halves(dest)?, halves(source)?);
        request.emit("LGR", &[def(to_high), request.last_read(high), read(source).implicit()])?;
        request.emit("LGR", &[def(to_low), request.last_read(low), value.implicit()])
    } else if request.is_between("vr128bit", "fp128bit") {
        let [high, low] = vectors(source)?;
        request.emit("VMRHG", &[def(dest), request.last_read(high), request.last_read(low)])
    } else if request.is_between("fp128bit", "vr128bit") {
        let [high, low] = vectors(dest)?;
        if high != source {
            request.emit("VLR", &[def(high), read(source)])?;
        }
        request.emit("VREPG", &[def(low), value, imm(1)])
    } else if request.is_between("fp128bit", "gr128bit") {
        let ([to_high, to_low], [high, low]) = (halves(dest)?, halves(source)?);
        request.emit("LDGR", &[def(to_high), read(high), whole_dest])?;
        request.emit_move("LDGR", to_low, low)
    } else if request.is_between("gr128bit", "vr128bit") {
        let ([high, low], no_base) = (halves(dest)?, read(PhysReg::NONE));
        request.emit("VLGVG", &[def(high), read(source), no_base, imm(0), whole_dest])?;
        request.emit("VLGVG", &[def(low), value, no_base, imm(1)])
    } else if request.is_between("vr128bit", "gr128bit") {
        let [high, low] = halves(source)?;
        request.emit("VLVGP", &[def(dest), read(high), read(low)])
    } else {
        Err(NO_INSTRUCTION)
    }
}

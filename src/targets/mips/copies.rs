//! MIPS reaches its special registers only through the general ones.

use crate::analysis::copies::{PlainMove, Refusal, Request, def, imm, read};
use crate::tables::PhysReg;

const PLAIN: &[PlainMove] = &[
    ("gpr32", "gpr32", "MOVE16_MM"),
    ("gpr32", "ccr", "CFC1"),
    ("ccr", "gpr32", "CTC1"),
    ("gpr32", "fgr32", "MFC1"),
    ("fgr32", "gpr32", "MTC1"),
    ("gpr64", "fgr64", "DMFC1"),
    ("fgr64", "gpr64", "DMTC1"),
    ("gpr32", "hi32dsp", "MFHI_DSP"),
    ("gpr32", "lo32dsp", "MFLO_DSP"),
    ("hi32dsp", "gpr32", "MTHI_DSP"),
    ("lo32dsp", "gpr32", "MTLO_DSP"),
    ("gpr32", "msactrl", "CFCMSA"),
    ("fgr32", "fgr32", "FMOV_S"),
    ("afgr64", "afgr64", "FMOV_D32"),
    ("fgr64", "fgr64", "FMOV_D64"),
    ("msa128b", "msa128b", "MOVE_V"),
];

const PLAIN_MIPS16: &[PlainMove] =
    &[("cpu16regs", "gpr32", "MoveR3216"), ("gpr32", "cpu16regs", "Move32R16")];

// These name only the general register: `hi` or `lo` is an implicit operand of the opcode.
const TO_PRODUCT: &[PlainMove] = &[
    ("hi32", "gpr32", "MTHI"),
    ("lo32", "gpr32", "MTLO"),
    ("hi64", "gpr64", "MTHI64"),
    ("lo64", "gpr64", "MTLO64"),
];
const FROM_PRODUCT: &[PlainMove] = &[
    ("gpr32", "hi32", "MFHI"),
    ("gpr32", "lo32", "MFLO"),
    ("gpr64", "hi64", "MFHI64"),
    ("gpr64", "lo64", "MFLO64"),
];
const FROM_PRODUCT_MICROMIPS: &[PlainMove] =
    &[("gpr32", "hi32", "MFHI16_MM"), ("gpr32", "lo32", "MFLO16_MM")];
const FROM_PRODUCT_MIPS16: &[PlainMove] =
    &[("cpu16regs", "hi32", "Mfhi16"), ("cpu16regs", "lo32", "Mflo16")];

/// Selects the condition codes among the fields of the DSP's control register.
const DSP_CONDITION_MASK: i64 = 1 << 4;

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    if is_in_mode(request, "mips16") {
        return match request.find_move(FROM_PRODUCT_MIPS16) {
            Some(opcode) => request.emit(opcode, &[def(dest)]),
            None => request.emit_plain_move(PLAIN_MIPS16),
        };
    }
    let (value, is_micro) = (request.last_read(source), is_in_mode(request, "micromips"));
    let from_product = request.find_move(FROM_PRODUCT_MICROMIPS).filter(|_| is_micro);
    if request.is_within("gpr32") && !is_micro {
        request.emit("OR", &[def(dest), value, read(request.register("zero")?)])
    } else if request.is_within("gpr64") {
        request.emit("OR64", &[def(dest), value, read(request.register("zero_64")?)])
    } else if let Some(opcode) = from_product.or_else(|| request.find_move(FROM_PRODUCT)) {
        request.emit(opcode, &[def(dest)])
    } else if let Some(opcode) = request.find_move(TO_PRODUCT) {
        request.emit(opcode, &[value])
    } else if request.is_between("gpr32", "dspcc") {
        request.emit("RDDSP", &[def(dest), imm(DSP_CONDITION_MASK), value.implicit()])
    } else if request.is_between("dspcc", "gpr32") {
        request.emit("WRDSP", &[value, imm(DSP_CONDITION_MASK), def(dest).implicit()])
    } else if request.is_between("msactrl", "gpr32") {
        request.emit("CTCMSA", &[read(dest), value])
    } else if request.is_within("acc64dsp") || request.is_within("acc128") {
        Err(Refusal::Unknown("`prologepilog` expands copies of accumulators"))
    } else {
        request.emit_plain_move(PLAIN)
    }
}

/// The function's attributes override the subtarget.
fn is_in_mode(request: &Request<'_>, mode: &str) -> bool {
    let has_attribute = |name: &str| request.machine.attribute(name).is_some();
    has_attribute(mode) || (!has_attribute(&format!("no{mode}")) && request.has(mode))
}

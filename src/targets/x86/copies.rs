//! X86 has one move for each pair of register files, in the newest encoding that it can use.

use crate::analysis::copies::{NO_INSTRUCTION, PlainMove, Refusal, Request};
use crate::syntax::Change;
use crate::tables::PhysReg;

/// The moves that no feature affects.
const PLAIN: &[PlainMove] = &[
    ("gr64", "gr64", "MOV64rr"),
    ("gr32", "gr32", "MOV32rr"),
    ("gr16", "gr16", "MOV16rr"),
    ("vr64", "vr64", "MMX_MOVQ64rr"),
    ("gr64", "vr64", "MMX_MOVD64from64rr"),
    ("vr64", "gr64", "MMX_MOVD64to64rr"),
    ("vr512", "vr512", "VMOVAPSZrr"),
];

/// The moves to and from XMM registers, without the marks of their SSE, AVX or AVX-512 form.
const WITH_XMM: &[PlainMove] = &[
    ("gr64", "vr128x", "MOVPQIto64"),
    ("vr128x", "gr64", "MOV64toPQI"),
    ("gr32", "vr128x", "MOVPDI2DI"),
    ("vr128x", "gr32", "MOVDI2PDI"),
];

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let opcode = if let Some(opcode) = request.find_move(PLAIN) {
        opcode.into()
    } else if let Some(stem) = request.find_move(WITH_XMM) {
        match (request.has("avx512f"), request.has("avx")) {
            (true, _) => format!("V{stem}Zrr"),
            (_, true) => format!("V{stem}rr"),
            _ => format!("{stem}rr"),
        }
    } else if request.is_within("gr8") {
        byte_move(request, dest, source)?.into()
    } else if request.is_within("vr128x") || request.is_within("vr256x") {
        return vector(request, dest, source);
    } else if let Some(opcode) = mask_move(request) {
        opcode
    } else {
        let has_own_pass = |register| {
            ["rfp80", "rfp80_7", "rst", "tile"].iter().any(|class| request.is_in(class, register))
                || request.name(register) == "eflags"
        };
        return Err(if has_own_pass(dest) || has_own_pass(source) {
            Refusal::Unknown("copies of flags, x87 and tile registers have passes of their own")
        } else {
            NO_INSTRUCTION
        });
    };
    request.emit_move(&opcode, dest, source)
}

fn byte_move(
    request: &Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<&'static str, Refusal> {
    let has_high_byte = request.is_in("gr8_abcd_h", dest) || request.is_in("gr8_abcd_h", source);
    if !has_high_byte || !request.has("64bit-mode") {
        Ok("MOV8rr")
    } else if request.is_within("gr8_norex") {
        Ok("MOV8rr_NOREX")
    } else {
        Err(Refusal::Impossible("no instruction can name both a high byte and a REX register"))
    }
}

fn vector(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let opcode = if request.has("avx512vl") {
        if request.is_within("vr128x") { "VMOVAPSZ128rr" } else { "VMOVAPSZ256rr" }
    } else if request.is_within("vr128") {
        if request.has("avx") { "VMOVAPSrr" } else { "MOVAPSrr" }
    } else if request.is_within("vr256") {
        "VMOVAPSYrr"
    } else {
        // Without VLX, only a 512-bit move reaches the upper sixteen registers.
        let (dest, source) = (request.widened(dest, "vr512")?, request.widened(source, "vr512")?);
        return request.emit_move("VMOVAPSZrr", dest, source);
    };
    request.emit_move(opcode, dest, source)
}

fn mask_move(request: &Request<'_>) -> Option<String> {
    let widest = |wide| if request.has("avx512bw") { wide } else { 'W' };
    let (width, direction) = if request.is_within("vk16") {
        let is_always_wide =
            request.has("egpr") && !request.machine.release.has(Change::X86NarrowMaskCopies);
        (if is_always_wide { 'Q' } else { widest('Q') }, "kk")
    } else if request.is_between("gr64", "vk16") {
        ('Q', "rk")
    } else if request.is_between("vk16", "gr64") {
        ('Q', "kr")
    } else if request.is_between("gr32", "vk16") {
        (widest('D'), "rk")
    } else if request.is_between("vk16", "gr32") {
        (widest('D'), "kr")
    } else {
        return None;
    };
    Some(format!("KMOV{width}{direction}{}", if request.has("egpr") { "_EVEX" } else { "" }))
}

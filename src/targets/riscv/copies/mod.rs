//! RISC-V's scalar copies.

mod vector;

use crate::analysis::copies::{DIFFERENT_WIDTHS, Flags, Refusal, Request, def, imm, read};
use crate::syntax::Change;
use crate::tables::PhysReg;

/// The vector unit's state, with the CSR numbers.
const VECTOR_CSRS: [(&str, i64); 3] = [("vl", 0xc20), ("vtype", 0xc21), ("vlenb", 0xc22)];

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let value = request.last_read(source).with(Flags::RENAMABLE, request.copy.source_is_renamable);
    let csr = VECTOR_CSRS.iter().find(|csr| csr.0 == request.name(source));
    if request.is_within("gpr") {
        request.emit("ADDI", &[def(dest), value, imm(0)])
    } else if request.is_within("gprf16") {
        request.emit("PseudoMV_FPR16INX", &[def(dest), value])
    } else if request.is_within("gprf32") {
        request.emit("PseudoMV_FPR32INX", &[def(dest), value])
    } else if request.is_within("gprpair") {
        pair(request, dest, source)
    } else if let Some(&(_, number)) = csr.filter(|_| request.is_in("gpr", dest)) {
        request.emit("CSRRS", &[def(dest), imm(number), read(request.register("x0")?)])
    } else if request.is_within("fpr16") && request.has("zfh") {
        float(request, "FSGNJ_H", dest, source)
    } else if request.is_within("fpr16") {
        float(
            request,
            "FSGNJ_S",
            request.widened(dest, "fpr32")?,
            request.widened(source, "fpr32")?,
        )
    } else if request.is_within("fpr32") {
        float(request, "FSGNJ_S", dest, source)
    } else if request.is_within("fpr64") {
        float(request, "FSGNJ_D", dest, source)
    } else if request.is_between("fpr32", "gpr") {
        request.emit_move("FMV_W_X", dest, source)
    } else if request.is_between("gpr", "fpr32") {
        request.emit_move("FMV_X_W", dest, source)
    } else if request.is_between("fpr64", "gpr") || request.is_between("gpr", "fpr64") {
        if !request.has("64bit") {
            return Err(DIFFERENT_WIDTHS);
        }
        request.emit_move(
            if request.is_in("gpr", dest) { "FMV_X_D" } else { "FMV_D_X" },
            dest,
            source,
        )
    } else {
        vector::expand(request, dest, source)
    }
}

fn float(
    request: &mut Request<'_>,
    opcode: &str,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    request.emit(opcode, &[def(dest), request.last_read(source), request.last_read(source)])
}

fn pair(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    if request.name(dest) == "x0_pair" {
        return Err(Refusal::Unknown("`$x0_pair` cannot be written"));
    }
    if request.machine.release.has(Change::RiscvPairMove)
        && request.has("zdinx")
        && !request.has("64bit")
    {
        let value = read(source).with(Flags::RENAMABLE, request.copy.source_is_renamable);
        let last = value.killed(request.copy.kills_source);
        return request.emit("FSGNJ_D_IN32X", &[def(dest), value, last]);
    }
    if request.machine.release.has(Change::RiscvPackedPairMove)
        && request.has("experimental-p")
        && !request.has("64bit")
    {
        let value =
            request.last_read(source).with(Flags::RENAMABLE, request.copy.source_is_renamable);
        return request.emit("PADD_DW", &[def(dest), read(request.register("x0_pair")?), value]);
    }
    for half in ["sub_gpr_even", "sub_gpr_odd"] {
        let from = match request.name(source) {
            "x0_pair" => request.register("x0")?,
            _ => request.part(source, half)?,
        };
        request.emit("ADDI", &[def(request.part(dest, half)?), request.last_read(from), imm(0)])?;
    }
    Ok(())
}

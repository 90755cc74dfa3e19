//! VE copies with logical operations.

use crate::analysis::copies::{NO_INSTRUCTION, Operand, Refusal, Request, def, imm, read};
use crate::tables::PhysReg;

const VECTOR_LENGTH: i64 = 256;

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let is_scalar =
        |register| ["i32", "i64", "f32"].iter().any(|class| request.is_in(class, register));
    if is_scalar(dest) && is_scalar(source) {
        scalar(request, dest, request.last_read(source))
    } else if request.is_within("v64") {
        // `$sx16` is reserved for this.
        let (length, low_half) = (request.register("sx16")?, request.register("sw16")?);
        request.emit("LEAzii", &[def(length), imm(0), imm(0), imm(VECTOR_LENGTH)])?;
        let (source, length) = (request.last_read(source), read(length).implicit().killed(true));
        request.emit("VORmvl", &[def(dest), imm(0), source, read(low_half), length])
    } else if request.is_within("vm") {
        mask(request, dest, request.last_read(source))
    } else if request.is_within("vm512") {
        if [dest, source].iter().any(|&register| request.name(register) == "vmp0") {
            return Err(Refusal::Impossible("`$vmp0` has no halves to move"));
        }
        pair(request, ["sub_vm_even", "sub_vm_odd"], mask)
    } else if request.is_within("f128") {
        pair(request, ["sub_even", "sub_odd"], scalar)
    } else {
        Err(NO_INSTRUCTION)
    }
}

fn scalar(request: &mut Request<'_>, dest: PhysReg, source: Operand) -> Result<(), Refusal> {
    request.emit("ORri", &[def(dest), source, imm(0)])
}

fn mask(request: &mut Request<'_>, dest: PhysReg, source: Operand) -> Result<(), Refusal> {
    request.emit("ANDMmm", &[def(dest), read(request.register("vm0")?), source])
}

/// Pairs are aligned, so they never overlap.
fn pair(
    request: &mut Request<'_>,
    halves: [&str; 2],
    move_half: fn(&mut Request<'_>, PhysReg, Operand) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let copy = request.copy;
    request.emit_by_parts(&halves, |request, to, from| move_half(request, to, read(from)))?;
    if let Some(last) = request.expansion.moves.last_mut() {
        last.operands.extend(copy.kills_source.then(|| read(copy.source).implicit().killed(true)));
    }
    Ok(())
}

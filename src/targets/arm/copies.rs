//! ARM and Thumb copy with moves that are always executed, and tuples one part at a time.

use crate::analysis::copies::{
    Flags, NO_INSTRUCTION, Operand, PlainMove, Refusal, Request, def, imm, read, undef,
};
use crate::model::{Instr, RegFlags};
use crate::tables::{PhysReg, Subtarget};

const NO_REGISTER: Operand = Operand::Register(PhysReg::NONE, Flags::empty());
const ALWAYS: [Operand; 2] = [Operand::Explained(14, "CC::al"), NO_REGISTER];

const PLAIN: &[PlainMove] = &[
    ("spr", "spr", "VMOVS"),
    ("gpr", "spr", "VMOVRS"),
    ("spr", "gpr", "VMOVSR"),
    ("dpr", "dpr", "VMOVD"),
    ("vccr", "gpr", "VMSR_P0"),
    ("gpr", "vccr", "VMRS_P0"),
    ("cl_fpscr_nzcv", "gpr", "VMSR_FPSCR_NZCVQC"),
    ("gpr", "cl_fpscr_nzcv", "VMRS_FPSCR_NZCVQC"),
];

/// Each class of tuples, with the indices of their parts.
const TUPLES: [(&str, &[&str]); 9] = [
    ("qqpr", &["qsub_0", "qsub_1"]),
    ("qqqqpr", &["qsub_0", "qsub_1", "qsub_2", "qsub_3"]),
    ("dpair", &["dsub_0", "dsub_1"]),
    ("dtriple", &["dsub_0", "dsub_1", "dsub_2"]),
    ("dquad", &["dsub_0", "dsub_1", "dsub_2", "dsub_3"]),
    ("gprpair", &["gsub_0", "gsub_1"]),
    ("dpairspc", &["dsub_0", "dsub_2"]),
    ("dtriplespc", &["dsub_0", "dsub_2", "dsub_4"]),
    ("dquadspc", &["dsub_0", "dsub_2", "dsub_4", "dsub_6"]),
];

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let value = request.last_read(source);
    if let Some((to, from)) = doubles_to_move_instead(request) {
        widened_single(request, to, from)
    } else if request.has("thumb-mode") && !request.has("thumb2") {
        thumb1(request, dest, source)
    } else if request.is_within("gpr") {
        one_move(request, dest, value)
    } else if request.is_within("qpr") && !request.has("neon") {
        request.emit_move("MQPRCopy", dest, source)
    } else if request.is_within("qpr") {
        one_move(request, dest, value)
    } else if request.is_within("dpr") && !request.has("fp64") {
        tuple(request, &["ssub_0", "ssub_1"])
    } else if let Some(opcode) = request.find_move(PLAIN) {
        always(request, opcode, &[def(dest), value], &[])
    } else if let Some((_, parts)) = TUPLES.iter().find(|row| request.is_within(row.0)) {
        tuple(request, parts)
    } else if request.is_between("gpr", "ccr") || request.is_between("ccr", "gpr") {
        flags(request, dest, source)
    } else {
        Err(NO_INSTRUCTION)
    }
}

/// Emits `opcode` with the predicate that always holds between the two lists of operands.
fn always(
    request: &mut Request<'_>,
    opcode: &str,
    before: &[Operand],
    after: &[Operand],
) -> Result<(), Refusal> {
    request.emit(opcode, &[before, &ALWAYS, after].concat())
}

/// The move within the file of `dest`.
fn one_move(request: &mut Request<'_>, dest: PhysReg, value: Operand) -> Result<(), Refusal> {
    let operands = [def(dest), value];
    if request.is_in("gpr", dest) && request.has("thumb-mode") {
        always(request, "tMOVr", &operands, &[])
    } else if request.is_in("gpr", dest) {
        always(request, "MOVr", &operands, &[NO_REGISTER])
    } else if request.is_in("spr", dest) {
        always(request, "VMOVS", &operands, &[])
    } else if request.is_in("dpr", dest) {
        always(request, "VMOVD", &operands, &[])
    } else if request.has("neon") {
        always(request, "VORRq", &[def(dest), value, value], &[])
    } else {
        let unpredicated = [imm(0), NO_REGISTER, NO_REGISTER, undef(dest)];
        request.emit("MVE_VORR", &[&[def(dest), value, value][..], &unpredicated].concat())
    }
}

fn tuple(request: &mut Request<'_>, parts: &[&str]) -> Result<(), Refusal> {
    let mut parts = parts.to_vec();
    if request.target.overlaps(request.copy.source, request.part(request.copy.dest, parts[0])?) {
        parts.reverse();
    }
    request.emit_by_parts(&parts, |request, to, from| one_move(request, to, read(from)))
}

fn flags(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let value = request.last_read(source);
    let is_microcontroller = request.has("mclass");
    let (from_flags, to_flags) = match (request.has("thumb-mode"), is_microcontroller) {
        (true, true) => ("t2MRS_M", "t2MSR_M"),
        (true, false) => ("t2MRS_AR", "t2MSR_AR"),
        (false, _) => ("MRS", "MSR"),
    };
    // Both masks select the condition flags of APSR.
    let mask = imm(if is_microcontroller { 0x800 } else { 8 });
    if request.is_in("ccr", dest) {
        always(request, to_flags, &[mask, value], &[def(dest).implicit()])
    } else if is_microcontroller {
        always(request, from_flags, &[def(dest), mask], &[value.implicit()])
    } else {
        always(request, from_flags, &[def(dest)], &[value.implicit()])
    }
}

/// Before version 6, the only move between two low registers sets the flags.
pub(super) fn lacks_low_move(subtarget: &Subtarget) -> bool {
    subtarget.has_feature("thumb-mode") && !subtarget.has_feature("v6")
}

fn thumb1(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let value = request.last_read(source);
    if !request.is_within("gpr") {
        return Err(Refusal::Impossible("Thumb-1 can move only general registers"));
    }
    if !lacks_low_move(request.target) || !request.is_within("tgpr") {
        return one_move(request, dest, value);
    }
    let target = request.target.target();
    let live = request.rest_of_block()?.live_after(target);
    let is_free = |register| {
        !target.units(register).any(|unit| live.contains(&unit))
            && !request.copy.implicit.iter().any(|operand| operand.overlaps(target, register))
    };
    let (cpsr, temporary) = (request.register("cpsr")?, request.register("r12")?);
    if is_free(cpsr) {
        request.emit_move("tMOVSr", dest, source)?;
        let operands = request.expansion.moves.iter_mut().flat_map(|it| &mut it.operands);
        operands.for_each(|it| *it = it.with(Flags::DEAD, it.register() == Some(cpsr)));
        Ok(())
    } else if is_free(temporary) {
        one_move(request, temporary, value)?;
        one_move(request, dest, read(temporary).killed(true))
    } else {
        Err(Refusal::Unknown("the flags and `$r12` are live, so llc searches for a free register"))
    }
}

/// A copy between the low halves of two doubles moves the doubles, if it defines all of one.
fn doubles_to_move_instead(request: &Request<'_>) -> Option<(PhysReg, PhysReg)> {
    let (copy, target) = (request.copy, request.target.target());
    if copy.implicit.is_empty() || !request.is_within("spr") {
        return None;
    }
    let double = |single| {
        let double = request.widened(single, "dpr").ok()?;
        (request.part(double, "ssub_0") == Ok(single)).then_some(double)
    };
    let (to, from) = (double(copy.dest)?, double(copy.source)?);
    let is_defined = copy.implicit.iter().any(|it| it.has(Flags::DEF) && it.covers(target, to));
    let is_read = copy.implicit.iter().any(|it| !it.has(Flags::DEF) && it.overlaps(target, to));
    let widens = request.has("fp64") && !request.has("dont-widen-vmovs");
    (widens && is_defined && !is_read).then_some((to, from))
}

fn widened_single(request: &mut Request<'_>, to: PhysReg, from: PhysReg) -> Result<(), Refusal> {
    let (source, target) = (request.copy.source, request.target.target());
    let mut implicit = std::mem::take(&mut request.copy.implicit).to_vec();
    implicit.retain(|it| !(it.has(Flags::DEF) && it.register() == Some(to)));
    // Only one operand kills the source.
    let is_killed = implicit.iter().any(|it| it.has(Flags::KILLED) && it.covers(target, source));
    implicit.push(read(source).implicit().killed(request.copy.kills_source && !is_killed));
    always(request, "VMOVD", &[def(to), undef(from)], &implicit)
}

/// llc may widen such a copy before it notices that there is nothing to move.
pub(super) fn may_widen_needless_copy(copy: Instr<'_>) -> bool {
    let (Some(dest), Some(source)) = (copy.reg(0), copy.reg(1)) else { return false };
    let target = copy.function.env.target;
    let is_single = source.physical().zip(target.class("spr"));
    is_single.is_some_and(|(register, class)| target.contains(class, register))
        && copy.registers().skip(2).any(|(_, operand)| operand.is_def())
        && (source.has(RegFlags::UNDEF) || dest.reg == source.reg)
}

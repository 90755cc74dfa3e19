//! AArch64 picks the move that its CPU renames for free, even if that is a wider one.

use crate::analysis::copies::{NO_INSTRUCTION, Refusal, Request, def, imm, read, undef};
use crate::syntax::Change;
use crate::tables::PhysReg;

/// The number of the flags among the system registers.
const NZCV: i64 = 0xda10;

/// Tuples of vectors: their classes, the stem of their parts' indices, their length, and the move.
const TUPLES: [(&[&str], &str, u32, &str); 9] = [
    (&["dd"], "dsub", 2, "ORRv8i8"),
    (&["ddd"], "dsub", 3, "ORRv8i8"),
    (&["dddd"], "dsub", 4, "ORRv8i8"),
    (&["qq"], "qsub", 2, "ORRv16i8"),
    (&["qqq"], "qsub", 3, "ORRv16i8"),
    (&["qqqq"], "qsub", 4, "ORRv16i8"),
    (&["zpr2", "zpr2stridedorcontiguous"], "zsub", 2, "ORR_ZZZ"),
    (&["zpr3"], "zsub", 3, "ORR_ZZZ"),
    (&["zpr4", "zpr4stridedorcontiguous"], "zsub", 4, "ORR_ZZZ"),
];

const BETWEEN_FILES: [(&str, &str, &str); 4] = [
    ("fpr64", "gpr64", "FMOVXDr"),
    ("gpr64", "fpr64", "FMOVDXr"),
    ("fpr32", "gpr32", "FMOVWSr"),
    ("gpr32", "fpr32", "FMOVSWr"),
];

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let is_zero = matches!(request.name(source), "wzr" | "xzr");
    let is_predicate = |register| request.is_in("ppr", register) || request.is_in("pnr", register);
    let tuple_row = TUPLES.iter().find(|row| {
        [dest, source].iter().all(|&each| row.0.iter().any(|class| request.is_in(class, each)))
    });
    if request.is_between("gpr32sp", "gpr32all") || request.is_between("gpr64sp", "gpr64all") {
        if is_zero { zero(request, dest, source) } else { integer(request, dest, source) }
    } else if ["fpr64", "fpr32", "fpr16", "fpr8"].iter().any(|class| request.is_within(class)) {
        float(request, dest, source)
    } else if request.is_within("fpr128") {
        quad(request, dest, source)
    } else if request.is_within("zpr") {
        request.emit("ORR_ZZZ", &[def(dest), read(source), request.last_read(source)])
    } else if is_predicate(dest) && is_predicate(source) {
        predicate(request, dest, source)
    } else if let Some(&(_, stem, length, opcode)) = tuple_row {
        tuple(request, stem, length, opcode)
    } else if request.is_within("xseqpairsclass") {
        integer_pair(request, ["sube64", "subo64"], "ORRXrs", "xzr")
    } else if request.is_within("wseqpairsclass") {
        integer_pair(request, ["sube32", "subo32"], "ORRWrs", "wzr")
    } else if let Some(row) = BETWEEN_FILES.iter().find(|row| request.is_between(row.0, row.1)) {
        if is_zero && request.machine.release.has(Change::Aarch64ZeroingCopies) {
            return request.emit(if row.0 == "fpr64" { "FMOVD0" } else { "FMOVS0" }, &[def(dest)]);
        }
        request.emit_move(row.2, dest, source)
    } else if request.is_between("ccr", "gpr64") {
        request.emit("MSR", &[imm(NZCV), request.last_read(source), def(dest).implicit()])
    } else if request.is_between("gpr64", "ccr") {
        request.emit("MRS", &[def(dest), imm(NZCV), request.last_read(source).implicit()])
    } else {
        Err(NO_INSTRUCTION)
    }
}

fn prefers_64_bit_moves(request: &Request<'_>) -> bool {
    request.is_tuned_for("zcm-gpr64") && !request.is_tuned_for("zcm-gpr32")
}

fn integer(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let is_narrow = request.is_in("gpr32sp", dest);
    // `ORR` reads the stack pointer's number as the zero register.
    let needs_add = [dest, source].iter().any(|&each| matches!(request.name(each), "sp" | "wsp"));
    let widens = is_narrow && prefers_64_bit_moves(request);
    let (dest, value) = if widens {
        (request.widened(dest, "gpr64sp")?, undef(request.widened(source, "gpr64sp")?))
    } else {
        (dest, request.last_read(source))
    };
    let (add, or, zero) = if is_narrow && !widens {
        ("ADDWri", "ORRWrr", "wzr")
    } else {
        ("ADDXri", "ORRXrr", "xzr")
    };
    let (opcode, mut operands) = if needs_add {
        (add, vec![def(dest), value, imm(0), imm(0)])
    } else {
        (or, vec![def(dest), read(request.register(zero)?), value])
    };
    operands.extend(widens.then(|| request.last_read(source).implicit()));
    request.emit(opcode, &operands)
}

fn zero(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    if matches!(request.name(dest), "sp" | "wsp") {
        return Err(NO_INSTRUCTION);
    }
    let has_idioms_by_width = request.machine.release.has(Change::Aarch64ZeroingCopies);
    let is_narrow = request.is_in("gpr32sp", dest);
    let is_free =
        |feature| request.is_tuned_for(if has_idioms_by_width { feature } else { "zcz-gp" });
    if is_narrow && is_free("zcz-gpr32") {
        request.emit("MOVZWi", &[def(dest), imm(0), imm(0)])
    } else if is_free("zcz-gpr64") {
        let dest = if is_narrow { request.widened(dest, "gpr64sp")? } else { dest };
        request.emit("MOVZXi", &[def(dest), imm(0), imm(0)])
    } else if !has_idioms_by_width {
        integer(request, dest, source)
    } else {
        let opcode = if is_narrow { "ORRWrr" } else { "ORRXrr" };
        request.emit(opcode, &[def(dest), read(source), read(source)])
    }
}

fn integer_pair(
    request: &mut Request<'_>,
    halves: [&str; 2],
    opcode: &str,
    zero: &str,
) -> Result<(), Refusal> {
    let (copy, zero) = (request.copy, read(request.register(zero)?));
    for half in halves {
        let (dest, source) = (request.part(copy.dest, half)?, request.part(copy.source, half)?);
        request.emit(opcode, &[def(dest), zero, request.last_read(source), imm(0)])?;
    }
    Ok(())
}

fn is_streaming(request: &Request<'_>) -> bool {
    let machine = request.machine;
    machine.has_switch("force-streaming")
        || machine.attribute("aarch64_pstate_sm_enabled").is_some()
        || machine.attribute("aarch64_pstate_sm_body").is_some()
}

fn can_use_neon(request: &Request<'_>) -> Result<bool, Refusal> {
    let machine = request.machine;
    if !request.has("neon") || request.has("sme-fa64") {
        return Ok(request.has("neon"));
    }
    let may_stream = is_streaming(request)
        || machine.has_switch("force-streaming-compatible")
        || machine.attribute("aarch64_pstate_sm_compatible").is_some();
    if !may_stream && machine.info("hasStreamingModeChanges").any(|value| value == "true") {
        return Err(Refusal::Unknown("the move depends on whether streaming mode is on here"));
    }
    Ok(!may_stream)
}

fn quad(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    if can_use_neon(request)? {
        request.emit("ORRv16i8", &[def(dest), read(source), request.last_read(source)])
    } else if request.has("sve") || (request.has("sme") && is_streaming(request)) {
        let (dest, source) = (request.widened(dest, "zpr")?, request.widened(source, "zpr")?);
        request.emit("ORR_ZZZ", &[def(dest), read(source), read(source)])
    } else {
        let sp = request.register("sp")?;
        request.emit("STRQpre", &[def(sp), request.last_read(source), read(sp), imm(-16)])?;
        request.emit("LDRQpost", &[def(sp), def(dest), read(sp), imm(16)])
    }
}

fn float(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let is_free = |feature| request.is_tuned_for(feature) && !request.is_tuned_for("zcm-fpr32");
    let both = |class| Ok((request.widened(dest, class)?, request.widened(source, class)?));
    let real_source = request.last_read(source).implicit();
    let ignores_fpr32 =
        request.is_within("fpr8") && !request.machine.release.has(Change::Aarch64ByteCopiesTuned);
    let prefers_quads = !request.is_tuned_for("zcm-fpr64")
        && (is_free("zcm-fpr128") || (ignores_fpr32 && request.is_tuned_for("zcm-fpr128")));
    if prefers_quads && can_use_neon(request)? {
        let (dest, source) = both("fpr128")?;
        request.emit("ORRv16i8", &[def(dest), undef(source), undef(source), real_source])
    } else if request.is_within("fpr64") {
        request.emit_move("FMOVDr", dest, source)
    } else if is_free("zcm-fpr64") {
        let (dest, source) = both("fpr64")?;
        request.emit("FMOVDr", &[def(dest), undef(source), real_source])
    } else {
        let (dest, source) =
            if request.is_within("fpr32") { (dest, source) } else { both("fpr32")? };
        request.emit_move("FMOVSr", dest, source)
    }
}

/// `$pn3` is another view of `$p3`.
fn predicate(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    let plain = |register| request.register(&request.name(register).replace("pn", "p"));
    let (to, from) = (plain(dest)?, plain(source)?);
    if to == from {
        return Ok(());
    }
    let mut operands = vec![def(to), read(from), read(from), request.last_read(from)];
    operands.extend((to != dest).then(|| def(dest).implicit()));
    request.emit("ORR_PPzPP", &operands)
}

fn tuple(request: &mut Request<'_>, stem: &str, length: u32, opcode: &str) -> Result<(), Refusal> {
    let (copy, target) = (request.copy, request.target);
    let mut order: Vec<_> = (0..length).collect();
    // Tuples wrap round from register 31 to register 0.
    if target.encoding(copy.dest).wrapping_sub(target.encoding(copy.source)) % 32 < length {
        order.reverse();
    }
    let mut written = Vec::new();
    for position in order {
        let index = format!("{stem}{position}");
        let (dest, source) = (request.part(copy.dest, &index)?, request.part(copy.source, &index)?);
        if written.contains(&source) {
            return Err(Refusal::Impossible(
                "llc overwrites a part of the source before reading it",
            ));
        }
        written.push(dest);
        request.emit(opcode, &[def(dest), read(source), request.last_read(source)])?;
    }
    Ok(())
}

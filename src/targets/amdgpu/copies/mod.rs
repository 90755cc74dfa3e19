//! AMDGPU moves 32 or 64 bits at a time, between scalar, vector and accumulator registers.

mod agpr;

use self::agpr::Detour;
use crate::analysis::copies::{
    DIFFERENT_WIDTHS, Flags, NO_INSTRUCTION, Operand, Refusal, Request, def, imm, read, undef,
};
use crate::syntax::Change;
use crate::tables::PhysReg;

const VECTOR_TO_SCALAR: Refusal =
    Refusal::Impossible("an SGPR cannot hold a value for each lane; use `V_READFIRSTLANE_B32`");

#[derive(Clone, Copy, PartialEq, Eq)]
enum File {
    Scalar,
    Vector,
    Accumulator,
}

#[derive(Clone, Copy)]
struct Side {
    register: PhysReg,
    file: File,
    bits: usize,
}

impl Side {
    fn of(request: &Request<'_>, register: PhysReg) -> Result<Side, Refusal> {
        let name = request.name(register);
        let is_half = name.ends_with("_lo16") || name.ends_with("_hi16");
        let bits = if is_half { 16 } else { 32 * name.split('_').count() };
        let (file, bits) = match name.get(..4) {
            Some("vgpr") => (File::Vector, bits),
            Some("agpr") if request.has("mai-insts") => (File::Accumulator, bits),
            _ if request.is_in("sreg_32", register) => (File::Scalar, 32),
            _ if request.is_in("sreg_64", register) => (File::Scalar, 64),
            _ if request.is_in("sreg_lo16", register) => (File::Scalar, 16),
            Some("sgpr" | "ttmp") if bits > 64 => (File::Scalar, bits),
            _ => return Err(Refusal::Unknown("no move is known for one of them on this CPU")),
        };
        Ok(Side { register, file, bits })
    }

    /// Its number within its file.
    fn index(self, request: &Request<'_>) -> u32 {
        let mask =
            if request.machine.release.has(Change::AmdgpuWideRegisterIndex) { 0x3ff } else { 0xff };
        request.target.encoding(self.register) & mask
    }
}

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    if request.name(dest) == "scc" || request.name(source) == "scc" {
        return condition(request, dest, source);
    }
    let (to, from) = (Side::of(request, dest)?, Side::of(request, source)?);
    if matches!(request.name(dest), "vcc" | "vcc_lo") && request.is_in("vgpr_32", source) {
        return request.emit("V_CMP_NE_U32_e32", &[imm(0), request.last_read(source)]);
    }
    if to.file == File::Scalar && from.file != File::Scalar {
        return Err(VECTOR_TO_SCALAR);
    }
    match (to.bits, from.bits) {
        (16, 16) => half(request, to, from),
        (16, 32) | (32, 16) => half_and_word(request, to, from),
        (32, 32) => word(request, to, from),
        (64, 64) if to.file == File::Scalar => request.emit_move("S_MOV_B64", dest, source),
        _ if to.bits == from.bits && to.file == File::Scalar => scalar_tuple(request, to, from),
        _ if to.bits == from.bits => vector_tuple(request, to, from),
        // llc happens to take the low part of such a source.
        (16 | 64.., 64..) if to.bits < from.bits => Err(Refusal::Unknown("their widths differ")),
        _ => Err(DIFFERENT_WIDTHS),
    }
}

fn condition(request: &mut Request<'_>, dest: PhysReg, source: PhysReg) -> Result<(), Refusal> {
    for (class, select, compare) in
        [("sreg_32", "S_CSELECT_B32", "S_CMP_LG_U32"), ("sreg_64", "S_CSELECT_B64", "S_CMP_LG_U64")]
    {
        if request.is_in(class, dest) {
            return request.emit(select, &[def(dest), imm(1), imm(0)]);
        }
        if request.is_in(class, source) {
            return request.emit(compare, &[request.last_read(source), imm(0)]);
        }
    }
    Err(NO_INSTRUCTION)
}

/// The move of 32 bits, or nothing if they must pass through a VGPR.
fn word_opcode(request: &Request<'_>, to: File, from: File) -> Option<&'static str> {
    Some(match (to, from) {
        (File::Scalar, _) => "S_MOV_B32",
        (File::Vector, File::Accumulator) => "V_ACCVGPR_READ_B32_e64",
        (File::Vector, _) => "V_MOV_B32_e32",
        (File::Accumulator, File::Vector) => "V_ACCVGPR_WRITE_B32_e64",
        (File::Accumulator, _) if !request.has("gfx90a-insts") => return None,
        (File::Accumulator, File::Scalar) => "V_ACCVGPR_WRITE_B32_e64",
        (File::Accumulator, File::Accumulator) => "V_ACCVGPR_MOV_B32",
    })
}

fn word(request: &mut Request<'_>, to: Side, from: Side) -> Result<(), Refusal> {
    let value = request.last_read(from.register);
    match word_opcode(request, to.file, from.file) {
        Some(opcode) => request.emit(opcode, &[def(to.register), value]),
        None => Detour::new(request)?.emit(request, to.register, value, None, None),
    }
}

fn has_true16(request: &Request<'_>) -> bool {
    request.has("true16") && request.has("real-true16")
}

fn half_and_word(request: &mut Request<'_>, to: Side, from: Side) -> Result<(), Refusal> {
    if !has_true16(request) {
        return Err(Refusal::Unknown("their widths differ, which needs `real-true16`"));
    }
    let low = |side: Side| match side.bits {
        16 => Ok(side),
        _ => Side::of(request, request.part(side.register, "lo16")?),
    };
    let (to, from) = (low(to)?, low(from)?);
    // llc leaves an empty bundle where there is nothing to move.
    if to.register == from.register { request.emit("BUNDLE", &[]) } else { half(request, to, from) }
}

fn half(request: &mut Request<'_>, to: Side, from: Side) -> Result<(), Refusal> {
    let is_high = |side: Side| request.name(side.register).ends_with("_hi16");
    let (to_high, from_high) = (is_high(to), is_high(from));
    let whole = |side: Side| {
        let class = match side.file {
            File::Scalar => "sreg_32",
            File::Vector => "vgpr_32",
            File::Accumulator => "agpr_32",
        };
        Ok(Side { register: request.widened(side.register, class)?, bits: 32, ..side })
    };
    let (to_word, from_word) = (whole(to)?, whole(from)?);
    let is_scalar = from.file == File::Scalar;
    let can_select_halves = to.file == File::Vector
        && from.file != File::Accumulator
        && (!is_scalar || has_true16(request) || request.has("sdwa-scalar"));
    if !can_select_halves {
        if to_high || from_high {
            return Err(Refusal::Impossible("this CPU cannot move a high half between them"));
        }
        return word(request, to_word, from_word);
    }
    if has_true16(request) {
        let value = read(if is_scalar { from_word.register } else { from.register });
        let is_near = |side: Side| request.is_in("vgpr_16_lo128", side.register);
        return if is_near(to) && (is_scalar || is_near(from)) {
            request.emit("V_MOV_B16_t16_e32", &[def(to.register), value])
        } else {
            request.emit("V_MOV_B16_t16_e64", &[def(to.register), imm(0), value, imm(0)])
        };
    }
    const PRESERVE_UNUSED: i64 = 2;
    let select = |is_high| imm(if is_high { 5 } else { 4 });
    let (dest, source) = (to_word.register, from_word.register);
    let other_half = undef(dest).implicit().with(Flags::TIED, true);
    let selectors = [select(to_high), imm(PRESERVE_UNUSED), select(from_high), other_half];
    request.emit("V_MOV_B32_sdwa", &[[def(dest), imm(0), read(source), imm(0)], selectors].concat())
}

/// `words` words of a tuple, from word `first` on.
fn slice(
    request: &Request<'_>,
    side: Side,
    first: usize,
    words: usize,
) -> Result<PhysReg, Refusal> {
    let indices: Vec<_> = (first..first + words).map(|word| format!("sub{word}")).collect();
    request.part(side.register, &indices.join("_"))
}

/// Scalar tuples are aligned, so only an odd last word needs a move of its own.
fn scalar_tuple(request: &mut Request<'_>, to: Side, from: Side) -> Result<(), Refusal> {
    if [to, from].iter().any(|side| request.name(side.register).starts_with("ttmp")) {
        return Err(Refusal::Unknown("no move is known for a tuple of trap registers"));
    }
    let words = to.bits / 32;
    for piece in pieces(request, to, from, 2) {
        let size = (words - piece.first).min(2);
        let (dest, source) =
            (slice(request, to, piece.first, size)?, slice(request, from, piece.first, size)?);
        let mut operands = vec![def(dest), read(source), piece.whole_source];
        operands.extend(piece.whole_dest);
        request.emit(if size == 2 { "S_MOV_B64" } else { "S_MOV_B32" }, &operands)?;
    }
    Ok(())
}

fn vector_tuple(request: &mut Request<'_>, to: Side, from: Side) -> Result<(), Refusal> {
    let is_even = |side: Side| side.file == File::Scalar || side.index(request).is_multiple_of(2);
    let has_wide_move = request.has("gfx940-insts") || request.has("gfx1250-insts");
    let in_pairs = (has_wide_move || request.has("gfx90a-insts"))
        && to.file == File::Vector
        && from.file != File::Accumulator
        && to.bits.is_multiple_of(64)
        && is_even(to)
        && is_even(from);
    if in_pairs && to.bits == 64 {
        let whole_source = request.last_read(from.register).implicit();
        return match has_wide_move {
            true => request.emit_move("V_MOV_B64_e32", to.register, from.register),
            false => packed_move(request, to.register, from.register, &[whole_source]),
        };
    }
    let size = if in_pairs { 2 } else { 1 };
    let opcode =
        if in_pairs { Some("V_MOV_B64_e32") } else { word_opcode(request, to.file, from.file) };
    let mut detour = None;
    for Piece { first, whole_dest, whole_source } in pieces(request, to, from, size) {
        let (dest, source) = (slice(request, to, first, size)?, slice(request, from, first, size)?);
        if in_pairs && !has_wide_move {
            let implicit: Vec<_> = [whole_source].into_iter().chain(whole_dest).collect();
            packed_move(request, dest, source, &implicit)?;
        } else if let Some(opcode) = opcode {
            let operands =
                [def(dest), read(source)].into_iter().chain(whole_dest).chain([whole_source]);
            request.emit(opcode, &operands.collect::<Vec<_>>())?;
        } else {
            let detour = match &detour {
                Some(detour) => detour,
                None => detour.insert(Detour::new(request)?),
            };
            let value = read(source).killed(whole_source.has(Flags::KILLED));
            detour.emit(request, dest, value, whole_dest, Some(whole_source))?;
        }
    }
    Ok(())
}

fn packed_move(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
    implicit: &[Operand],
) -> Result<(), Refusal> {
    const LOW_WORD: i64 = 8;
    const HIGH_WORD: i64 = 12;
    let sources = [def(dest), imm(LOW_WORD), read(source), imm(HIGH_WORD), read(source)];
    request.emit("V_PK_MOV_B32", &[&sources, &[imm(0); 5], implicit].concat())
}

/// One move of a tuple's copy, with the implicit operands that keep the whole tuples live.
struct Piece {
    /// The number of its first word.
    first: usize,
    whole_dest: Option<Operand>,
    whole_source: Operand,
}

/// In the order that is safe when the tuples overlap.
fn pieces(request: &Request<'_>, to: Side, from: Side, words: usize) -> Vec<Piece> {
    let mut firsts: Vec<_> = (0..to.bits / 32).step_by(words).collect();
    if to.index(request) > from.index(request) {
        firsts.reverse();
    }
    let kills = request.copy.kills_source && !request.target.overlaps(to.register, from.register);
    let defines_whole = !request.machine.release.has(Change::AmdgpuCopiesDefineOnlyParts);
    let piece = |(position, &first)| Piece {
        first,
        whole_dest: (defines_whole && position == 0).then(|| def(to.register).implicit()),
        whole_source: read(from.register).implicit().killed(kills && position == firsts.len() - 1),
    };
    firsts.iter().enumerate().map(piece).collect()
}

//! NVPTX has a move for each width.

use crate::analysis::copies::{DIFFERENT_WIDTHS, Refusal};
use crate::syntax::{Change, Release};
use crate::tables::{Opcode, RegClass, Subtarget};

/// Each class, with the names that its move has had, newest first.
const MOVES: [(&str, [&str; 2]); 5] = [
    ("b1", ["MOV_B1_r", "IMOV1r"]),
    ("b16", ["MOV_B16_r", "MOV16r"]),
    ("b32", ["MOV_B32_r", "IMOV32r"]),
    ("b64", ["MOV_B64_r", "IMOV64r"]),
    ("b128", ["MOV_B128_r", "IMOV128r"]),
];

pub(super) fn move_for(
    subtarget: &Subtarget,
    release: Release,
    dest: RegClass,
    source: RegClass,
) -> Result<Opcode, Refusal> {
    if subtarget.class_bits(dest) != subtarget.class_bits(source) {
        return Err(DIFFERENT_WIDTHS);
    }
    if dest != source && release.has(Change::NvptxCopiesKeepClass) {
        return Err(Refusal::Impossible("their classes differ"));
    }
    let names = MOVES.iter().find(|entry| entry.0 == subtarget.class_name(dest));
    names
        .and_then(|(_, names)| names.iter().find_map(|name| subtarget.opcode(name)))
        .ok_or(Refusal::Unknown("no move is known for this class"))
}

//! Which record of LLVM's `.td` files an opcode, a register or a class comes from.

use std::path::PathBuf;

use crate::ide::Snapshot;
use crate::ide::at_cursor::AtCursor;
use crate::model::GenericOpcode;
use crate::tables::tablegen::{Record, RecordKind};

/// The `llvm` folder of the file's checkout, and the record to look for in it.
pub(crate) fn record_at(snapshot: &Snapshot, offset: u32) -> Option<(PathBuf, Record)> {
    let source = snapshot.file.checkout(&snapshot.db).as_ref()?.root().join("llvm");
    let cursor = AtCursor::new(snapshot, offset)?;
    let target = cursor.view.function.env.target;
    let (text, at) = (cursor.view.text, cursor.offset as usize);
    let (left, right) =
        text.split_at_checked(at + usize::from(text.get(at..)?.starts_with('$')))?;
    let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let (before, after) = (left.trim_end_matches(is_in_name), right.trim_start_matches(is_in_name));
    let word = &text[before.len()..text.len() - after.len()];
    let is_opcode = cursor.written_instr().opcode.is_some_and(|span| span.touches(cursor.offset));
    let (kind, name) = if before.ends_with('$') {
        (RecordKind::Register, target.register_name(target.register(word)?))
    } else if is_opcode && cursor.is_in_body() {
        let name = target.opcode_name(target.opcode(word)?);
        let is_own = GenericOpcode::from_name(name) == GenericOpcode::Other;
        (if is_own { RecordKind::Opcode } else { RecordKind::GenericOpcode }, name)
    } else if before.trim_end_matches([' ', '\'', '"']).ends_with(':') {
        (RecordKind::Register, target.class_original_name(target.class(word)?))
    } else {
        return None;
    };
    Some((source, Record { backend: target.name(), kind, name }))
}

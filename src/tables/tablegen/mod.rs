//! Reads `.td` files as text, for the few things that need no TableGen run: where a record is
//! defined, and the operands of the opcodes that every target has.

mod defs;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::import::encode::OperandNames;
use crate::base::Sorting;

/// Under an LLVM's `include` folder, installed or not.
const GENERIC_FILES: [&str; 2] = ["llvm/Target/GenericOpcodes.td", "llvm/Target/Target.td"];

/// The names of the operands of generic opcodes and standard pseudos.
pub(crate) fn generic_operand_names(include: &Path) -> OperandNames {
    let texts = GENERIC_FILES.map(|file| read(&include.join(file)));
    operand_names(&texts.join("\n"))
}

/// It follows a record's first parent only, which is all that those two files need.
fn operand_names(text: &str) -> OperandNames {
    let code: String = text.lines().flat_map(|line| [without_comment(line), "\n"]).collect();
    let mut lists: FxHashMap<&str, [Vec<String>; 2]> = FxHashMap::default();
    for record in code.split("\nclass ").flat_map(|part| part.split("\ndef ")) {
        let mut words =
            record.split(|c: char| !is_name_character(c)).filter(|word| !word.is_empty());
        let (Some(name), Some(parent)) = (words.next(), words.next()) else { continue };
        let mut own = lists.get(parent).cloned().unwrap_or_default();
        for (names, opening) in own.iter_mut().zip(["(outs", "(ins"]) {
            if let Some((list, _)) =
                record.split_once(opening).and_then(|(_, rest)| rest.split_once(')'))
            {
                let named = list.split(',').filter_map(|operand| operand.split_once('$'));
                *names = named.map(|(_, name)| name.trim().into()).collect();
            }
        }
        lists.insert(name, own);
    }
    lists.into_iter().map(|(name, lists)| (name.into(), lists.concat())).collect()
}

/// What a `.td` file defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordKind {
    GenericOpcode,
    Opcode,
    /// A register or a register class.
    Register,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub path: PathBuf,
    /// From 0.
    pub line: u32,
    /// Where the record's name is in the line, in bytes.
    pub columns: std::ops::Range<u32>,
}

/// An opcode, a register or a class, by the name that the tables give it.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub backend: &'static str,
    pub kind: RecordKind,
    pub name: &'static str,
}

/// The record's `def` in the `llvm` source folder, or else the `defm` or the `def` in a loop that
/// most nearly spells its name.
pub(crate) fn find(source: &Path, Record { backend, kind, name }: Record) -> Option<Definition> {
    let paths: Vec<_> = match kind {
        RecordKind::GenericOpcode => {
            GENERIC_FILES.map(|file| source.join("include").join(file)).into()
        }
        _ => {
            let is_about_registers = |path: &PathBuf| {
                path.file_name().is_some_and(|name| name.to_string_lossy().contains("Register"))
            };
            let mut paths = descriptions(&backend_folder(source, backend)?);
            let has_own_files = paths.iter().any(is_about_registers);
            paths.retain(|path| {
                !has_own_files || is_about_registers(path) == (kind == RecordKind::Register)
            });
            paths
        }
    };
    let texts: Vec<_> = paths.iter().map(|path| read(path)).collect();
    let (file, def) = defs::likeliest(&texts, kind, name)?;
    let columns = def.column..def.column + def.name.len() as u32;
    Some(Definition { path: paths[file].clone(), line: def.line, columns })
}

/// The folder that has the backend's name, or else the one with its `.td` file, as for R600.
fn backend_folder(source: &Path, backend: &str) -> Option<PathBuf> {
    let folders: Vec<_> = entries(&source.join("lib/Target")).collect();
    let is_named = |folder: &&PathBuf| {
        folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(backend))
    };
    let describes = |folder: &&PathBuf| folder.join(format!("{backend}.td")).is_file();
    folders.iter().find(is_named).or_else(|| folders.iter().find(describes)).cloned()
}

/// Sorted, so that the first of two equal matches is always the same.
fn descriptions(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        entries(folder).filter(|path| path.extension().is_some_and(|it| it == "td")).collect();
    paths.order();
    paths
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Reads only an ordinary file: a pipe in its place would block.
fn read(path: &Path) -> String {
    let bytes = path.is_file().then(|| std::fs::read(path).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}

fn without_comment(line: &str) -> &str {
    line.split_once("//").map_or(line, |(code, _)| code)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operand_lists_are_inherited() {
        let names = operand_names(
            "\nclass Atomic : Generic {\n  let Out = (outs t:$old);\n  let In = (ins t:$addr, // t:$no\n    t:$val);\n}\n\
             def SWAP : Atomic;\ndef CALL : Atomic {\n  let In = (ins t:$callee, variable_ops);\n}\n",
        );
        assert_eq!(names["SWAP"], ["old", "addr", "val"]);
        assert_eq!(names["CALL"], ["old", "callee"]);
    }
}

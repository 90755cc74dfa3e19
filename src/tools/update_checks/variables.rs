//! Replaces the numbers of virtual registers with FileCheck variables named after their opcodes.

use rustc_hash::FxHashMap;

use crate::syntax::{Change, Release};

/// The script leaves the result of an instruction with any other flag as a number.
const FLAGS: &[&str] = &[
    "frame-setup",
    "frame-destroy",
    "nnan",
    "ninf",
    "nsz",
    "arcp",
    "contract",
    "afn",
    "reassoc",
    "nuw",
    "nsw",
    "exact",
    "nofpexcept",
    "nomerge",
    "disjoint",
];
const NEWER_FLAGS: &[&str] =
    &["unpredictable", "noconvergent", "nneg", "nusw", "samesign", "inbounds"];

/// The lines of `body`. A register that is used above its definition keeps its number there.
pub(super) fn name_registers(body: &[&str], release: Release) -> Vec<String> {
    let mut variables: FxHashMap<&str, String> = FxHashMap::default();
    let mut times_used: FxHashMap<String, usize> = FxHashMap::default();
    let mut lines = Vec::new();
    for &line in body {
        let (defined, opcode) = definitions(line, release).unwrap_or_default();
        for &register in &defined {
            variables.entry(register).or_insert_with(|| {
                let stem = stem(opcode);
                let count = times_used.entry(stem.clone()).or_default();
                *count += 1;
                if *count == 1 { stem } else { format!("{stem}{}", *count - 1) }
            });
        }
        let mut pieces = line.split('%');
        let mut result = pieces.next().unwrap_or_default().to_owned();
        for (index, piece) in pieces.enumerate() {
            let (number, rest) = split_number(piece);
            let is_whole = !rest.starts_with(is_word_character);
            result += &match variables.get(number).filter(|_| is_whole) {
                Some(name) if index < defined.len() => format!("[[{name}:%[0-9]+]]{rest}"),
                Some(name) => format!("[[{name}]]{rest}"),
                None => format!("%{piece}"),
            };
        }
        lines.push(result);
    }
    lines
}

/// The numbers of the registers that a line defines, and its opcode. The script knows a definition
/// only if all the results are numbered virtual registers.
fn definitions(line: &str, release: Release) -> Option<(Vec<&str>, &str)> {
    let (results, rest) = line.trim_start_matches(' ').split_once(" = ")?;
    let numbers = results.split(", ").map(register_number).collect::<Option<_>>()?;
    let is_flag = |word: &&str| {
        FLAGS.contains(word)
            || (NEWER_FLAGS.contains(word) && release.has(Change::UpdateScriptKnowsAllFlags))
    };
    let word = rest.split(' ').find(|word| !is_flag(word))?;
    let opcode = word.split(|character| !is_word_character(character)).next()?;
    // Thumb's opcodes start with a small `t`.
    matches!(opcode.as_bytes(), [b'A'..=b'Z' | b't', _, ..]).then_some((numbers, opcode))
}

fn register_number(mut result: &str) -> Option<&str> {
    while let Some(rest) = result.strip_prefix("dead ").or(result.strip_prefix("undef ")) {
        result = rest;
    }
    let (number, rest) = split_number(result.strip_prefix('%')?);
    let is_plain = |byte: u8| {
        byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"._:()<> ".contains(&byte)
    };
    (!number.is_empty() && rest.bytes().all(is_plain)).then_some(number)
}

fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// A variable's name before the number that sets it apart.
fn stem(opcode: &str) -> String {
    const PSEUDO: &str = "_PSEUDO";
    let mut name = opcode.strip_prefix("G_").unwrap_or(opcode);
    if opcode.ends_with(PSEUDO) {
        // The script means to drop the suffix, but keeps that many letters instead.
        name = name.get(..PSEUDO.len()).unwrap_or(name);
    }
    let name = match name {
        "CONSTANT" | "FCONSTANT" => "C",
        "EXTRACT_VECTOR_ELT" => "EVEC",
        "GLOBAL_VALUE" => "GV",
        "IMPLICIT_DEF" => "DEF",
        "INSERT_VECTOR_ELT" => "IVEC",
        "INTRINSIC" | "INTRINSIC_W_SIDE_EFFECTS" => "INT",
        "MERGE_VALUES" => "MV",
        "SHUFFLE_VECTOR" => "SHUF",
        "UNMERGE_VALUES" => "UV",
        other => other,
    };
    let gap = if name.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
    format!("{name}{gap}")
}

//! Decides what a file may pass to a tool, so that the tool neither starts another program nor
//! leaves its scratch folder.
//!
//! Tools run in the scratch folder, so a relative path without `..` stays inside. While arguments
//! are checked, lit's paths are control characters, which a file is not allowed to write itself.

use super::Tool;
use crate::syntax::quoted;

/// `%s`
pub(super) const SOURCE: &str = "\u{1}";
/// `%S`
pub(super) const SOURCE_FOLDER: &str = "\u{2}";
/// `%t`
pub(super) const TEMPORARY: &str = "\u{3}";

/// What can stand between the paths or pass names in an option's value.
pub(super) const SEPARATORS: [char; 7] = ['=', ',', ';', ':', '(', '<', '>'];

/// An option with one of these words in its name loads a plugin, starts a viewer, talks to another
/// process or to the network, or makes file names out of the names in the input.
const REFUSED_WORDS: &[&str] =
    &["plugin", "view", "viewer", "dot", "polly", "interactive", "debuginfod", "offloading"];

const REFUSED_OPTIONS: &[&str] = &[
    "load",
    "mllvm",
    "exec-on-ir-change",
    "print-changed-diff-path",
    "lto-aix-system-assembler",
    // These read the files that the debug information names.
    "source",
    "dwo",
];

/// The error is the rest of a sentence that starts with the argument.
pub(super) fn check_argument(tool: Tool, argument: &str) -> Result<(), &'static str> {
    if argument.starts_with('@') {
        return Err("reads more options from a response file");
    }
    let (name, value) = split_option(argument).unwrap_or(("", argument));
    let is_pattern = name == "implicit-check-not" || argument.starts_with("-D");
    if tool == Tool::FileCheck && is_pattern {
        return Ok(());
    }
    let is_refused = REFUSED_OPTIONS.contains(&name)
        || (name != "no-debuginfod" && name.split('-').any(|word| REFUSED_WORDS.contains(&word)))
        || (name == "print-changed" && (value.contains("diff") || value.contains("dot")))
        || (tool == Tool::Objdump && !argument.starts_with("--") && name.contains('S'))
        || (tool == Tool::Llc && value.split(SEPARATORS).any(is_refused_pass));
    if is_refused {
        return Err("can load a plugin, start another program or reach outside the scratch folder");
    }
    // A short option can have its value attached, as in `-I/usr`.
    if name.contains(['/', '\\']) || name.contains("..") || name.contains(char::is_control) {
        return Err(OUTSIDE);
    }
    value.split(SEPARATORS).try_for_each(check_path)
}

const OUTSIDE: &str = "leads outside the scratch folder";

pub(super) fn check_path(path: &str) -> Result<(), &'static str> {
    let has_drive = matches!(path.as_bytes(), [_, b':', ..]);
    let has_inner_path = path.chars().skip(1).any(char::is_control);
    match path.starts_with(['/', '\\']) || path.contains("..") || has_drive || has_inner_path {
        true => Err(OUTSIDE),
        false => Ok(()),
    }
}

/// These start a viewer, or write to files that the input names.
fn is_refused_pass(name: &str) -> bool {
    ["dot-", "view-", "polly-", "insert-gcov"].iter().any(|start| name.starts_with(start))
}

/// The name without its dashes, and the value after `=` if there is one.
pub(super) fn split_option(argument: &str) -> Option<(&str, &str)> {
    let option = argument.strip_prefix('-')?.trim_start_matches('-');
    Some(option.split_once('=').unwrap_or((option, "")))
}

/// Inline assembly can make llc read any file.
pub(super) fn check_text(text: &str) -> Result<(), String> {
    let lower_case = text.to_ascii_lowercase();
    // The quote before the file's name is written `\22`.
    let is_used = |directive: &&str| {
        lower_case.split(*directive).skip(1).any(|rest| rest.trim_start().starts_with('\\'))
    };
    match [".incbin", ".include"].into_iter().find(is_used) {
        Some(directive) => Err(format!("`{directive}` can read a file outside the scratch folder")),
        None => Ok(()),
    }
}

/// split-file writes each part to the path that the part's own header gives.
pub(super) fn check_part_names(text: &str) -> Result<(), String> {
    let mut names = text.split('\n').filter_map(|line| match line.find("--- ") {
        Some(at @ 1..=2) => Some(line[at + "--- ".len()..].trim()),
        _ => None,
    });
    names.try_for_each(|name| {
        check_path(name).map_err(|fault| format!("the part {} {fault}", quoted(name)))
    })
}

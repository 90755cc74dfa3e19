//! The text that `sed` or `grep -v` changes before llc sees the file.

/// The longest literal run in the pattern of each `s/pattern/text/` or `/pattern/d` in a script.
pub(super) fn placeholders(script: &str) -> impl Iterator<Item = String> {
    script.split(';').filter_map(|command| {
        let command = command.trim_start();
        let rest = command.strip_prefix('s').or(command.starts_with('/').then_some(command))?;
        let delimiter = rest.chars().next().filter(char::is_ascii_punctuation)?;
        longest_literal(rest[1..].split_once(delimiter)?.0)
    })
}

pub(super) fn longest_literal(pattern: &str) -> Option<String> {
    let literal = pattern.split(|c| r".*+?[](){}|^$\".contains(c)).max_by_key(|run| run.len())?;
    (!literal.trim().is_empty()).then(|| literal.into())
}

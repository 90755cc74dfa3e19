//! The text that a `sed` script replaces before llc sees the file.

/// The longest literal run in the pattern of each `s/pattern/text/` or `/pattern/d` in a script.
pub(super) fn placeholders(script: &str) -> impl Iterator<Item = String> {
    script.split(';').filter_map(|command| {
        let command = command.trim_start();
        let rest = command.strip_prefix('s').or(command.starts_with('/').then_some(command))?;
        let delimiter = rest.chars().next().filter(char::is_ascii_punctuation)?;
        let (pattern, _) = rest[1..].split_once(delimiter)?;
        let literal =
            pattern.split(|c| r".*+?[](){}|^$\".contains(c)).max_by_key(|run| run.len())?;
        (!literal.trim().is_empty()).then(|| literal.into())
    })
}

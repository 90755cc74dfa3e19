//! Takes the old checks out of a test, and puts the new ones where LLVM's script does.
//!
//! The script goes by the look of lines, not by YAML, so this does too.

use super::Updated;
use super::blocks::Blocks;
use crate::base::Span;
use crate::syntax::{lines, quoted};

/// A line as it was written, and without its line end and trailing blanks.
#[derive(Clone, Copy)]
struct Line<'t> {
    whole: &'t str,
    text: &'t str,
}

/// With `only`, no line outside that function changes and no `note` is added.
pub(super) fn place<'t>(
    text: &'t str,
    note: &str,
    blocks: &Blocks,
    only: Option<&str>,
) -> Result<Updated, String> {
    let content = text.trim_start_matches('\u{feff}');
    let all: Vec<_> = lines(content, Span::new(0, content.len()))
        .map(|line| &content[line.start..line.next])
        .map(|whole| Line { whole, text: whole.trim_end() })
        .collect();
    let line_end =
        if all.first().is_some_and(|it| it.whole.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let mut updated = Updated { text: text[..text.len() - content.len()].into(), warnings: vec![] };
    if only.is_none() {
        updated.text.extend([note, line_end]);
    }
    let is_together = |line: &Line, next: &Line| !ends_document(line) && !starts_document(next);
    let name_of = |document: &[Line<'t>]| document.iter().find_map(|line| function_name(line.text));
    let has_several = all.chunk_by(is_together).filter_map(name_of).count() > 1;
    let (mut has_found, mut follows_open_function) = (false, false);
    for document in all.chunk_by(is_together) {
        let (is_opened, mut name) = (starts_document(&document[0]), name_of(document));
        if only.is_some_and(|only| Some(only) != name) {
            updated.text.extend(document.iter().map(|line| line.whole));
            continue;
        }
        has_found = true;
        // The script overlooks a function that lacks a marker. So do we, unless that would leave
        // the function without the checks that it had, or the user without what they asked for.
        let has_checks = document.iter().any(|line| is_old_check(line.text, blocks));
        let missing = match is_opened {
            true => (follows_open_function && !has_checks).then_some("`...`"),
            false => has_several.then_some("`---`"),
        };
        let is_closed = document.last().is_some_and(ends_document);
        follows_open_function = !is_closed && (follows_open_function || name.is_some());
        if let Some(marker) = missing.filter(|_| only.is_none())
            && let Some(name) = name.take().map(quoted)
        {
            updated
                .warnings
                .push(format!("{name} is not updated: it needs a line {marker} above it"));
        }
        let mut kept: Vec<&str> = document.iter().map(|line| line.text).collect();
        kept.retain(|&line| line != note || only.is_some());
        if is_opened || name.is_some() {
            kept.retain(|line| !is_old_check(line, blocks));
        }
        let mut checks = Vec::new();
        if let Some((name, (index, is_inside_block))) = name.zip(place_of_checks(&kept)) {
            checks = blocks.lines(name, is_inside_block, &mut updated.warnings)?;
            checks.extend(kept.drain(index..).map(str::to_owned));
        }
        for line in kept.into_iter().chain(checks.iter().map(String::as_str)) {
            updated.text.extend([line, line_end]);
        }
    }
    match only.filter(|_| !has_found) {
        Some(name) => Err(format!("there is no function {}", quoted(name))),
        None => Ok(updated),
    }
}

fn ends_document(line: &Line) -> bool {
    line.text.trim() == "..."
}

fn starts_document(line: &Line) -> bool {
    line.text.trim_end_matches(['|', ' ']) == "---"
}

/// In quotes if it has them, as llc prints such a name.
fn function_name(line: &str) -> Option<&str> {
    let value = line.trim_start_matches(' ').strip_prefix("name:")?.trim_start();
    let name = value.split(" #").next()?.trim_end();
    let is_plain =
        |name: &&str| !name.contains(|it: char| !it.is_alphanumeric() && !"_.-".contains(it));
    Some(Some(name.trim_matches(['\'', '"'])).filter(is_plain).unwrap_or(name))
        .filter(|name| !name.is_empty())
}

fn is_old_check(line: &str, blocks: &Blocks) -> bool {
    let line = line.trim_start();
    let comment = line.strip_prefix([';', '#']).or(line.strip_prefix("//"));
    let Some((directive, _)) = comment.and_then(|comment| comment.trim_start().split_once(':'))
    else {
        // This stands between the blocks of two prefixes.
        return line == ";";
    };
    let mut suffixes = ["-NEXT", "-NOT", "-DAG", "-LABEL", "-SAME", "-EMPTY"].into_iter();
    blocks.owns_prefix(suffixes.find_map(|it| directive.strip_suffix(it)).unwrap_or(directive))
}

/// The index of the line that the checks go before, and whether that is inside the only block.
fn place_of_checks(document: &[&str]) -> Option<(usize, bool)> {
    let opens_body = |line: &&str| {
        let value = line.trim_start_matches(' ').strip_prefix("body:");
        value.is_some_and(|value| value.trim_start_matches(' ').starts_with('|'))
    };
    let start = document.iter().position(opens_body)? + 1;
    let body = &document[start..];
    if body.iter().filter(|line| is_block_label(line)).count() != 1 {
        return Some((start, false));
    }
    Some((start + body.iter().take_while(|line| precedes_instructions(line)).count(), true))
}

fn is_block_label(line: &str) -> bool {
    let number = line.trim_start_matches(' ').strip_prefix("bb.");
    number
        .is_some_and(|it| it.starts_with(|first: char| first.is_ascii_digit()) && it.ends_with(':'))
}

/// A label, a comment, an empty line, or a list such as `liveins:`.
fn precedes_instructions(line: &str) -> bool {
    let content = line.trim_start_matches(' ');
    let after_key = content.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
    let is_list = after_key != content && (after_key == ":" || after_key.starts_with(": "));
    content.is_empty() || content.starts_with(';') || is_list || is_block_label(line)
}

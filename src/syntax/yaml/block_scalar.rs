//! The indented text after a `|`: a body or the IR module.

use super::NodeKind;
use crate::base::Span;
use crate::syntax::documents::is_marker;
use crate::syntax::{Line, lines};

/// The digit in a header such as `|2`. Unlike the standard, llc counts from the start of the line.
pub(crate) fn declared_indent(header: &str) -> Option<usize> {
    let digit = header.get(1..)?.trim_start_matches(['+', '-']).chars().next()?;
    Some(digit.to_digit(10)? as usize)
}

/// The block scalar whose lines begin at `start`, and their extent. Its first line sets `indent`,
/// unless the header has.
/// A line that is indented too little does not end it, since that is usually a slip in the middle.
pub(super) fn extent(
    text: &str,
    start: usize,
    key_column: usize,
    mut indent: Option<usize>,
) -> (NodeKind, Span) {
    let mut end = start;
    let (mut saw_stray, mut has_strays) = (false, false);
    for line in lines(text, Span::new(start, text.len())).filter(|line| !line.content.is_empty()) {
        if line.indent <= key_column && is_structure(line) {
            break;
        }
        if line.indent > key_column && indent.is_none() {
            indent = Some(line.indent);
        }
        let is_outside = indent.is_none_or(|indent| line.indent < indent);
        saw_stray |= is_outside;
        if !(saw_stray && line.is_yaml_trivia()) {
            end = line.next;
            has_strays = saw_stray;
        }
    }
    let indent = indent.unwrap_or(key_column + 1) as u32;
    (NodeKind::BlockScalar { indent, has_strays }, Span::new(start, end))
}

/// Whether a line looks like a key, an entry of a list or the document's end.
pub(super) fn is_structure(line: Line<'_>) -> bool {
    let content = super::without_properties(line.content);
    let key = content.split_once(':').map_or("", |(key, _)| key.trim_end());
    let key = key.trim_matches(['\'', '"']);
    let is_key = !key.is_empty()
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
    is_key || line.content.starts_with("...") || is_marker(line.content, "-")
}

/// A line that ends a block scalar for llc although more of its text follows.
pub(crate) struct StrayLine {
    pub span: Span,
    pub is_comment: bool,
    /// The next line with text, which is where llc gives up.
    pub next: Span,
}

/// The first of each run of lines in `span` that are indented by less than `indent`.
pub(crate) fn stray_lines(text: &str, span: Span, indent: usize) -> Vec<StrayLine> {
    let mut strays = Vec::new();
    let mut comment = None;
    let mut in_run = false;
    for line in lines(text, span).filter(|line| !line.content.is_empty()) {
        let (span, is_outside) = (line.content_span(), line.indent < indent);
        if line.is_yaml_trivia() {
            comment = comment.or(is_outside.then_some(line));
            continue;
        }
        if let Some(comment) = comment.take() {
            let is_comment = comment.content.starts_with('#');
            strays.push(StrayLine { span: comment.content_span(), is_comment, next: span });
        } else if is_outside && !in_run {
            strays.push(StrayLine { span, is_comment: false, next: span });
        }
        in_run = is_outside;
    }
    strays
}

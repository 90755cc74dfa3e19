//! Removes entries from YAML maps and lists, leaving the rest and every comment as they are.

use super::lines;
use crate::base::{Span, TextEdit, line_at};
use crate::syntax::yaml::{Node, NodeKind};

/// Edits that remove the children of `parent` that `is_unwanted`. One that cannot go without
/// disturbing something else stays.
pub(super) fn remove<'y>(
    text: &str,
    parent: Node<'y>,
    is_unwanted: impl Fn(Node<'y>) -> bool,
) -> Vec<TextEdit> {
    let (unwanted, kept): (Vec<_>, Vec<_>) =
        parent.children().partition(|&child| is_unwanted(child));
    let (open, close) = match text.as_bytes().get(parent.span().start as usize) {
        _ if unwanted.is_empty() => return Vec::new(),
        Some(b'{') if !text[parent.span()].starts_with("{{") => ("{", "}"),
        Some(b'[') => ("[", "]"),
        _ => return unwanted.into_iter().flat_map(|child| remove_lines(text, child)).collect(),
    };
    // llc wraps long entries, and what is left of one fits on a line.
    let is_scalar = |child: &Node<'_>| matches!(child.kind(), NodeKind::Plain | NodeKind::Quoted);
    let is_flat = |child: &Node<'_>| {
        is_scalar(child)
            || !text[child.span()].contains(['\n', '\r'])
                && text[child.span()].ends_with([']', '}'])
    };
    if text[parent.span()].contains('#') || !kept.iter().all(is_flat) {
        return Vec::new();
    }
    let kept: Vec<_> = kept.iter().map(|&child| &text[whole(text, child)]).collect();
    vec![TextEdit::replace(parent.span(), format!("{open} {} {close}", kept.join(", ")))]
}

/// Whether an entry of `registers:` holds something that the body has no way to say.
pub(in crate::ide) fn says_more_than_a_class(text: &str, entry: Node<'_>) -> bool {
    entry.children().any(|field| {
        !matches!(&text[field.key()], "id" | "class")
            && !text[field.content()].trim_matches(['[', ']', ' ']).is_empty()
    })
}

/// From its key, if it has one, to the end of its value.
fn whole(text: &str, node: Node<'_>) -> Span {
    let key = node.key();
    if key.is_empty() {
        return node.span();
    }
    let is_quoted = text[..key.start as usize].ends_with(['\'', '"']);
    Span { start: key.start - u32::from(is_quoted), end: node.span().end }
}

/// Deletes an entry of a block map or list, but not the comments on and between its lines.
pub(in crate::ide) fn remove_lines(text: &str, node: Node<'_>) -> Vec<TextEdit> {
    let span = whole(text, node);
    let first_line = line_at(text, span.start);
    let before = text[Span { start: first_line.start, end: span.start }].trim();
    if before != if node.key().is_empty() { "-" } else { "" } {
        return Vec::new();
    }
    let all_lines = crate::syntax::lines(
        text,
        Span { start: first_line.start, end: line_at(text, span.end).end },
    );
    let edits = all_lines.filter(|line| !line.is_yaml_trivia()).map(|line| {
        let content = line.content_span();
        let code = line.content.find(" #").map_or(line.content, |comment| &line.content[..comment]);
        lines::delete_content(
            text,
            Span { end: content.start + code.trim_end().len() as u32, ..content },
        )
    });
    edits.collect()
}

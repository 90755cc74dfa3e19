//! Fixes to the YAML around a body.

use super::Fix;
use crate::base::{Span, TextEdit, line_at};
use crate::ide::FunctionView;
use crate::ide::actions::{entries, lines};
use crate::syntax::yaml::{Node, NodeKind};

/// Moves the `#` comments from `first` on into the block that they cut short.
pub(super) fn indent_comments(text: &str, first: Span) -> Option<Fix> {
    let rest = crate::syntax::lines(
        text,
        Span::new(line_at(text, first.start).start as usize, text.len()),
    );
    let (comments, mut after): (Vec<_>, _) = {
        let mut rest = rest.peekable();
        (std::iter::from_fn(|| rest.next_if(|line| line.is_yaml_trivia())).collect(), rest)
    };
    let indentation = " ".repeat(after.next()?.indent);
    let edits = comments.into_iter().filter(|line| line.content.starts_with('#')).map(|line| {
        let marks = line.content.len() - line.content.trim_start_matches('#').len();
        TextEdit::replace(
            Span::new(line.start, line.start + line.indent + marks),
            format!("{indentation}{}", ";".repeat(marks)),
        )
    });
    Some(Fix::safe("Indent the comment and start it with `;`", edits))
}

pub(super) fn end_line(text: &str, last: Span) -> Fix {
    Fix::safe("End the line", [TextEdit::insert(last.end, lines::line_ending(text, last.start))])
}

pub(super) fn remove_key(view: FunctionView<'_>, key: Span, is_empty: bool) -> Option<Fix> {
    let (text, name) = (view.text, &view.text[key]);
    let (map, entry) = find(view.map.yaml.root(), key)?;
    // `SavePointLists` made lists of these.
    if matches!(name, "savePoint" | "restorePoint") && !is_empty && entry.kind() == NodeKind::Quoted
    {
        let list = format!("[ {{ point: {} }} ]", &text[entry.span()]);
        return Some(Fix::safe(
            format!("Write `{name}` as a list"),
            [TextEdit::replace(entry.span(), list)],
        ));
    }
    let edits = entries::remove(text, map, |each| each.key() == key);
    (!edits.is_empty()).then(|| Fix::safe_if(is_empty, format!("Remove `{name}`"), edits))
}

/// The entry with this key, and the map that it is in.
fn find(map: Node<'_>, key: Span) -> Option<(Node<'_>, Node<'_>)> {
    map.children()
        .find_map(|child| if child.key() == key { Some((map, child)) } else { find(child, key) })
}

pub(super) fn track_liveness(view: FunctionView<'_>) -> Fix {
    Fix::safe("Set `tracksRegLiveness: true`", set_keys(view, &[("tracksRegLiveness", true)]))
}

pub(super) fn prepare_for_selection(view: FunctionView<'_>) -> Fix {
    let keys = [("noVRegs", false), ("noPhis", false), ("tracksRegLiveness", true)];
    Fix::safe("Allow virtual registers and PHIs, and track liveness", set_keys(view, &keys))
}

/// Keys that are not written yet go after the name.
fn set_keys(view: FunctionView<'_>, keys: &[(&str, bool)]) -> Vec<TextEdit> {
    let (mut edits, mut added) = (Vec::new(), Vec::new());
    for (key, value) in keys {
        match view.map.yaml.root().get(view.text, key) {
            Some(written) => edits.push(TextEdit::replace(written.span(), value.to_string())),
            None => added.push(format!("{key}: {value}")),
        }
    }
    if !added.is_empty() {
        let at = view.map.name.start;
        let between =
            [lines::line_ending(view.text, at), lines::indentation(view.text, at)].concat();
        edits.push(lines::insert_after(view.text, view.map.name, &added.join(&between)));
    }
    edits
}

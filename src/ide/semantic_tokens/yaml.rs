//! Colours for a function's YAML.

use super::{Class, Painter, body};
use crate::ide::FunctionView;
use crate::syntax::yaml::{Node, NodeKind};

pub(super) fn paint(painter: &mut Painter<'_>, view: FunctionView<'_>) {
    paint_node(painter, view, view.map.yaml.root());
}

/// The YAML reader limits how deep this goes.
fn paint_node(painter: &mut Painter<'_>, view: FunctionView<'_>, node: Node<'_>) {
    painter.paint(node.key(), Class::Key);
    match node.kind() {
        NodeKind::Map | NodeKind::Sequence => {
            node.children().for_each(|child| paint_node(painter, view, child))
        }
        NodeKind::BlockScalar { .. } => body::paint(painter, view, node.span()),
        NodeKind::Plain | NodeKind::Quoted => paint_scalar(painter, view, node),
        NodeKind::Empty | NodeKind::Broken => {}
    }
}

fn paint_scalar(painter: &mut Painter<'_>, view: FunctionView<'_>, node: Node<'_>) {
    let (key, value) = (&view.text[node.key()], &view.text[node.content()]);
    if value.starts_with(['%', '$', '!']) {
        return body::classify(view, node.content())
            .for_each(|(span, class)| painter.paint(span, class));
    }
    let is_name = key == "name" && node.span().meets(view.map.name);
    let class = match (key, value) {
        _ if is_name => Class::Global,
        ("class", _) => Class::RegisterClass,
        (_, "true" | "false") => Class::Keyword,
        _ if node.integer(view.text).is_some() => Class::Number,
        _ => Class::String,
    };
    painter.paint_with(node.span(), class, is_name || key == "id", false);
}

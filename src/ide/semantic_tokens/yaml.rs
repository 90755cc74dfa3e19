//! Colours for a function's YAML.

use super::{Colour, Painter, body};
use crate::ide::FunctionView;
use crate::syntax::yaml::{Node, NodeKind};

pub(super) fn paint(painter: &mut Painter<'_>, view: FunctionView<'_>) {
    paint_node(painter, view, view.map.yaml.root());
}

/// The YAML reader limits how deep this goes.
fn paint_node(painter: &mut Painter<'_>, view: FunctionView<'_>, node: Node<'_>) {
    painter.paint(node.key(), Colour::Key);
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
            .for_each(|(span, colour)| painter.paint(span, colour));
    }
    let is_name = key == "name" && node.span().meets(view.map.name);
    let colour = match (key, value) {
        _ if is_name => Colour::Global,
        ("class", _) => Colour::RegisterClass,
        (_, "true" | "false") => Colour::Keyword,
        _ if node.integer(view.text).is_some() => Colour::Number,
        _ => Colour::String,
    };
    painter.paint_with(node.span(), colour, is_name || key == "id", false);
}

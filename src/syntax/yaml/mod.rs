//! The YAML of one function, as llc's reader takes it. That reader accepts things that the YAML
//! standard does not, and an editor needs a tree for half-typed text, so no YAML crate will do.

mod block_scalar;
mod decode;
mod parser;

use std::borrow::Cow;

pub(super) use block_scalar::declared_indent;
pub(crate) use block_scalar::stray_lines;
pub(crate) use decode::Decoded;
pub(crate) use parser::parse;

use super::SyntaxError;
use crate::base::Span;

/// Nodes are stored in the order of the text, each before its children.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Yaml {
    nodes: Vec<NodeData>,
    pub errors: Vec<SyntaxError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeKind {
    /// Nothing was written.
    Empty,
    /// What was written could not be read, and has an error already.
    Broken,
    Plain,
    Quoted,
    /// The lines after a `|`, which must be indented by `indent`. `has_strays` if some are not.
    BlockScalar {
        indent: u32,
        has_strays: bool,
    },
    Sequence,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct NodeData {
    kind: NodeKind,
    key: Span,
    span: Span,
    descendants: u32,
}

/// A value, with its key if it is in a map.
#[derive(Clone, Copy)]
pub(crate) struct Node<'y> {
    /// This node and its descendants.
    nodes: &'y [NodeData],
}

impl Yaml {
    pub fn root(&self) -> Node<'_> {
        Node { nodes: &self.nodes }
    }
}

impl<'y> Node<'y> {
    pub fn kind(self) -> NodeKind {
        self.nodes[0].kind
    }

    /// Its key without quotes, or an empty span.
    pub fn key(self) -> Span {
        self.nodes[0].key
    }

    /// Its value, with any quotes.
    pub fn span(self) -> Span {
        self.nodes[0].span
    }

    /// A scalar's text inside its quotes.
    pub fn content(self) -> Span {
        let Span { start, end } = self.span();
        if self.kind() == NodeKind::Quoted {
            Span { start: start + 1, end: end - 1 }
        } else {
            self.span()
        }
    }

    /// Where to show a fault in it: on the value if that is a single token, else on the key.
    pub fn label(self) -> Span {
        match self.kind() {
            NodeKind::Plain | NodeKind::Quoted => self.span(),
            _ if !self.key().is_empty() => self.key(),
            _ => self.children().map(Node::key).find(|key| !key.is_empty()).unwrap_or(self.span()),
        }
    }

    pub fn children(self) -> impl Iterator<Item = Node<'y>> + Clone {
        let mut rest = &self.nodes[1..];
        std::iter::from_fn(move || {
            let (nodes, after) = rest.split_at(1 + rest.first()?.descendants as usize);
            rest = after;
            Some(Node { nodes })
        })
    }

    pub fn get(self, text: &str, key: &str) -> Option<Node<'y>> {
        self.children()
            .find(|child| child.key().len() as usize == key.len() && &text[child.key()] == key)
    }

    /// The children of the value under `key`, or none.
    pub fn items(self, text: &str, key: &str) -> impl Iterator<Item = Node<'y>> + use<'y> {
        self.get(text, key).into_iter().flat_map(Node::children)
    }

    pub fn scalar(self, text: &str) -> Option<Cow<'_, str>> {
        let content = &text[self.content()];
        match self.kind() {
            NodeKind::Plain => Some(decode::value(content, None)),
            NodeKind::Quoted => Some(decode::value(content, text[self.span()].bytes().next())),
            NodeKind::BlockScalar { .. } => Some(decode::value(content.trim(), None)),
            _ => None,
        }
    }

    /// llc accepts this where it expects a list, and reads it as empty.
    pub fn is_null(self, text: &str) -> bool {
        matches!(&text[self.content()], "null" | "Null" | "NULL" | "~")
    }

    pub fn boolean(self, text: &str) -> Option<bool> {
        match &text[self.content()] {
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "y" | "Y" => {
                Some(true)
            }
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "n"
            | "N" => Some(false),
            _ => None,
        }
    }

    pub fn integer(self, text: &str) -> Option<i128> {
        let content = &text[self.content()];
        let (sign, digits) = content.strip_prefix('-').map_or((1, content), |digits| (-1, digits));
        let (radix, digits) = match digits.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
            [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
            [b'0', b'o', ..] => (8, &digits[2..]),
            [b'0', _, ..] => (8, digits),
            _ => (10, digits),
        };
        // Rust would take a `+`, and llc does not.
        let magnitude =
            u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'));
        Some(sign * i128::from(magnitude?))
    }
}

/// `text` without the `!tag` and `&anchor` that it may start with, which llc ignores. `!0` and
/// `!{}` stay, being metadata that lacks its quotes.
pub(super) fn without_properties(mut text: &str) -> &str {
    while let [b'!' | b'&', name @ ..] = text.as_bytes() {
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"!_-./".contains(byte);
        let len = name.iter().take_while(is_in_name).count();
        let is_metadata = text.starts_with('!') && name.first().is_some_and(u8::is_ascii_digit);
        if is_metadata || name.get(len).is_some_and(|next| !next.is_ascii_whitespace()) {
            break;
        }
        text = text[1 + len..].trim_start_matches([' ', '\t']);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn show(node: Node<'_>, text: &str) -> String {
        let children =
            || node.children().map(|child| show(child, text)).collect::<Vec<_>>().join(" ");
        let value = match node.kind() {
            NodeKind::Map => format!("{{{}}}", children()),
            NodeKind::Sequence => format!("[{}]", children()),
            NodeKind::Broken => "?".into(),
            _ => text[node.content()].trim().into(),
        };
        if node.key().is_empty() { value } else { format!("{}={value}", &text[node.key()]) }
    }

    #[track_caller]
    fn check(text: &str, tree: &str, errors: usize) {
        let yaml = parse(text);
        assert_eq!(show(yaml.root(), text), tree);
        assert_eq!(yaml.errors.len(), errors, "{:?}", yaml.errors);
    }

    #[test]
    fn reads_block_and_flow_styles() {
        check(
            "---\na: 1 # c\nb:\n- { x: '', y: [ p, q ] }\n- z: 2\n  w:\nc: |\n  t\n...\n",
            "{a=1 b=[{x= y=[p q]} {z=2 w=}] c=t}",
            0,
        );
    }

    #[test]
    fn reads_a_block_sequence_inside_a_flow_map() {
        check(
            "a:\n  - { b: 0, c:\n      - { d: 1 }\n      - { d: 2 } }\n",
            "{a=[{b=0 c=[{d=1} {d=2}]}]}",
            0,
        );
    }

    #[test]
    fn a_broken_line_costs_only_itself() {
        check(
            "a:\n  - { id: 0, class: x\n  - { id: 1 }\nb: 2\n",
            "{a=[{id=0 class=x} {id=1}] b=2}",
            1,
        );
        check("a: 1\nhalf\nb: 'x\nc: 3\n", "{a=1 b=? c=3}", 2);
    }

    #[test]
    fn deep_nesting_is_refused() {
        let yaml = parse(&format!("a: {}", "[".repeat(100_000)));
        assert!(yaml.errors[0].message.contains("nested"), "{:?}", yaml.errors);
    }
}

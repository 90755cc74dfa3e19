//! Scalars whose value is not their text, because of escapes or line breaks.

use std::borrow::Cow;

use super::{Node, NodeKind, Yaml};
use crate::base::Span;

/// The value of a scalar that is written `content`, within `quote` if it has quotes. Each run of
/// line breaks becomes one space, which is near enough for names and for MIR's and IR's syntax.
pub(super) fn value(content: &str, quote: Option<u8>) -> Cow<'_, str> {
    let escape = match quote {
        Some(b'"') => b'\\',
        Some(quote) => quote,
        None => b'\n',
    };
    if !content.bytes().any(|byte| byte == escape || byte == b'\n') {
        return content.into();
    }
    let mut value = String::new();
    let mut rest = content;
    while let Some(at) = rest.find([char::from(escape), '\n']) {
        let (before, after) = (&rest[..at], &rest[at + 1..]);
        if rest[at..].starts_with('\n') {
            value.extend([before.trim_end(), " "]);
            rest = after.trim_start();
        } else {
            let (meant, after) = unescape(after);
            value.push_str(before);
            value.extend(meant);
            rest = after;
        }
    }
    (value + rest).into()
}

/// What the escape that `text` starts with stands for, and the text after it.
fn unescape(text: &str) -> (Option<char>, &str) {
    let mut chars = text.chars();
    let escaped = chars.next();
    let mut code_point = |digits| {
        let hex: String = chars.by_ref().take(digits).collect();
        u32::from_str_radix(&hex, 16).ok().and_then(char::from_u32).unwrap_or('\u{fffd}')
    };
    let meant = match escaped {
        None | Some('\n' | '\r') => return (None, text.trim_start()),
        Some('x') => code_point(2),
        Some('u') => code_point(4),
        Some('U') => code_point(8),
        Some('n') => '\n',
        Some('t') => '\t',
        Some('r') => '\r',
        Some('0') => '\0',
        Some(other) => other,
    };
    (Some(meant), chars.as_str())
}

/// A document in which every scalar but the body can be lexed where it stands: the values of the
/// others are appended to the text, and their nodes point there.
pub(crate) struct Decoded {
    pub text: String,
    pub yaml: Yaml,
    /// Where each appended value starts, and where it was written.
    origins: Vec<(u32, Span)>,
}

impl Decoded {
    /// Nothing if the document is like that already, as nearly all are.
    pub fn new(text: &str, yaml: &Yaml) -> Option<Decoded> {
        let mut decoded = None;
        for index in 0..yaml.nodes.len() {
            let node = Node { nodes: &yaml.nodes[index..] };
            let value = match node.kind() {
                NodeKind::BlockScalar { has_strays: true, .. } => continue,
                NodeKind::BlockScalar { .. } if &text[node.key()] == "body" => continue,
                NodeKind::BlockScalar { .. } => node.scalar(text),
                _ => node.scalar(text).filter(|value| matches!(value, Cow::Owned(_))),
            };
            let Some(value) = value else { continue };
            let decoded = decoded.get_or_insert_with(|| Decoded {
                text: text.into(),
                yaml: yaml.clone(),
                origins: Vec::new(),
            });
            decoded.text.push('\n');
            let start = decoded.text.len();
            decoded.text.push_str(&value.replace(['\n', '\r'], " "));
            decoded.origins.push((start as u32, node.label()));
            let data = &mut decoded.yaml.nodes[index];
            (data.kind, data.span) = (NodeKind::Plain, Span::new(start, decoded.text.len()));
        }
        decoded
    }

    /// Where the scalar was written, if `span` lies in an appended value.
    pub fn origin(&self, span: Span) -> Option<Span> {
        let after = self.origins.partition_point(|&(start, _)| start <= span.start);
        Some(self.origins[after.checked_sub(1)?].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_line_breaks_are_decoded() {
        assert_eq!(value("a''b \r\n  c\\n", Some(b'\'')), "a'b c\\n");
        assert_eq!(value("\\x41\\\"\\\n  b\n c''", Some(b'"')), "A\"b c''");
        assert_eq!(value("a\n\n  b", None), "a b");
    }
}

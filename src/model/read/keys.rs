//! Checks the YAML against the schema: which keys exist, and what shape their values have.

use rustc_hash::FxHashMap;

use super::{Reader, codes};
use crate::base::Span;
use crate::model::{Fault, Remedy};
use crate::syntax::SyntaxError;
use crate::syntax::schema::{self, Field, Reference, Shape};
use crate::syntax::yaml::{Node, NodeKind, Yaml};
use crate::tables::Section;

/// A string in the body's syntax. It can be resolved only once the body has been read.
pub(super) struct PendingReference<'y> {
    pub reference: Reference,
    pub node: Node<'y>,
}

type Pending<'y> = Vec<PendingReference<'y>>;

impl Reader<'_> {
    pub(super) fn check_keys<'y>(&mut self, yaml: &'y Yaml) -> Pending<'y> {
        let with_line_before = |error: &SyntaxError| {
            let before = &self.text.as_bytes()[..error.span.start as usize];
            let start = memchr::memrchr_iter(b'\n', before).nth(1).map_or(0, |end| end + 1);
            Span::new(start, before.len())
        };
        self.damaged_yaml = yaml.errors.iter().map(with_line_before).collect();
        let mut pending = Vec::new();
        self.check_map(yaml.root(), schema::FUNCTION, &mut pending);
        pending
    }

    fn check_map<'y>(
        &mut self,
        map: Node<'y>,
        fields: &'static [Field],
        pending: &mut Pending<'y>,
    ) {
        let dialect = self.env().dialect;
        let mut seen = 0u64;
        let mut first_of_repeated = FxHashMap::default();
        let mut suggested = Vec::new();
        for entry in map.children() {
            let key = &self.text[entry.key()];
            let named = || fields.iter().enumerate().filter(|(_, field)| field.key == key);
            let Some((index, first)) = named().next() else {
                self.unknown_key(entry, fields);
                if let Some(Remedy::Misspelt(key, _)) =
                    self.faults.last().and_then(|fault| fault.remedy.clone())
                    && !suggested.contains(&key)
                {
                    suggested.push(key);
                }
                continue;
            };
            if seen & 1 << index != 0 {
                let first = *first_of_repeated
                    .entry(index)
                    .or_insert_with(|| map.get(self.text, key).unwrap_or(entry).key());
                let fault = Fault::new(
                    codes::DUPLICATE_DEFINITION,
                    entry.key(),
                    format!("`{key}` is given twice"),
                );
                self.add(fault.see(first, "first given here"));
                continue;
            }
            seen |= 1 << index;
            let field = named()
                .map(|(_, field)| field)
                .find(|field| has_form(entry, self.text, field.shape))
                .unwrap_or(first);
            if dialect.some_release_accepts(field.versions) || entry.kind() == NodeKind::Broken {
                self.check_value(entry, field, field.shape, pending);
                continue;
            }
            let what = if named().count() > 1 {
                format!("this form of `{key}`")
            } else {
                format!("`{key}`")
            };
            let is_empty = matches!(&self.text[entry.content()], "" | "[]" | "false" | "0");
            let fault = Fault::new(
                codes::WRONG_LLVM_VERSION,
                entry.key(),
                dialect.refusal(&what, field.versions),
            );
            self.add(fault.fix(Remedy::RemoveKey { key: entry.key(), is_empty }));
        }
        for (index, field) in fields.iter().enumerate().filter(|(_, field)| field.is_required) {
            if seen & 1 << index == 0
                && !self.has_yaml_error(map)
                && !suggested.iter().any(|key| key == field.key)
            {
                self.missing_key(map, field.key);
            }
        }
    }

    /// Whether a key may have been lost to an error in `map`, or on the line after it.
    fn has_yaml_error(&self, map: Node<'_>) -> bool {
        let first = self.damaged_yaml.partition_point(|damage| damage.end < map.span().start);
        self.damaged_yaml.get(first).is_some_and(|damage| damage.start <= map.span().end)
    }

    pub(super) fn missing_key(&mut self, map: Node<'_>, key: &str) {
        self.report(codes::MISSING_KEY, map.label(), format!("the key `{key}` is required here"));
    }

    fn unknown_key(&mut self, entry: Node<'_>, fields: &'static [Field]) {
        let env = self.env();
        let key = &self.text[entry.key()];
        // A fork's own keys are known only to its imported tables.
        let is_target_info = std::ptr::eq(fields, env.conventions.function_info);
        if is_target_info
            && (!env.target.knows(Section::FunctionInfo)
                || env.target.function_info_keys().any(|known| known == key))
        {
            return;
        }
        let dialect = env.dialect;
        let candidates = fields
            .iter()
            .filter(|field| dialect.some_release_accepts(field.versions))
            .map(|field| field.key);
        self.unknown(
            codes::UNKNOWN_KEY,
            entry.key(),
            format!("unknown key {}", self.quote(entry.key())),
            candidates,
        );
    }

    fn check_value<'y>(
        &mut self,
        node: Node<'y>,
        field: &Field,
        shape: Shape,
        pending: &mut Pending<'y>,
    ) {
        let text = self.text;
        let content = &text[node.content()];
        // LLVM's reader lets this stand for any value that is optional in C++.
        if node.kind() == NodeKind::Broken
            || (node.kind() == NodeKind::Plain && content == "<none>")
        {
            return;
        }
        let fits = has_form(node, text, shape)
            && match shape {
                Shape::Boolean => node.boolean(text).is_some(),
                Shape::Unsigned { bits } => {
                    node.integer(text).is_some_and(|value| value >> bits == 0)
                }
                Shape::Id(_) => node.integer(text).is_some_and(|value| value >> 32 == 0),
                Shape::Signed { bits } => {
                    node.integer(text).is_some_and(|value| matches!(value >> (bits - 1), 0 | -1))
                }
                Shape::Alignment { .. } if content.starts_with('+') => false,
                Shape::Alignment { may_be_zero } => content
                    .parse::<u64>()
                    .is_ok_and(|bytes| bytes.is_power_of_two() || (may_be_zero && bytes == 0)),
                Shape::Choice(choices) => choices.contains(&content),
                _ => true,
            };
        if !fits {
            let message = format!("`{}` takes {}", field.key, describe(shape));
            return match shape {
                Shape::Choice(choices) if !content.is_empty() => self.unknown(
                    codes::INVALID_VALUE,
                    node.content(),
                    message,
                    choices.iter().copied(),
                ),
                _ => self.report(codes::INVALID_VALUE, node.label(), message),
            };
        }
        match shape {
            Shape::Sequence(item) => {
                node.children().for_each(|child| self.check_value(child, field, *item, pending))
            }
            Shape::Map(fields) => self.check_map(node, fields, pending),
            Shape::TargetInfo if self.env().knows_target() => {
                self.check_map(node, self.env().conventions.function_info, pending)
            }
            Shape::Reference(reference) => {
                let may_be_empty = !field.is_required
                    && matches!(field.shape, Shape::Reference(_))
                    && !matches!(
                        reference,
                        Reference::RegisterOfClass { .. } | Reference::IrConstant
                    );
                if !(content.is_empty() && may_be_empty) {
                    pending.push(PendingReference { reference, node });
                }
            }
            _ => {}
        }
    }
}

/// Whether a node is the right sort of thing: a scalar, a list or a map.
fn has_form(node: Node<'_>, text: &str, shape: Shape) -> bool {
    match (shape, node.kind()) {
        (Shape::Anything, _) => true,
        (Shape::Sequence(_), NodeKind::Sequence | NodeKind::Empty) => true,
        (Shape::Sequence(_), _) => node.is_null(text),
        (Shape::Map(_) | Shape::TargetInfo, kind) => {
            matches!(kind, NodeKind::Map | NodeKind::Empty)
        }
        (Shape::Body, NodeKind::BlockScalar { .. }) => true,
        (_, kind) => matches!(kind, NodeKind::Plain | NodeKind::Quoted),
    }
}

fn describe(shape: Shape) -> String {
    match shape {
        Shape::Boolean => "`true` or `false`".into(),
        Shape::Unsigned { bits } => format!("an unsigned {bits}-bit integer"),
        Shape::Id(_) => "an unsigned 32-bit integer".into(),
        Shape::Signed { bits } => format!("a signed {bits}-bit integer"),
        Shape::Alignment { .. } => "a power of two".into(),
        Shape::Choice([only]) => format!("only `{only}`"),
        Shape::Choice(choices) => format!("one of `{}`", choices.join("`, `")),
        Shape::Sequence(_) => "a list".into(),
        Shape::Map(_) | Shape::TargetInfo => "`key: value` pairs".into(),
        Shape::Body => "a `|`, with the blocks on the lines after it".into(),
        Shape::Text | Shape::Reference(_) | Shape::Anything => {
            "a string; an empty one is `''`".into()
        }
    }
}

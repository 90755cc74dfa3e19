//! Every place where a function's text names something. A token's prefix says what it names, so no
//! line is parsed, and broken lines take part.

use std::borrow::Cow;

use super::lexer::{Kind, Token, tokens, unquote};
use super::log::DumpHeader;
use super::schema::{self, Field, Numbered, Reference, Shape};
use super::yaml::{Node, NodeKind, Yaml};
use super::{body_lines, lines};
use crate::base::{Sorting, Span};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol<'t> {
    Numbered(Numbered, u32),
    NamedRegister(&'t str),
    PhysicalRegister(&'t str),
    Block(u32),
    Global(Cow<'t, str>),
    /// An IR value or block, by name or number.
    IrLocal(Cow<'t, str>),
    Metadata(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mention<'t> {
    pub symbol: Symbol<'t>,
    /// The name or number alone, which is what a rename replaces.
    pub name: Span,
    /// With its prefix.
    pub token: Span,
    /// A block's label, an `id:`, the function's `name:`, or a machine metadata node's number.
    pub is_declaration: bool,
}

/// The mentions in a function's document, in order. `function_info` is the
/// target's keys under `machineFunctionInfo`.
pub(crate) fn mentions<'t>(
    text: &'t str,
    yaml: &Yaml,
    function_info: &'static [Field],
) -> Vec<Mention<'t>> {
    let mut finder = Finder { text, function_info, found: Vec::new() };
    finder.node(yaml.root(), Shape::Map(schema::FUNCTION));
    finder.found
}

/// The mentions in a dump from a log, in order.
pub(crate) fn dump_mentions(text: &str) -> Vec<Mention<'_>> {
    let all = lines(text, Span::new(0, text.len())).flat_map(|line| {
        // The comment after `successors:` repeats them, so only this comment counts.
        let code = line.content.strip_prefix("; predecessors:").unwrap_or(line.content);
        mentions_in(text, Span::of(code, text))
    });
    // A dump has no IR for these to lead to.
    let mut found: Vec<_> = all.filter(|each| !matches!(each.symbol, Symbol::IrLocal(_))).collect();
    let declared = DumpHeader::parse(text).entries.into_iter().map(|entry| {
        let token = Span::of(entry.label, text);
        Mention {
            symbol: Symbol::Numbered(entry.kind, entry.id),
            name: token,
            token,
            is_declaration: true,
        }
    });
    found.splice(..0, declared);
    found.order_by_key(|each| each.token.start);
    found.dedup_by_key(|each| each.token);
    found
}

/// The mentions in a piece of one line in the body's syntax.
pub(crate) fn mentions_in(text: &str, span: Span) -> impl Iterator<Item = Mention<'_>> {
    tokens(text, span).flat_map(|token| token_mentions(text, token)).flatten()
}

/// `%bb.1.loop` names both a machine block and an IR block.
fn token_mentions(text: &str, token: Token) -> [Option<Mention<'_>>; 2] {
    let (digits, suffix) = token.number_and_name(text);
    let number = text[digits].parse().ok();
    let payload = &text[token.payload()];
    let numbered = |kind| number.map(|number| (Symbol::Numbered(kind, number), digits));
    let first = match token.kind {
        Kind::VirtualRegister if digits.is_empty() => {
            Some((Symbol::NamedRegister(payload), token.payload()))
        }
        Kind::VirtualRegister => numbered(Numbered::VirtualRegister),
        Kind::StackObject => numbered(Numbered::StackObject),
        Kind::FixedStackObject => numbered(Numbered::FixedStackObject),
        Kind::Constant => numbered(Numbered::Constant),
        Kind::JumpTable => numbered(Numbered::JumpTable),
        Kind::Block | Kind::BlockLabel => number.map(|number| (Symbol::Block(number), digits)),
        Kind::Metadata => number.map(|number| (Symbol::Metadata(number), digits)),
        Kind::PhysicalRegister => Some((Symbol::PhysicalRegister(payload), token.payload())),
        Kind::Global => Some((Symbol::Global(unquote(payload)), token.payload())),
        Kind::IrValue | Kind::IrBlock => Some((Symbol::IrLocal(unquote(payload)), token.payload())),
        _ => None,
    };
    let has_suffix = matches!(token.kind, Kind::Block | Kind::BlockLabel | Kind::StackObject)
        && !suffix.is_empty();
    let is_declaration = token.kind == Kind::BlockLabel;
    [
        first.map(|(symbol, name)| Mention { symbol, name, token: token.span, is_declaration }),
        (has_suffix && number.is_some()).then(|| Mention {
            symbol: Symbol::IrLocal(unquote(&text[suffix])),
            name: suffix,
            token: suffix,
            is_declaration: false,
        }),
    ]
}

struct Finder<'t> {
    text: &'t str,
    function_info: &'static [Field],
    found: Vec<Mention<'t>>,
}

impl<'t> Finder<'t> {
    fn node(&mut self, node: Node<'_>, shape: Shape) {
        let text = self.text;
        if let (Shape::Body, NodeKind::BlockScalar { indent, .. }) = (shape, node.kind()) {
            let lines = body_lines(text, node.span(), indent as usize);
            return self.found.extend(lines.flat_map(|line| mentions_in(text, line)));
        }
        match (shape, node.scalar(text)) {
            (Shape::TargetInfo, _) => self.node(node, Shape::Map(self.function_info)),
            (Shape::Map(fields), _) => {
                for child in node.children() {
                    for field in fields.iter().filter(|field| field.key == &text[child.key()]) {
                        self.node(child, field.shape);
                    }
                }
            }
            (Shape::Sequence(item), _) => node.children().for_each(|child| self.node(child, *item)),
            (_, None) => {}
            (_, Some(value)) if value.is_empty() => {}
            (Shape::Id(kind), Some(_)) => {
                if let Some(id) = node.integer(text).and_then(|id| id.try_into().ok()) {
                    self.whole(node, Symbol::Numbered(kind, id), true);
                }
            }
            (Shape::Text, Some(name)) if &text[node.key()] == "name" => {
                self.whole(node, Symbol::Global(name), true)
            }
            (Shape::Reference(Reference::Global), Some(name)) => {
                self.whole(node, Symbol::Global(name), false)
            }
            (Shape::Reference(Reference::Alloca), Some(name)) => {
                self.whole(node, Symbol::IrLocal(name), false)
            }
            (Shape::Reference(reference), Some(_)) => {
                let declares = reference == Reference::MetadataDefinition;
                let found = lines(text, node.content())
                    .flat_map(|line| mentions_in(text, line.content_span()))
                    .enumerate();
                self.found.extend(found.map(|(index, each)| Mention {
                    is_declaration: declares && index == 0,
                    ..each
                }));
            }
            _ => {}
        }
    }

    fn whole(&mut self, node: Node<'_>, symbol: Symbol<'t>, is_declaration: bool) {
        let name = match node.kind() {
            NodeKind::BlockScalar { .. } => Span::of(self.text[node.span()].trim(), self.text),
            _ => node.content(),
        };
        self.found.push(Mention { symbol, name, token: name, is_declaration });
    }
}

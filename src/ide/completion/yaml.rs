//! The keys and values of a function's YAML, from the schema. The place in it is found by
//! indentation and brackets, since the line under the cursor seldom parses.

use super::names::Names;
use super::shortlist::Shortlist;
use super::{Item, ItemKind, word_before};
use crate::base::{Span, line_at};
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::ir::{GlobalKind, Local};
use crate::syntax::schema::{self, Field, Reference, Shape};

pub(super) fn complete<'s>(
    snapshot: &'s Snapshot,
    view: FunctionView<'s>,
    cursor: u32,
) -> Option<Shortlist<'s>> {
    let (text, word) = (view.text, word_before(view.text, cursor));
    let line = line_at(text, cursor);
    let before = &text[Span { start: line.start, end: word.start }];
    if before.contains('#') || before.ends_with(':') || text[word].starts_with(['-', '.']) {
        return None;
    }
    let mut path = open_keys(before);
    let is_value = path.last().is_some_and(Option::is_some);
    let mut indent = nesting(before);
    for earlier in text[..line.start as usize].rsplit(['\n', '\r']) {
        let earlier = earlier.split('#').next().unwrap_or_default().trim_end();
        if indent > 0 && !earlier.is_empty() && nesting(earlier) < indent {
            indent = nesting(earlier);
            let mut keys = open_keys(earlier);
            if !earlier.ends_with(':') {
                keys.pop();
            }
            path.splice(..0, keys);
        }
    }
    let path: Vec<_> = path.into_iter().flatten().collect();

    let mut names = Names { snapshot, view, cursor, shortlist: Shortlist::new(text, word) };
    match shape_at(view, &path)? {
        Shape::Map(fields) if !is_value => {
            let has_colon = text[Span { start: cursor, end: line.end }]
                .trim_start_matches(char::is_alphanumeric)
                .starts_with(':');
            offer_keys(&mut names, fields, &path, before, has_colon);
        }
        Shape::Text if path == ["name"] => names.globals("", |kind| kind == GlobalKind::Function),
        shape => offer_values(&mut names, shape),
    }
    Some(names.shortlist)
}

/// A list's dash may stand in its key's column, yet is inside it.
fn nesting(line: &str) -> usize {
    let content = line.trim_start_matches(' ');
    line.len() - content.len() + usize::from(content.starts_with('-'))
}

/// For the line and each bracket that it leaves open, the key whose value has not ended.
fn open_keys(line: &str) -> Vec<Option<&str>> {
    let (mut outer, mut key) = (Vec::new(), None);
    for piece in line.split_inclusive(['{', '[', '}', ']', ',', ':']) {
        match piece.as_bytes().last() {
            Some(b'{' | b'[') => outer.push(key.take()),
            Some(b'}' | b']') => (_, key) = (outer.pop(), None),
            Some(b',') => key = None,
            Some(b':') => key = key.or(Some(piece.trim_matches([' ', '-', ':']))),
            _ => {}
        }
    }
    outer.push(key);
    outer
}

/// For a list, the shape of its items.
fn shape_at(view: FunctionView<'_>, path: &[&str]) -> Option<Shape> {
    let env = &view.function.env;
    path.iter().try_fold(Shape::Map(schema::FUNCTION), |shape, &key| {
        let Shape::Map(fields) = shape else { return None };
        let named = fields.iter().filter(|field| field.key == key);
        let current =
            named.clone().find(|field| env.dialect.chosen_release_accepts(field.versions));
        Some(match current.or(named.clone().next())?.shape {
            Shape::TargetInfo => Shape::Map(env.conventions.function_info),
            Shape::Sequence(item) => *item,
            shape => shape,
        })
    })
}

fn offer_keys(
    names: &mut Names<'_>,
    fields: &[Field],
    path: &[&str],
    before: &str,
    has_colon: bool,
) {
    let FunctionView { text, function, map, .. } = names.view;
    let node = path.iter().try_fold(map.yaml.root(), |node, key| node.get(text, key));
    let is_written = |key: &str| {
        node.and_then(|node| node.get(text, key))
            .is_some_and(|entry| !entry.key().touches(names.cursor))
            || before.split([' ', '{', ',']).any(|word| word.strip_suffix(':') == Some(key))
    };
    let is_current = |field: &Field| function.env.dialect.chosen_release_accepts(field.versions);
    let missing: Vec<_> =
        fields.iter().filter(|field| is_current(field) && !is_written(field.key)).collect();
    for &Field { key, shape, is_required, .. } in missing {
        names.shortlist.offer("", key, || {
            let item = Item::new(ItemKind::Key).detail(if is_required { "required" } else { "" });
            match shape {
                _ if has_colon => item,
                Shape::Boolean => item.snippet(format!("{key}: ${{1:true}}")),
                Shape::Body => item.snippet(format!("{key}: |\n  bb.0:\n    $0")),
                Shape::Sequence(_) | Shape::Map(_) | Shape::TargetInfo => {
                    item.snippet(format!("{key}:"))
                }
                _ => item.snippet(format!("{key}: ")),
            }
        });
    }
    // An import can know keys that the schema does not.
    if path == ["machineFunctionInfo"] {
        let keys = function.env.target.function_info_keys();
        let unknown = keys.filter(|&key| fields.iter().all(|field| field.key != key));
        names.shortlist.offer_all("", unknown, Item::new(ItemKind::Key));
    }
}

fn offer_values(names: &mut Names<'_>, shape: Shape) {
    let reference = match shape {
        Shape::Boolean => {
            return names.shortlist.offer_all("", ["true", "false"], Item::new(ItemKind::Value));
        }
        Shape::Choice(choices) => {
            return names.shortlist.offer_all(
                "",
                choices.iter().copied(),
                Item::new(ItemKind::Value),
            );
        }
        Shape::Reference(reference) => reference,
        _ => return,
    };
    match reference {
        Reference::PhysicalRegister => names.physical_registers(None),
        Reference::RegisterOfClass { class, .. } => {
            names.physical_registers(names.view.function.env.target.class(class))
        }
        Reference::NumberedVirtualRegister => names.virtual_registers(|_| true),
        Reference::AnyRegister => names.registers(Default::default()),
        Reference::ClassOrBank => names.classes_and_banks(None),
        Reference::Block => names.blocks(),
        Reference::StackObject | Reference::FrameIndex => names.stack_objects(),
        Reference::Metadata(_) => names.metadata(),
        Reference::Global => names.globals("", |_| true),
        Reference::Alloca => names.ir_locals("", |local| local == Local::Alloca),
        Reference::MetadataDefinition | Reference::IrConstant | Reference::PrefetchTarget => {}
    }
}

//! How an edited module differs from what it was, found from only the definitions around each edit.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::parser::parse_part;
use super::{GlobalKind, Globals, IrFunction, MetadataKind, Module, Symbol};
use crate::base::{Span, TextEdit};

/// The new value of each key that changed, which is nothing if it was removed.
type Changed<K, V> = FxHashMap<K, Option<V>>;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Difference {
    pub functions: Changed<String, Arc<IrFunction>>,
    pub symbols: ChangedSymbols,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChangedSymbols {
    values: Changed<Arc<str>, GlobalKind>,
    metadata: Changed<u32, MetadataKind>,
}

/// Whole lines of a module that can be read without the rest. It starts and ends with a definition
/// that was not edited, since a half-typed one can swallow its neighbours.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub span: Span,
    /// The length of its last definition, unless it ends where the module does.
    last_len: Option<u32>,
}

impl Module {
    /// The parts that hold the edits, which are in order. `text` is where this module's text was.
    pub fn parts_around(&self, text: Span, edits: &[TextEdit]) -> Vec<Part> {
        let starts = &self.definition_starts;
        let start_of = |index: usize| starts.get(index).map(|start| start + text.start);
        let count_up_to = |offset| starts.partition_point(|start| start + text.start <= offset);
        let mut parts = Vec::<Part>::new();
        for edit in edits {
            let first = count_up_to(edit.span.start).checked_sub(2);
            let mut start = first.and_then(start_of).unwrap_or(text.start);
            if let Some(earlier) = parts.pop_if(|earlier| start < earlier.span.end) {
                start = earlier.span.start;
            }
            let last = count_up_to(edit.span.end);
            let end = start_of(last + 1);
            parts.push(Part {
                span: Span { start, end: end.unwrap_or(text.end) },
                last_len: end.zip(start_of(last)).map(|(end, last_start)| end - last_start),
            });
        }
        parts
    }
}

impl Difference {
    /// Nothing if they differ in something that concerns every function.
    pub fn between(old: &Module, new: &Module) -> Option<Difference> {
        let is_comparable = (&old.triple, &old.block_addresses, old.globals.is_incomplete)
            == (&new.triple, &new.block_addresses, new.globals.is_incomplete);
        is_comparable.then(|| Difference {
            functions: changed(&old.functions, &new.functions),
            symbols: ChangedSymbols {
                values: changed(&old.globals.values, &new.globals.values),
                metadata: changed(&old.globals.metadata, &new.globals.metadata),
            },
        })
    }

    /// Adds what differs between the texts that a part of `whole` had and has. Nothing if it takes
    /// the rest of the module to tell.
    pub fn with_part(mut self, whole: &Module, part: &Part, old: &str, new: &str) -> Option<Self> {
        let last_start = part.last_len.map(|len| new.len() as u32 - len);
        let (old, new) = (parse_part(old, whole), parse_part(new, whole));
        let Difference { functions, symbols } = Difference::between(&old, &new)?;
        let is_defined_elsewhere = |symbol: Symbol| {
            self.symbols.iter().any(|earlier| earlier == symbol)
                || (whole.globals.has(&symbol) && !old.globals.has(&symbol))
        };
        let stands_alone = last_start.is_none_or(|start| new.definition_starts.contains(&start))
            && (&old.groups, &old.flags) == (&new.groups, &new.flags)
            && !(whole.repeats_a_name || new.repeats_a_name)
            && !symbols.iter().any(is_defined_elsewhere);
        self.functions.extend(functions);
        self.symbols.values.extend(symbols.values);
        self.symbols.metadata.extend(symbols.metadata);
        stands_alone.then_some(self)
    }
}

impl ChangedSymbols {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.metadata.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Symbol> {
        let values = self.values.keys().map(|name| Symbol::Value(name.to_string()));
        values.chain(self.metadata.keys().copied().map(Symbol::Metadata))
    }

    pub fn applied_to(&self, globals: &Globals) -> Globals {
        let mut globals = globals.clone();
        apply(&self.values, &mut globals.values);
        apply(&self.metadata, &mut globals.metadata);
        globals.note_intrinsics();
        globals
    }
}

fn changed<K: Clone + Eq + Hash, V: Clone + Eq>(
    old: &FxHashMap<K, V>,
    new: &FxHashMap<K, V>,
) -> Changed<K, V> {
    let keys = old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key));
    keys.map(|key| (key.clone(), new.get(key).cloned())).collect()
}

fn apply<K: Clone + Eq + Hash, V: Copy>(changes: &Changed<K, V>, map: &mut FxHashMap<K, V>) {
    for (key, value) in changes {
        match *value {
            Some(value) => map.insert(key.clone(), value),
            None => map.remove(key),
        };
    }
}

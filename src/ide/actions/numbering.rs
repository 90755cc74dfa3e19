//! The numbers that llc gives virtual registers on loading, and the CHECK lines that spell them.
//!
//! llc numbers registers by first mention, reading `registers:` and then `liveins:` before the
//! body. CHECK lines match what it prints, so they depend on that order and not on the numbers in
//! the text. So does the register allocator, which breaks ties by number.

use rustc_hash::FxHashSet;

use super::test_file::patterns;
use crate::base::{Sorting, Span};
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::mentions::{Mention, Symbol};
use crate::syntax::schema::Numbered;

/// The registers that `mentions` name, in the order that llc meets them.
pub(super) fn loading_order<'t>(
    view: FunctionView<'_>,
    mentions: impl Iterator<Item = &'t Mention<'t>>,
) -> Vec<&'t Symbol<'t>> {
    let list = view
        .map
        .yaml
        .root()
        .get(view.text, "registers")
        .map_or(Span::default(), |list| list.span());
    let mut registers: Vec<_> = mentions.filter(|mention| is_register(&mention.symbol)).collect();
    registers.order_by_key(|mention| {
        (view.map.body.touches(mention.token.start), !list.touches(mention.token.start))
    });
    let mut seen = FxHashSet::default();
    registers
        .into_iter()
        .map(|mention| &mention.symbol)
        .filter(|&symbol| seen.insert(symbol))
        .collect()
}

pub(super) fn is_register(symbol: &Symbol<'_>) -> bool {
    matches!(symbol, Symbol::Numbered(Numbered::VirtualRegister, _) | Symbol::NamedRegister(_))
}

/// The first CHECK line on an entry of the `registers:` list that llc prints.
pub(super) fn check_on_list(snapshot: &Snapshot) -> Option<Span> {
    let is_on_list =
        |pattern: &&str| pattern.contains("class:") || pattern.contains("preferred-register");
    patterns(snapshot).find(is_on_list).map(|pattern| Span::of(pattern, snapshot.text()))
}

/// The numbers that a file's CHECK lines spell out after some prefix, with their spans in the file.
pub(super) struct CheckedNumbers {
    /// Those within a body, in order.
    inside: Vec<(Span, u32)>,
    /// Those elsewhere, which could be about any function: the first of each number, by number.
    pub outside: Vec<(Span, u32)>,
    /// The file has one function, so all are about it.
    is_alone: bool,
}

impl CheckedNumbers {
    /// `prefixes` are such as `%` or `bb.`.
    pub fn new(snapshot: &Snapshot, prefixes: &[&str]) -> CheckedNumbers {
        let text = snapshot.text();
        let mut numbers = Vec::new();
        for pattern in patterns(snapshot) {
            for (at, prefix) in prefixes.iter().flat_map(|prefix| pattern.match_indices(prefix)) {
                let rest = &pattern[at + prefix.len()..];
                let digits = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
                numbers.extend(digits.parse().map(|number| (Span::of(digits, text), number)));
            }
        }
        numbers.order();
        let is_alone = snapshot.functions().nth(1).is_none();
        let is_inside = |&(span, _): &(Span, u32)| {
            is_alone
                || snapshot
                    .function_at(span.start)
                    .is_some_and(|view| view.map.body.touches(span.start - view.offset))
        };
        let (inside, mut outside): (_, Vec<_>) = numbers.into_iter().partition(is_inside);
        outside.order_by_key(|&(_, number)| number);
        outside.dedup_by_key(|&mut (_, number)| number);
        CheckedNumbers { inside, outside, is_alone }
    }

    /// Those that are certainly about this function.
    pub fn of(&self, view: FunctionView<'_>) -> &[(Span, u32)] {
        if self.is_alone {
            return &self.inside;
        }
        let at = |offset| self.inside.partition_point(|(span, _)| span.start < offset);
        &self.inside[at(view.span().start)..at(view.span().end)]
    }
}

//! Hides the differences between two dumps that are only the numbers of virtual registers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::equal_pairs;
use crate::base::Span;
use crate::syntax::lexer::{Kind, tokens};

pub(super) fn differ_only_in_numbers(before: &str, after: &str) -> bool {
    before.lines().count() == after.lines().count() && renumbered(before) == renumbered(after)
}

/// With the registers numbered in the order that they appear.
fn renumbered(text: &str) -> String {
    let mut numbers = FxHashMap::default();
    respelled(text, |name| {
        let next = numbers.len();
        format!("%{}", numbers.entry(name).or_insert(next))
    })
}

/// `after`, with the old number for each register that has merely been given a new one.
pub(super) fn with_old_numbers(before: &str, after: &str) -> String {
    if differ_only_in_numbers(before, after) {
        return before.to_owned();
    }
    let (old_lines, new_lines): (Vec<_>, Vec<_>) =
        (before.lines().collect(), after.lines().collect());
    let masked = |lines: &[&str]| -> Vec<String> {
        lines.iter().map(|line| respelled(line, |_| "%".into())).collect()
    };
    let names = |text| registers(text).map(move |span| &text[span]);
    let (old_names, new_names): (FxHashSet<&str>, FxHashSet<&str>) =
        (names(before).collect(), names(after).collect());
    let (mut old_name, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for (old, new) in equal_pairs(&masked(&old_lines), &masked(&new_lines)) {
        for (old, new) in names(old_lines[old]).zip(names(new_lines[new])) {
            // A register that is on both sides has not been renumbered, but used in another's place.
            let is_renamed = !new_names.contains(old) && !old_names.contains(new);
            if is_renamed && !old_name.contains_key(new) && taken.insert(old) {
                old_name.insert(new, old);
            }
        }
    }
    respelled(after, |name| (*old_name.get(name).unwrap_or(&name)).to_owned())
}

fn respelled<'t>(text: &'t str, mut new_name: impl FnMut(&'t str) -> String) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for span in registers(text) {
        result.extend([&text[copied..span.start as usize], &new_name(&text[span])]);
        copied = span.end as usize;
    }
    result + &text[copied..]
}

fn registers(text: &str) -> impl Iterator<Item = Span> {
    let lines = text.lines().filter(|line| line.contains('%'));
    let all = lines.flat_map(|line| tokens(text, Span::of(line, text)));
    all.filter(|token| token.kind == Kind::VirtualRegister).map(|token| token.span)
}

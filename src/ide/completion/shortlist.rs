//! Keeps the few best of many candidates, without sorting or scoring them all.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Completions, Item};
use crate::base::Span;
use crate::target::tables::{Llvm, Target};

const MOST_ITEMS: usize = 64;

/// How a name has what was typed, best first. Case does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ide) enum Match {
    Prefix,
    Inside,
    /// Its letters are there in order.
    Scattered,
}

pub(in crate::ide) fn match_name(typed: &str, name: &str) -> Option<Match> {
    let (typed, name) = (typed.as_bytes(), name.as_bytes());
    if name.get(..typed.len())?.eq_ignore_ascii_case(typed) {
        return Some(Match::Prefix);
    }
    let mut rest = name.iter();
    if !typed.iter().all(|letter| rest.any(|other| other.eq_ignore_ascii_case(letter))) {
        return None;
    }
    let is_inside = name.windows(typed.len()).any(|part| part.eq_ignore_ascii_case(typed));
    Some(if is_inside { Match::Inside } else { Match::Scattered })
}

/// Items rank by how they match, and then by the order in which they were offered.
pub(super) struct Shortlist<'t> {
    pub typed: &'t str,
    span: Span,
    by_match: [Vec<Item>; 3],
    labels: FxHashSet<String>,
}

impl<'t> Shortlist<'t> {
    /// `span` is what has been typed of the name.
    pub fn new(text: &'t str, span: Span) -> Shortlist<'t> {
        Shortlist {
            typed: &text[span],
            span,
            by_match: Default::default(),
            labels: FxHashSet::default(),
        }
    }

    /// Offers `sigil` and `name` as a label. `describe` runs only if it would be kept, and may
    /// still turn it down.
    pub fn offer_if(&mut self, sigil: &str, name: &str, describe: impl FnOnce() -> Option<Item>) {
        let Some(quality) = self.typed_name(sigil).and_then(|typed| match_name(typed, name)) else {
            return;
        };
        if self.by_match[..=quality as usize].iter().map(Vec::len).sum::<usize>() > MOST_ITEMS {
            return;
        }
        let Some(item) = describe() else { return };
        let label = [sigil, name].concat();
        if self.labels.insert(label.clone()) {
            self.by_match[quality as usize].push(Item { label, ..item });
        }
    }

    pub fn offer(&mut self, sigil: &str, name: &str, describe: impl FnOnce() -> Item) {
        self.offer_if(sigil, name, || Some(describe()));
    }

    pub fn offer_all<'n>(
        &mut self,
        sigil: &str,
        names: impl IntoIterator<Item = &'n str>,
        item: Item,
    ) {
        names.into_iter().for_each(|name| self.offer(sigil, name, || item.clone()));
    }

    /// Offers one of the long lists of names, the shortest first.
    pub fn offer_list(
        &mut self,
        sigil: &str,
        list: LongList,
        describe: impl Fn(&'static str) -> Item,
    ) {
        let Some(typed) = self.typed_name(sigil) else { return };
        let (index, wanted) = (list.index(), letters(typed));
        for (_, &name) in
            index.letters.iter().zip(&index.names).filter(|&(has, _)| has & wanted == wanted)
        {
            if self.is_full() {
                break;
            }
            self.offer(sigil, name, || describe(name));
        }
    }

    /// Whether nothing that is offered from now on can be kept.
    pub fn is_full(&self) -> bool {
        self.by_match[Match::Prefix as usize].len() > MOST_ITEMS
    }

    /// What has been typed after `sigil`, unless another sigil has been typed.
    pub fn typed_name(&self, sigil: &str) -> Option<&'t str> {
        let typed = self.typed;
        let has_no_sigil = !typed.starts_with(['%', '$', '@', '!', '&']);
        (typed.strip_prefix(sigil).filter(|_| !sigil.is_empty()))
            .or(sigil.starts_with(typed).then_some(""))
            .or(has_no_sigil.then_some(typed))
    }

    pub fn finish(self) -> Option<Completions> {
        let mut items: Vec<_> = self.by_match.into_iter().flatten().collect();
        let is_incomplete = items.len() > MOST_ITEMS;
        items.truncate(MOST_ITEMS);
        (!items.is_empty()).then_some(Completions { span: self.span, items, is_incomplete })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum LongList {
    Opcodes(Target),
    Registers(Target),
    Intrinsics(Llvm),
}

/// One test of a name's letters rules most names out.
struct Index {
    names: Vec<&'static str>,
    letters: Vec<u64>,
}

impl LongList {
    /// Built on first use. Like the tables, it then stays.
    fn index(self) -> Arc<Index> {
        static INDICES: LazyLock<Mutex<FxHashMap<LongList, Arc<Index>>>> =
            LazyLock::new(Mutex::default);
        let build = || {
            let mut names: Vec<_> = match self {
                LongList::Opcodes(target) => {
                    target.opcodes().map(|each| target.opcode_name(each)).collect()
                }
                LongList::Registers(target) => {
                    target.registers().map(|each| target.register_name(each)).collect()
                }
                LongList::Intrinsics(llvm) => llvm.intrinsics().map(|each| each.name()).collect(),
            };
            names.sort_by_key(|name| name.len());
            Arc::new(Index { letters: names.iter().map(|name| letters(name)).collect(), names })
        };
        INDICES
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(self)
            .or_insert_with(build)
            .clone()
    }
}

fn letters(name: &str) -> u64 {
    name.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64))
}

//! Keeps the few best of many candidates, without sorting or scoring them all.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Completions, Item};
use crate::base::{Sorting, Span};
use crate::tables::{Llvm, Target};

const MOST_ITEMS: usize = 64;

/// How a name matches what was typed, best first. Case does not matter.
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
    // Whoever types `%bb.2` does not mean `%bb.12`, even if there is no block 2 yet.
    let is_number = typed.iter().all(u8::is_ascii_digit);
    let mut rest = name.iter();
    if is_number || !typed.iter().all(|letter| rest.any(|other| other.eq_ignore_ascii_case(letter)))
    {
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
        if !self.has_room(quality) {
            return;
        }
        let label = [sigil, name].concat();
        if !self.labels.contains(&label)
            && let Some(item) = describe()
        {
            self.labels.insert(label.clone());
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
        let (index, typed) = (list.index(), typed.to_ascii_uppercase());
        let (at_start, wanted) = (format!("\n{typed}"), letters(&typed));
        let mut offer_each = |quality, places: &mut dyn Iterator<Item = usize>| {
            while self.has_room(quality)
                && let Some(place) = places.next()
            {
                self.offer(sigil, index.names[place], || describe(index.names[place]));
            }
        };
        offer_each(Match::Prefix, &mut index.containing(&at_start));
        if !typed.is_empty() {
            offer_each(Match::Inside, &mut index.containing(&typed));
            let likely =
                index.letters.iter().enumerate().filter(|&(_, has)| has & wanted == wanted);
            offer_each(Match::Scattered, &mut likely.map(|(place, _)| place));
        }
    }

    /// Whether nothing that is offered from now on can be kept.
    pub fn is_full(&self) -> bool {
        !self.has_room(Match::Prefix)
    }

    /// One more than is shown is kept, to tell whether the list is complete.
    fn has_room(&self, quality: Match) -> bool {
        self.by_match[..=quality as usize].iter().map(Vec::len).sum::<usize>() <= MOST_ITEMS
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
        // What is typed in full comes first, so that accepting it changes nothing.
        items.order_by_key(|item| item.label != self.typed);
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

struct Index {
    names: Vec<&'static str>,
    /// Each name in upper case after a line end, so that one fast search covers them all.
    joined: String,
    starts: Vec<u32>,
    /// The set of each name's letters, which rules most names out of a scattered match.
    letters: Vec<u64>,
}

impl Index {
    fn new(names: Vec<&'static str>) -> Index {
        let (mut joined, mut starts) = (String::new(), Vec::new());
        for name in &names {
            starts.push(joined.len() as u32);
            joined.extend(["\n", name]);
        }
        joined.make_ascii_uppercase();
        Index { letters: names.iter().map(|name| letters(name)).collect(), names, joined, starts }
    }

    fn containing(&self, part: &str) -> impl Iterator<Item = usize> {
        let found = memmem::find_iter(self.joined.as_bytes(), part);
        found.map(|at| self.starts.partition_point(|&start| start as usize <= at) - 1)
    }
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
            names.order_by_key(|name| name.len());
            Arc::new(Index::new(names))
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

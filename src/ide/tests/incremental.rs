//! After any sequence of edits, what is kept from earlier texts changes no result.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::snapshot;
use crate::base::Span;
use crate::ide::{Host, Settings, Snapshot, diagnostics, semantic_tokens, symbols};
use crate::tables::import::Catalog;

const TOUR: &str = include_str!("../../../fixtures/editing/tour.mir");

#[derive(Clone, Debug)]
enum Edit {
    /// Replaces up to this many bytes.
    Type(Index, usize, String),
    /// Repeats up to this many lines elsewhere, which can add, rename or reorder functions.
    Paste { from: Index, lines: usize, to: Index },
    /// Goes back to the first text.
    Revert,
}

impl Edit {
    fn apply(&self, text: &str) -> String {
        match self {
            Edit::Type(at, removed, typed) => {
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                [&text[..start], typed, &text[text.floor_char_boundary(start + removed)..]].concat()
            }
            Edit::Paste { from, lines, to } => {
                let all: Vec<_> = text.split_inclusive('\n').collect();
                let (from, to) = (from.index(all.len() + 1), to.index(all.len() + 1));
                [&all[..to], &all[from..all.len().min(from + lines)], &all[to..]].concat().concat()
            }
            Edit::Revert => TOUR.to_owned(),
        }
    }
}

fn edit() -> impl Strategy<Value = Edit> {
    let typed = "[-%$@#;:,.=| \né0-2a-c]{0,3}";
    prop_oneof![
        6 => (any::<Index>(), 0..12usize, typed).prop_map(|(at, n, text)| Edit::Type(at, n, text)),
        3 => (any::<Index>(), 1..20usize, any::<Index>())
            .prop_map(|(from, lines, to)| Edit::Paste { from, lines, to }),
        1 => Just(Edit::Revert),
    ]
}

fn results(snapshot: &Snapshot) -> impl PartialEq + std::fmt::Debug + use<> {
    let colours = semantic_tokens::highlights(snapshot, Span::new(0, snapshot.text().len()));
    (diagnostics(snapshot), symbols::document_symbols(snapshot), colours)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(100) })]

    #[test]
    fn incremental_results_equal_fresh_ones(edits in prop::collection::vec(edit(), 1..12)) {
        let mut host = Host::with_catalog(Catalog::default());
        let mut text = TOUR.to_owned();
        let file = host.open(None, text.clone(), Settings::default());
        results(&host.snapshot(file));
        for edit in edits {
            text = edit.apply(&text);
            host.set_text(file, text.clone());
            prop_assert_eq!(results(&host.snapshot(file)), results(&snapshot(&text)));
        }
    }
}

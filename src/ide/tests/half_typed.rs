//! Every request, on text that is still being typed, returns spans that lie in that text.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::ide::every_request::{ask_about_file, ask_at};
use crate::ide::{FileId, Host, Settings};
use crate::tables::import::Catalog;

const TOUR: &str = include_str!("../../../fixtures/editing/tour.mir");

/// Short, since the work grows with the square of its length.
const TINY: &str = include_str!("../../../fixtures/editing/tiny.mir");

#[test]
fn at_every_position_of_every_prefix() {
    let mut editor = Editor::new();
    for end in positions(TINY) {
        let prefix = &TINY[..end as usize];
        editor.ask_everything(prefix, positions(prefix));
    }
}

#[test]
fn at_the_end_of_every_prefix_and_everywhere_in_the_whole() {
    let mut editor = Editor::new();
    for end in positions(TOUR) {
        editor.ask_everything(&TOUR[..end as usize], [end]);
    }
    editor.ask_everything(TOUR, positions(TOUR));
}

#[test]
fn in_a_log_that_is_cut_off() {
    let log = include_str!("../../../fixtures/logs/three-passes.log");
    let mut editor = Editor::new();
    for end in positions(log).step_by(7) {
        editor.ask_everything(&log[..end as usize], [end]);
    }
    editor.ask_everything(log, positions(log).step_by(3));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) })]

    #[test]
    fn around_any_edit(
        start in 0..TOUR.len(),
        removed in 0..40usize,
        inserted in "[-%$@!&#;:,.=(){}'\"`|/* \\[\\]\\\\\t\r\né😀a0]{0,4}",
    ) {
        let (start, end) = (TOUR.floor_char_boundary(start), TOUR.floor_char_boundary(start + removed));
        let text = [&TOUR[..start], &inserted, &TOUR[end..]].concat();
        let nearby = positions(&text).filter(|&offset| start.abs_diff(offset as usize) < 6);
        Editor::new().ask_everything(&text, nearby);
    }
}

fn positions(text: &str) -> impl Iterator<Item = u32> {
    (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)).map(|offset| offset as u32)
}

struct Editor {
    host: Host,
    file: FileId,
}

impl Editor {
    fn new() -> Editor {
        let mut host = Host::with_catalog(Catalog::default());
        Editor { file: host.open(None, String::new(), Settings::default()), host }
    }

    fn ask_everything(&mut self, text: &str, offsets: impl IntoIterator<Item = u32>) {
        self.host.set_text(self.file, text.to_owned());
        let snapshot = self.host.snapshot(self.file);
        offsets.into_iter().for_each(|offset| ask_at(&snapshot, offset));
        ask_about_file(&snapshot);
    }
}

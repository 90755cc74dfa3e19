//! Every request, on text that is still being typed, returns spans that lie in that text.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::base::{Span, apply_edits};
use crate::ide::*;
use crate::target::import::Catalog;

const TOUR: &str = include_str!("../../../fixtures/editing/tour.mir");

/// Short, since the work grows with the square of its length.
const SHORT: &str =
    "# RUN: llc -mtriple=amdgcn %s\nname: é\nbody: |\n bb.0:\n  %a:_(s1) = COPY $scc\n  G_BR %bb.0";

#[test]
fn at_every_position_of_every_prefix() {
    let mut editor = Editor::new();
    for end in positions(SHORT) {
        let prefix = &SHORT[..end as usize];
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
        let spans = offsets.into_iter().flat_map(|offset| ask_at(&snapshot, offset));
        for span in spans.chain(ask_about_file(&snapshot)) {
            assert!(text.get(span.range()).is_some(), "{span:?} is not in {text:?}");
        }
    }
}

fn ask_about_file(snapshot: &Snapshot) -> Vec<Span> {
    let whole = Span::new(0, snapshot.text().len());
    let mut spans = highlighted(snapshot, whole);
    for diagnostic in diagnostics(snapshot) {
        spans.extend(diagnostic.related.iter().map(|related| related.0).chain([diagnostic.span]));
    }
    let options = InlayOptions {
        banks: true,
        spirv_types: true,
        divergence: true,
        decoded_numbers: true,
        operand_names: true,
    };
    spans.extend(
        inlay_hints(snapshot, whole, options).iter().map(|hint| Span::empty_at(hint.offset)),
    );
    spans.extend(folding::folds(snapshot).iter().map(|fold| fold.span));
    spans.extend(target_info(snapshot).into_iter().flat_map(|info| info.run_lines));
    for function in symbols::document_symbols(snapshot) {
        for symbol in function.children.iter().chain([&function]) {
            let is_nested =
                |inner: Span, outer: Span| outer.touches(inner.start) && outer.touches(inner.end);
            assert!(
                is_nested(symbol.label, symbol.span) && is_nested(symbol.span, function.span),
                "{symbol:?}"
            );
            spans.push(symbol.span);
        }
    }
    spans
        .extend(snapshot.functions().flat_map(|view| cfg::graph(view).nodes).map(|node| node.span));
    spans
}

fn ask_at(snapshot: &Snapshot, offset: u32) -> Vec<Span> {
    let cursor = Span::empty_at(offset);
    let mut spans = highlighted(snapshot, cursor);
    spans.extend(hover(snapshot, offset).map(|hover| hover.span));
    spans.extend(navigation::definition(snapshot, offset));
    spans.extend(navigation::references(snapshot, offset).into_iter().map(|(span, _)| span));
    if let Ok(name) = navigation::prepare_rename(snapshot, offset) {
        spans.push(name);
        for edits in
            ["77", "fresh"].into_iter().flat_map(|name| navigation::rename(snapshot, offset, name))
        {
            apply_edits(snapshot.text(), &edits);
        }
    }
    for edits in code_actions(snapshot, cursor, true).into_iter().flat_map(|action| action.edits) {
        apply_edits(snapshot.text(), &edits);
    }
    if let Some(completions) = completion::completions(snapshot, offset) {
        assert_eq!(completions.span.end, offset);
        spans.push(completions.span);
    }
    if let Some((signature, Some(active))) = signature_help::signature_help(snapshot, offset) {
        assert!(active < signature.operands.len());
    }
    spans
}

fn highlighted(snapshot: &Snapshot, range: Span) -> Vec<Span> {
    let spans: Vec<_> =
        semantic_tokens::highlights(snapshot, range).iter().map(|each| each.span).collect();
    assert!(spans.is_sorted_by(|one, next| one.end <= next.start), "{:?}", snapshot.text());
    assert!(
        spans.iter().all(|&span| !span.is_empty() && !snapshot.text()[span].contains(['\n', '\r']))
    );
    spans
}

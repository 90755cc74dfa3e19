//! Makes every request, for the property tests and the fuzzers. It panics if an answer has a span
//! that does not lie on characters of the text.

use super::*;
use crate::base::{Span, apply_edits};

#[track_caller]
pub(crate) fn assert_within(text: &str, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        assert!(text.get(span.range()).is_some(), "{span:?} is not in {text:?}");
    }
}

pub(crate) fn diagnose(snapshot: &Snapshot) {
    for diagnostic in diagnostics(snapshot) {
        let related = diagnostic.related.iter().map(|related| related.0);
        assert_within(snapshot.text(), related.chain([diagnostic.span]));
    }
}

pub(crate) fn ask_about_file(snapshot: &Snapshot) {
    let text = snapshot.text();
    let whole = Span::new(0, text.len());
    diagnose(snapshot);
    highlight(snapshot, whole);
    inspect::inspect(snapshot);
    inspect::inspect_instructions(snapshot);
    apply_edits(text, &format(snapshot, whole).edits);
    let every_kind = InlayOptions {
        banks: true,
        spirv_types: true,
        divergence: true,
        decoded_numbers: true,
        operand_names: super::OperandNames::All,
    };
    let hints = inlay_hints(snapshot, whole, every_kind);
    assert_within(text, hints.iter().map(|hint| Span::empty_at(hint.offset)));
    assert_within(text, folding::folds(snapshot).iter().map(|fold| fold.span));
    assert_within(text, target_info(snapshot).into_iter().flat_map(|info| info.run_lines));
    let is_nested =
        |inner: Span, outer: Span| outer.touches(inner.start) && outer.touches(inner.end);
    for function in symbols::document_symbols(snapshot) {
        for symbol in function.children.iter().chain([&function]) {
            assert!(is_nested(symbol.label, symbol.span), "{symbol:?}");
            assert!(is_nested(symbol.span, function.span), "{symbol:?}");
            assert_within(text, [symbol.span]);
        }
    }
    for graph in snapshot.functions().map(cfg::graph) {
        assert_within(text, graph.nodes.iter().map(|node| node.span));
        graph.to_dot();
    }
}

pub(crate) fn ask_at(snapshot: &Snapshot, offset: u32) {
    let (text, cursor) = (snapshot.text(), Span::empty_at(offset));
    highlight(snapshot, cursor);
    assert_within(text, hover(snapshot, offset).map(|hover| hover.span));
    assert_within(text, navigation::definition(snapshot, offset));
    assert_within(text, navigation::references(snapshot, offset).iter().map(|place| place.0));
    assert_within(text, navigation::prepare_rename(snapshot, offset));
    let renamings = ["77", "fresh"].map(|name| navigation::rename(snapshot, offset, name));
    let actions =
        code_actions(snapshot, cursor, true).into_iter().map(|it| it.build(snapshot).edits);
    for edits in actions.chain(renamings.into_iter().flatten()) {
        apply_edits(text, &edits);
    }
    if let Some(completions) = completion::completions(snapshot, offset) {
        assert!(completions.span.touches(offset));
        assert_within(text, [completions.span]);
    }
    if let Some((signature, Some(active))) = signature_help::signature_help(snapshot, offset) {
        assert!(active < signature.operands.len());
    }
}

/// The protocol wants tokens in order, apart, and each on one line.
fn highlight(snapshot: &Snapshot, range: Span) {
    let text = snapshot.text();
    let spans: Vec<_> =
        semantic_tokens::highlights(snapshot, range).iter().map(|each| each.span).collect();
    assert!(spans.is_sorted_by(|one, next| one.end <= next.start), "{text:?}");
    let is_on_one_line = |&span: &Span| !span.is_empty() && !text[span].contains(['\n', '\r']);
    assert!(spans.iter().all(is_on_one_line), "{text:?}");
}

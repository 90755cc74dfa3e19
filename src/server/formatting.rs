//! Document and range formatting. The client's tab size is ignored, since llc's is fixed.

use lsp_types::{Range, TextEdit};

use super::answer_size::MAX_ITEMS;
use super::worker::View;
use crate::base::{Span, apply_edits};
use crate::ide;

pub(super) fn edits(view: &View, range: Option<Range>) -> Option<Vec<TextEdit>> {
    let text = view.snapshot.text();
    let whole = Span::new(0, text.len());
    let range = range.map_or(whole, |range| view.document.text.span(range));
    let edits = ide::format(&view.snapshot, range).edits;
    if edits.len() > MAX_ITEMS {
        return Some(vec![TextEdit::new(view.range(whole), apply_edits(text, &edits))]);
    }
    Some(edits.into_iter().map(|edit| TextEdit::new(view.range(edit.span), edit.text)).collect())
}

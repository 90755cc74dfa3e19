//! The outline of a file: its machine functions and their blocks.

use super::completion::shortlist::match_name;
use super::{FunctionView, Snapshot};
use crate::base::{Span, counted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symbol {
    pub name: String,
    pub detail: String,
    pub span: Span,
    /// Its name in the text, within `span`.
    pub label: Span,
    /// A function's blocks, or in a log its passes.
    pub children: Vec<Symbol>,
}

pub(crate) fn document_symbols(snapshot: &Snapshot) -> Vec<Symbol> {
    if let Some(log) = snapshot.log() {
        return super::logs::outline::symbols(snapshot.text(), log);
    }
    snapshot.functions().map(|view| Symbol { children: blocks(view), ..function(view) }).collect()
}

/// The functions whose names have the letters of `query` in order, without their blocks.
pub(crate) fn functions_matching(snapshot: &Snapshot, query: &str) -> Vec<Symbol> {
    let views =
        snapshot.functions().filter(|view| match_name(query, &view.function.name).is_some());
    views.map(function).collect()
}

fn function(view: FunctionView<'_>) -> Symbol {
    let name = &view.function.name;
    Symbol {
        name: if name.trim().is_empty() { "(unnamed)".to_owned() } else { name.clone() },
        detail: counted(view.function.blocks.len(), "block"),
        span: view.span(),
        label: view.map.name.shifted(view.offset),
        children: Vec::new(),
    }
}

fn blocks(view: FunctionView<'_>) -> Vec<Symbol> {
    let blocks = view.function.blocks.iter().zip(view.map.blocks.iter());
    let labelled = blocks.filter(|(_, spans)| !spans.label.is_empty());
    labelled
        .map(|(block, spans)| Symbol {
            name: view.text[spans.label].to_owned(),
            detail: counted(block.instrs.len(), "instruction"),
            span: spans.whole.shifted(view.offset),
            label: spans.label.shifted(view.offset),
            children: Vec::new(),
        })
        .collect()
}

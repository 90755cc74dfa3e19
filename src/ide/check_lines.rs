//! Which function each CHECK line is about.

use rustc_hash::FxHashSet;

use crate::base::Span;
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::lit::{Directive, checks};

/// The checks in the function's body, those that follow a label with its name, and those without
/// a label that stand before its body.
pub(super) fn checks_of<'s>(snapshot: &'s Snapshot, function: &str) -> Vec<Directive<'s>> {
    let text = snapshot.text();
    let views: Vec<_> = snapshot.functions().collect();
    let names: FxHashSet<_> = views.iter().map(|view| &*view.function.name).collect();
    let mut label = None;
    let mut found = Vec::new();
    for check in checks(text) {
        let offset = Span::of(check.name, text).start;
        let next = views.partition_point(|&view| end_of_checks(view) <= offset);
        let Some(view) = views.get(next).or(views.last()) else { break };
        if let Some(name) = check.label().filter(|name| names.contains(name)) {
            label = Some((name, next));
        }
        // A label's reach ends with the function that it stands in or before.
        let is_in_body = view.map.body.shifted(view.offset).touches(offset);
        let labelled =
            label.filter(|&(_, place)| place == next && !is_in_body).map(|(name, _)| name);
        if labelled.unwrap_or(&view.function.name) == function {
            found.push(check);
        }
    }
    found
}

/// Without a closing `...`, the comments after a body introduce the next function.
fn end_of_checks(view: FunctionView<'_>) -> u32 {
    let is_closed = view.text.trim_end().ends_with("\n...");
    if is_closed || view.map.body.is_empty() {
        view.span().end
    } else {
        view.map.body.end + view.offset
    }
}

//! What can be folded: the IR module and its functions, machine functions, their long YAML values
//! and blocks, and runs of CHECK or RUN lines.

use super::{FunctionView, ModuleView, Snapshot};
use crate::base::{Sorting, Span};
use crate::syntax::lines;
use crate::syntax::lit::Directive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fold {
    /// From somewhere on its first line to somewhere on a later one, its last.
    pub span: Span,
    pub is_comment: bool,
}

/// In order, each before those inside it.
pub(crate) fn folds(snapshot: &Snapshot) -> Vec<Fold> {
    let text = snapshot.text();
    if let Some(log) = snapshot.log() {
        return super::logs::outline::folds(text, log);
    }
    let mut code = Vec::new();
    for section in snapshot.sections() {
        code.extend(
            snapshot
                .module_for(section.span(&snapshot.db).start)
                .into_iter()
                .flat_map(|view| in_module(text, view)),
        );
    }
    code.extend(snapshot.functions().flat_map(in_function));
    let comments = if snapshot.sections().is_empty() { Vec::new() } else { directive_runs(text) };

    let all = code
        .into_iter()
        .map(|span| (span, false))
        .chain(comments.into_iter().map(|span| (span, true)));
    let trimmed = all
        .map(|(span, is_comment)| Fold { span: Span::of(text[span].trim_end(), text), is_comment });
    let mut folds: Vec<_> = trimmed.filter(|fold| text[fold.span].contains(['\n', '\r'])).collect();
    folds.order_by_key(|fold| (fold.span.start, std::cmp::Reverse(fold.span.end)));
    folds
}

fn in_module(text: &str, view: ModuleView<'_>) -> Vec<Span> {
    let opening_line_end = text[..view.offset as usize].trim_end().len();
    let whole = Span::new(opening_line_end, view.offset as usize + view.text.len());
    let functions = view.module.function_spans.iter().map(|(_, span)| span.shifted(view.offset));
    functions.chain([whole]).collect()
}

/// A function folds from its first key rather than its `---`, which keeps its name in sight.
fn in_function(view: FunctionView<'_>) -> Vec<Span> {
    let entries = view.map.yaml.root().children().filter(|node| !node.key().is_empty());
    let mut spans: Vec<_> = entries
        .map(|node| Span { start: node.key().start, end: node.span().end.max(node.key().end) })
        .collect();
    if let [first, .., last] = spans[..] {
        spans[0] = first.to(last);
    }
    spans.extend(view.map.blocks.iter().map(|block| block.whole));
    spans.into_iter().map(|span| span.shifted(view.offset)).collect()
}

fn directive_runs(text: &str) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    let mut is_in_run = false;
    for line in lines(text, Span::new(0, text.len())) {
        let is_directive = Directive::parse(line.content)
            .is_some_and(|each| each.is_check() || each.name == "RUN");
        match runs.last_mut() {
            Some(run) if is_directive && is_in_run => run.end = line.content_span().end,
            _ if is_directive => runs.push(line.content_span()),
            _ => {}
        }
        // Generated checks put a bare `;` between one prefix's lines and the next's.
        is_in_run = is_directive || (is_in_run && matches!(line.content.trim_end(), ";" | "#"));
    }
    runs
}

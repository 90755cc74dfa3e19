//! Parts of a `split-file` test that `cat` joins before llc reads them.

use crate::base::Span;
use crate::syntax::documents::{self, Documents};
use crate::syntax::lines;
use crate::syntax::lit::{Input, RunLines};

/// Gives the part `name` the IR module of the first part that it is joined to, and takes away any
/// function that begins or ends in another part, since half of one cannot be checked.
pub(super) fn adjust(
    documents: &mut Documents,
    name: &str,
    parts: &[(Option<&str>, Span)],
    text: &str,
    run_lines: &RunLines,
) {
    let calls = run_lines.calls_for(Some(name));
    let Some(Input::Parts(joined)) = calls.first().map(|call| &call.input) else { return };
    let span_of = |name: &String| Some(parts.iter().find(|part| part.0 == Some(name))?.1);
    let Some(spans) = joined.iter().map(span_of).collect::<Option<Vec<_>>>() else { return };
    let Some(place) = joined.iter().position(|other| other == name) else { return };
    let is_cut_before = |place: usize| {
        let content = |span| lines(text, span).filter(|line| !line.is_yaml_trivia());
        (1..spans.len()).contains(&place)
            && content(spans[place]).next().is_some_and(|first| !first.content.starts_with("---"))
            && content(spans[place - 1]).last().is_some_and(|last| !last.content.starts_with("..."))
    };
    if is_cut_before(place + 1) {
        documents.functions.pop();
    }
    if is_cut_before(place) && !documents.functions.is_empty() {
        documents.functions.remove(0);
    }
    if place > 0 && documents.module.is_none() {
        documents.module = documents::split(text, spans[0]).module;
    }
}

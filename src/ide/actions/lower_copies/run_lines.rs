//! A copy is lowered only if llc lowers it alike under every RUN line. The moves for one CPU may
//! not exist on another.

use rustc_hash::FxHashMap;

use super::{Outcome, copies_in, lower};
use crate::base::{Sorting, Span, TextEdit};
use crate::ide::FunctionView;
use crate::model::{Instr, TargetChoice};

/// `views` are one function under each RUN line, starting with the one that is followed.
pub(super) fn lower_alike(views: &[FunctionView<'_>], range: Span) -> Outcome {
    let Some(&followed) = views.first() else { return Outcome::default() };
    // The copies that are left alone, with the RUN line that disagrees on each.
    let mut disputed = FxHashMap::default();
    let lower_all = |disputed: &FxHashMap<Span, _>| -> Vec<_> {
        let lower_under = |&view: &FunctionView<'_>| {
            let agreed =
                copies_in(view, range).filter(|&copy| !disputed.contains_key(&span(view, copy)));
            lower(view, &agreed.collect::<Vec<_>>())
        };
        views.iter().map(lower_under).collect()
    };
    let mut outcomes = lower_all(&disputed);
    for copy in copies_in(followed, range).map(|copy| span(followed, copy)) {
        let Some(own) = edit_at(&outcomes[0], copy) else { continue };
        let other = outcomes.iter().position(|outcome| edit_at(outcome, copy) != Some(own));
        disputed.extend(other.map(|other| (copy, other)));
    }
    if !disputed.is_empty() {
        outcomes = lower_all(&disputed);
    }
    // The moves of one copy can depend on another's, so a part may not be separable.
    let other = outcomes.iter().position(|outcome| outcome.edits != outcomes[0].edits);
    let mut outcome = outcomes.swap_remove(0);
    if let Some(other) = other.filter(|_| !outcome.edits.is_empty()) {
        for copy in copies_in(followed, range).map(|copy| span(followed, copy)) {
            disputed.extend(edit_at(&outcome, copy).map(|_| (copy, other)));
        }
        outcome.edits.clear();
    }
    outcome.declined.extend(disputed.into_iter().map(|(copy, other)| {
        let target = describe(&views[other].function.env.choice);
        (copy, format!("another RUN line, for `{target}`, does not lower it in the same way"))
    }));
    outcome.declined.order();
    outcome
}

fn span(view: FunctionView<'_>, copy: Instr<'_>) -> Span {
    view.map.instrs[copy.id].opcode.shifted(view.offset)
}

/// The edit that replaces a copy's opcode, alone or with the rest of its line.
fn edit_at(outcome: &Outcome, opcode: Span) -> Option<&TextEdit> {
    let next = outcome.edits.partition_point(|edit| edit.span.end <= opcode.start);
    outcome.edits.get(next).filter(|edit| edit.span.start <= opcode.start)
}

fn describe(choice: &TargetChoice) -> String {
    let parts = [&choice.triple, &choice.cpu, &choice.features];
    parts.into_iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(" ")
}

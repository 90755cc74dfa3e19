//! Moves the classes under `registers:` to the definitions in the body.

use crate::base::{Span, TextEdit};
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::numbering::{CheckedNumbers, loading_order};
use crate::ide::actions::{Refusal, entries, lines, register_syntax};
use crate::syntax::lit::checks;

#[derive(Default)]
pub(super) struct Inlined {
    /// The entries that are no longer needed, in order.
    pub entries: Vec<Span>,
    pub edits: Vec<TextEdit>,
}

pub(super) fn inline(view: FunctionView<'_>, checked: &CheckedNumbers) -> Result<Inlined, Refusal> {
    let (text, function) = (view.text, view.function);
    let Some(list) =
        view.map.yaml.root().get(text, "registers").filter(|list| list.children().next().is_some())
    else {
        return Ok(Inlined::default());
    };
    let (uses, mentions) = (db::uses(view.db, view.unit), view.mentions());
    let mut in_header: Vec<_> = mentions
        .iter()
        .filter(|each| !each.is_declaration && !view.map.body.touches(each.token.start))
        .map(|each| &text[each.token])
        .collect();
    in_header.sort_unstable();
    let mut inlined = Inlined::default();
    // Reading creates the listed registers first, in the list's order.
    for (entry, vreg) in list.children().zip(function.vregs.indices()) {
        let class = entry.get(text, "class").map_or("", |class| &text[class.content()]);
        let sites = if uses.defs[vreg].is_empty() {
            &uses.uses[vreg][..uses.uses[vreg].len().min(1)]
        } else {
            &uses.defs[vreg]
        };
        if entries::says_more_than_a_class(text, entry)
            || (sites.is_empty() && in_header.binary_search(&function.vreg_name(vreg)).is_ok())
        {
            continue;
        }
        inlined.entries.push(entry.span());
        let written = sites.iter().filter_map(|&site| register_syntax(view, site));
        inlined.edits.extend(written.filter_map(|register| lines::add_class(register, class)));
    }
    let is_kept = |span: Span| {
        let at = inlined.entries.partition_point(|entry| entry.end < span.end);
        !inlined.entries.get(at).is_some_and(|entry| entry.touches(span.start))
    };
    let keeps_numbers = loading_order(view, mentions.iter())
        == loading_order(view, mentions.iter().filter(|each| is_kept(each.token)));
    let numbered_check =
        checked.of(view).iter().chain(&checked.outside).map(|&(span, _)| span).next();
    let checks_list = || {
        checks(text)
            .find(|check| check.argument.contains("{ id: "))
            .map(|check| Span::of(check.argument, text).shifted(view.offset))
    };
    match numbered_check.or_else(checks_list).filter(|_| !keeps_numbers) {
        Some(span) => Err((
            span,
            format!(
                "`registers:` stays in `{}`, since it sets the numbers that this CHECK line may rely on",
                function.name
            ),
        )),
        None => Ok(inlined),
    }
}

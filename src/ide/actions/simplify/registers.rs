//! Moves the classes under `registers:` to the definitions in the body.

use rustc_hash::FxHashMap;

use crate::base::{Sorting, Span, TextEdit};
use crate::db;
use crate::ide::actions::numbering::{CheckedNumbers, check_on_list, loading_order};
use crate::ide::actions::{Refusal, entries, lines, register_syntax};
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::mentions::Mention;
use crate::syntax::yaml::Node;

/// What relies on the numbers that the list gives the registers.
pub(super) struct Numbering {
    checked: CheckedNumbers,
    /// A CHECK line on the list that llc prints.
    list_check: Option<Span>,
    /// Register allocation breaks ties by number, so the registers must stay in order.
    keeps_order: bool,
}

impl Numbering {
    pub fn new(snapshot: &Snapshot, keeps_order: bool) -> Numbering {
        Numbering {
            checked: CheckedNumbers::new(snapshot, &["%"]),
            list_check: check_on_list(snapshot),
            keeps_order,
        }
    }
}

#[derive(Default)]
pub(super) struct Inlined {
    /// The entries that are no longer needed, in order.
    pub entries: Vec<Span>,
    pub edits: Vec<TextEdit>,
}

pub(super) fn inline(view: FunctionView<'_>, numbering: &Numbering) -> Result<Inlined, Refusal> {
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
    in_header.order();
    let mut inlined = Inlined::default();
    let ordering =
        if numbering.keeps_order { entries_that_set_order(view, list, &mentions) } else { 0 };
    let keeps_unused = numbering.keeps_order
        && db::backend(view.db, view.unit).analysis.copies.keeps_virtual_registers();
    // Reading creates the listed registers first, in the list's order.
    for (entry, vreg) in list.children().zip(function.vregs.indices()) {
        let class = entry.get(text, "class").map_or("", |class| &text[class.content()]);
        let sites = if uses.defs[vreg].is_empty() {
            &uses.uses[vreg][..uses.uses[vreg].len().min(1)]
        } else {
            &uses.defs[vreg]
        };
        if entries::says_more_than_a_class(text, entry)
            || (vreg.index() < ordering && (keeps_unused || !sites.is_empty()))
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
    let Numbering { checked, list_check, .. } = numbering;
    let numbered_check =
        checked.of(view).iter().chain(&checked.outside).map(|&(span, _)| span).next();
    match numbered_check.or(*list_check).filter(|_| !keeps_numbers) {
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

/// How many entries at the start of the list must stay, for llc to create the registers in the
/// same order. It creates the others as it meets them.
fn entries_that_set_order(
    view: FunctionView<'_>,
    list: Node<'_>,
    mentions: &[Mention<'_>],
) -> usize {
    let others = mentions.iter().filter(|each| !list.span().touches(each.token.start));
    let places: FxHashMap<_, usize> = loading_order(view, others).into_iter().zip(0..).collect();
    let is_counted = db::backend(view.db, view.unit).analysis.copies.keeps_virtual_registers();
    let listed: Vec<_> = list.children().collect();
    let mut next_place = usize::MAX;
    for (index, register) in loading_order(view, mentions.iter()).into_iter().enumerate().rev() {
        let stays = listed
            .get(index)
            .is_some_and(|&entry| entries::says_more_than_a_class(view.text, entry));
        match places.get(register) {
            Some(&place) if place < next_place && !stays => next_place = place,
            // Without an allocator, even a register that nothing uses shows in the assembly.
            None if !is_counted => {}
            _ => return index + 1,
        }
    }
    0
}

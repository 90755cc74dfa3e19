//! Renumbers a function's virtual registers in the order of their definitions, and its blocks in
//! the order of the text. Named registers keep their names.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 %s
//!  ---
//!  name: f
//!  body: |
//! -  bb.3:
//! -    %40:gpr = ADDI $x0, 1
//! -    %7:gpr = ADD %40, %40
//! +  bb.0:
//! +    %0:gpr = ADDI $x0, 1
//! +    %1:gpr = ADD %0, %0
//! ```

use rustc_hash::FxHashMap;

use super::numbering::{CheckedNumbers, check_on_list, loading_order};
use super::{Action, Outcome, Provider, Refusal, TestFile, has_reading_errors};
use crate::base::{Sorting, Span, TextEdit};
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::mentions::{Mention, Symbol};
use crate::syntax::schema::Numbered;

type Renumbering = FxHashMap<u32, u32>;

inventory::submit!(Provider { name: "compact-registers", rank: 50, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    let view = snapshot.function_at(range.start).filter(|&view| is_asking && !is_compact(view));
    let work = move |snapshot: &Snapshot| {
        let view = snapshot.function_at(range.start);
        view.map(|view| compact(view, &Checks::new(snapshot)).into()).unwrap_or_default()
    };
    Vec::from_iter(
        view.map(|_| Action::deferred("Renumber this function's registers and blocks", work)),
    )
}

fn apply(snapshot: &Snapshot) -> Outcome {
    let checks = Checks::new(snapshot);
    snapshot.functions().map(|view| compact(view, &checks).into()).collect()
}

fn is_compact(view: FunctionView<'_>) -> bool {
    register_numbers(view).iter().chain(&block_numbers(view)).all(|(old, new)| old == new)
}

/// What the test may rely on.
struct Checks {
    /// `registers:` can be sorted without changing what a pass does, or the order of CHECK lines.
    may_reorder: bool,
    /// The numbers that CHECK lines spell out.
    registers: CheckedNumbers,
    blocks: CheckedNumbers,
}

impl Checks {
    fn new(snapshot: &Snapshot) -> Checks {
        Checks {
            may_reorder: TestFile::new(snapshot).runs_no_pass && check_on_list(snapshot).is_none(),
            registers: CheckedNumbers::new(snapshot, &["%"]),
            blocks: CheckedNumbers::new(snapshot, &["bb."]),
        }
    }
}

fn compact(view: FunctionView<'_>, checks: &Checks) -> Result<Vec<TextEdit>, Refusal> {
    if has_reading_errors(view) {
        return Err((
            view.map.name.shifted(view.offset),
            "the function has errors that hide what it names".into(),
        ));
    }
    let mentions = view.mentions();
    let blocks = block_numbers(view);
    let registers = register_numbers(view);
    let mut edits = Vec::new();
    for mention in &mentions {
        let (old, new) = match mention.symbol {
            Symbol::Numbered(Numbered::VirtualRegister, old) => (old, registers.get(&old)),
            Symbol::Block(old) => (old, blocks.get(&old)),
            _ => continue,
        };
        edits.extend(
            new.filter(|&&new| new != old)
                .map(|new| TextEdit::replace(mention.name, new.to_string())),
        );
    }
    if edits.is_empty() {
        return Ok(edits);
    }
    // llc prints blocks by their place, so only a check on an error message can name another number.
    let mut block_checks = checks.blocks.of(view).iter();
    if let Some(&(span, number)) = block_checks
        .find(|(_, number)| *number as usize >= blocks.len() && blocks.contains_key(number))
    {
        return Err((
            span,
            format!("this CHECK line names `bb.{number}`, which llc does not print"),
        ));
    }
    let (sorted, reordered_mentions) = match checks.may_reorder {
        true => sort_list(view, &mentions, &registers, &mut edits),
        false => (Vec::new(), mentions.iter().collect()),
    };
    let mut edits: Vec<_> =
        edits.into_iter().chain(sorted).map(|edit| edit.shifted(view.offset)).collect();
    edits.extend(update_checks(
        view,
        &checks.registers,
        &mentions,
        &reordered_mentions,
        &registers,
    )?);
    Ok(edits)
}

fn block_numbers(view: FunctionView<'_>) -> Renumbering {
    view.function.blocks.iter().map(|block| block.number).zip(0..).collect()
}

/// Definitions first, so that a PHI's inputs from below are not numbered early.
fn register_numbers(view: FunctionView<'_>) -> Renumbering {
    let function = view.function;
    let operands = || function.operands.iter().filter_map(|operand| operand.reg());
    let order = operands()
        .filter(|register| register.is_def())
        .chain(operands())
        .filter_map(|register| register.vreg());
    let mut numbers = Renumbering::default();
    for old in order
        .chain(function.vregs.indices())
        .filter_map(|vreg| function.vreg_name(vreg)[1..].parse().ok())
    {
        let next = numbers.len() as u32;
        numbers.entry(old).or_insert(next);
    }
    numbers
}

/// Puts the entries of `registers:` in the order of their new numbers, taking over the `edits`
/// within them. Also gives the mentions in the order that they will then have.
fn sort_list<'t>(
    view: FunctionView<'_>,
    mentions: &'t [Mention<'t>],
    numbers: &Renumbering,
    edits: &mut Vec<TextEdit>,
) -> (Vec<TextEdit>, Vec<&'t Mention<'t>>) {
    let text = view.text;
    let entries: Vec<_> = view.map.yaml.root().items(text, "registers").collect();
    let slots: Vec<Span> = entries.iter().map(|entry| entry.span()).collect();
    let new_id = |index: usize| {
        numbers.get(&u32::try_from(entries[index].get(text, "id")?.integer(text)?).ok()?).copied()
    };
    let mut order: Vec<usize> = (0..entries.len()).collect();
    // A comment would be left beside another entry.
    if slots.first().zip(slots.last()).is_none_or(|(first, &last)| {
        !text[first.to(crate::base::line_at(text, last.end))].contains('#')
    }) {
        order.order_by_key(|&index| new_id(index));
    }
    let slot_of = |span: Span| {
        Some(slots.partition_point(|slot| slot.end < span.end))
            .filter(|&at| slots.get(at).is_some_and(|slot| slot.touches(span.start)))
    };
    let mut inner = vec![Vec::new(); slots.len()];
    for edit in edits.extract_if(.., |edit| slot_of(edit.span).is_some()) {
        let slot = slot_of(edit.span).unwrap_or_default();
        let start = slots[slot].start;
        inner[slot].push(TextEdit {
            span: Span { start: edit.span.start - start, end: edit.span.end - start },
            ..edit
        });
    }
    let rewritten = slots.iter().zip(&order).map(|(&slot, &from)| {
        TextEdit::replace(slot, crate::base::apply_edits(&text[slots[from]], &inner[from]))
    });
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &from)| places[from] = place);
    let mut reordered: Vec<_> = mentions.iter().collect();
    reordered
        .order_by_key(|mention| slot_of(mention.token).map_or(usize::MAX, |slot| places[slot]));
    (rewritten.filter(|edit| edit.text != text[edit.span]).collect(), reordered)
}

/// Keeps the function's CHECK lines true to the numbers that llc will print.
fn update_checks<'t>(
    view: FunctionView<'_>,
    checks: &CheckedNumbers,
    before: &'t [Mention<'t>],
    after: &[&'t Mention<'t>],
    renumbering: &Renumbering,
) -> Result<Vec<TextEdit>, Refusal> {
    let printed_before = loading_order(view, before.iter());
    let printed_after: FxHashMap<_, u32> =
        loading_order(view, after.iter().copied()).into_iter().zip(0..).collect();
    let reprinted = |number: u32| {
        printed_before
            .get(number as usize)
            .map(|symbol| printed_after[symbol])
            .filter(|&new| new != number)
    };
    let mut outside =
        checks.outside.iter().take_while(|&&(_, number)| (number as usize) < printed_before.len());
    if let Some(&(span, number)) = outside.find(|(_, number)| reprinted(*number).is_some()) {
        return Err((
            span,
            format!(
                "this CHECK line names `%{number}`, and may be about the function `{}`",
                view.function.name
            ),
        ));
    }
    let mut edits = Vec::new();
    for &(span, number) in checks.of(view) {
        let is_printed_as_written = printed_before.get(number as usize)
            == Some(&&Symbol::Numbered(Numbered::VirtualRegister, number));
        if !is_printed_as_written && renumbering.get(&number).is_some_and(|&new| new != number) {
            return Err((
                span,
                format!(
                    "this CHECK line names `%{number}`, which is one register in the text and another in llc's output"
                ),
            ));
        }
        edits.extend(reprinted(number).map(|new| TextEdit::replace(span, new.to_string())));
    }
    Ok(edits)
}

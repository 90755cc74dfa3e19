//! Quick fixes: each fault's [`Remedy`], turned into edits.
//!
//! A fix is safe if it writes down what the code already means. One that guesses or changes the
//! meaning says so in its title, and is never applied in bulk.
//!
//! ```diff
//!  # RUN: llc -mtriple=x86_64 %s
//!  ---
//!  name: f
//!  body: |
//!    bb.0:
//! -    $eax = ADD32ri $eax, 1
//! +    $eax = ADD32ri $eax, 1, implicit-def $eflags
//! ```

mod blocks;
mod header;
mod operands;
mod phis;
mod types;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Action, Outcome, Provider};
use crate::base::{Code, Span, TextEdit};
use crate::ide::diagnostics::{diagnostics, faults_outside_functions};
use crate::ide::fresh_registers::unused_numbers;
use crate::ide::{FunctionView, Snapshot};
use crate::model::Remedy;

struct Fix {
    title: String,
    edits: Vec<TextEdit>,
    is_safe: bool,
}

impl Fix {
    fn safe(title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        Fix { title: title.into(), edits: edits.into_iter().collect(), is_safe: true }
    }

    fn safe_only_if(self, is_safe: bool) -> Fix {
        Fix { is_safe, ..self }
    }

    fn shifted(self, by: u32) -> Fix {
        Fix { edits: self.edits.into_iter().map(|edit| edit.shifted(by)).collect(), ..self }
    }
}

inventory::submit!(Provider { name: "quick-fixes", rank: 10, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, _is_asking: bool) -> Vec<Action> {
    const MOST_OFFERED: usize = 50;
    let mut actions: Vec<_> = fixes(snapshot, range)
        .take(MOST_OFFERED)
        .map(|(code, span, Fix { title, edits, is_safe })| {
            let title = if is_safe { title } else { title + " (may change the meaning)" };
            Action::ready(title, Ok(edits).into()).fixing(code, span, is_safe)
        })
        .collect();
    actions.sort_by_key(|action| !action.is_preferred);
    actions
}

fn apply(snapshot: &Snapshot) -> Outcome {
    let mut outcome = Outcome::default();
    let shown = diagnostics(snapshot);
    // Two fixes may touch the same text or say the same thing. The next round sees to the second.
    let mut touched: Vec<Span> = Vec::new();
    let mut fixed = FxHashSet::default();
    for (code, span, fix) in fixes(snapshot, Span::new(0, snapshot.text().len())) {
        let at = shown.partition_point(|each| each.span < span);
        let Some(diagnostic) =
            shown[at..].iter().take_while(|each| each.span == span).find(|each| each.code == code)
        else {
            continue;
        };
        if diagnostic.expected {
            outcome.declined.push((span, "the test expects this error".into()));
        } else if !fix.is_safe {
            outcome
                .declined
                .push((span, format!("this fix may change the meaning: {}", fix.title)));
        } else if fix.edits.iter().all(|edit| touched.iter().all(|other| !other.meets(edit.span)))
            && fixed.insert(span)
        {
            touched.extend(fix.edits.iter().map(|edit| edit.span));
            outcome.edits.extend(fix.edits);
        }
    }
    outcome
}

/// The fixes for the faults on the lines that `range` meets.
fn fixes(snapshot: &Snapshot, range: Span) -> impl Iterator<Item = (&'static Code, Span, Fix)> {
    let outside =
        faults_outside_functions(snapshot).into_iter().filter_map(move |(fault, span)| {
            let remedy = fault.remedy.as_ref().filter(|_| span.meets(range))?;
            Some((fault.code, span, textual_fix(snapshot.text(), span, remedy)?))
        });
    let inside = snapshot.functions_in(range).flat_map(move |view| {
        // Fixes may be applied together, so no two get the same new register.
        let mut fresh = unused_numbers(view.function, view.function.vregs.indices());
        view.faults().iter().filter_map(move |located| {
            let line =
                |span: Span| crate::base::line_at(view.text, span.start).shifted(view.offset);
            let remedy =
                located.fault.remedy.as_ref().filter(|_| line(located.span).meets(range))?;
            let fix = textual_fix(view.text, located.span, remedy)
                .or_else(|| function_fix(view, remedy, &mut fresh))?;
            Some((located.fault.code, located.span.shifted(view.offset), fix.shifted(view.offset)))
        })
    });
    outside.chain(inside)
}

fn textual_fix(text: &str, span: Span, remedy: &Remedy) -> Option<Fix> {
    match remedy {
        Remedy::Respell(name) | Remedy::Guess(name) => {
            let fix = Fix::safe(format!("Change to `{name}`"), [TextEdit::replace(span, name)]);
            Some(fix.safe_only_if(matches!(remedy, Remedy::Respell(_))))
        }
        Remedy::IndentComment => header::indent_comments(text, span),
        _ => None,
    }
}

fn function_fix(view: FunctionView<'_>, remedy: &Remedy, fresh: &mut Range<u32>) -> Option<Fix> {
    match *remedy {
        Remedy::RemoveKey { key, is_empty } => header::remove_key(view, key, is_empty),
        Remedy::TrackLiveness => Some(header::track_liveness(view)),
        Remedy::AddLiveIn(block, register) => blocks::add_live_in(view, block, register),
        Remedy::AddSuccessor { from, to } => blocks::add_successor(view, from, to),
        Remedy::RemoveSuccessor(block, index) => blocks::remove_successor(view, block, index),
        Remedy::AddImplicitOperands(instr, ref missing) => {
            Some(operands::add_implicit(view, instr, missing))
        }
        Remedy::AddMemoryOperand(instr) => operands::add_memory(view, view.function.instr(instr)),
        Remedy::RemoveFlag(operand, flag) => operands::remove_flag(view, operand, flag),
        Remedy::InsertCopy(operand, class) => {
            operands::insert_copy(view, operand, class, fresh.next()?)
        }
        Remedy::AddType(operand, ty) => types::add_type(view, operand, ty),
        Remedy::AddClass(vreg) => types::add_class(view, vreg),
        Remedy::SetBank(vreg, bank) => {
            Some(types::set_bank(view, vreg, view.function.env.target.bank_name(bank)))
        }
        Remedy::DefinePhiInput(operand) => phis::define_input(view, operand),
        Remedy::AddPhiPair(phi, block) => {
            phis::add_pair(view, view.function.instr(phi), block, fresh.next()?)
        }
        Remedy::RemovePhiPair(operand) => phis::remove_pair(view, operand),
        Remedy::Respell(_) | Remedy::Guess(_) | Remedy::IndentComment => None,
    }
}

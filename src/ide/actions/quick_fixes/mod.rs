//! Quick fixes: each fault's [`Remedy`], turned into edits.
//!
//! A fix is safe if the file allows no other reading and its RUN lines give the same result
//! afterwards. Any other says so in its title, is never preferred, and is never applied in bulk.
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

mod edges;
mod fix;
mod header;
mod live_ins;
mod names;
mod operands;
mod phis;
mod successors;
mod types;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use self::fix::{Fix, Risk};
use super::{Action, ActionKind, Outcome, Provider, TestFile};
use crate::base::{Code, Severity, Sorting, Span, line_at};
use crate::db::Located;
use crate::ide::diagnostics::{diagnostics, faults_outside_functions};
use crate::ide::fresh_registers::unused_numbers;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{Fault, Remedy};

inventory::submit!(Provider { name: "quick-fixes", rank: 10, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    const MOST_OFFERED: usize = 50;
    let action = |(code, span, Fix { title, edits, risk })| {
        let action = Action::ready(title, Ok(edits).into()).fixing(code, span, true);
        match risk {
            Some(risk) => action.into_guess(risk.warning()),
            None => action,
        }
    };
    let mut found: Vec<_> = fixes(snapshot, range).take(MOST_OFFERED).collect();
    // A menu cannot tell fixes with one title apart, so the one at the cursor stands for them.
    found.order_by_key(|(_, span, _)| !span.meets(range));
    let mut titles = FxHashSet::default();
    found.retain(|(.., fix)| titles.insert(fix.title.clone()));
    let mut actions: Vec<_> = found.into_iter().map(action).collect();
    actions.order_by_key(|action| !action.is_preferred);
    let has_remedy =
        |view: FunctionView<'_>| view.faults().iter().any(|it| it.fault.remedy.is_some());
    if is_asking && snapshot.functions().any(has_remedy) {
        actions.push(Action::repeated("Apply all safe fixes", apply).of_kind(ActionKind::FixAll));
    }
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
        } else if let Some(risk) = fix.risk {
            outcome.declined.push((span, format!("this fix {}: {}", risk.warning(), fix.title)));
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
            let fix = textual_fix(snapshot.text(), &fault, span).filter(|_| span.meets(range))?;
            // The others are on RUN lines, so they change what the test runs.
            let risk = (fault.remedy != Some(Remedy::EndLine)).then_some(Risk::Meaning);
            Some((fault.code, fault.severity, span, Fix { risk, ..fix }))
        });
    let inside = snapshot.functions_in(range).flat_map(move |view| {
        // Fixes may be applied together, so no two get the same new register.
        let fresh = unused_numbers(view.function, view.function.vregs.indices());
        let mut fixer = Fixer { snapshot, view, fresh, edges: None, disputed: None };
        let is_in_range =
            move |span: Span| line_at(view.text, span.start).shifted(view.offset).meets(range);
        let faults = view
            .faults()
            .iter()
            .filter(move |it| it.fault.remedy.is_some() && is_in_range(it.span));
        faults.flat_map(move |Located { fault, span, .. }| {
            fixer.fixes(fault, *span).into_iter().map(move |fix| {
                (fault.code, fault.severity, span.shifted(view.offset), fix.shifted(view.offset))
            })
        })
    });
    let test = OnceCell::new();
    outside.chain(inside).map(move |(code, severity, span, fix)| {
        let test = test.get_or_init(|| TestFile::new(snapshot));
        // llc loads a file that has no error, so its CHECK lines may match the very fault.
        let is_relied_on = test.expects_failure || (test.has_checks && severity != Severity::Error);
        (code, span, Fix { risk: fix.risk.or(is_relied_on.then_some(Risk::TestResult)), ..fix })
    })
}

struct Fixer<'s> {
    snapshot: &'s Snapshot,
    view: FunctionView<'s>,
    fresh: Range<u32>,
    /// This fix is for the whole function, so it is worked out once.
    edges: Option<Option<Fix>>,
    /// The places of the faults that some RUN line does not have, or would mend in another way.
    disputed: Option<FxHashSet<Span>>,
}

impl Fixer<'_> {
    fn fixes(&mut self, fault: &Fault, span: Span) -> Vec<Fix> {
        let Fixer { snapshot, view, ref mut fresh, ref mut edges, ref mut disputed } = *self;
        let Some(remedy) = &fault.remedy else { return Vec::new() };
        let mut found = match remedy {
            Remedy::MatchNameAndNumber { token, declared_name } => {
                names::match_name_and_number(view, *token, declared_name)
            }
            Remedy::AddSuccessor { .. }
            | Remedy::RemoveSuccessor(..)
            | Remedy::AddPhiPair(..)
            | Remedy::RemovePhiPair(_)
            | Remedy::ChangePhiBlock(_) => {
                Vec::from_iter(edges.get_or_insert_with(|| edges::mend(view, fresh)).clone())
            }
            _ => Vec::new(),
        };
        found.extend(
            textual_fix(view.text, fault, span).or_else(|| function_fix(view, span, remedy, fresh)),
        );
        if disputed.get_or_insert_with(|| disputed_faults(snapshot, view)).contains(&span) {
            found.iter_mut().for_each(|fix| fix.risk = fix.risk.or(Some(Risk::TestResult)));
        }
        found
    }
}

fn disputed_faults(snapshot: &Snapshot, view: FunctionView<'_>) -> FxHashSet<Span> {
    let mut disputed = FxHashSet::default();
    for other in snapshot.functions_under_each_run_line(view).into_iter().skip(1) {
        let shared: FxHashSet<_> =
            other.faults().iter().map(|it| (it.span, &it.fault.message)).collect();
        let own = view.faults().iter().filter(|it| !shared.contains(&(it.span, &it.fault.message)));
        disputed.extend(own.map(|it| it.span));
    }
    disputed
}

/// The fixes that need only the text.
fn textual_fix(text: &str, fault: &Fault, span: Span) -> Option<Fix> {
    match fault.remedy.as_ref()? {
        Remedy::Respell(name) => Some(names::respell(span, name, true)),
        Remedy::Guess(name) => Some(names::respell(span, name, false)),
        Remedy::Misspelt(name, slip) => Some(names::correct(fault.code, span, name, *slip)),
        Remedy::IndentComment => header::indent_comments(text, span),
        Remedy::EndLine => Some(header::end_line(text, span)),
        _ => None,
    }
}

fn function_fix(
    view: FunctionView<'_>,
    span: Span,
    remedy: &Remedy,
    fresh: &mut Range<u32>,
) -> Option<Fix> {
    match *remedy {
        Remedy::RemoveKey { key, is_empty } => header::remove_key(view, key, is_empty),
        Remedy::TrackLiveness => Some(header::track_liveness(view)),
        Remedy::PrepareForSelection => Some(header::prepare_for_selection(view)),
        Remedy::AddLiveIn(block, register) => live_ins::add(view, block, register),
        Remedy::AddSuccessor { from, to } => successors::add(view, from, to),
        Remedy::RemoveSuccessor(block, index) => successors::remove(view, block, index),
        Remedy::AddImplicitOperands(instr, ref missing) => {
            Some(operands::add_implicit(view, instr, missing))
        }
        Remedy::RemoveOperand { operand, is_sure } => {
            Some(operands::remove(view, operand, is_sure))
        }
        Remedy::InsertZero { instr, index, is_sure } => {
            operands::insert_zero(view, view.function.instr(instr), index, is_sure)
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
        Remedy::ChangePhiBlock(block) => {
            Some(names::respell(span, &view.function.block_name(block), false))
        }
        Remedy::RemovePhiPair(operand) => phis::remove_pair(view, operand),
        Remedy::Respell(_)
        | Remedy::Guess(_)
        | Remedy::Misspelt(..)
        | Remedy::MatchNameAndNumber { .. }
        | Remedy::EndLine
        | Remedy::IndentComment => None,
    }
}

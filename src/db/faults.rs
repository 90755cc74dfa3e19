//! Gathers a function's faults and gives them positions within it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::body_edits::{edited_functions, merged};
use super::table_choice::table_choice;
use super::unit::{borrow, split_units};
use super::{
    Db, MAX_DIAGNOSTICS, Setup, Unit, cfg, dominators, environment, function, loops, reading,
    spirv_types,
};
use crate::base::{Sorting, Span, declare_codes, panic_message};
use crate::checks::{self, EnvironmentFacts};
use crate::model::read::MOST_FAULTS;
use crate::model::{Environment, Fault, Place};
use crate::targets;

declare_codes! {
    INTERNAL_ERROR: Warning = "internal-error";
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Located {
    pub fault: Fault,
    pub span: Span,
    /// One for each of the fault's related places.
    pub related: Vec<RelatedPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RelatedPlace {
    Here(Span),
    RunOption(&'static str),
}

/// The indices of the functions that may have faults. The others need no visit.
pub(crate) fn maybe_faulty<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<usize> {
    let file = setup.section(db).file(db);
    let edited = if file.has_overlay(db) { edited_functions(db, file) } else { &[] };
    merged(faulty_when_split(db, setup), edited.iter().map(|&(index, _)| index))
}

/// Once there are more faults than can be shown, it lists the remaining functions unchecked.
#[salsa::tracked(returns(deref))]
fn faulty_when_split<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<usize> {
    let (units, mut total) = (split_units(db, setup), 0);
    let may_have_faults = |&index: &usize| {
        total > MAX_DIAGNOSTICS || {
            let count = located_faults(db, units[index]).len();
            total += count;
            count > 0
        }
    };
    (0..units.len()).filter(may_have_faults).collect()
}

#[salsa::tracked(returns(deref))]
pub(crate) fn located_faults<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Vec<Located> {
    // A bug that one function trips must not cost the others their diagnostics.
    catch_unwind(AssertUnwindSafe(|| locate(db, unit))).unwrap_or_else(|panic| {
        if panic.is::<salsa::Cancelled>() {
            resume_unwind(panic);
        }
        db.report_untracked_read();
        let cause = panic_message(&*panic);
        let message = format!("mir-lsp failed while checking this function: {cause}");
        let span = crate::base::line_at(unit.source(db).text(db), 0);
        vec![Located {
            fault: Fault::new(INTERNAL_ERROR, span, message),
            span,
            related: Vec::new(),
        }]
    })
}

fn locate<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Vec<Located> {
    let Checked { faults, is_borrowed } = checked(db, unit);
    let reading = reading(db, unit.lender(db).filter(|_| *is_borrowed).unwrap_or(unit));
    if faults.is_empty() && reading.faults.is_empty() {
        return Vec::new();
    }
    let text = unit.source(db).text(db);
    let env = &reading.function.env;
    let find = |place| match (place, reading.map.locate(place, text)) {
        (Place::RunOption(name), _) => RelatedPlace::RunOption(name),
        (_, span) => RelatedPlace::Here(span.unwrap_or_default()),
    };
    let located = reading.faults.iter().chain(faults).map(|fault| {
        let span = reading.map.locate(fault.place, text).unwrap_or(reading.map.name);
        let related = fault.related.iter().map(|&(place, _)| find(place)).collect();
        let mut fault = fault.clone();
        if let Some(doubt) = table_choice(db, unit.setup(db)).doubt {
            doubt.soften(&mut fault, &text[span], env);
        }
        Located { fault, span, related }
    });
    located.collect()
}

#[derive(PartialEq, Eq)]
struct Checked {
    faults: Vec<Fault>,
    /// The function was not read for this unit, but borrowed from its lender.
    is_borrowed: bool,
}

#[salsa::tracked]
fn checked<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Checked {
    // A borrowed function is not kept, since little else asks about a later RUN line.
    let borrowed = borrow(db, unit);
    let (owner, function) = match &borrowed {
        Some((lender, function)) => (*lender, function),
        None => (unit, function(db, unit)),
    };
    let (setup, backend) = (unit.setup(db), targets::of(function.env.target));
    let (shared_env, shared_facts) = environment_facts(db, setup);
    let own_facts = (function.env != *shared_env)
        .then(|| EnvironmentFacts::new(&function.env, &backend.checks));
    let inputs = checks::Inputs {
        analysis: &backend.analysis,
        checks: &backend.checks,
        facts: own_facts.as_ref().unwrap_or(shared_facts),
        cfg: cfg(db, owner),
        dominators: &|| dominators(db, owner),
        loops: &|| loops(db, owner),
    };
    let mut faults = checks::check(function, inputs);
    faults.extend(checks::banks::check(function, inputs.checks));
    faults.extend(spirv_types::faults(db, unit, function));
    faults.extend(checks::single_value_phis::check(function, inputs.cfg));
    if faults.len() > MOST_FAULTS {
        faults.order_by_key(|fault| fault.severity);
        faults.truncate(MOST_FAULTS);
        faults.shrink_to_fit();
    }
    Checked { faults, is_borrowed: borrowed.is_some() }
}

/// For the functions that have no CPU or features of their own.
#[salsa::tracked(no_eq)]
fn environment_facts<'db>(
    db: &'db dyn Db,
    setup: Setup<'db>,
) -> (Arc<Environment>, EnvironmentFacts) {
    let env = environment(db, setup);
    (Arc::clone(env), EnvironmentFacts::new(env, &targets::of(env.target).checks))
}

//! Gathers a function's faults and gives them positions within it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::checking::{Checked, checked};
use super::local_edits::{patches, spliced_indices};
use super::screening::screen;
use super::table_choice::table_choice;
use super::unit::split_units;
use super::{Db, MAX_DIAGNOSTICS, Setup, Unit, reading};
use crate::base::{Span, declare_codes, panic_message};
use crate::model::{Fault, Place};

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
    let patches = patches(db, setup.section(db).file(db)).iter().map(|patch| &patch.functions);
    let indices = spliced_indices(faulty_when_split(db, setup), patches);
    indices.into_iter().map(|(index, _)| index).collect()
}

/// Once there are more faults than can be shown, it lists the remaining functions unchecked.
#[salsa::tracked(returns(deref))]
fn faulty_when_split<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<usize> {
    let (fault_count, mut total) = (fault_counter(db, setup), 0);
    let may_have_faults = |&index: &usize| {
        total > MAX_DIAGNOSTICS || {
            let count = fault_count(index);
            total += count;
            count > 0
        }
    };
    (0..setup.section(db).split_functions(db).len()).filter(may_have_faults).collect()
}

/// Gives a count of the faults that the function with an index had when it was split.
pub(crate) fn fault_counter<'db>(db: &'db dyn Db, setup: Setup<'db>) -> impl Fn(usize) -> usize {
    let is_clean = screen(db, setup);
    move |index| {
        if is_clean(index) { 0 } else { located_faults(db, split_units(db, setup)[index]).len() }
    }
}

#[salsa::tracked(returns(deref))]
pub(crate) fn located_faults<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Vec<Located> {
    surviving_panics(db, || locate(db, unit)).unwrap_or_else(|cause| {
        let message = format!("mir-lsp failed while checking this function: {cause}");
        let span = crate::base::line_at(unit.source(db).text(db), 0);
        vec![Located {
            fault: Fault::new(INTERNAL_ERROR, span, message),
            span,
            related: Vec::new(),
        }]
    })
}

/// A bug that one function trips must not cost the others their diagnostics. The error is its message.
pub(super) fn surviving_panics<T>(db: &dyn Db, work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        if panic.is::<salsa::Cancelled>() {
            resume_unwind(panic);
        }
        db.report_untracked_read();
        panic_message(&*panic).into()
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

//! A file's diagnostics: those of its functions, and those of the file as a whole.

mod filter;
mod run_lines;
mod section;

use self::filter::Filter;
use self::section::SectionChecks;
use super::{Snapshot, parallel};
use crate::base::{Code, Diagnostic, Severity, Sorting, Span, declare_codes};
use crate::checks::file::{MISSPELT_TRIPLE, UNKNOWN_TARGET};
use crate::db::{self, MAX_DIAGNOSTICS, MAX_FAULTS};
use crate::model::{Fault, Place};

declare_codes! {
    LIMIT_REACHED: Warning = "limit-reached";
    NOT_LLVM_MIR: Hint = "not-llvm-mir";
}

/// In the order of the text.
pub(crate) fn diagnostics(snapshot: &Snapshot) -> Vec<Diagnostic> {
    if let Some(log) = snapshot.log() {
        return super::logs::diagnostics(snapshot, log);
    }
    if let Some(message) = snapshot.refusal() {
        return vec![note(LIMIT_REACHED, snapshot.line_at(0).0, message)];
    }
    parallel::check_ahead(snapshot);
    let mut filter = Filter::new(snapshot);
    let mut found = Vec::new();
    if snapshot.sections().is_empty() {
        let message = "this does not look like LLVM's Machine IR, so it is not checked";
        found.extend(
            Some(note(NOT_LLVM_MIR, snapshot.line_at(0).0, message))
                .filter(|note| filter.wants(note)),
        );
    }
    let (mut has_failed, mut examined, mut gave_up_at) = (false, 0, None);
    let of_test = test_faults(snapshot).into_iter().map(|(_, diagnostic)| diagnostic).collect();
    let of_sections = snapshot
        .sections()
        .iter()
        .flat_map(|&section| SectionChecks::new(snapshot, section).into_groups());
    for mut group in std::iter::once::<Vec<_>>(of_test).chain(of_sections) {
        group.order_by_key(|each| each.span);
        examined += group.len();
        let last = group.last().map(|last| last.span);
        for each in group.into_iter().filter(|each| filter.wants(each)) {
            has_failed |= each.severity == Severity::Error;
            found.push(each);
        }
        // The remaining functions can change neither what is shown nor the verdict.
        if has_failed && found.len() > MAX_DIAGNOSTICS {
            break;
        }
        if examined > MAX_FAULTS {
            gave_up_at = last;
            break;
        }
    }
    found.order_by_key(|each| (each.span, each.severity));
    let hidden = found.split_off(found.len().min(MAX_DIAGNOSTICS));
    // An error beyond the limit must still fail the file.
    if let Some(most_severe) = hidden.iter().min_by_key(|each| (each.expected, each.severity)) {
        let message =
            format!("only the first {MAX_DIAGNOSTICS} diagnostics are shown; more start here");
        found.push(Diagnostic {
            severity: most_severe.severity,
            expected: most_severe.expected,
            ..note(LIMIT_REACHED, hidden[0].span, message)
        });
    }
    found.extend(gave_up_at.map(|span| {
        let message =
            format!("after {MAX_FAULTS} faults, the functions from here on are not checked");
        note(LIMIT_REACHED, span, message)
    }));
    found
}

/// Those of the functions on the screen, if checking the whole file may take a while. There are none
/// while no release is pinned, since it takes the whole file to choose one.
pub(crate) fn first_diagnostics(snapshot: &Snapshot, visible: Span) -> Vec<Diagnostic> {
    const MANY_FUNCTIONS: usize = 2000;
    const MOST_VISIBLE: usize = 8;
    let db = &snapshot.db;
    let &[section] = snapshot.sections() else { return Vec::new() };
    let is_pinned = db::setups(db, snapshot.configurations(section)[0]).len() == 1;
    if snapshot.file.has_overlay(db) || section.functions(db).len() < MANY_FUNCTIONS || !is_pinned {
        return Vec::new();
    }
    let up_to = |offset| section.functions(db).partition_point(|it| it.offset(db) <= offset);
    let indices = (up_to(visible.start).saturating_sub(1)..up_to(visible.end)).take(MOST_VISIBLE);
    let (checks, mut filter) = (SectionChecks::new(snapshot, section), Filter::new(snapshot));
    let found = indices.flat_map(|index| checks.of_function(index, None));
    found.filter(|each| filter.wants(each)).take(MAX_DIAGNOSTICS).collect()
}

/// Whether the file uses a target or a name that its tables lack, as a fork's test would.
pub(crate) fn has_unknown_names(snapshot: &Snapshot) -> bool {
    let names_target = snapshot.environment_at(0).is_some_and(|env| !env.choice.triple.is_empty());
    diagnostics(snapshot).iter().any(|each| {
        db::is_unknown_name(each.code)
            || (names_target && [UNKNOWN_TARGET, MISSPELT_TRIPLE].contains(&each.code))
    })
}

/// The faults of the file as a lit test, each with its diagnostic.
fn test_faults(snapshot: &Snapshot) -> Vec<(&Fault, Diagnostic)> {
    let (db, file) = (&snapshot.db, snapshot.file);
    if snapshot.sections().is_empty() || snapshot.log().is_some() {
        return Vec::new();
    }
    let of_script =
        db::script_faults(db, file).iter().map(|fault| (fault, placed(fault, 0, Span::default)));
    let of_checks = db::check_line_faults(db, file).iter().map(|(index, fault)| {
        let passage = db::passages(db, file)[*index];
        let function = passage.name(db).clone();
        (fault, Diagnostic { function, ..placed(fault, passage.offset(db), Span::default) })
    });
    of_script.chain(of_checks).collect()
}

pub(super) fn faults_outside_functions(snapshot: &Snapshot) -> Vec<(Fault, Span)> {
    let owned = |(fault, diagnostic): (&Fault, Diagnostic)| (fault.clone(), diagnostic);
    let mut faults: Vec<_> = test_faults(snapshot).into_iter().map(owned).collect();
    for &section in snapshot.sections() {
        let checks = SectionChecks::new(snapshot, section);
        faults.extend(
            checks.outside_functions().map(|(fault, (diagnostic, _))| (fault.clone(), diagnostic)),
        );
    }
    // RUN lines can share the text of a `DEFINE:`.
    let mut seen = rustc_hash::FxHashSet::default();
    faults.retain(|(fault, diagnostic)| seen.insert((fault.code.name, diagnostic.span)));
    faults.into_iter().map(|(fault, diagnostic)| (fault, diagnostic.span)).collect()
}

pub(super) fn note(code: &'static Code, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic {
        code,
        severity: code.severity,
        span,
        message: message.into(),
        related: Vec::new(),
        function: None,
        expected: false,
        run_lines: None,
    }
}

/// The fault's spans start at `offset`. Any other place is at `name`.
fn placed(fault: &Fault, offset: u32, name: impl Fn() -> Span) -> Diagnostic {
    let locate = |place| if let Place::Text(span) = place { span.shifted(offset) } else { name() };
    let related = fault.related.iter().map(|(place, message)| (locate(*place), message.clone()));
    Diagnostic {
        severity: fault.severity,
        related: related.collect(),
        ..note(fault.code, locate(fault.place), &fault.message)
    }
}

//! A file's diagnostics: those of its functions, and those of the file as a whole.

mod filter;

use self::filter::Filter;
use super::{MAX_FILE_BYTES, Snapshot, parallel};
use crate::base::{Code, Diagnostic, Severity, Span, declare_codes, line_at};
use crate::db::{self, MAX_DIAGNOSTICS, MAX_FAULTS, RelatedPlace, Section, Unit};
use crate::model::{Fault, Place};
use crate::syntax::lit::LlcCall;

declare_codes! {
    LIMIT_REACHED: Warning = "limit-reached";
    NOT_LLVM_MIR: Hint = "not-llvm-mir";
}

/// In the order of the text.
pub(crate) fn diagnostics(snapshot: &Snapshot) -> Vec<Diagnostic> {
    if let Some(log) = snapshot.log() {
        return super::logs::diagnostics(snapshot, log);
    }
    let text = snapshot.text();
    if text.len() > MAX_FILE_BYTES {
        let message = format!(
            "this file is not checked, since it is larger than {} MiB",
            MAX_FILE_BYTES >> 20
        );
        return vec![note(LIMIT_REACHED, Span::default(), message)];
    }
    parallel::check_ahead(snapshot);
    let mut filter = Filter::new(snapshot);
    let mut found = Vec::new();
    if snapshot.sections().is_empty() {
        let message = "this does not look like LLVM's Machine IR, so it is not checked";
        found.extend(
            Some(note(NOT_LLVM_MIR, line_at(text, 0), message)).filter(|note| filter.wants(note)),
        );
    }
    let (mut has_failed, mut examined, mut gave_up_at) = (false, 0, None);
    'file: for &section in snapshot.sections() {
        let call = db::chosen_call(&snapshot.db, section).map(|(_, call)| call);
        let naming = db::naming_faults(&snapshot.db, section);
        let functions = snapshot.units(section).iter().enumerate();
        let functions = functions
            .map(|(index, &unit)| function_diagnostics(snapshot, unit, naming.get(&index), call));
        for mut group in [section_diagnostics(snapshot, section)].into_iter().chain(functions) {
            group.sort_by_key(|each| each.span);
            examined += group.len();
            let last = group.last().map(|last| last.span);
            for mut each in group.into_iter().filter(|each| filter.wants(each)) {
                has_failed |= each.severity == Severity::Error;
                each.expected = each.severity == Severity::Error
                    && call.is_some_and(|call| call.expects_failure);
                found.push(each);
            }
            // The remaining functions can change neither what is shown nor the verdict.
            if has_failed && found.len() > MAX_DIAGNOSTICS {
                break 'file;
            }
            if examined > MAX_FAULTS {
                gave_up_at = last;
                break 'file;
            }
        }
    }
    found.sort_by_key(|each| (each.span, each.severity));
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

/// Those that belong to no function.
fn section_diagnostics<'s>(snapshot: &'s Snapshot, section: Section<'s>) -> Vec<Diagnostic> {
    let db = &snapshot.db;
    let mut found: Vec<_> =
        section_faults(snapshot, section).map(|(_, diagnostic)| diagnostic).collect();
    if let Some(limit) = section.exceeded_limit(db) {
        let message = format!("this file is not checked, since it has more than {limit}");
        found.push(note(LIMIT_REACHED, line_at(snapshot.text(), section.span(db).start), message));
    }
    found
}

fn function_diagnostics<'s>(
    snapshot: &'s Snapshot,
    unit: Unit<'s>,
    naming: Option<&Fault>,
    call: Option<&LlcCall>,
) -> Vec<Diagnostic> {
    let db = &snapshot.db;
    let source = unit.source(db);
    let faults = db::located_faults(db, unit).iter().map(|located| {
        let Fault { code, severity, message, related, .. } = &located.fault;
        let related = located.related.iter().zip(related).filter_map(|(place, (_, message))| {
            let span = match *place {
                RelatedPlace::Here(span) => span.shifted(source.offset(db)),
                RelatedPlace::RunOption(name) => {
                    call?.option(name).map_or(call?.span, |option| option.span)
                }
            };
            Some((span, message.clone()))
        });
        Diagnostic {
            severity: *severity,
            related: related.collect(),
            ..note(code, located.span.shifted(source.offset(db)), message)
        }
    });
    let naming = naming.map(|fault| placed(fault, |_| name_span(snapshot, unit)));
    let all = naming.into_iter().chain(faults);
    all.map(|each| Diagnostic { function: source.name(db).clone(), ..each }).collect()
}

/// The faults of a section's RUN lines and module, each with its diagnostic.
fn section_faults<'s>(
    snapshot: &'s Snapshot,
    section: Section<'s>,
) -> impl Iterator<Item = (&'s Fault, Diagnostic)> {
    let db = &snapshot.db;
    let on_run_lines = db::run_line_faults(db, db::chosen_setup(db, section)).iter();
    let in_module = db::module_faults(db, section).iter();
    let with_offsets = (on_run_lines.map(|fault| (fault, 0)))
        .chain(in_module.map(move |fault| (fault, section.module_offset(db))));
    with_offsets.map(move |(fault, offset)| {
        let locate = |place| match place {
            Place::Text(span) => span.shifted(offset),
            _ => name_span(snapshot, snapshot.units(section)[0]),
        };
        (fault, placed(fault, locate))
    })
}

pub(super) fn faults_outside_functions(snapshot: &Snapshot) -> Vec<(Fault, Span)> {
    let faults = snapshot.sections().iter().flat_map(|&section| section_faults(snapshot, section));
    faults.map(|(fault, diagnostic)| (fault.clone(), diagnostic.span)).collect()
}

fn name_span<'s>(snapshot: &'s Snapshot, unit: Unit<'s>) -> Span {
    let db = &snapshot.db;
    db::reading(db, unit).map.name.shifted(unit.source(db).offset(db))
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
    }
}

fn placed(fault: &Fault, locate: impl Fn(Place) -> Span) -> Diagnostic {
    let related = fault.related.iter().map(|(place, message)| (locate(*place), message.clone()));
    Diagnostic {
        severity: fault.severity,
        related: related.collect(),
        ..note(fault.code, locate(fault.place), &fault.message)
    }
}

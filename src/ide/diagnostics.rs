//! A file's diagnostics: those of its functions, and those of the file as a whole.

use super::{MAX_FILE_BYTES, Snapshot, parallel};
use crate::base::{
    Code, Diagnostic, Severity, Span, declare_codes, did_you_mean, line_at, nearest,
};
use crate::checks::run_line;
use crate::db::{self, MAX_DIAGNOSTICS, MAX_FAULTS, RelatedPlace, Section, Unit};
use crate::model::read::{codes, stray_line_faults};
use crate::model::{Fault, Place};
use crate::syntax::ir::GlobalKind;
use crate::syntax::run_lines::LlcCall;
use crate::syntax::{documents, quoted};
use crate::targets;

declare_codes! {
    LIMIT_REACHED: Warning = "limit-reached";
    NOT_LLVM_MIR: Hint = "not-llvm-mir";
    UNKNOWN_TARGET: Hint = "unknown-target";
}

/// In the order of the text.
pub(crate) fn diagnostics(snapshot: &Snapshot) -> Vec<Diagnostic> {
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
        let functions = snapshot
            .units(section)
            .iter()
            .map(|&unit| function_diagnostics(snapshot, section, unit, call));
        for mut group in [section_diagnostics(snapshot, section, call)].into_iter().chain(functions)
        {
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
    if let Some(gravest) = hidden.iter().min_by_key(|each| (each.expected, each.severity)) {
        let message =
            format!("only the first {MAX_DIAGNOSTICS} diagnostics are shown; more start here");
        found.push(Diagnostic {
            severity: gravest.severity,
            expected: gravest.expected,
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
fn section_diagnostics<'s>(
    snapshot: &'s Snapshot,
    section: Section<'s>,
    call: Option<&LlcCall>,
) -> Vec<Diagnostic> {
    let db = &snapshot.db;
    let env = db::environment(db, db::chosen_setup(db, section));
    let mut found: Vec<_> = section_faults(snapshot, section).into_iter().map(in_file).collect();
    if let Some(limit) = section.exceeded_limit(db) {
        let message = format!("this file is not checked, since it has more than {limit}");
        found.push(note(LIMIT_REACHED, line_at(snapshot.text(), section.span(db).start), message));
    }
    if let Some(&first) = snapshot.units(section).first().filter(|_| !env.knows_target()) {
        let named = call.and_then(|call| call.option("mtriple").or(call.option("march")));
        let (problem, cure) = match &*env.choice.triple {
            "" => (
                "nothing names a target".into(),
                "give one with `-mtriple` on a RUN line, or in the settings",
            ),
            triple => (
                format!("there are no tables for {}", quoted(triple)),
                "`mir-lsp import` makes them from your LLVM build",
            ),
        };
        let message =
            format!("{problem}, so target opcodes, registers and classes are not checked; {cure}");
        found.push(note(
            UNKNOWN_TARGET,
            named.map_or_else(|| name_span(snapshot, first), |option| option.span),
            message,
        ));
    }
    found
}

fn function_diagnostics<'s>(
    snapshot: &'s Snapshot,
    section: Section<'s>,
    unit: Unit<'s>,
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
    let all = naming_fault(snapshot, section, unit).into_iter().chain(faults);
    all.map(|each| Diagnostic { function: source.name(db).clone(), ..each }).collect()
}

/// The faults of a section's RUN lines and module. Their places are spans of the file.
fn section_faults<'s>(snapshot: &'s Snapshot, section: Section<'s>) -> Vec<Fault> {
    let db = &snapshot.db;
    let env = db::environment(db, db::chosen_setup(db, section));
    let calls = snapshot.run_lines().calls_for(section.part(db).as_deref());
    let mut faults: Vec<_> = calls
        .into_iter()
        .flat_map(|call| run_line::check(call, env, |target| &targets::of(target).checks))
        .collect();
    if let Some(module) = section.module_text(db) {
        let (text, span) =
            (snapshot.text(), Span::new(0, module.len()).shifted(section.module_offset(db)));
        faults.extend(stray_line_faults(text, span, documents::module_indent(text, span)));
    }
    faults
}

pub(super) fn faults_outside_functions(snapshot: &Snapshot) -> Vec<(Fault, Span)> {
    let faults = snapshot.sections().iter().flat_map(|&section| section_faults(snapshot, section));
    faults.map(|fault| (fault.clone(), span_of(fault.place))).collect()
}

/// A function must be the only one of its name, and the module must have it.
fn naming_fault<'s>(
    snapshot: &'s Snapshot,
    section: Section<'s>,
    unit: Unit<'s>,
) -> Option<Diagnostic> {
    let db = &snapshot.db;
    let name = unit.source(db).name(db).as_deref()?;
    if unit.source(db).duplicate(db) > 0 {
        let message = format!("there is a machine function named {} already", quoted(name));
        return Some(note(codes::DUPLICATE_DEFINITION, name_span(snapshot, unit), message));
    }
    let globals = &db::ir_module(db, section).as_ref()?.globals;
    if globals.values.get(name) == Some(&GlobalKind::Function) || globals.is_incomplete {
        return None;
    }
    const MOST_CANDIDATES: usize = 1000;
    let candidates = globals.values.keys().take(MOST_CANDIDATES).map(|name| &**name);
    let message = format!(
        "the IR module has no function named {}{}",
        quoted(name),
        did_you_mean(nearest(name, candidates))
    );
    Some(note(codes::UNDEFINED_IR_NAME, name_span(snapshot, unit), message))
}

fn name_span<'s>(snapshot: &'s Snapshot, unit: Unit<'s>) -> Span {
    let db = &snapshot.db;
    db::reading(db, unit).map.name.shifted(unit.source(db).offset(db))
}

fn note(code: &'static Code, span: Span, message: impl Into<String>) -> Diagnostic {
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

fn in_file(fault: Fault) -> Diagnostic {
    let related =
        fault.related.into_iter().map(|(place, message)| (span_of(place), message)).collect();
    Diagnostic {
        severity: fault.severity,
        related,
        ..note(fault.code, span_of(fault.place), fault.message)
    }
}

/// Outside a function, every place is a span.
fn span_of(place: Place) -> Span {
    if let Place::Text(span) = place { span } else { Span::default() }
}

/// Drops what the user has turned off, and what `sed` will have rewritten before llc sees it.
struct Filter<'s> {
    text: &'s str,
    disabled: &'s [String],
    placeholders: &'s [String],
    /// The last line looked at, since one line can have thousands of diagnostics.
    line: Span,
    allowed_here: Vec<&'s str>,
    has_placeholder: bool,
}

impl<'s> Filter<'s> {
    pub fn new(snapshot: &'s Snapshot) -> Filter<'s> {
        let run_lines = snapshot.run_lines();
        Filter {
            text: snapshot.text(),
            disabled: &snapshot.file.settings(&snapshot.db).disabled,
            placeholders: if run_lines.rewrites_file() { &run_lines.placeholders } else { &[] },
            line: Span { start: 1, end: 0 },
            allowed_here: Vec::new(),
            has_placeholder: false,
        }
    }

    pub fn wants(&mut self, diagnostic: &Diagnostic) -> bool {
        if !self.line.touches(diagnostic.span.start) {
            self.line = line_at(self.text, diagnostic.span.start);
            let line = &self.text[self.line];
            let allowed =
                line.split_once("mir-lsp: allow(").and_then(|(_, rest)| rest.split_once(')'));
            self.allowed_here =
                allowed.map_or(Vec::new(), |(codes, _)| codes.split(',').map(str::trim).collect());
            self.has_placeholder =
                self.placeholders.iter().any(|placeholder| line.contains(placeholder));
        }
        let code = diagnostic.code.name;
        let is_off = self.allowed_here.contains(&code)
            || self.disabled.iter().any(|disabled| disabled == code);
        !self.has_placeholder && (diagnostic.severity == Severity::Error || !is_off)
    }
}

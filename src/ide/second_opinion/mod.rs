//! A second opinion: what the user's own llc says about a file, less what we found ourselves.
//!
//! [`Request::new`] takes all that it needs from a snapshot, so that none is held while llc runs.

mod outline;
mod process;
mod reports;
mod translate;

use std::path::Path;
use std::time::Duration;

use self::outline::Function;
pub(super) use self::process::is_plain_value;
use self::translate::{Fault, Translation};
use super::Snapshot;
use crate::base::{Code, Diagnostic, LineIndex, Severity, Span, declare_codes};
use crate::db::{self, TargetSource};
use crate::syntax::run_lines::LlcCall;

declare_codes! {
    LLC_ERROR: Error = "llc-error";
    LLC_CRASH: Error = "llc-crash";
    LLC_NO_VERDICT: Warning = "llc-no-verdict";
}

/// The verifier reports each use of a broken register, and a screenful of those is enough.
const MAX_REPORTS: usize = 100;

/// One file, ready to be shown to llc.
pub(crate) struct Request {
    text: String,
    jobs: Vec<Job>,
    our_errors: Vec<Diagnostic>,
    disabled: Vec<String>,
}

/// One run of llc: on the whole file, or on a part that `split-file` makes of it.
struct Job {
    part: Span,
    flags: Vec<String>,
    expects_failure: bool,
}

impl Request {
    /// `ours` are the snapshot's own diagnostics.
    pub fn new(snapshot: &Snapshot, ours: &[Diagnostic]) -> Request {
        let our_errors = ours.iter().filter(|ours| ours.severity == Severity::Error);
        Request {
            text: snapshot.text().to_owned(),
            jobs: jobs(snapshot),
            our_errors: our_errors.cloned().collect(),
            disabled: snapshot.file.settings(&snapshot.db).disabled.clone(),
        }
    }

    /// Runs `llc`, which must be an absolute path or a bare program name, and blocks until it
    /// ends. The error, a whole message, means that it could not be run at all.
    pub fn run(&self, llc: &Path, timeout: Duration) -> Result<Vec<Diagnostic>, String> {
        let mut diagnostics = Vec::new();
        for job in &self.jobs {
            let finished = load(llc, &job.flags, &self.text[job.part.range()], timeout)?;
            let Some(finished) = finished else {
                let message = format!("llc gave no answer within {timeout:?}, and was stopped");
                diagnostics.push(self.about_the_run(job, LLC_NO_VERDICT, message));
                continue;
            };
            if !finished.status.success() {
                diagnostics.extend(self.explain_refusal(job, &finished));
            }
        }
        diagnostics.retain(|diagnostic| {
            diagnostic.severity == Severity::Error
                || !self.disabled.iter().any(|name| name == diagnostic.code.name)
        });
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        diagnostics.dedup();
        Ok(diagnostics)
    }

    fn explain_refusal(&self, job: &Job, finished: &process::Finished) -> Vec<Diagnostic> {
        let functions = outline::functions(&self.text, job.part);
        let faults = self.faults(job, &finished.stderr, &functions);
        if !faults.is_empty() {
            let lines = LineIndex::new(&self.text);
            let new = faults.into_iter().filter(|fault| !self.is_known(fault, job, &lines));
            let diagnostic = |fault: Fault| Diagnostic {
                span: fault.span,
                function: fault.function.map(|function| function.name.clone()),
                ..self.about_the_run(job, LLC_ERROR, format!("llc says: {}", fault.message))
            };
            return new.take(MAX_REPORTS).map(diagnostic).collect();
        }
        let status = finished.status;
        let last_words = reports::last_words(&finished.stderr);
        let why = last_words.map_or(String::new(), |words| format!(": {words}"));
        if status.code() == Some(1) && !why.contains("LLVM ERROR") {
            let message = format!("llc did not get as far as reading this file{why}");
            vec![self.about_the_run(job, LLC_NO_VERDICT, message)]
        } else if self.our_errors.iter().any(|ours| job.part.touches(ours.span.start)) {
            Vec::new()
        } else {
            let message = format!("llc crashed while loading this file ({status}){why}");
            vec![self.about_the_run(job, LLC_CRASH, message)]
        }
    }

    fn faults<'f>(&self, job: &Job, stderr: &str, functions: &'f [Function]) -> Vec<Fault<'f>> {
        let verifier_reports = reports::verifier_reports(stderr);
        let Some(first) = verifier_reports.first() else {
            let fault = |report| translate::parser_fault(&report, &self.text, job.part, functions);
            return reports::parser_report(stderr).map(fault).into_iter().collect();
        };
        // llc stops after the first function that fails.
        let Some(function) = functions.iter().find(|function| function.name == first.function)
        else {
            let span = translate::first_line(&self.text, job.part);
            return vec![Fault {
                span,
                message: first.message.into(),
                function: None,
                is_exact: false,
            }];
        };
        let mut translation = Translation::new(&self.text, function, &reports::listing(stderr));
        verifier_reports.iter().map(|report| translation.fault(report)).collect()
    }

    /// Whether one of our errors is about the same line, or the same virtual register. Where llc
    /// names no line, any error in the function will do.
    fn is_known(&self, fault: &Fault, job: &Job, lines: &LineIndex) -> bool {
        let scope = fault.function.map_or(job.part, |function| function.span);
        let line = lines.line(fault.span.start);
        let register = |span: Span| {
            let text = &self.text[span.range()];
            outline::names(text).next().filter(|_| !text.contains(','))
        };
        let faulty_register = register(fault.span);
        self.our_errors.iter().filter(|ours| scope.touches(ours.span.start)).any(|ours| {
            let mut places = ours.related.iter().map(|related| related.0).chain([ours.span]);
            !fault.is_exact
                || places.any(|span| lines.line(span.start) == line)
                || faulty_register.is_some_and(|name| register(ours.span) == Some(name))
        })
    }

    fn about_the_run(&self, job: &Job, code: &'static Code, message: String) -> Diagnostic {
        Diagnostic {
            code,
            severity: code.severity,
            span: translate::first_line(&self.text, job.part),
            message,
            related: Vec::new(),
            function: None,
            expected: job.expects_failure && code.severity == Severity::Error,
        }
    }
}

/// Finds out whether `llc` can be run at all, by having it load an empty file.
pub(crate) fn try_program(llc: &Path, timeout: Duration) -> Result<(), String> {
    load(llc, &[], "", timeout).map(drop)
}

fn load(
    llc: &Path,
    flags: &[String],
    text: &str,
    timeout: Duration,
) -> Result<Option<process::Finished>, String> {
    process::load(llc, flags, text, timeout)
        .map_err(|error| format!("cannot run {}: {error}", llc.display()))
}

fn jobs(snapshot: &Snapshot) -> Vec<Job> {
    if snapshot.run_lines().rewrites_file() {
        // llc never sees the text as it stands, only what `sed` makes of it.
        return Vec::new();
    }
    let db = &snapshot.db;
    let settings = snapshot.file.settings(db);
    let job = |&section| {
        let call = db::chosen_call(db, section).map(|(_, call)| call);
        // Left to itself, llc would take a file with no triple for its host's.
        let guess = (db::target_request(db, section).source == TargetSource::Guess)
            .then(|| &*db::environment(db, db::chosen_setup(db, section)).choice.triple);
        let chosen = [
            ("mtriple", settings.triple.as_deref().or(guess)),
            ("mcpu", settings.cpu.as_deref()),
            ("mattr", settings.features.as_deref()),
        ];
        let chosen = chosen.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let text = snapshot.text();
        Job {
            part: Span::of(text[section.span(db)].trim_start_matches('\u{feff}'), text),
            flags: flags(call, chosen.collect()),
            expects_failure: call.is_some_and(|call| call.expects_failure),
        }
    };
    snapshot.sections().iter().map(job).collect()
}

/// The call's options, with `chosen` in place of those that say the same thing.
fn flags(call: Option<&LlcCall>, chosen: Vec<(&str, &str)>) -> Vec<String> {
    let is_replaced = |name: &str| {
        let name = if name == "march" { "mtriple" } else { name };
        chosen.iter().any(|option| option.0 == name)
    };
    let written = call.iter().flat_map(|call| &call.options);
    let written = written.map(|option| (&*option.name, &*option.value));
    written
        .filter(|option| !is_replaced(option.0))
        .chain(chosen.iter().copied())
        .filter_map(|(name, value)| process::allowed_flag(name, value))
        .collect()
}

//! A second opinion: what the user's own llc says about a file that we did not.
//!
//! [`Request::new`] takes all that it needs from a snapshot, so that none is held while llc runs.

mod load;

use std::path::Path;
use std::time::Duration;

use self::load::allowed_flag;
use super::llc_errors::{self, Fault, outline};
use super::process::{Cancellation, Error, Finished, Limits};
use crate::base::{Code, Diagnostic, LineIndex, Severity, Sorting, Span, declare_codes};
use crate::ide::{self, LlcInput, Snapshot};

declare_codes! {
    LLC_ERROR: Error = "llc-error";
    LLC_CRASH: Error = "llc-crash";
    LLC_NO_VERDICT: Warning = "llc-no-verdict";
}

/// The verifier reports each use of a broken register, and a screenful of those is enough.
const MAX_REPORTS: usize = 100;
const MAX_OUTPUT_BYTES: u64 = 256 << 20;

/// One file, ready to be shown to llc.
pub(crate) struct Request {
    text: String,
    inputs: Vec<LlcInput>,
    our_errors: Vec<Diagnostic>,
    disabled: Vec<String>,
}

impl Request {
    /// `ours` are the snapshot's own diagnostics.
    pub fn new(snapshot: &Snapshot, ours: &[Diagnostic]) -> Request {
        let our_errors = ours.iter().filter(|ours| ours.severity == Severity::Error);
        Request {
            text: snapshot.text().to_owned(),
            inputs: ide::llc_inputs(snapshot),
            our_errors: our_errors.cloned().collect(),
            disabled: snapshot.settings().disabled.clone(),
        }
    }

    /// Runs `llc`, which must be an absolute path or a bare program name, and blocks until it
    /// ends. The error, a whole message, means that it could not be run at all.
    pub fn run(
        &self,
        llc: &Path,
        timeout: Duration,
        cancellation: Cancellation,
    ) -> Result<Vec<Diagnostic>, String> {
        let limits = limits(timeout, cancellation);
        let mut diagnostics = Vec::new();
        for input in &self.inputs {
            match load::load(llc, &target_flags(input), &self.text[input.part.range()], &limits) {
                Ok(finished) if finished.status.success() => {}
                Ok(finished) => diagnostics.extend(self.explain_refusal(input, &finished)),
                Err(Error::Cancelled) => return Ok(Vec::new()),
                Err(error @ Error::CannotRun(_)) => return Err(error.about(llc.display())),
                Err(limit) => {
                    diagnostics.push(self.about_the_run(input, LLC_NO_VERDICT, limit.about("llc")));
                }
            }
        }
        diagnostics.retain(|diagnostic| {
            diagnostic.severity == Severity::Error
                || !self.disabled.iter().any(|name| name == diagnostic.code.name)
        });
        diagnostics.order_by_key(|diagnostic| diagnostic.span);
        diagnostics.dedup();
        Ok(diagnostics)
    }

    fn explain_refusal(&self, input: &LlcInput, finished: &Finished) -> Vec<Diagnostic> {
        let stderr = String::from_utf8_lossy(&finished.stderr);
        let functions = outline::functions(&self.text, input.part);
        let faults = llc_errors::faults(&stderr, &self.text, input.part, &functions);
        if !faults.is_empty() {
            let lines = LineIndex::new(&self.text);
            let new = faults.into_iter().filter(|fault| !self.is_known(fault, input, &lines));
            let diagnostic = |fault: Fault| Diagnostic {
                span: fault.span,
                function: fault.function.map(|function| function.name.clone()),
                ..self.about_the_run(input, LLC_ERROR, format!("llc says: {}", fault.message))
            };
            return new.take(MAX_REPORTS).map(diagnostic).collect();
        }
        let status = finished.status;
        let fatal_error = llc_errors::fatal_error(&stderr);
        let why = fatal_error.map_or(String::new(), |words| format!(": {words}"));
        if status.code() == Some(1) && !why.contains("LLVM ERROR") {
            let message = format!("llc did not get as far as reading this file{why}");
            vec![self.about_the_run(input, LLC_NO_VERDICT, message)]
        } else if self.our_errors.iter().any(|ours| input.part.touches(ours.span.start)) {
            Vec::new()
        } else {
            let message = format!("llc crashed while loading this file ({status}){why}");
            vec![self.about_the_run(input, LLC_CRASH, message)]
        }
    }

    /// Whether one of our errors is about the same line, or the same virtual register. Where llc
    /// names no line, any error in the function will do.
    fn is_known(&self, fault: &Fault, input: &LlcInput, lines: &LineIndex) -> bool {
        let scope = fault.function.map_or(input.part, |function| function.span);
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

    fn about_the_run(&self, input: &LlcInput, code: &'static Code, message: String) -> Diagnostic {
        Diagnostic {
            code,
            severity: code.severity,
            span: llc_errors::first_line(&self.text, input.part),
            message,
            related: Vec::new(),
            function: None,
            expected: input.expects_failure && code.severity == Severity::Error,
            run_lines: None,
        }
    }
}

/// Those of the input's options that describe its target, as arguments for llc.
pub(crate) fn target_flags(input: &LlcInput) -> Vec<String> {
    input.options.iter().filter_map(|(name, value)| allowed_flag(name, value)).collect()
}

/// Finds out whether `llc` can be run at all, by having it load an empty file.
pub(crate) fn try_program(llc: &Path, timeout: Duration) -> Result<(), String> {
    match load::load(llc, &[], "", &limits(timeout, Cancellation::default())) {
        Err(error @ Error::CannotRun(_)) => Err(error.about(llc.display())),
        _ => Ok(()),
    }
}

fn limits(time: Duration, cancellation: Cancellation) -> Limits {
    Limits { time, output_bytes: MAX_OUTPUT_BYTES, cancellation }
}

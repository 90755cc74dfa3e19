//! Puts what went wrong in a pipeline on the lines of the test.

use std::sync::Arc;

use super::execute::{Done, ending};
use super::folder::Folder;
use super::functions::parts;
use super::plan::Expects;
use super::{Test, file_check};
use crate::base::{Diagnostic, Span, declare_codes};
use crate::syntax::lines;
use crate::tools::Tool;
use crate::tools::llc_errors::{self, outline};

declare_codes! {
    TEST_FAILURE: Error = "test-failure";
}

/// For one command. A broken pass can fail every check, and a screenful of those is enough.
const MOST_FAILURES: usize = 1000;
const LONGEST_QUOTE: usize = 300;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub span: Span,
    /// An index into the file's RUN lines.
    pub run_line: usize,
    pub message: String,
    /// All that FileCheck was given or that the failing tool said, and the line to show, from 0.
    pub output: Option<(Arc<str>, usize)>,
}

impl Failure {
    pub(super) fn new(span: Span, run_line: usize, message: String) -> Failure {
        Failure { span, run_line, message, output: None }
    }
}

impl Test<'_> {
    pub fn diagnostic(&self, failure: &Failure) -> Diagnostic {
        let run_line = self.script.run_lines.get(failure.run_line).map(|line| line.span);
        let elsewhere = run_line.filter(|line| !line.meets(failure.span));
        Diagnostic {
            code: TEST_FAILURE,
            severity: TEST_FAILURE.severity,
            span: failure.span,
            message: failure.message.clone(),
            related: elsewhere.map(|span| (span, "in this RUN line".into())).into_iter().collect(),
            function: self.function_at(failure.span.start).map(|function| function.name.clone()),
            expected: false,
            run_lines: None,
        }
    }

    pub(super) fn failures(&self, run_line: usize, all: &[Done], folder: &Folder) -> Vec<Failure> {
        let mut failures = Vec::new();
        for done in all.iter().filter(|done| !done.succeeded) {
            let messages: Arc<str> = folder.abbreviate(&done.messages).into();
            let is_cause = |line: &str| line.contains("Bad machine code") || is_error(line);
            let output = Some((messages.clone(), messages.lines().position(is_cause).unwrap_or(0)));
            let whole = Failure {
                output,
                ..Failure::new(done.stage.span, run_line, summary(done, folder))
            };
            let located = match done.stage.tool {
                _ if done.status.success() => Vec::new(),
                Tool::FileCheck => self.check_failures(done, &messages, &whole, folder),
                Tool::Llc => self.llc_failures(&messages, &whole),
                _ => Vec::new(),
            };
            // A stage after one that failed will complain that it got no input.
            if located.is_empty() && failures.is_empty() {
                failures.push(whole);
            }
            failures.extend(located.into_iter().take(MOST_FAILURES));
        }
        failures
    }

    fn check_failures(
        &self,
        done: &Done,
        messages: &str,
        whole: &Failure,
        folder: &Folder,
    ) -> Vec<Failure> {
        let from_file =
            done.stage.option("input-file").map(|path| std::fs::read(folder.file(path)));
        let input = from_file.and_then(Result::ok);
        let input: Arc<str> = String::from_utf8_lossy(input.as_ref().unwrap_or(&done.stdin)).into();
        let input_lines: Vec<_> = input.lines().collect();
        let failure = |error: &file_check::CheckError| {
            let part = self.part_named(error.error.file);
            let line = part.and_then(|part| lines(self.text, part).nth(error.error.line));
            let check = line.map(|line| line.content.trim_start_matches([';', '#', ' ', '\t']));
            let mut message = error.error.message.to_owned();
            let place = error.place_in_input();
            if let Some((line, words)) = place {
                message += &match input_lines.get(line).map(|found| found.trim()) {
                    None => "; the output ends there".into(),
                    Some("") => format!("; {words} an empty line"),
                    Some(found) => format!("; {words} `{}`", shortened(found)),
                };
            }
            Failure {
                span: check.map_or(whole.span, |check| Span::of(check.trim_end(), self.text)),
                output: Some((input.clone(), place.map_or(0, |(line, _)| line))),
                ..Failure::new(whole.span, whole.run_line, message)
            }
        };
        file_check::errors(messages).iter().take(MOST_FAILURES).map(failure).collect()
    }

    fn llc_failures(&self, messages: &str, whole: &Failure) -> Vec<Failure> {
        let parts = parts(self.text);
        let is_named = |name: &str| messages.contains(&format!("{name}:"));
        // The verifier and a crash name no file, only a function.
        let named = parts.iter().find(|(name, _)| is_named(name));
        let (name, part) = named.cloned().unwrap_or(("%s".into(), Span::new(0, self.text.len())));
        let messages = messages.replace(&format!("{name}:"), "<stdin>:");
        let candidates = parts.iter().filter(|(_, each)| named.is_none() || *each == part);
        let functions = candidates.flat_map(|&(_, part)| outline::functions(self.text, part));
        let functions = &functions.collect::<Vec<_>>();
        let faults = llc_errors::faults(&messages, self.text, part, functions);
        if faults.is_empty() {
            let place = llc_errors::place_of_crash(&messages, self.text, functions);
            return place.map(|span| Failure { span, ..whole.clone() }).into_iter().collect();
        }
        let failure = |fault: llc_errors::Fault| Failure {
            span: if fault.is_exact || fault.function.is_some() { fault.span } else { whole.span },
            message: format!("llc says: {}", fault.message),
            ..whole.clone()
        };
        faults.into_iter().map(failure).collect()
    }

    /// The text of the test that a tool knows as `file`.
    fn part_named(&self, file: &str) -> Option<Span> {
        if file == "%s" {
            return Some(Span::new(0, self.text.len()));
        }
        parts(self.text).into_iter().find(|(name, _)| name == file).map(|(_, part)| part)
    }
}

/// One sentence on why a stage did not succeed.
pub(super) fn summary(done: &Done, folder: &Folder) -> String {
    let name = done.stage.tool.name();
    let what = match (ending(done.status), done.stage.expects) {
        (Expects::Success, _) => return format!("{name} succeeded, but `not` expects it to fail"),
        (Expects::Crash, _) => format!("{name} crashed ({})", done.status),
        (_, Expects::Crash) => {
            format!("{name} failed without the crash that `not --crash` expects")
        }
        _ => format!("{name} failed"),
    };
    let messages = folder.abbreviate(&done.messages);
    let cause = (messages.lines().find(|line| line.starts_with("*** Bad machine code")))
        .or_else(|| llc_errors::fatal_error(&messages))
        .or_else(|| messages.lines().find(|line| !line.is_empty() && !line.starts_with("PLEASE")));
    cause.map_or(what.clone(), |cause| format!("{what}: {}", shortened(cause.trim())))
}

fn is_error(line: &str) -> bool {
    llc_errors::fatal_error(line).is_some()
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.to_owned(),
    }
}

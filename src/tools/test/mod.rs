//! Runs a file's RUN lines as lit would, but with no shell and only with LLVM's own tools.
//!
//! Each RUN line becomes a [`plan`], or a reason to skip it. The plans run in a scratch [`folder`],
//! and [`failures`] puts what went wrong on the file's lines.

mod execute;
mod failures;
mod features;
mod file_check;
mod folder;
mod functions;
mod one_function;
pub(crate) mod pass_diff;
pub(super) mod plan;
mod short_header;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::failures::Failure;
use self::folder::Folder;
pub(crate) use self::functions::{Function, functions};
use self::plan::{Plan, Stage};
use super::llc::Identity;
use super::process::Cancellation;
use super::{Tool, Toolbox, guard, parallel};
use crate::syntax::lit::{Condition, Script};
use crate::syntax::quoted;

/// One text, and the means to run it. An error from any method is a whole message.
pub(crate) struct Test<'t> {
    pub text: &'t str,
    /// Where the text is saved, if anywhere. It gives `%s` its name and `%S` its files.
    path: Option<&'t Path>,
    pub script: Script,
    pub functions: Vec<Function>,
    toolbox: &'t Toolbox,
    cancellation: Cancellation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Passed,
    Failed,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Failed => "failed",
            Status::Skipped => "skipped",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Verdict {
    pub status: Status,
    /// Why it was skipped, or why the status is not what the failures suggest.
    pub reason: Option<String>,
    pub failures: Vec<Failure>,
}

impl Verdict {
    pub fn because(status: Status, reason: String) -> Verdict {
        Verdict { status, reason: Some(reason), failures: Vec::new() }
    }

    fn of(failures: Vec<Failure>) -> Verdict {
        let status = if failures.is_empty() { Status::Passed } else { Status::Failed };
        Verdict { status, reason: None, failures }
    }
}

impl<'t> Test<'t> {
    pub fn new(
        text: &'t str,
        path: Option<&'t Path>,
        toolbox: &'t Toolbox,
        cancellation: Cancellation,
    ) -> Test<'t> {
        let (script, functions) = (Script::parse(text), functions(text));
        Test { text, path, script, functions, toolbox, cancellation }
    }

    pub fn llc(&self) -> Result<Arc<Identity>, String> {
        Identity::of(self.toolbox, &self.cancellation)
    }

    pub fn function_at(&self, offset: u32) -> Option<&Function> {
        self.functions.iter().rfind(|function| function.span.touches(offset))
    }

    /// Runs one RUN line, or else all. Unlike lit it goes on after a failure, to show them all.
    pub fn run(&self, run_line: Option<usize>) -> Result<Verdict, String> {
        if let Some(verdict) = self.verdict_without_running()? {
            return Ok(verdict);
        }
        let plans = match self.plans(run_line) {
            Ok(plans) => plans,
            Err(reason) => return Ok(self.leave_to_lit(&reason)),
        };
        let verdict = Verdict::of(self.run_plans(&plans, self.text)?);
        let expected = self.script.xfail.iter().find(|xfail| self.holds(xfail) == Some(true));
        Ok(match (expected, verdict.status) {
            (Some(_), Status::Failed) => {
                Verdict::because(Status::Passed, "it fails, as its XFAIL line expects".into())
            }
            // One RUN line of such a test is free to pass.
            (Some(xfail), _) if run_line.is_none() => {
                let message = "the test passes, but this line expects it to fail";
                let failure = Failure::new(xfail.span, 0, message.into());
                Verdict {
                    reason: Some("it passes unexpectedly".into()),
                    ..Verdict::of(vec![failure])
                }
            }
            _ => verdict,
        })
    }

    fn verdict_without_running(&self) -> Result<Option<Verdict>, String> {
        let Script { run_lines, requires, unsupported, xfail, errors, unread } = &self.script;
        let skip = |reason| Ok(Some(Verdict::because(Status::Skipped, reason)));
        if !errors.is_empty() {
            let failures =
                errors.iter().map(|error| Failure::new(error.span, 0, error.message.clone()));
            return Ok(Some(Verdict::of(failures.collect())));
        }
        if run_lines.is_empty() {
            return skip("it has no RUN line".into());
        }
        if unread.is_some() {
            return Ok(Some(self.leave_to_lit("its RUN lines are too long to read")));
        }
        let mut conditions = requires.iter().chain(unsupported).chain(xfail);
        if conditions.clone().next().is_some() {
            self.llc()?;
        }
        if let Some(unmet) = requires.iter().find(|each| self.holds(each) == Some(false)) {
            return skip(format!("it requires {}", quoted(&unmet.text)));
        }
        if let Some(met) = unsupported.iter().find(|each| self.holds(each) == Some(true)) {
            return skip(format!("it is unsupported with {}", quoted(&met.text)));
        }
        Ok(conditions.find(|each| self.holds(each).is_none()).map(|unknown| {
            let condition = quoted(&unknown.text);
            self.leave_to_lit(&format!(
                "only lit's configuration can tell whether {condition} holds"
            ))
        }))
    }

    fn holds(&self, condition: &Condition) -> Option<bool> {
        condition.evaluate(|feature| features::has_feature(&*self.llc().ok()?, feature))
    }

    fn leave_to_lit(&self, reason: &str) -> Verdict {
        let build = self.toolbox.build_folder();
        let lit = build.map_or("llvm-lit".into(), |build| build.join("bin/llvm-lit"));
        let words = [&lit, Path::new("-v"), self.path.unwrap_or(Path::new("FILE"))];
        let words = words.map(Path::to_string_lossy);
        let command = shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_default();
        Verdict::because(Status::Skipped, format!("{reason}; run `{command}` instead"))
    }

    /// The plans of the chosen RUN line and of those before it whose files it may read, or else of
    /// all. The error is why one of them cannot be run.
    fn plans(&self, chosen: Option<usize>) -> Result<Vec<Plan>, String> {
        guard::check_text(self.text)?;
        let Some(chosen) = chosen else {
            return (0..self.script.run_lines.len()).map(|index| self.plan(index)).collect();
        };
        let last = self.plan(chosen)?;
        let earlier = if last.uses_files() { 0..chosen } else { 0..0 };
        let mut plans = earlier.map(|index| self.plan(index)).collect::<Result<Vec<_>, _>>()?;
        plans.retain(Plan::uses_files);
        plans.push(last);
        Ok(plans)
    }

    pub(super) fn plan(&self, index: usize) -> Result<Plan, String> {
        let (count, number) = (self.script.run_lines.len(), index + 1);
        let run_line = (self.script.run_lines.get(index))
            .ok_or_else(|| format!("there is no RUN line {number}: the file has {count}"))?;
        let plan = || {
            let shell = run_line.resolve(|each| self.holds(each)).map_err(|error| error.message)?;
            let plan = Plan::new(index, &shell, self.path.and_then(Path::parent))?;
            if plan.stages().any(|stage| stage.tool == Tool::SplitFile) {
                guard::check_part_names(self.text)?;
            }
            Ok(plan)
        };
        plan().map_err(|reason: String| format!("in RUN line {number}, {reason}"))
    }

    /// `source` is what `%s` holds. It has the same line numbers as the test's own text.
    fn run_plans(&self, plans: &[Plan], source: &str) -> Result<Vec<Failure>, String> {
        let stages = plans.iter().flat_map(Plan::stages);
        // A missing tool is not the test's fault, so it is found before anything runs.
        stages.clone().try_for_each(|stage| self.toolbox.find(stage.tool).map(drop))?;
        let folder = Folder::new(self.path, source, stages)?;
        let run = |plan| self.run_plan(plan, &folder);
        let failures: Vec<_> = match plans.iter().any(Plan::uses_files) {
            true => plans.iter().flat_map(run).collect(),
            false => parallel::map(plans, |plan| self.run_plan(plan, &folder)).concat(),
        };
        match self.cancellation.is_cancelled() {
            true => Err("the test was cancelled".into()),
            false => Ok(failures),
        }
    }

    /// What a call of llc prints. `source` is what `%s` holds.
    pub(super) fn llc_output(&self, llc: &Stage, source: &str) -> Result<String, String> {
        guard::check_text(source)?;
        let stages = std::slice::from_ref(llc);
        let folder = Folder::new(self.path, source, stages)?;
        let mut done = self.run_pipeline(stages, &folder).map_err(|(_, message)| message)?;
        let done = done.remove(0);
        match done.succeeded {
            true => Ok(String::from_utf8_lossy(&done.piped).replace("\r\n", "\n")),
            false => Err(failures::summary(&done, &folder)),
        }
    }
}

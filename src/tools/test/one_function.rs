//! Runs one function by itself, where that gives the same answer as it gets in the whole file.

use rustc_hash::FxHashSet;

use super::plan::{Plan, Sink, Stage};
use super::{Function, Test, Verdict};
use crate::base::{Span, line_ends};
use crate::syntax::{documents, lit};

impl Test<'_> {
    /// Nothing if the function cannot be judged by itself.
    pub fn run_function(
        &self,
        function: &Function,
        run_line: Option<usize>,
    ) -> Result<Option<Verdict>, String> {
        if !self.script.xfail.is_empty() || self.verdict_without_running()?.is_some() {
            return Ok(None);
        }
        let prepared = || {
            let (source, prefixes) = (self.alone(function)?, self.own_prefixes(function)?);
            let plans = self.plans(run_line).ok()?;
            let plans = plans.iter().map(|plan| for_one_function(plan, &prefixes));
            Some((source, plans.collect::<Option<Vec<_>>>()?))
        };
        let Some((source, plans)) = prepared() else { return Ok(None) };
        let failures = self.run_plans(&plans, &source)?;
        // Another function's checks may define it.
        let lacks_variable = failures.iter().any(|it| it.message.contains("undefined variable"));
        Ok((!lacks_variable).then(|| Verdict::of(failures)))
    }

    /// The text with empty lines in place of the other functions, if llc can do without them. With
    /// an IR module it cannot: it would run the passes on an empty body for each one.
    pub(super) fn alone(&self, function: &Function) -> Option<String> {
        let text = self.text;
        let own = &text[function.span];
        let names_global = own.matches('@').count() > own.matches("@llvm.").count();
        let has_module = documents::split(text, Span::new(0, text.len())).module.is_some();
        let has_parts = !documents::split_file_parts(text).is_empty();
        let is_needless = self.functions.len() == 1;
        (!(names_global || has_module || has_parts || is_needless))
            .then(|| "\n".repeat(line_ends(&text[..function.span.start as usize])) + own)
    }

    /// The prefixes of the function's checks, if every check in the file follows a label that
    /// names the function it stands in. FileCheck then matches each function separately.
    fn own_prefixes(&self, wanted: &Function) -> Option<FxHashSet<&str>> {
        let mut labelled = FxHashSet::default();
        for check in lit::checks(self.text) {
            let offset = Span::of(check.name, self.text).start;
            let index = self.functions.partition_point(|function| function.span.end <= offset);
            let function = self.functions.get(index).filter(|it| it.span.start <= offset)?;
            let mut suffixes = ["-NEXT", "-SAME", "-NOT", "-DAG", "-EMPTY"].into_iter();
            if let Some(prefix) = check.name.strip_suffix("-LABEL") {
                check.label().filter(|&name| name == function.name)?;
                labelled.insert((function.span, prefix));
            } else {
                let prefix = suffixes.find_map(|suffix| check.name.strip_suffix(suffix));
                labelled.get(&(function.span, prefix.unwrap_or(check.name)))?;
            }
        }
        let own = labelled.into_iter().filter(|&(span, _)| span == wanted.span);
        Some(own.map(|(_, prefix)| prefix).collect())
    }
}

fn for_one_function(plan: &Plan, prefixes: &FxHashSet<&str>) -> Option<Plan> {
    let (llc, file_check) = plan.llc_and_file_check()?;
    if plan.uses_files() || !treats_functions_separately(llc) || llc.stderr == Sink::Pipe {
        return None;
    }
    let mut stages = vec![llc.clone()];
    if file_check.prefixes.iter().any(|prefix| prefixes.contains(prefix.as_str())) {
        let mut file_check = file_check.clone();
        file_check.arguments.push("--allow-unused-prefixes".into());
        stages.push(file_check);
    }
    Some(Plan { run_line: plan.run_line, pipelines: vec![(plan.pipelines[0].0, stages)] })
}

/// Whether llc runs only named passes, none of which looks at the module or numbers its functions.
pub(super) fn treats_functions_separately(llc: &Stage) -> bool {
    const ACROSS_FUNCTIONS: [&str; 5] = ["outliner", "debugify", "module", "ipra", "usage"];
    let is_across = |word: &String| ACROSS_FUNCTIONS.iter().any(|sign| word.contains(sign));
    llc.option("run-pass").or(llc.option("passes")).is_some()
        && !llc.arguments.iter().any(is_across)
}

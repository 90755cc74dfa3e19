//! One function before and after the passes of a RUN line.

use super::one_function::treats_functions_separately;
use super::plan::Stage;
use super::short_header::with_short_header;
use super::{Function, Test, functions};
use crate::base::{Span, line_ends};
use crate::syntax::{documents, quoted};
use crate::tools::guard::{self, split_option};
use crate::tools::{Tool, parallel};

const PASS_LISTS: [&str; 2] = ["run-pass", "passes"];
const STARTS: [&str; 2] = ["start-before", "start-after"];
const STOPS: [&str; 2] = ["stop-before", "stop-after"];
/// Where to stop a pipeline that would go on to print assembly. Every target has this pass.
const LAST_COMMON_PASS: &str = "stack-frame-layout";

pub(crate) struct PassDiff {
    /// Which passes ran, in words for a title.
    pub passes: String,
    pub before: String,
    pub after: String,
}

impl Test<'_> {
    /// `passes`, a list with commas, replaces those of the RUN line. If no RUN line calls llc,
    /// `target_options` say what the target is.
    pub fn pass_diff(
        &self,
        function: &Function,
        run_line: Option<usize>,
        passes: Option<&str>,
        target_options: &[String],
    ) -> Result<PassDiff, String> {
        let mut parts = documents::split_file_parts(self.text).into_iter();
        let part = parts.rfind(|(_, part)| part.touches(function.span.start));
        let written = match (self.llc_call(run_line, part.map(|(name, _)| name))?, passes) {
            (Some(llc), _) => llc,
            (None, Some(_)) if run_line.is_none() => Stage::llc(target_options.into()),
            (None, _) => return Err("no RUN line here calls llc, so choose a pass".into()),
        };
        let mut after = written.as_filter();
        after.remove_options(&["filetype"]);
        let before = running_only(&after, "none");
        if let Some(passes) = passes {
            let refusal = |fault| format!("{} {fault}", quoted(passes));
            guard::check_argument(Tool::Llc, passes).map_err(refusal)?;
            after = running_only(&after, passes);
        }
        let passes = describe_passes(&after);
        if !PASS_LISTS.iter().chain(&STOPS).any(|name| after.option(name).is_some()) {
            after.arguments.push(format!("-stop-after={LAST_COMMON_PASS}"));
        }

        let alone = self.alone(function).filter(|_| treats_functions_separately(&after));
        let part = part.map_or(Span::new(0, self.text.len()), |(_, part)| part);
        // The empty lines keep the line numbers in llc's errors true.
        let padding = || "\n".repeat(line_ends(&self.text[..part.start as usize]));
        let source = alone.unwrap_or_else(|| padding() + &self.text[part]);
        let heading = target_line(&before, &source);
        let printed = parallel::map(&[before, after], |llc| {
            let output = self.llc_output(llc, &source)?;
            let found = functions(&output).into_iter().find(|each| each.name == function.name);
            let missing = || format!("llc printed no function {}", quoted(&function.name));
            found.map(|found| output[found.span.range()].to_owned()).ok_or_else(missing)
        });
        let (before, after) = (printed[0].as_ref()?, printed[1].as_ref()?);
        let side = |own, other| heading.clone() + &with_short_header(own, other);
        Ok(PassDiff { passes, before: side(before, after), after: side(after, before) })
    }

    /// The call on the chosen RUN line, or else the first that reads this part of the file.
    fn llc_call(&self, chosen: Option<usize>, part: Option<&str>) -> Result<Option<Stage>, String> {
        let reads_part = |stage: &Stage| {
            part.is_none_or(|name| stage.arguments.iter().any(|word| word.ends_with(name)))
        };
        let mut refusal = None;
        for index in chosen.map_or(0..self.script.run_lines.len(), |it| it..it.saturating_add(1)) {
            match self.plan(index) {
                Ok(plan) => {
                    let mut calls = plan.stages().filter(|stage| stage.tool == Tool::Llc);
                    if let Some(call) = calls.find(|call| reads_part(call)) {
                        return Ok(Some(call.clone()));
                    }
                }
                Err(reason) => refusal = refusal.or(Some(reason)),
            }
        }
        refusal.map_or(Ok(None), Err)
    }
}

/// A RUN line from which an editor learns the target of a side, and so what its numbers mean.
fn target_line(llc: &Stage, source: &str) -> String {
    let option = |name| Some(format!(" -{name}={}", llc.option(name)?));
    let options: String = ["mtriple", "march", "mcpu"].into_iter().filter_map(option).collect();
    let features = llc.arguments.iter().filter(|word| word.contains("-mattr="));
    let options = features.fold(options, |options, word| options + " " + word);
    // A function's own attributes override the options.
    let is_overridden = source.contains("\"target-cpu\"") || source.contains("\"target-features\"");
    if options.is_empty() || is_overridden {
        String::new()
    } else {
        format!("# RUN: llc{options} %s\n")
    }
}

fn running_only(llc: &Stage, passes: &str) -> Stage {
    let mut llc = llc.clone();
    llc.remove_options(&[PASS_LISTS, STARTS, STOPS].concat());
    llc.arguments.retain(|word| split_option(word).is_none_or(|(name, _)| name != "enable-new-pm"));
    llc.arguments.push(format!("-run-pass={passes}"));
    llc
}

fn describe_passes(llc: &Stage) -> String {
    let mut named = Vec::new();
    for (index, word) in llc.arguments.iter().enumerate() {
        let Some((name, attached)) = split_option(word) else { continue };
        let next = llc.arguments.get(index + 1).filter(|_| attached.is_empty());
        let value = next.map_or(attached, String::as_str);
        if PASS_LISTS.contains(&name) {
            named.push(value.to_owned());
        } else if STARTS.contains(&name) || STOPS.contains(&name) {
            named.push(format!("{} {value}", name.replace('-', " ")));
        }
    }
    if named.is_empty() { "the whole pipeline".into() } else { named.join(", ") }
}

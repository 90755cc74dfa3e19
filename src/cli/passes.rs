//! `mir-lsp passes`: the passes in a log, or in llc's pipeline for a `.ll` or `.mir` file.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use serde::Serialize;
use similar::TextDiff;

use super::flags::{Format, TargetFlags, ToolFlags};
use super::input::Input;
use super::output::{self, printable, push_json_line};
use crate::base::{LineIndex, did_you_mean, nearest};
use crate::ide::pipeline::{Pipeline, Step};
use crate::syntax::quoted;
use crate::tools::pipeline::{self, Request};
use crate::tools::process::Cancellation;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A log of llc's, a `.ll` or `.mir` file to run llc on, or - for standard input
    file: PathBuf,
    /// Show only this function
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// List only the passes that changed something
    #[arg(long)]
    changed: bool,
    /// Ignore differences that are only register numbers or slot indexes
    #[arg(long)]
    ignore_numbers: bool,
    /// Print what this pass changed. `PASS,1` is its second run, as for llc's -stop-after
    #[arg(long, value_name = "PASS", group = "instead")]
    diff: Option<String>,
    /// Print a test of this pass
    #[arg(long, value_name = "PASS", group = "instead")]
    make_test: Option<String>,
    /// Print which passes made the instruction on this line of a log, or the register in this column
    #[arg(long, value_name = "LINE[:COLUMN]", group = "instead", value_parser = line_and_column)]
    history: Option<(u32, u32)>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t, conflicts_with = "instead")]
    format: Format,
    /// More options for llc, each as one word
    #[arg(last = true, value_name = "LLC_OPTION")]
    options: Vec<String>,
    #[command(flatten)]
    tools: ToolFlags,
    #[command(flatten)]
    target: TargetFlags,
}

fn line_and_column(text: &str) -> Result<(u32, u32), &'static str> {
    let (line, column) = text.split_once(':').unwrap_or((text, "1"));
    let from_zero = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
    from_zero(line).zip(from_zero(column)).ok_or("expected a line, and perhaps a column, from 1")
}

pub(super) fn run(args: Args) -> ExitCode {
    passes(&args).map_or_else(output::fail, output::print)
}

fn passes(args: &Args) -> Result<String, String> {
    let settings = args.target.settings()?;
    let Input { name, path, text, .. } = Input::read(&args.file)?;
    let (toolbox, cancellation) = (args.tools.toolbox(path.as_deref()), Cancellation::default());
    let request =
        Request { text, settings, options: &args.options, function: args.function.as_deref() };
    let traced = pipeline::trace(request, &toolbox, &cancellation)
        .map_err(|why| format!("{name}: {why}"))?;
    traced.note.iter().for_each(output::warn);
    let pipeline = &traced.pipeline;
    let is_log = traced.compilation.is_none();
    let lists_dumps = is_log && args.diff.is_none() && args.make_test.is_none();
    let mut steps: Vec<_> =
        if lists_dumps { pipeline.all_steps().collect() } else { pipeline.steps().collect() };
    if let Some(wanted) = &args.function {
        let advice = did_you_mean(nearest(wanted, steps.iter().map(|step| step.function())));
        steps.retain(|step| step.function() == wanted);
        if steps.is_empty() {
            return Err(format!("{name} has no function named {}{advice}", quoted(wanted)));
        }
    }
    if steps.is_empty() {
        output::warn(format_args!("{name} has no dump of a machine function"));
    }

    if let Some(pass) = &args.diff {
        let diffs: String = runs_of(pass, &steps)?
            .into_iter()
            .map(|step| diff(step, args.ignore_numbers))
            .collect();
        if diffs.is_empty() {
            output::warn(format_args!("{} changed nothing", quoted(pass)));
        }
        Ok(diffs.lines().map(|line| printable(line) + "\n").collect())
    } else if let Some(pass) = &args.make_test {
        let runs = runs_of(pass, &steps)?;
        let step = *runs.iter().find(|step| step.has_changed(true)).unwrap_or(&runs[0]);
        if runs.len() > 1 {
            output::warn(format_args!(
                "this is the test of {}; `--function` and `PASS,N` choose another",
                heading(step)
            ));
        }
        let test = pipeline::make_test(&traced, step, &toolbox, &cancellation)?;
        test.notes.iter().for_each(output::warn);
        Ok(test.text)
    } else if let Some(place) = args.history {
        if !is_log {
            return Err(format!("`--history` takes a line of a log, which {name} is not"));
        }
        history(pipeline, place)
    } else {
        let llc = traced.compilation.as_ref().map(|compilation| &*compilation.llc);
        Ok(list(args, &steps, llc))
    }
}

#[derive(Serialize)]
struct JsonStep<'a> {
    function: &'a str,
    pass: Option<&'a str>,
    title: &'a str,
    line: u32,
    changed: bool,
}

fn list(args: &Args, steps: &[Step<'_>], llc: Option<&str>) -> String {
    let mut acc = String::new();
    if let Some(llc) = llc.filter(|_| args.format == Format::Text) {
        _ = writeln!(acc, "{}", printable(llc));
    }
    let mut current = None;
    for step in steps {
        let (function, line) = (step.function(), step.dump().line + 1);
        let changed = step.has_changed(args.ignore_numbers);
        if args.changed && !changed {
            continue;
        }
        if args.format == Format::Json {
            push_json_line(
                &mut acc,
                &JsonStep { function, pass: step.pass(), title: step.title(), line, changed },
            );
            continue;
        }
        if current.replace(function) != Some(function) {
            _ = writeln!(acc, "{}:", printable(function));
        }
        let line = if llc.is_none() { format!("{line:>7}") } else { String::new() };
        let (mark, pass) = (if changed { '*' } else { ' ' }, step.pass().unwrap_or("-"));
        let before = if step.dump().is_before_its_pass() { "before " } else { "" };
        _ = writeln!(
            acc,
            "{}",
            printable(&format!("{line} {mark} {pass:<36} {before}{}", step.title()))
        );
    }
    acc
}

/// `wanted` is a pass's name or title, and perhaps a comma and which of its runs. There is at least one.
fn runs_of<'p>(wanted: &str, steps: &[Step<'p>]) -> Result<Vec<Step<'p>>, String> {
    let numbered = wanted
        .rsplit_once(',')
        .and_then(|(name, number)| Some((name, number.parse::<usize>().ok()?)));
    let (name, instance) = numbered.map_or((wanted, None), |(name, number)| (name, Some(number)));
    let mut runs: Vec<_> =
        steps.iter().copied().filter(|step| step.name() == name || step.title() == name).collect();
    if runs.is_empty() {
        let advice = did_you_mean(nearest(name, steps.iter().map(|step| step.name())));
        return Err(format!("the pipeline has no pass {}{advice}", quoted(name)));
    }
    runs.retain(|step| instance.is_none_or(|instance| step.instance() == instance));
    if runs.is_empty() {
        return Err(format!("{} does not run that often; its runs count from 0", quoted(name)));
    }
    Ok(runs)
}

fn heading(step: Step<'_>) -> String {
    match step.instance() {
        0 => format!("{} on {}", step.name(), step.function()),
        instance => format!("{},{instance} on {}", step.name(), step.function()),
    }
}

fn diff(step: Step<'_>, ignores_numbers: bool) -> String {
    let sides = step.sides(ignores_numbers);
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(&*sides.before, &*sides.after);
    let heading = heading(step);
    diff.unified_diff()
        .header(&format!("before {heading}"), &format!("after {heading}"))
        .to_string()
}

fn history(pipeline: &Pipeline, (line, column): (u32, u32)) -> Result<String, String> {
    let text = &*pipeline.text;
    let index = LineIndex::new(text);
    let span =
        index.line_span(text, line).ok_or_else(|| format!("the log has no line {}", line + 1))?;
    let within =
        text[span].char_indices().nth(column as usize).map_or(span.len(), |(at, _)| at as u32);
    let history = (pipeline.history_at(span.start + within))
        .map_err(|_| format!("line {} is not an instruction of a dump", line + 1))?;
    let rows = history.events.iter().map(|event| {
        let row = format!(
            "{:>7} {}: {}",
            index.line(event.span.start) + 1,
            event.label,
            &text[event.span]
        );
        printable(&row) + "\n"
    });
    Ok(rows.collect())
}

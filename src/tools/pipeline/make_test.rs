//! Makes a test of one pass of a pipeline.

use std::borrow::Cow;

use super::{Compilation, Traced, failure, one_function};
use crate::ide::actions::Provider;
use crate::ide::pipeline::Step;
use crate::ide::pipeline::to_mir::{NewTest, to_mir};
use crate::ide::{Host, Settings};
use crate::syntax::quoted;
use crate::tools::Toolbox;
use crate::tools::llc::{self, Identity};
use crate::tools::process::Cancellation;
use crate::tools::test::{Status, Test};

/// These only choose registers. The code changes when `virtregrewriter` puts them in.
const ALLOCATORS: [&str; 2] = ["greedy", "regallocbasic"];
const REWRITER: &str = "virtregrewriter";

/// From llc's pipeline, a test that has passed. From a log, as much of one as the log allows.
pub(crate) fn make_test(
    traced: &Traced,
    step: Step<'_>,
    toolbox: &Toolbox,
    cancellation: &Cancellation,
) -> Result<NewTest, String> {
    let step = allocator_before(traced, step).unwrap_or(step);
    let passes = step.pass().map(|pass| match ALLOCATORS.contains(&pass) {
        true => format!("{pass},{REWRITER}"),
        false => pass.to_owned(),
    });
    let Some(compilation) = &traced.compilation else {
        return from_log(traced, step, passes.as_deref());
    };
    let passes =
        passes.ok_or_else(|| format!("llc has no option that names {}", quoted(step.title())))?;
    let maker = Maker { compilation, toolbox, cancellation };
    let mir = maker.stop_before(traced, step)?;
    let triple =
        mir.split_once("target triple = \"").and_then(|(_, rest)| Some(rest.split_once('"')?.0));
    let llc = Identity::of(toolbox, cancellation)?;
    let mut options = compilation.options.for_test(triple.unwrap_or(&llc.default_triple));
    options.push(format!("-run-pass={passes}"));
    let options = options.iter().map(|option| for_shell(option)).collect::<Vec<_>>().join(" ");

    // Each fallback asks less, in case the function or the pass needs what was taken away.
    let alone = one_function::keep_only(&mir, step.function());
    let mut first_failure = String::new();
    for (mir, is_verified, note) in [
        (&alone, true, None),
        (&mir, true, Some("The other functions stay, since llc fails without them.")),
        (
            &alone,
            false,
            Some("The pass's output does not pass llc's verifier, so the test does not run it."),
        ),
    ] {
        let verify = if is_verified { " -verify-machineinstrs" } else { "" };
        let text = format!("# RUN: llc {options}{verify} -o - %s | FileCheck %s\n\n{mir}");
        match maker.finish(text) {
            Ok(text) => {
                return Ok(NewTest { text, notes: note.map(String::from).into_iter().collect() });
            }
            Err(why) if first_failure.is_empty() => first_failure = why,
            Err(_) => {}
        }
    }
    Err(format!("`{passes}` cannot be tested by itself: {first_failure}"))
}

/// shlex alone would also quote `=` and `,`, which nearly every option has.
fn for_shell(option: &str) -> Cow<'_, str> {
    let is_plain =
        option.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=+,.".contains(&byte));
    if is_plain { option.into() } else { shlex::try_quote(option).unwrap_or_default() }
}

/// The rewriter cannot run without the allocator whose choices it puts in.
fn allocator_before<'p>(traced: &'p Traced, step: Step<'p>) -> Option<Step<'p>> {
    let previous = |step: &Step<'p>| traced.pipeline.step(step.dump().previous? as usize);
    let earlier =
        std::iter::successors(Some(step).filter(|step| step.pass() == Some(REWRITER)), previous);
    earlier.skip(1).find(|step| step.pass().is_some_and(|pass| ALLOCATORS.contains(&pass)))
}

fn from_log(traced: &Traced, step: Step<'_>, passes: Option<&str>) -> Result<NewTest, String> {
    let mut host = Host::new();
    let file = host.open(None, traced.pipeline.text.clone(), traced.settings.clone());
    match traced.pipeline.log.sides(step.id) {
        (Some(before), _) if passes.is_some() => to_mir(&host.snapshot(file), before, passes),
        _ => {
            let mut test = to_mir(&host.snapshot(file), step.id, None)?;
            test.notes.push(
                "The log has no dump before a named pass here, so this is the dump itself.".into(),
            );
            Ok(test)
        }
    }
}

struct Maker<'m> {
    compilation: &'m Compilation,
    toolbox: &'m Toolbox,
    cancellation: &'m Cancellation,
}

impl Maker<'_> {
    fn stop_before(&self, traced: &Traced, step: Step<'_>) -> Result<String, String> {
        let Compilation { source, options, .. } = self.compilation;
        let pass = step.name();
        let before = traced.pipeline.log.sides(step.id).0;
        let Some(before) = before.map(|before| &traced.pipeline.log.dumps[before]) else {
            return Err(format!(
                "`{pass}` reads IR rather than MIR, so its test is a `.ll` file with `-stop-after={pass}`"
            ));
        };
        let is_first = options.is_mir && before.previous.is_none();
        // llc also counts the runs that lie before its starting point. It refuses to stop at one.
        let most_skipped = if options.starts_midway() { 4 } else { 0 };
        let mut why = String::new();
        for instance in (0..=most_skipped).map(|skipped| step.instance() + skipped) {
            let options = options.for_stopping_before(pass, instance, is_first)?;
            let finished = llc::run(self.toolbox, &options, source, self.cancellation)?;
            let output = String::from_utf8_lossy(&finished.stdout);
            match failure(&finished) {
                None if output.contains("\nbody:") => return Ok(output.into_owned()),
                None => why = "it runs only because another pass needs it".into(),
                Some(failure) => why = failure,
            }
        }
        Err(format!("llc cannot stop before `{pass}`: {why}"))
    }

    /// Simplifies the test, writes its checks and runs it.
    fn finish(&self, text: String) -> Result<String, String> {
        let checked = self.with_checks(&text)?;
        let llvm = Identity::of(self.toolbox, self.cancellation)?.major_version();
        let mut host = Host::new();
        let file = host.open(None, text, Settings { llvm, ..Settings::default() });
        if let Some(simplify) = Provider::named("simplify") {
            simplify.run(&mut host, file);
        }
        self.with_checks(host.snapshot(file).text()).or(Ok(checked))
    }

    fn with_checks(&self, text: &str) -> Result<String, String> {
        let (toolbox, cancellation) = (self.toolbox, self.cancellation);
        let text = Test::new(text, None, toolbox, cancellation.clone()).update_checks(None)?.text;
        let verdict = Test::new(&text, None, toolbox, cancellation.clone()).run(None)?;
        let failure = verdict.failures.into_iter().next().map(|failure| failure.message);
        match verdict.status {
            Status::Passed => Ok(text),
            _ => Err(failure.or(verdict.reason).unwrap_or_default()),
        }
    }
}

//! The passes that a RUN line names. llc says nothing about one that is not in its pipeline.

use super::TargetChecks;
use crate::base::{declare_codes, did_you_mean, nearest};
use crate::model::{Environment, Fault, Remedy};
use crate::syntax::lit::{LlcCall, LlcOption};
use crate::syntax::quoted;
use crate::tables::{Llvm, Section, Target};

declare_codes! {
    UNKNOWN_PASS: Hint = "unknown-pass";
    WRONG_ISEL_PASS: Warning = "wrong-isel-pass";
}

const PIPELINE_LIMITS: [&str; 4] = ["start-before", "start-after", "stop-before", "stop-after"];

/// Whether the release has each pass that `-run-pass` and the pipeline's limits name.
pub(crate) fn has_all_passes(env: &Environment) -> bool {
    let lists = env
        .llc_options()
        .iter()
        .filter(|(name, _)| name == "run-pass" || PIPELINE_LIMITS.contains(&&**name));
    let mut names = lists.flat_map(|(_, list)| list.split(','));
    // A number after a limit says which run of the pass is meant.
    names.all(|name| name == "none" || name.parse::<u32>().is_ok() || env.llvm.has_pass(name))
}

/// The faults' places are spans of the file.
pub(crate) fn check(
    call: &LlcCall,
    env: &Environment,
    checks_of: impl Fn(Target) -> &'static TargetChecks,
) -> Vec<Fault> {
    // Each RUN line may have a target of its own.
    let value = |name| call.option(name).map(|option| &*option.value);
    let triple =
        value("march").and_then(|march| env.llvm.triple_for_march(march)).or(value("mtriple"));
    let Some(target) = env.llvm.target_for_triple(triple.unwrap_or(&env.choice.triple)) else {
        return Vec::new();
    };
    let check_option = |option: &LlcOption| {
        let is_limit = PIPELINE_LIMITS.contains(&&*option.name);
        let names = option.value.split(',').take(if is_limit { 1 } else { usize::MAX });
        names.filter(|_| is_limit || option.name == "run-pass").find_map(|name| {
            let respell = |right: &str| option.value.replacen(name, right, 1);
            let own = checks_of(target).isel_pass;
            // The cheap tests come first: the last one opens every target's tables.
            if name.ends_with("-isel")
                && name != own
                && name != "finalize-isel"
                && env.llvm.targets().any(|other| checks_of(other).isel_pass == name)
            {
                let message = format!(
                    "`{name}` is another target's pass, which llc ignores here; for {} use `{own}`",
                    target.name()
                );
                return Some(
                    Fault::new(WRONG_ISEL_PASS, option.span, message)
                        .fix(Remedy::Guess(respell(own))),
                )
                .filter(|_| is_limit);
            }
            let has_it = |llvm: &Llvm| llvm.has_pass(name) || llvm.has_new_pass(name);
            let is_known = name == "none"
                || name.contains('%')
                || has_it(&env.llvm)
                || (env.dialect.tried.is_some() && Llvm::bundled().iter().any(has_it));
            (!is_known && env.llvm.knows(Section::Passes)).then(|| {
                let suggestion = nearest(name, env.llvm.passes());
                let message = format!(
                    "LLVM {} has no pass {}{}",
                    env.llvm.version(),
                    quoted(name),
                    did_you_mean(suggestion)
                );
                Fault::new(UNKNOWN_PASS, option.span, message)
                    .fix(suggestion.map(|each| Remedy::Guess(respell(each.name))))
            })
        })
    };
    let with_fix = |option: &LlcOption| {
        let fault = check_option(option)?;
        Some(if option.is_verbatim() { fault } else { fault.fix(None) })
    };
    call.options.iter().filter_map(with_fix).collect()
}

//! A function with no body that a RUN line hands to instruction selection. llc infers `noVRegs` and
//! `noPhis` from the empty body, and they stay set while selection makes both.

use super::TargetChecks;
use crate::base::declare_codes;
use crate::model::{Environment, Fault, Function, Place, Remedy};
use crate::syntax::ir::Local;

declare_codes! {
    EMPTY_BEFORE_SELECTION: Warning = "empty-before-selection";
}

/// Passes on IR that are in the pipeline of nearly every target.
const BEFORE_SELECTION: [&str; 14] = [
    "pre-isel-intrinsic-lowering",
    "atomic-expand",
    "loop-reduce",
    "mergeicmps",
    "expand-memcmp",
    "gc-lowering",
    "unreachableblockelim",
    "consthoist",
    "expand-reductions",
    "interleaved-access",
    "codegenprepare",
    "dwarf-eh-prepare",
    "safe-stack",
    "stack-protector",
];

pub(super) fn check(function: &Function, target: &TargetChecks) -> Option<Fault> {
    if !function.blocks.is_empty() || !function.properties.no_vregs || !function.header_is_resolved
    {
        return None;
    }
    let ir = function.ir.as_ref()?;
    let has_values = ir.named.values().chain(&ir.unnamed).any(|local| *local != Local::Block);
    let message = "with no body, llc takes this function to have no virtual registers or PHIs, but \
                   the RUN line has instruction selection make them";
    (has_values && runs_selection(&function.env, target)).then(|| {
        Fault::new(EMPTY_BEFORE_SELECTION, Place::Key("noVRegs"), message)
            .fix(Remedy::PrepareForSelection)
    })
}

/// Where that is not certain, the answer is no.
fn runs_selection(env: &Environment, target: &TargetChecks) -> bool {
    let selects = |pass: &str| {
        matches!(pass, "irtranslator" | "ir-translator")
            || (pass == target.isel_pass && pass != "finalize-isel")
    };
    let is_earlier = |pass: &str| BEFORE_SELECTION.contains(&pass);
    if let Some(list) = env.llc_option("run-pass").or(env.llc_option("passes")) {
        return list.split([',', '(', ')']).any(selects);
    }
    let is_not_later = |pass: &str| is_earlier(pass) || selects(pass);
    env.choice.llc_options.is_some()
        && !env.may_have_option("print-pipeline-passes")
        && env.llc_option("start-before").is_none_or(is_not_later)
        && env.llc_option("start-after").is_none_or(is_earlier)
        && !env.llc_option("stop-before").is_some_and(is_not_later)
        && !env.llc_option("stop-after").is_some_and(is_earlier)
}

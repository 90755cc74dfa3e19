//! Whether a RUN line takes virtual registers into a pass that cannot cope with them. Where the
//! order of the passes is not certain, the answer is no.

use crate::checks::TargetChecks;
use crate::model::Environment;

pub(in crate::checks) struct Reached {
    pub pass: String,
    /// The option that leads there.
    pub option: &'static str,
}

pub(in crate::checks) fn needs_allocation(
    env: &Environment,
    target: &TargetChecks,
) -> Option<Reached> {
    in_list(env, target, "run-pass")
        .or_else(|| in_list(env, target, "passes"))
        .or_else(|| in_pipeline(env, target, "start-before"))
        .or_else(|| in_pipeline(env, target, "start-after"))
}

/// The passes that crash on a virtual copy, or miscompile it.
fn breaks(pass: &str, target: &TargetChecks) -> bool {
    match pass {
        "postrapseudos" | "post-ra-pseudos" | "machine-cp" | PRINTER => true,
        _ => {
            target.passes_needing_allocation.contains(&pass)
                || pass.ends_with("-execution-domain-fix")
        }
    }
}

/// The passes after which a virtual copy may be gone.
fn may_mend(pass: &str, target: &TargetChecks) -> bool {
    match pass {
        "virtregrewriter" | "virt-reg-rewriter" | "regallocfast" => true,
        "register-coalescer" | "dead-mi-elimination" | "peephole-opt" | "machine-cse" => true,
        "prologepilog" | "prolog-epilog" => target.scavenges_registers,
        _ => false,
    }
}

fn first_breaking<'e>(
    target: &TargetChecks,
    passes: impl Iterator<Item = &'e str>,
) -> Option<&'e str> {
    passes.take_while(|pass| !may_mend(pass, target)).find(|pass| breaks(pass, target))
}

fn in_list(env: &Environment, target: &TargetChecks, option: &'static str) -> Option<Reached> {
    let lists = env.llc_options().iter().filter(|each| each.0 == option);
    // `require<name>` and the like only mention a pass.
    let names = lists.flat_map(|list| list.1.split([',', '(', ')']));
    let passes = names.filter_map(|name| name.split('<').next());
    Some(Reached { pass: first_breaking(target, passes)?.into(), option })
}

const PRINTER: &str = "asm-printer";

/// The end of every target's pipeline, with whether `-O0` has each pass.
const AFTER_ALLOCATION: [(&str, bool); 26] = [
    ("virtregrewriter", false),
    ("stack-slot-coloring", false),
    ("machine-cp", false),
    ("machinelicm", false),
    ("removeredundantdebugvalues", true),
    ("fixup-statepoint-caller-saved", true),
    ("postra-machine-sink", false),
    ("shrink-wrap", false),
    ("prologepilog", true),
    ("machine-latecleanup", false),
    ("branch-folder", false),
    ("tailduplication", false),
    ("machine-cp", false),
    ("postrapseudos", true),
    ("kcfi", true),
    ("gc-analysis", true),
    ("block-placement", false),
    ("fentry-insert", true),
    ("xray-instrumentation", true),
    ("patchable-function", true),
    ("funclet-layout", true),
    ("remove-loads-into-fake-uses", true),
    ("stackmap-liveness", true),
    ("livedebugvalues", true),
    ("machine-sanmd", true),
    (PRINTER, true),
];

fn in_pipeline(env: &Environment, target: &TargetChecks, option: &'static str) -> Option<Reached> {
    let is_optimising = env.llc_option("O0").is_none() && env.llc_option("O") != Some("0");
    let runs = |&(_, at_o0): &(&str, bool)| at_o0 || is_optimising;
    let boundary = |option: &str, value: &str| {
        let (name, instance) = value.split_once(',').unwrap_or((value, "0"));
        let name = if name == "prolog-epilog" { "prologepilog" } else { name };
        let earlier = if name == "virtregrewriter" { target.allocation_rounds - 1 } else { 0 };
        let named =
            AFTER_ALLOCATION.iter().enumerate().filter(|(_, pass)| pass.0 == name && runs(pass));
        let nth = instance.parse::<usize>().ok()?.checked_sub(earlier)?;
        Some(named.map(|(position, _)| position).nth(nth)? + usize::from(option.ends_with("after")))
    };
    let start = boundary(option, env.llc_option(option)?)?;
    let stop = ["stop-before", "stop-after"]
        .into_iter()
        .find_map(|stop| Some((stop, env.llc_option(stop)?)));
    let end = stop.map_or(Some(AFTER_ALLOCATION.len()), |(stop, value)| boundary(stop, value))?;
    let passes =
        AFTER_ALLOCATION.get(start..end)?.iter().filter(|pass| runs(pass)).map(|pass| pass.0);
    Some(Reached { pass: first_breaking(target, passes)?.into(), option })
}

use super::divergence::SOURCES;
use crate::analysis::loops::Loops;
use crate::analysis::uniformity::{Inputs, Uniformity};
use crate::analysis::{Cfg, Dominators, Uses};
use crate::db::Settings;
use crate::ide::Host;

/// The verdict on register `name`, with its basis and reason.
fn verdict(text: &str, name: &str) -> String {
    let mut host = Host::new();
    let file = host.open(None, text.into(), Settings::default());
    let snapshot = host.snapshot(file);
    let (function, vreg) = (snapshot.functions().map(|view| view.function))
        .find_map(|it| Some((it, it.vregs.indices().find(|&vreg| it.vreg_name(vreg) == name)?)))
        .unwrap();
    let (cfg, count) = (&Cfg::new(function), function.blocks.len());
    let (dominators, loops) = (&Dominators::new(cfg, count), &Loops::new(cfg, count));
    let inputs = Inputs { sources: &SOURCES, cfg, dominators, loops, uses: &Uses::new(function) };
    let fact = Uniformity::new(function, inputs).fact(function, vreg, &SOURCES).unwrap();
    format!("{} ({}): {}", fact.value, fact.basis.name(), fact.reason)
}

fn function(body: &str) -> String {
    format!("# RUN: llc -mtriple=amdgcn %s\n---\nname: f\nbody: |\n  bb.0:\n    {body}\n")
}

#[test]
fn reasons_lead_to_where_divergence_began() {
    let text = include_str!("../../../fixtures/uniformity/control.mir");
    for (name, expected) in [
        ("%test", "depends on `%lane`, copied from `$vgpr0`"),
        ("%mixed", "chosen where paths from the divergent branch in `%bb.0` meet"),
        (
            "%late",
            "made from `%next` after lanes leave the cycle at `%bb.1` in different iterations",
        ),
        (
            "%left",
            "defined in the irreducible cycle at `%bb.2`, where the divergent branch in `%bb.0` \
             puts lanes out of step",
        ),
    ] {
        assert_eq!(verdict(text, name), format!("divergent (deduced): {expected}"));
    }
    assert_eq!(verdict(text, "%same"), "uniform (deduced): its only value is `%one`");
}

#[test]
fn outside_ssa_form_the_guilty_definition_is_named_in_a_guess() {
    let text = function("%0:vgpr_32 = IMPLICIT_DEF\n    %0:vgpr_32 = COPY $vgpr1");
    let expected = "divergent (guessed): copied from `$vgpr1` (the function is not in SSA form)";
    assert_eq!(verdict(&text, "%0"), expected);
}

#[test]
fn a_half_typed_line_makes_verdicts_guesses() {
    let text = function("%0:_(s32) = G_CONSTANT i32 0\n    %1:_(s32) = G_ADD %0, (");
    assert!(verdict(&text, "%0").starts_with("uniform (guessed)"));
}

#[test]
fn branches_too_costly_to_follow_are_assumed_to_diverge() {
    const EXITS: usize = 2_000;
    let mut body = "%c:_(s1) = COPY $vgpr0\n".to_owned();
    let mut inputs = Vec::new();
    for block in 1..=EXITS {
        body += &format!("  bb.{block}:\n    %{block}:_(s32) = G_CONSTANT i32 {block}\n");
        body += &format!("    G_BRCOND %c, %bb.{}\n", EXITS + 1);
        inputs.push(format!("%{block}, %bb.{block}"));
    }
    body += &format!("  bb.{}:\n    %last:_(s32) = G_PHI {}", EXITS + 1, inputs.join(", "));
    assert!(verdict(&function(&body), "%last").starts_with("divergent (guessed)"));
}

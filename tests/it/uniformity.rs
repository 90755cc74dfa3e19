//! Uniformity, against the fixtures' comments and llc, and the `fold-phis` action.

use serde_json::json;

use crate::banks::{Facts, annotated, differences, inspected};
use crate::support::lsp::{Client, range_of};
use crate::support::{
    Finished, assert_none, check, files_under, llc, llc_load, mir_lsp, read, target_flags,
};

fn fixtures() -> impl Iterator<Item = String> {
    files_under("fixtures/uniformity", "mir").into_iter().map(|path| read(&path))
}

#[test]
fn verdicts_are_those_in_the_comments() {
    for mir in fixtures() {
        assert_none(&differences(&annotated(&mir), &inspected(&mir, "uniformity")));
    }
}

#[test]
fn other_targets_have_no_verdicts() {
    let verdicts = inspected(&diamond("", "", ""), "uniformity");
    assert_eq!(verdicts.into_values().collect::<Vec<_>>(), ["nothing"; 2]);
}

#[test]
#[ignore = "needs llc-22"]
fn verdicts_are_what_llc_prints() {
    for mir in fixtures().chain([random_functions(400)]) {
        let options = vec!["-x=mir".into(), "-run-pass=print-machine-uniformity".into()];
        let finished = llc(&[target_flags(&mir), options].concat(), &mir);
        assert!(finished.succeeded(), "{}", finished.stderr);
        let ours = inspected(&mir, "uniformity");
        let printed = |(function, register): &(String, String)| {
            let (_, report) = finished.stderr.split_once(&format!("@{function}\n")).unwrap();
            let report = report.split("MachineUniformityInfo").next().unwrap();
            if report.contains(&format!("DIVERGENT: {register}: ")) {
                "divergent"
            } else {
                "uniform"
            }
        };
        let theirs: Facts = ours.keys().map(|key| (key.clone(), printed(key).into())).collect();
        assert!(theirs.values().any(|verdict| verdict == "divergent"));
        assert_none(&differences(&theirs, &ours));
    }
}

/// Functions with arbitrary control flow, irreducible as often as not, and a few divergent branches.
fn random_functions(count: usize) -> String {
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let mut mir = String::from("# RUN: llc -mtriple=amdgcn -mcpu=gfx1010 %s\n");
    for function in 0..count {
        let last = 3 + below(8);
        // Each block but the last goes on to the next, and may branch to its target.
        let targets: Vec<_> = (0..last).map(|_| 1 + below(last)).collect();
        mir += &format!("---\nname: f{function}\ntracksRegLiveness: true\nbody: |\n");
        for block in 0..=last {
            let mut lines = Vec::new();
            if block == 0 {
                lines.push("%lane:_(s32) = COPY undef $vgpr0".into());
                lines.push("%divergent:_(s1) = G_TRUNC %lane".into());
                lines.push("%uniform:_(s1) = G_CONSTANT i1 true".into());
            } else {
                let sources = (0..last).filter(|&from| from + 1 == block || targets[from] == block);
                let inputs: Vec<_> = sources.map(|from| format!("%k{from}, %bb.{from}")).collect();
                lines.push(format!("%phi{block}:_(s32) = G_PHI {}", inputs.join(", ")));
            }
            lines.push(format!("%k{block}:_(s32) = G_CONSTANT i32 {block}"));
            if let Some(target) = targets.get(block) {
                let condition = if below(5) == 0 { "divergent" } else { "uniform" };
                lines.push(format!("G_BRCOND %{condition}, %bb.{target}"));
            }
            mir += &format!("  bb.{block}:\n    {}\n", lines.join("\n    "));
        }
    }
    mir
}

/// A function in which `%x` and `%y` are defined on entry, and `bb.1` may be skipped.
fn diamond(entry: &str, side: &str, join: &str) -> String {
    let indent = |lines: &str| -> String {
        lines.lines().map(|line| format!("    {}\n", line.trim())).collect()
    };
    let (entry, side, join) = (indent(entry), indent(side), indent(join));
    format!(
        "# RUN: llc -mtriple=aarch64 %s\n---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:
    liveins: $w0
    %x:gpr32 = COPY $w0
    %y:gpr32 = COPY $w0\n{entry}    CBZW %y, %bb.2\n  bb.1:\n{side}  bb.2:\n{join}"
    )
}

/// A diamond whose `registers` are `%0`, and `%1` with this preferred register.
fn listing(preferred: &str, join: &str) -> String {
    let second = format!("{{ id: 1, class: gpr32, preferred-register: '{preferred}' }}");
    let list = format!("registers: [{{ id: 0, class: gpr32 }}, {second}]\nbody:");
    diamond("", "", join).replace("body:", &list)
}

fn fold(mir: &str) -> Finished {
    let finished = mir_lsp(&["fix", "--apply=fold-phis", "-"], mir);
    assert!(finished.succeeded(), "{}", finished.stderr);
    finished
}

/// Each text, and what folding makes of it.
fn foldings() -> Vec<(String, String)> {
    let generic = "%a:_(s32) = G_CONSTANT i32 1 \n %u:_(s32) = G_IMPLICIT_DEF";
    vec![
        // Comments stay, and the value is no longer killed early.
        (
            diamond(
                "",
                "$w1 = COPY killed %x",
                "%p:gpr32 = PHI %x, %bb.0, %x, %bb.1 ; why \n $w0 = COPY killed %p",
            ),
            diamond("", "$w1 = COPY %x", "; why \n $w0 = COPY %x"),
        ),
        (
            diamond(generic, "", "%p:_(s32) = G_PHI %u, %bb.0, %a, %bb.1 \n $w0 = COPY %p(s32)"),
            diamond(generic, "", "$w0 = COPY %a(s32)"),
        ),
        // Folding the first leaves the second with one value, of a narrower class.
        (
            diamond(
                "",
                "%p:gpr32 = PHI %x, %bb.0",
                "%q:gpr32all = PHI %x, %bb.0, %p, %bb.1 \n $w0 = COPY %q",
            ),
            diamond("", "", "$w0 = COPY %x"),
        ),
        (listing("", "%0 = PHI %x, %bb.0, %x, %bb.1 \n %1 = COPY %0"), listing("", "%1 = COPY %x")),
    ]
}

#[test]
fn folding_replaces_a_phi_by_its_value() {
    for (before, after) in foldings() {
        assert_eq!(fold(&before).stdout, after);
        assert_eq!(fold(&before.replace('\n', "\r\n")).stdout, after.replace('\n', "\r\n"));
        assert_eq!(check(&[], &after), []);
    }
}

#[test]
#[ignore = "needs llc-22"]
fn llc_accepts_folded_phis() {
    for mir in
        foldings().into_iter().map(|(_, after)| after).chain([fold(&random_functions(50)).stdout])
    {
        let finished = llc_load(&mir);
        assert!(finished.succeeded(), "{}", finished.stderr);
    }
}

#[test]
fn folding_says_why_it_declines() {
    let (undefined, late) = ("%u:_(s32) = G_IMPLICIT_DEF", "%a:_(s32) = G_CONSTANT i32 1");
    let wide = "%w:gpr64 = IMPLICIT_DEF";
    for (mir, reason) in [
        (diamond(undefined, late, "%p:_(s32) = G_PHI %u, %bb.0, %a, %bb.1"), "does not dominate"),
        (diamond("", "", "%p:fpr32 = PHI %x, %bb.0, %x, %bb.1"), "differ in class"),
        (diamond(wide, "", "%p:gpr32 = PHI %w.sub_32, %bb.0, %w.sub_32, %bb.1"), "only a part"),
        (diamond("", "", "%p:gpr32 = PHI %x, %bb.0"), "not the predecessors"),
        (listing("%0", "%0 = PHI %x, %bb.0, %x, %bb.1"), "outside the body"),
        (diamond("", "", "%p:gpr32 = PHI %x, %bb.0, %x, %bb.1, debug-instr-number 1"), "debug"),
    ] {
        let finished = fold(&mir);
        assert_eq!(finished.stdout, mir);
        assert!(finished.stderr.contains(reason), "{}", finished.stderr);
    }
}

#[test]
fn folding_ignores_a_phi_with_two_values() {
    let mir = diamond("", "", "%p:gpr32 = PHI %x, %bb.0, %y, %bb.1");
    let finished = fold(&mir);
    assert_eq!((finished.stdout, &*finished.stderr), (mir, ""));
}

#[test]
fn the_editor_offers_to_fold_the_phi_at_the_cursor() {
    let mir = diamond(
        "",
        "",
        "%p:gpr32 = PHI %x, %bb.0, %x, %bb.1 \n %q:fpr32 = PHI %y, %bb.0, %y, %bb.1",
    );
    let (mut client, uri) = (Client::start(), "file:///phis.mir");
    client.open(uri, &mir);
    let mut folds_at = |piece| {
        let (range, context) = (range_of(&mir, piece), json!({"diagnostics": []}));
        let params = json!({"textDocument": {"uri": uri}, "range": range, "context": context});
        let mut actions =
            client.request("textDocument/codeAction", params).as_array().unwrap().clone();
        actions.retain(|action| action["title"].as_str().unwrap().contains("this phi"));
        actions
    };
    let offered = &folds_at("%p")[0];
    assert_eq!(offered["title"], "Replace this phi by %x");
    assert_eq!(offered["kind"], "quickfix");
    assert!(folds_at("%q")[0]["disabled"]["reason"].as_str().unwrap().contains("differ in class"));
    assert!(folds_at("CBZW").is_empty());
}

//! `simplify` and `compact-registers` drop nothing that a pass or a CHECK line reads.

use super::{assembly, case, fix, offers, stopped};
use crate::support::{files_under, read, repository, target_flags};

#[test]
fn what_a_pass_or_a_check_line_reads_stays() {
    for name in
        ["simplify-check-blockname.mir", "simplify-memory-operands.mir", "no-final-newline.mir"]
    {
        assert_eq!(fix("simplify", &case(name)).stdout, case(name));
    }
    let lower_case = case("simplify-check-blockname.mir")
        .replace("# CHECK:", "# names:")
        .replace("FileCheck", "FileCheck -check-prefix=names");
    assert_eq!(fix("simplify", &lower_case).stdout, lower_case);
}

#[test]
fn a_module_like_the_default_one_goes() {
    let text = case("simplify-check-blockname.mir")
        .replace("# CHECK:", "# Once")
        .replace(" | FileCheck %s", "");
    let simple = fix("simplify", &text).stdout;
    assert!(!simple.contains("define") && simple.contains("  bb.0:\n"), "{simple}");
    for (old, new) in
        [("@f()", "@f(i32 %x)"), ("@f()", "@f() nounwind"), ("define", "define internal")]
    {
        let text = text.replace(old, new);
        assert_eq!(fix("simplify", &text).stdout, text);
    }
}

#[test]
fn removing_any_other_module_is_a_guess() {
    let text = case("simplify-memory-operands.mir");
    let offered = offers(&text, "name: f", "refactor");
    let offer = offered.iter().find(|offer| !offer.result.contains("%ir.p")).unwrap();
    assert!(offer.is_marked_as_guess(), "{offer:#?}");
    assert_eq!(fix("strip-ir", &text).stdout, offer.result);
}

#[test]
fn no_action_edits_a_folded_body() {
    let text = case("simplify-folded-body.mir").replace("; CHECK: ADDWrr", "");
    for action in ["simplify", "strip-ir", "compact-registers"] {
        let finished = fix(action, &text);
        assert_eq!(finished.stdout, text);
        assert!(finished.stderr.contains("`body: >`"), "{}", finished.stderr);
    }
}

#[test]
#[ignore = "needs llc-22"]
fn llc_emits_the_same_assembly_after_each_clean_up() {
    const POINT: &str = "after=finalize-isel";
    let cases = files_under("tests/it/edits/cases", "ll").into_iter().map(|path| read(&path));
    let mut dumps: Vec<_> =
        cases.map(|source| stopped(&source, &target_flags(&source), POINT)).collect();
    for name in ["arithmetic", "control"] {
        let source = read(&repository(&format!("fixtures/ir/{name}.ll")));
        let flags = ["x86_64", "aarch64", "riscv64"].map(|triple| [format!("-mtriple={triple}")]);
        dumps.extend(flags.iter().map(|flags| stopped(&source, flags, POINT)));
    }
    for raw in dumps {
        let simple = fix("simplify", &raw).stdout;
        let compact = fix("compact-registers", &simple).stdout;
        assert!(3 * simple.len() < 2 * raw.len(), "{simple}");
        let compile = |mir| assembly(mir, &format!("-start-{POINT}"));
        let expected = compile(&raw);
        assert_eq!(compile(&simple), expected, "{simple}");
        assert_eq!(compile(&compact), expected, "{compact}");
    }
}

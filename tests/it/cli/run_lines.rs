//! Diagnostics under each of a test's RUN lines.

use crate::support::{Diagnostic, check, mir_lsp};

/// It reads two scalar registers, which gfx1010 allows and gfx900 does not.
const TWO_SCALARS: &str = "---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $sgpr0, $sgpr1
    $vgpr0 = V_ADD_F32_e64 0, $sgpr0, 0, $sgpr1, 0, 0, implicit $mode, implicit $exec
...
";

/// In `script`, `NEW` and `OLD` stand for llc on the two processors.
fn test(script: &str, mir: &str) -> String {
    let script = script
        .replace("NEW", "llc -mtriple=amdgcn -mcpu=gfx1010")
        .replace("OLD", "llc -mtriple=amdgcn -mcpu=gfx900");
    script.lines().map(|line| format!("# {line}\n")).collect::<String>() + mir
}

#[track_caller]
fn only(text: &str) -> Diagnostic {
    let found = check(&[], text);
    let [only] = &found[..] else { panic!("{text}\n{found:#?}") };
    only.clone()
}

#[test]
fn a_fault_names_its_run_lines_unless_all_have_it() {
    for (script, run_lines, expected) in [
        ("RUN: NEW %s\nRUN: OLD %s", Some(vec![2]), false),
        ("RUN: OLD %s\nRUN: OLD -O0 %s\nRUN: OLD -mcpu=gfx906 %s", None, false),
        (
            "RUN: rm -f %t\nRUN: OLD %s -o %t\nRUN: NEW %t\nRUN: NEW %s\nRUN: OLD %s",
            Some(vec![1, 3]),
            false,
        ),
        ("RUN: NEW %s\nRUN: not OLD %s", Some(vec![2]), true),
        ("RUN: not OLD %s\nRUN: OLD %s", None, false),
        ("XFAIL: *\nRUN: NEW %s\nRUN: OLD %s", Some(vec![2]), true),
        ("RUN: NEW %s\nRUN: %if a %{ NEW %} %else %{ OLD %} %s", Some(vec![2]), false),
        (
            "DEFINE: %{llc} = NEW %s\nRUN: %{llc}\nREDEFINE: %{llc} = OLD %s\nRUN: %{llc}",
            Some(vec![2]),
            false,
        ),
        ("RUN: NEW %/s\nRUN: cp %s %t.mir && OLD %t.mir", Some(vec![2]), false),
        ("RUN: llvm-reduce -mtriple=amdgcn -mcpu=gfx900 --test FileCheck %s", None, false),
    ] {
        let text = test(script, TWO_SCALARS);
        let found = only(&text);
        assert_eq!(
            (&*found.code, &found.run_lines, found.expected),
            ("constant-bus", &run_lines, expected),
            "{script}"
        );
        assert_eq!(found.message.contains("under RUN line"), run_lines.is_some(), "{script}");
        assert_eq!(mir_lsp(&["check", "-"], &text).succeeded(), expected, "{script}");
    }
    assert_eq!(check(&[], test("RUN: NEW %s\nEND.\nRUN: OLD %s", TWO_SCALARS)), []);
    assert_eq!(check(&["--cpu=gfx1010"], test("RUN: NEW %s\nRUN: OLD %s", TWO_SCALARS)), []);
}

#[test]
fn each_run_line_has_its_own_passes() {
    let script = "RUN: llc -mtriple=riscv64 -run-pass=none %s\nRUN: llc -mtriple=riscv64 -run-pass=postrapseudos %s";
    let found = only(&test(script, "name: f\nbody: |\n  bb.0:\n    %0:gpr = COPY $x0\n"));
    assert_eq!((&*found.code, found.run_lines), ("virtual-register-as-physical", Some(vec![2])));
    assert!(found.related.iter().all(|related| related.line == 2), "{:?}", found.related);
}

/// RUN lines for one triple share the reading of a function, unless it depends on more than that.
#[test]
fn what_llc_reads_differently_is_read_again() {
    let body =
        |line: &str| format!("name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    {line}\n");
    let call_site = "name: f\ncallSites:\n  - { bb: 0, offset: 0, fwdArgRegs: [] }\nbody: |\n  bb.0:\n    CALL64r undef $rax, implicit $rsp, implicit $ssp\n";
    let condition = body(
        "liveins: $vcc_lo\n    $vgpr0 = V_CNDMASK_B32_e32 0, undef $vgpr1, implicit $vcc, implicit $exec\n    S_NOP 0, implicit killed $vcc_lo\n    $vcc_hi = S_MOV_B32 0\n    $vgpr0 = V_CNDMASK_B32_e32 0, undef $vgpr1, implicit $vcc, implicit $exec",
    );
    for (good, bad, mir) in [
        ("llc -mtriple=x86_64 -emit-call-site-info", "llc -mtriple=x86_64", call_site.into()),
        ("OLD", "NEW", condition),
        ("NEW", "OLD", body("S_WAITCNT .Lgkmcnt_20")),
    ] {
        for (first, second, faulty) in [(good, bad, 2), (bad, good, 1)] {
            let found = only(&test(&format!("RUN: {first} %s\nRUN: {second} %s"), &mir));
            assert_eq!(found.run_lines, Some(vec![faulty]), "{found}");
        }
    }
}

#[test]
fn a_mistyped_triple_gets_the_nearest_name() {
    const BODY: &str = "name: f\nbody: |\n  bb.0:\n";
    for (option, meant) in [
        ("-mtriple=aarch46-linux-gnu", "`aarch64-linux-gnu`"),
        ("-mtriple=x86-64-linux", "`x86_64-linux`"),
        ("-mtriple=riscv", "`riscv64`"),
        ("-mtriple=thmubv7m-none-eabi", "`thumbv7m-none-eabi`"),
        ("-march=hexagn", "`hexagon`"),
    ] {
        let found = only(&test(&format!("RUN: OLD %s\nRUN: llc {option} %s"), BODY));
        assert_eq!((&*found.code, found.line), ("misspelt-triple", 2), "{found}");
        assert!(found.message.contains(meant), "{found}");
    }
    let module = format!(
        "--- |\n  target triple = \"ricsv64\"\n  define void @f() {{ ret void }}\n...\n---\n{BODY}"
    );
    assert_eq!((&*only(&module).code, only(&module).line), ("misspelt-triple", 2));
    for other in ["toy", "arc", "csky-linux"] {
        assert_eq!(
            only(&test(&format!("RUN: llc -mtriple={other} %s"), BODY)).code,
            "unknown-target"
        );
    }
}

#[test]
fn parts_that_cat_joins_are_read_together() {
    let script = "RUN: split-file %s %t\nRUN: cd %t\n\
        RUN: cat module.mir user.mir | llc -mtriple=x86_64 -x mir\n\
        RUN: cat start.mir end.mir | llc -mtriple=x86_64 -x mir";
    let parts = "\
#--- module.mir
--- |
  @g = global i32 0
  define void @f() { ret void }
...
#--- user.mir
---
name: f
body: |
  bb.0:
    $rax = MOV64ri @g
    $rax = MOV64ri @missing
...
#--- start.mir
---
name: halves
body: |
  bb.0:
    JMP_1 %bb.1
#--- end.mir
  bb.1:
    RET64
...
";
    let found = only(&test(script, parts));
    assert!(found.is_error() && found.message.contains("@missing"), "{found}");
}

#[test]
fn run_lines_beyond_the_limit_get_a_note() {
    let script: String = (0..100).map(|index| format!("RUN: NEW -option={index} %s\n")).collect();
    let found = only(&test(&script, TWO_SCALARS));
    assert_eq!((&*found.code, found.line), ("limit-reached", 65));
}

#[test]
fn check_lines_are_silent_where_lit_may_supply_more() {
    let mir = "name: f\nbody: |\n  bb.0:\n    ; A-NEXT: [[X]]\n    ; B-NEXT: y\n";
    assert!(only(&test("RUN: NEW %s", mir)).message.contains("no RUN line runs FileCheck"));
    for checker in ["FileCheck %s --check-prefix=%{prefix}", "%filecheck %s", "sh %S/check.sh"] {
        assert_eq!(check(&[], test(&format!("RUN: NEW %s | {checker}"), mir)), [], "{checker}");
    }
}

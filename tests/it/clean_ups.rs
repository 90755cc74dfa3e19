//! What `compact-registers`, `simplify` and `strip-ir` write. `edits::simplifying` asks llc.

use crate::support::{Finished, mir_lsp};

fn fix(action: &str, text: &str) -> Finished {
    mir_lsp(&["fix", "--apply", action, "-"], text)
}

/// The action gives `after`, and then has nothing more to do.
#[track_caller]
fn check(action: &str, before: &str, after: &str) {
    assert_eq!(fix(action, before).stdout, after);
    assert_eq!(fix(action, after).stdout, after);
}

#[track_caller]
fn check_declined(action: &str, text: &str, reason: &str) {
    let run = fix(action, text);
    assert_eq!(run.stdout, text);
    assert!(run.stderr.contains(reason), "{}", run.stderr);
}

const HEAD: &str = "# RUN: llc -mtriple=riscv64 -run-pass=none %s\n---\nname: f\n";

#[test]
fn compacting_renumbers_every_mention() {
    let text = |first: &str, second: &str, entry: &str, exit: &str| {
        format!(
            "{HEAD}liveins:\n  - {{ reg: '$x10', virtual-reg: '%{first}' }}\njumpTable:\n  kind: inline\n  entries:\n    - id: 0\n      blocks: [ '%bb.{exit}' ]\nbody: |
  bb.{entry}.entry:
    successors: %bb.{exit}(1)
    %{first}:gpr = COPY $x10 ; stays %40
    %name:gpr = ADDI %{first}, 40
  bb.{exit}:
    %{second}:gpr = ADD %{first}, %name
"
        )
    };
    check("compact-registers", &text("40", "7", "9", "3"), &text("0", "1", "0", "1"));
}

#[test]
fn comments_within_what_goes_are_kept() {
    let body = |lines: &str| format!("{HEAD}body: |\n  bb.0:\n    {lines}\n");
    check(
        "lower-copies",
        &body("$x5 = COPY /* one\n      two */ $x5 /* three\n      four */"),
        &body("; /* one\n    ; two */\n     /* three\n      four */"),
    );
    check("simplify", &body("successors: /* why */ %bb.1\n  bb.1:"), &body("; /* why */\n  bb.1:"));
    let defined = "%0:gpr = IMPLICIT_DEF\n  bb.1:\n    ";
    check(
        "fold-phis",
        &body(&format!("{defined}%1:gpr = PHI /* why */ %0, %bb.0")),
        &body(&format!("{defined}; /* why */")),
    );
    let module = "--- | # why\n  define void @f() { ret void }\n...\n---";
    let plain = body("PseudoRET");
    check("simplify", &plain.replace("---", module), &plain.replace("---", "# why\n---"));
}

#[test]
fn compacting_follows_a_line_through_its_comments() {
    let text = |number: u32| {
        format!(
            "{HEAD}body: |
  bb.0:
    %{number}:gpr = ADDI $x0, 1
    $x10 = COPY /* not
      %5; but */ %{number}
"
        )
    };
    check("compact-registers", &text(5), &text(0));
}

const LISTED: &str =
    "registers:\n  - { id: 0, class: gpr }\n  - { id: 1, class: gprc }\nbody: |\n  bb.0:\n";

#[test]
fn compacting_sorts_the_list_and_updates_checks() {
    check(
        "compact-registers",
        &format!(
            "{HEAD}{LISTED}    ; CHECK: %1:gprc = ADDI\n    %1 = ADDI $x0, 1\n    %0 = ADDI %1, 2\n"
        ),
        &format!(
            "{HEAD}registers:\n  - {{ id: 0, class: gprc }}\n  - {{ id: 1, class: gpr }}\nbody: |\n  bb.0:\n    ; CHECK: %0:gprc = ADDI\n    %0 = ADDI $x0, 1\n    %1 = ADDI %0, 2\n"
        ),
    );
}

#[test]
fn compacting_does_not_sort_a_list_that_check_lines_match() {
    let head = format!("{HEAD}# CHECK: id: 0, class: gpr,\n# CHECK-NEXT: id: 1, class: gprc\n");
    let renumbered = LISTED.replace("id: 1", "id: 0").replacen("id: 0", "id: 1", 1);
    check(
        "compact-registers",
        &format!("{head}{LISTED}    %1 = ADDI $x0, 1\n    %0 = ADDI %1, 2\n"),
        &format!("{head}{renumbered}    %0 = ADDI $x0, 1\n    %1 = ADDI %0, 2\n"),
    );
}

#[test]
fn compacting_declines_where_a_check_could_mean_either_number() {
    check_declined(
        "compact-registers",
        &format!("{HEAD}body: |\n  bb.0:\n    ; CHECK: %5:gpr\n    %5:gpr = ADDI $x0, 1\n"),
        "names `%5`",
    );
}

const RAW: &str = r#"--- |
  ; ModuleID = 'x.ll'
  target triple = "riscv64"
  ; Written by hand.
  define void @f(ptr addrspace(1) %p) #0 {
  entry:
    %slot = alloca i32
    br label %exit
  exit:  ; preds = %entry
    ret void
  }
  attributes #0 = { nounwind "target-cpu"="sifive-u74" }
  !0 = !{}
...
---
name:            f
legalized:       false # a remark
tracksRegLiveness: true
isSSA:           true
registers:
  - { id: 0, class: gpr, preferred-register: '', flags: [  ] }
  - { id: 1, class: gpr, preferred-register: '$x10' }
frameInfo:
  hasCalls:        false
  maxCallFrameSize: 4294967295
stack:
  - { id: 0, name: slot, type: default, offset: 0, size: 4, alignment: 4,
      stack-id: default, callee-saved-restored: true }
constants:       []
body:             |
  bb.0.entry:
    successors: %bb.1(0x80000000)

    %0 = LW %stack.0.slot, 0 :: (load (s32) from %ir.p, !noalias !0)
    %1 = LW %0, 4 :: (load (s32) from %ir.p + 4, addrspace 1)

  bb.1.exit:
    PseudoRET
...
"#;

#[test]
fn stripping_leaves_what_llc_needs_to_load() {
    let simple = "# RUN: llc -mtriple=riscv64 -mcpu=sifive-u74 -run-pass=none -o - %s
# Written by hand.
---
name:            f
# a remark
tracksRegLiveness: true
registers:
  - { id: 1, class: gpr, preferred-register: '$x10' }
stack:
  - { id: 0, size: 4, alignment: 4 }
body:             |
  bb.0:
    %0:gpr = LW %stack.0, 0 :: (load (s32), addrspace 1)
    %1 = LW %0, 4 :: (load (s32) from unknown-address + 4, addrspace 1)

  bb.1:
    PseudoRET
...
";
    check("strip-ir", RAW, simple);
    check("strip-ir", &RAW.replace('\n', "\r\n"), &simple.replace('\n', "\r\n"));
}

#[test]
fn stripping_drops_successors_that_have_ir_names() {
    let before = "# RUN: llc -mtriple=riscv64 -run-pass=none -o - %s
--- |
  define void @f() {
    br label %exit
  exit:
    ret void
  }
...
---
name: f
body: |
  bb.0:
    successors: %bb.1.exit
    PseudoBR %bb.1.exit
  bb.1.exit:
    PseudoRET
...
";
    let run_line = before.lines().next().unwrap();
    let body = "  bb.0:\n    PseudoBR %bb.1\n  bb.1:\n    PseudoRET\n...\n";
    check("strip-ir", before, &format!("{run_line}\n---\nname: f\nbody: |\n{body}"));
}

#[test]
fn stripping_keeps_a_module_that_is_needed() {
    for (old, new, reason) in [
        ("PseudoRET", "PseudoTAIL @f, implicit $x2", "`@f` is in it"),
        ("nounwind", "optsize", "is `optsize`"),
        ("PseudoRET", "; CHECK: bb.1.exit:", "CHECK line refers to it"),
        ("sifive-u74", "x; rm y", "cannot safely be written"),
    ] {
        let run = fix("strip-ir", &RAW.replace(old, new));
        assert!(
            run.stdout.contains("define void @f") && run.stdout.contains("bb.0.entry"),
            "{}",
            run.stdout
        );
        assert!(run.stderr.contains(reason), "{}", run.stderr);
    }
}

#[test]
fn simplifying_keeps_a_list_that_checks_rely_on() {
    check_declined(
        "simplify",
        &format!("{HEAD}{LISTED}    ; CHECK: %1:gprc\n    %1 = ADDI $x0, 1\n    %0 = ADDI %1, 2\n"),
        "`registers:` stays",
    );
}

#[test]
fn the_order_of_registers_is_kept_where_a_pass_may_see_it() {
    let head = HEAD.replace("none", "greedy");
    let text = |list: &str, body: &str| format!("{head}{list}body: |\n  bb.0:\n{body}");
    let entries = |ids: &[u32]| -> String {
        let lines = ids.iter().map(|id| format!("  - {{ id: {id}, class: gpr }}\n"));
        format!("registers:\n{}", String::from_iter(lines))
    };
    let body = |[a, b, c]: [&str; 3]| {
        format!("    {a} = ADDI $x0, 1\n    {b} = ADDI $x0, 2\n    {c} = ADDI $x0, 3\n")
    };
    let raw = text(&entries(&[0, 1, 2, 3]), &body(["%2", "%1", "%3"]));
    check("simplify", &raw, &text(&entries(&[1]), &body(["%2:gpr", "%1", "%3:gpr"])));
    check("compact-registers", &raw, &text(&entries(&[3, 1, 0, 2]), &body(["%0", "%1", "%2"])));
}

#[test]
fn simplifying_keeps_a_module_that_passes_read() {
    let run = fix("simplify", RAW);
    let (module, functions) = RAW.split_once("\n...\n").unwrap();
    let kept = module.replace("  ; ModuleID = 'x.ll'\n", "");
    assert!(run.stdout.starts_with(&kept) && run.stderr.contains("`strip-ir`"), "{run:?}");
    for name in ["name: slot", "bb.0.entry", "from %ir.p, !noalias !0"] {
        assert!(functions.contains(name) && run.stdout.contains(name), "{name}");
    }
    assert!(!run.stdout.contains("frameInfo"), "{}", run.stdout);
}

#[test]
fn a_test_that_expects_failure_is_not_simplified() {
    let text = format!("{HEAD}# CHECK: error\nlegalized: false\n").replace("llc", "not llc");
    check_declined("simplify", &text, "expects llc to fail");
}

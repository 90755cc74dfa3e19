//! Real logs, and tests made from llc's own pipeline. llc 22 comes from its Debian folder, which
//! also has FileCheck.

use std::process::Command;

use crate::support::{check, mir_lsp, run};

const BIN: &str = "/usr/lib/llvm-22/bin";

const MODULE: &str = r#"
@total = global i32 0
define internal i32 @helper(i32 %a) noinline {
  ret i32 %a
}
define i32 @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = load i32, ptr %p
  %w = call i32 @helper(i32 %v)
  %x = call i32 asm "", "=r,0"(i32 %w)
  store i32 %x, ptr @total
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %body
body:
  ret i32 %i
}
"#;

const TRIPLES: [&str; 4] = ["x86_64", "aarch64", "riscv64", "armv7"];

fn llc(options: &[&str], input: &str) -> crate::support::Finished {
    run(Command::new(format!("{BIN}/llc")).args(options).arg("-o=-"), input)
}

fn make_test(pass: &str, triple: &str, input: &str) -> String {
    let args =
        ["passes", "--bin", BIN, "--function=f", "--triple", triple, "--make-test", pass, "-"];
    let made = mir_lsp(&args, input);
    assert!(made.succeeded(), "{pass} on {triple}: {}", made.stderr);
    made.stdout
}

#[test]
#[ignore = "needs llc"]
fn real_logs_are_clean_and_their_dumps_load_as_mir() {
    for triple in TRIPLES {
        let log = llc(&["-mtriple", triple, "-print-after-all"], MODULE).stderr;
        assert_eq!(check(&[], &log).iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
        let listed = mir_lsp(&["passes", "--format=json", "-"], &log).stdout.lines().count();
        assert_eq!(listed, log.matches("# Machine code for function").count());
        let mir = make_test("machine-sink", triple, &log);
        let loaded = llc(&["-mtriple", triple, "-x=mir", "-run-pass=machine-sink"], &mir);
        assert!(loaded.succeeded(), "{}\n{mir}", loaded.stderr);
    }
}

#[test]
#[ignore = "needs llc and FileCheck"]
fn a_test_of_a_pass_has_one_function_and_passes() {
    for (triple, pass) in
        TRIPLES.into_iter().zip(["phi-node-elimination", "greedy", "prologepilog", "machine-cse"])
    {
        let test = make_test(pass, triple, MODULE);
        assert_eq!(test.matches("\nname:").count(), 1, "{test}");
        assert!(
            test.contains("; CHECK-LABEL: name: f") && test.contains(&format!("-run-pass={pass}")),
            "{test}"
        );
        assert!(mir_lsp(&["test", "--bin", BIN, "-"], &test).succeeded(), "{test}");
    }
}

#[test]
#[ignore = "needs llc and FileCheck"]
fn the_second_run_of_a_pass_gets_its_own_input() {
    let [first, second] =
        ["machine-cp,0", "machine-cp,1"].map(|pass| make_test(pass, "x86_64", MODULE));
    // The prologue is inserted between the two.
    assert!(!first.contains("PUSH64r") && second.contains("PUSH64r"), "{first}\n{second}");
}

#[test]
#[ignore = "needs llc and FileCheck"]
fn a_file_of_mir_has_the_pipeline_of_its_run_line() {
    let mir = "# RUN: llc -mtriple=riscv64 -run-pass=machine-cse,dead-mi-elimination -o - %s\n---\nname: f\n\
               body: |\n  bb.0:\n    %0:gpr = ADDI $x0, 1\n    PseudoRET\n";
    let changed = mir_lsp(&["passes", "--bin", BIN, "--changed", "--format=json", "-"], mir).stdout;
    assert!(changed.lines().count() == 1 && changed.contains("dead-mi-elimination"), "{changed}");
    assert!(make_test("dead-mi-elimination", "riscv64", mir).contains("%0:gpr = ADDI $x0, 1"));
}

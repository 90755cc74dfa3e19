//! Allocated code that has lost its live-ins and flags must compile as before once they are back.

use crate::support::{assert_none, check, llc, mir_lsp, read, repository};

const TARGETS: &[&[&str]] = &[
    &["-mtriple=x86_64"],
    &["-mtriple=aarch64"],
    &["-mtriple=riscv64", "-mattr=+m,+a,+d"],
    &["-mtriple=thumbv7"],
    &["-mtriple=amdgcn", "-mcpu=gfx900"],
];

#[test]
#[ignore = "needs llc-22"]
fn recomputed_liveness_gives_the_same_assembly() {
    let ir = read(&repository("fixtures/ir/control.ll"));
    let mut problems = Vec::new();
    for &flags in TARGETS {
        let assembly = |mir: &str| {
            let rest = ["-x=mir", "-start-before=prologepilog", "-verify-machineinstrs"];
            let run = llc(&[flags, &rest, &["-asm-verbose=false"]].concat(), mir);
            assert!(run.succeeded(), "{flags:?}: {}", run.stderr);
            run.stdout
        };
        let printed = llc(&[flags, &["-stop-before=prologepilog"]].concat(), &ir).stdout;
        let original =
            format!("# RUN: llc {} -start-before=prologepilog %s\n{printed}", flags.join(" "));
        let stripped = without_liveness(&original);
        assert!(check(&["--llvm=22"], &stripped).iter().any(|found| found.is_error()), "{flags:?}");
        let mended =
            mir_lsp(&["fix", "--apply=recompute-liveness", "--llvm=22", "-"], stripped).stdout;
        let faults = check(&["--llvm=22"], &mended).into_iter().filter(|it| it.severity != "hint");
        problems.extend(faults.map(|fault| format!("{flags:?}: {fault}")));
        if assembly(&mended) != assembly(&original) {
            problems.push(format!("{flags:?}: the assembly differs"));
        }
    }
    assert_none(&problems);
}

/// Only the entry blocks keep their lists.
fn without_liveness(mir: &str) -> String {
    let mut is_entry = false;
    let lines = mir.split_inclusive('\n').filter(|line| {
        if line.starts_with("  bb.") {
            is_entry = line.starts_with("  bb.0");
        }
        is_entry || !line.starts_with("    liveins:")
    });
    lines.collect::<String>().replace("killed ", "").replace("dead $", "$")
}

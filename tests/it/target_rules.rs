//! Each target's own rules. `fixtures/targets/` has a line on either side of every rule.

use rayon::prelude::*;

use crate::support::{Diagnostic, assert_none, check, files_under, llc_load, read};

/// The diagnostics of a function whose only instruction is `instr`.
fn check_instr(flags: &[&str], instr: &str) -> Vec<Diagnostic> {
    check(flags, format!("---\nname: f\nbody: |\n  bb.0:\n    {instr}\n...\n"))
}

/// Asserts that there is one diagnostic, on the last occurrence of `token`.
#[track_caller]
fn assert_reports(flags: &[&str], instr: &str, token: &str, message: &str) {
    let found = check_instr(flags, instr);
    let found: Vec<_> = found.iter().map(|it| (it.column, &*it.message)).collect();
    assert_eq!(found, [(instr.rfind(token).unwrap() + 5, message)]);
}

fn has_error(flags: &[&str], instr: &str) -> bool {
    check_instr(flags, instr).iter().any(Diagnostic::is_error)
}

#[test]
fn a_message_is_on_the_operand_and_says_what_was_expected() {
    assert_reports(
        &["--triple=amdgcn", "--cpu=gfx900"],
        "$vgpr0 = V_CNDMASK_B32_e32 $sgpr4, $vgpr1, implicit $vcc, implicit $exec",
        "$sgpr4",
        "on gfx900, `V_CNDMASK_B32_e32` can read one scalar register or literal, but it reads 2: \
         `$sgpr4`, `$vcc`",
    );
    assert_reports(
        &["--triple=riscv64"],
        "$x10 = C_LW $x11, 6",
        "6",
        "the offset of `C_LW` must be a multiple of 4 from 0 to 124, not 6",
    );
    assert_reports(
        &["--triple=x86_64"],
        "$rax = LEA64r $rdi, 3, $rsi, 0, $noreg",
        "3",
        "the scale of `LEA64r` must be 1, 2, 4 or 8, not 3",
    );
    assert_reports(
        &["--triple=ve"],
        "$sx0 = LDrii $sx1, 64, 0",
        "64",
        "the index of `LDrii` must be from -64 to 63, not 64; its address has the form `rii`",
    );
}

#[test]
fn a_rule_about_the_cpu_is_silent_when_the_cpu_is_unknown() {
    let instr = "$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec";
    assert!(has_error(&["--triple=amdgcn", "--cpu=gfx900"], instr));
    assert!(!has_error(&["--triple=amdgcn", "--cpu=gfx9999"], instr));
    assert!(!has_error(&[], instr));
}

#[test]
fn a_rule_applies_from_the_version_that_brought_it() {
    let instrs = [
        ("--triple=amdgcn", "$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 2048"),
        ("--triple=aarch64", "$d0 = MOVIv2s_msl 1, 8"),
        ("--triple=riscv64", "$x10 = SLLI $x11, &g"),
        ("--triple=riscv64", "$v0 = PseudoVMCLR_M_B1 32, 0"),
    ];
    for (triple, instr) in instrs {
        assert!(!has_error(&[triple, "--llvm=21"], instr), "{instr}");
        assert!(has_error(&[triple, "--llvm=22"], instr), "{instr}");
    }
}

#[test]
fn operand_types_are_found_whatever_their_numbers() {
    let instrs = [
        ("--triple=riscv64", "$x10 = ADDI $x11, 2048"),
        ("--triple=riscv64", "$v8 = PseudoVADD_VV_M1 undef $v8, $v9, $v10, 4, 7, 0"),
        ("--triple=amdgcn", "$vgpr0 = V_WRITELANE_B32 65, 0, $vgpr0"),
    ];
    for (triple, instr) in instrs {
        for version in ["--llvm=21", "--llvm=22"] {
            let codes: Vec<_> =
                check_instr(&[triple, version], instr).into_iter().map(|it| it.code).collect();
            assert_eq!(codes, ["immediate-out-of-range"], "{instr} with {version}");
        }
    }
}

/// llc only says that a file is wrong, so each faulty line is tried without the others.
#[test]
#[ignore = "needs llc-22"]
fn llc_rejects_each_marked_line_and_no_other() {
    let is_marked = |line: &str| line.contains("; error: ") || line.contains("# error: ");
    let mut problems = Vec::new();
    for path in
        [files_under("fixtures/targets", "mir"), files_under("fixtures/lines", "mir")].concat()
    {
        let text = read(&path);
        let keeping = |kept: Option<usize>| -> String {
            let lines = text.split_inclusive('\n').enumerate();
            lines
                .filter(|&(index, line)| !is_marked(line) || kept == Some(index))
                .map(|it| it.1)
                .collect()
        };
        let clean = llc_load(&keeping(None));
        if !clean.succeeded() {
            problems.push(format!("llc rejects the rest of {}: {}", path.display(), clean.stderr));
        }
        let marked: Vec<_> = text.lines().enumerate().filter(|(_, line)| is_marked(line)).collect();
        let accepted =
            marked.par_iter().filter(|(index, _)| llc_load(&keeping(Some(*index))).succeeded());
        problems.par_extend(accepted.map(|(_, line)| format!("llc accepts {}", line.trim())));
    }
    assert_none(&problems);
}

//! Each target's own rules. `fixtures/targets/` has a line on either side of every rule.

use rayon::prelude::*;

use crate::support::{Diagnostic, Llc, assert_none, check, check_files, files_under, read};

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

/// The codes of the errors.
fn errors(flags: &[&str], instr: &str) -> Vec<String> {
    check_instr(flags, instr).into_iter().filter(Diagnostic::is_error).map(|it| it.code).collect()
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
    assert_eq!(errors(&["--triple=amdgcn", "--cpu=gfx900"], instr), ["constant-bus"]);
    assert_eq!(errors(&["--triple=amdgcn", "--cpu=gfx9999"], instr), [""; 0]);
    assert_eq!(errors(&[], instr), [""; 0]);
}

/// llc 22 reserves it here, though llc 21 does not.
#[test]
fn r9_may_be_reserved_for_a_new_cpu_on_an_old_apple_triple() {
    let text = "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    $r0 = COPY $r9\n...\n";
    let count = |triple| check(&["--llvm=22", "--cpu=cortex-a9", triple], text).len();
    assert_eq!((count("--triple=armv6-ios"), count("--triple=armv6-linux")), (0, 1));
}

#[test]
fn a_rule_applies_from_the_version_that_brought_it() {
    let instrs = [
        ("--triple=amdgcn", "$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 2048", "2048"),
        ("--triple=aarch64", "$d0 = MOVIv2s_msl 1, 8", "8"),
        ("--triple=riscv64", "$x10 = SLLI $x11, &g", "&g"),
        ("--triple=riscv64", "$v0 = PseudoVMCLR_M_B1 32, 0", "32"),
    ];
    for (triple, instr, token) in instrs {
        assert_eq!(errors(&[triple, "--llvm=21"], instr), [""; 0], "{instr}");
        let found = check_instr(&[triple, "--llvm=22"], instr);
        let found: Vec<_> = found.iter().map(|it| (it.is_error(), it.column)).collect();
        assert_eq!(found, [(true, instr.rfind(token).unwrap() + 5)], "{instr}");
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

/// llc stops at the first faulty line, so each is tried with the others left blank.
#[test]
#[ignore = "needs llc-22"]
fn llc_rejects_each_marked_line_and_no_other() {
    let llc = Llc(22);
    let is_marked = |line: &str| line.contains("; error: ") || line.contains("# error: ");
    let mut problems = Vec::new();
    for path in
        [files_under("fixtures/targets", "mir"), files_under("fixtures/lines", "mir")].concat()
    {
        let (text, found) = (read(&path), check_files(&[&llc.pin()], &[&path]));
        let keeping = |kept: Option<usize>| -> String {
            let lines = (1..).zip(text.split_inclusive('\n'));
            let is_blanked = |number, line| is_marked(line) && kept != Some(number);
            lines.map(|(number, line)| if is_blanked(number, line) { "\n" } else { line }).collect()
        };
        if let Some(fault) = llc.faults(&keeping(None)).first() {
            problems.push(format!("{llc} rejects the rest of {path:?}: {fault:?}"));
        }
        let marked: Vec<_> = (1..).zip(text.lines()).filter(|(_, line)| is_marked(line)).collect();
        problems.par_extend(marked.par_iter().filter_map(|&(number, line)| {
            let faults = llc.faults(&keeping(Some(number)));
            let is_shared = |found| faults.iter().any(|fault| fault.is_reported_by(found, &text));
            let agrees = found.iter().filter(|found| found.line == number).any(is_shared);
            (!agrees).then(|| format!("{llc} finds {faults:?} for {}", line.trim()))
        }));
    }
    assert_none(&problems);
}

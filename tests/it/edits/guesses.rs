//! A guess is offered singly, marked and never preferred, and is not applied in bulk.

use super::{case, fix, function, offers};

/// The fixes at `needle` are all guesses, and the first writes `expected`.
#[track_caller]
fn check_guess(text: &str, needle: &str, expected: &str) {
    let offered = offers(text, needle, "quickfix");
    assert!(
        !offered.is_empty() && offered.iter().all(|it| it.is_marked_as_guess()),
        "{offered:#?}"
    );
    assert!(!text.contains(expected) && offered[0].result.contains(expected), "{offered:#?}");
    assert_eq!(fix("quick-fixes", text).stdout, text);
    assert!(offers(text, needle, "source.fixAll").is_empty());
}

#[track_caller]
fn check_safe(text: &str, old: &str, new: &str) {
    let expected = text.replacen(old, new, 1);
    assert!(expected != text);
    assert_eq!(fix("quick-fixes", text).stdout, expected);
    assert_eq!(offers(text, old, "source.fixAll")[0].result, expected);
}

#[test]
fn a_near_name_is_a_guess() {
    let text = case("safe-fix-rewires.mir");
    check_guess(&text, "G_NAND", "G_AND");
    check_guess(&text, "G_XNOR", "G_XOR");
    check_guess(&text, "G_NEG", "G_FNEG");
    check_guess(&text, "%rhs", "G_SUB %lhs, %lhs");
    let swapped = "bb.0:; liveins: $eax, $rdi; CMP64ir8 $rdi, 1, implicit-def $eflags";
    check_guess(&function("x86_64", swapped), "CMP64ir8", "CMP64ri8");
    check_guess(
        &function("riscv64", "bb.0:; %sum:gpr = ADDI $x0, 1; $x10 = COPY %Sum"),
        "%Sum",
        "COPY %sum",
    );
    let calls = case("safe-fix-block-name.mir").replace("B %bb.1.exit", "$x0 = ADR @F");
    check_guess(&calls, "@F", "ADR @f");
}

#[test]
fn a_name_with_one_reading_is_corrected() {
    check_safe(&function("riscv64", "bb.0:; $x10 = addi $x0, 1"), "addi", "ADDI");
    check_safe(&function("riscv64", "bb.0:; %0:_(s8) = G_IMPLICIT_DFE"), "DFE", "DEF");
    check_safe(&function("riscv64", "bb.0:").replace("Liveness", "Livness"), "Livness", "Liveness");
}

#[test]
fn either_a_name_or_its_number_may_be_wrong() {
    let text = case("safe-fix-block-name.mir");
    check_guess(&text, "%bb.1.exit", "B %bb.2.exit");
    assert_eq!(offers(&text, "%bb.1.exit", "quickfix")[1].result, text.replace("1.exit", "1.loop"));
}

#[test]
fn a_constant_may_be_a_pointer() {
    let text = case("type-guess.mir");
    check_guess(&text, "%0:_", "%0:_(p0) = G_CONSTANT");
    check_guess(
        &function("aarch64", "bb.0:; %0:_ = G_CONSTANT i64 0; $x0 = COPY %0"),
        "%0",
        "%0:_(s64)",
    );
    let added = "bb.0:; %0:_ = G_CONSTANT i64 0; %1:_(s64) = G_ADD %0, %0";
    check_safe(&function("aarch64", added), "%0:_", "%0:_(s64)");
    let torn = format!("{added}; %2:_(s32) = G_MUL %0, %0");
    check_guess(&function("aarch64", &torn), "%0:_", "%0:_(s64)");
}

#[test]
fn a_guessed_spirv_type_is_assigned_only_on_request() {
    let text = function(
        "spirv64",
        "bb.0:; %3:_(s1) = G_IMPLICIT_DEF; %4:_(s64) = G_IMPLICIT_DEF; %5:_(s64) = G_SELECT %3, %4, %4",
    );
    let assigned = fix("assign-types", &text);
    assert!(assigned.stdout.contains("%5:_(s64) = G_SELECT"), "{}", assigned.stdout);
    assert!(assigned.stderr.contains("`%5` is only a guess"), "{}", assigned.stderr);
    let offer = &offers(&text, "G_SELECT", "refactor")[0];
    assert!(
        offer.is_marked_as_guess() && offer.result.contains("%5:iid(s64) = ASSIGN_TYPE"),
        "{offer:#?}"
    );
}

#[test]
fn what_a_test_may_rely_on_is_not_changed_in_bulk() {
    let text = case("asm-class.mir");
    let offered = offers(&text, "2359305 /* reguse:GR32_ABCD", "quickfix");
    assert!(offered.len() == 1 && offered[0].is_marked_as_guess(), "{offered:#?}");
    assert_eq!(fix("quick-fixes", &text).stdout, text);

    check_guess(&function("ve -stop-after=amdgpu-isel", "bb.0:"), "amdgpu-isel", "=ve-isel");
    let failing =
        function("riscv64", "bb.0:; %0 = ADDI $x0, 1").replace("RUN: llc", "RUN: not llc");
    check_guess(&failing, "%0", "%0:gpr");
}

#[test]
fn a_live_in_is_added_along_the_whole_path() {
    let text = case("livein-gap.mir");
    let with_live_in =
        |text: &str, label: &str| text.replace(label, &format!("{label}\n    liveins: $eax"));
    assert_eq!(
        fix("quick-fixes", &text).stdout,
        with_live_in(&with_live_in(&text, "bb.1:"), "bb.2:")
    );

    let looping = "bb.0:; $x5 = ADDI $x0, 1; $x6 = ADDI killed $x5, 1; bb.1:; $x6 = ADDI killed $x5, 1; PseudoBR %bb.1";
    let mended = looping.replace("killed ", "").replace("bb.1:", "bb.1:; liveins: $x5");
    assert_eq!(
        fix("quick-fixes", &function("riscv64", looping)).stdout,
        function("riscv64", &mended)
    );
}

#[test]
fn a_live_in_that_some_path_lacks_is_a_guess() {
    for before in [
        "BEQ $x0, $x0, %bb.2; bb.1:; $x5 = ADDI $x0, 1",
        "$x5 = ADDI $x0, 1; PseudoCALL &g, csr_ilp32_lp64, implicit-def $x1",
        "dead $x5 = ADDI $x0, 1",
    ] {
        let text = function("riscv64", &format!("bb.0:; {before}; bb.2:; $x10 = COPY $x5"));
        check_guess(&text, "COPY $x5", "bb.2:\n    liveins: $x5");
    }
}

#[test]
fn merging_a_copy_removes_kill_flags_that_come_too_early() {
    let lowered = fix("lower-copies", &case("lower-spirv-killed.mir")).stdout;
    assert!(lowered.contains("= G_ADD %0, %0\n    %3:iid(s32) = G_ADD %0, %2\n"), "{lowered}");
    let renamed = case("lower-spirv-killed.mir")
        .replace("killed %0, %1", "%0, killed %1")
        .replace("%1, %2", "%0, %2");
    assert_eq!(fix("lower-copies", &renamed).stdout, lowered);
}

#[test]
fn a_copy_is_lowered_only_if_every_run_line_agrees() {
    let text = case("lower-two-run-lines.mir").replace("...", "    $vgpr4 = COPY $vgpr5\n...");
    let lowered = fix("lower-copies", &text);
    assert_eq!(lowered.stdout, text.replace("COPY $vgpr5", "V_MOV_B32_e32 $vgpr5, implicit $exec"));
    assert!(lowered.stderr.contains("another RUN line, for `amdgcn gfx900`"), "{}", lowered.stderr);
}

#[test]
fn a_fault_under_only_one_run_line_is_not_fixed_in_bulk() {
    let one = function("riscv64", "bb.0:; $x10 = ADDI $x9, 1");
    assert_ne!(fix("quick-fixes", &one).stdout, one);
    let both = one.replacen('\n', "\n# RUN: llc -mtriple=riscv64 -mattr=+reserve-x9 -o - %s\n", 1);
    check_guess(&both, "$x9, 1", "liveins: $x9");
}

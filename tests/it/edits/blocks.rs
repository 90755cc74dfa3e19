//! Splitting blocks and edges, and removing unreachable blocks.

use super::{assembly, fix, function, stopped};
use crate::support::{Finished, check, mir_lsp, read, repository};

/// Applies the action with the cursor on the first `needle`.
#[track_caller]
fn fix_at(action: &str, text: &str, needle: &str) -> Finished {
    fix_at_offset(action, text, text.find(needle).unwrap())
}

fn fix_at_offset(action: &str, text: &str, offset: usize) -> Finished {
    let mut before = text[..offset].split('\n');
    let place =
        format!("--at={}:{}", before.clone().count(), before.next_back().unwrap().len() + 1);
    mir_lsp(&["fix", "--llvm=22", "--apply", action, &place, "-"], text)
}

/// The result is `text` with each replacement made, and has no error.
#[track_caller]
fn check_edit(action: &str, text: &str, needle: &str, replacements: &[(&str, &str)]) {
    let expected = replacements.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "no {old:?} in\n{text}");
        text.replacen(old, new, 1)
    });
    let finished = fix_at(action, text, needle);
    assert_eq!(finished.stdout, expected, "{}", finished.stderr);
    let found = check(&["--llvm=22"], &expected);
    assert!(!found.iter().any(|each| each.is_error()), "{found:?}");
}

#[track_caller]
fn check_declined(action: &str, text: &str, needle: &str, reason: &str) {
    let finished = fix_at(action, text, needle);
    assert_eq!(finished.stdout, text);
    assert!(finished.stderr.contains(reason), "{}", finished.stderr);
}

fn with_header(header: &str, text: String) -> String {
    text.replace("body:", &format!("{header}\nbody:"))
}

const CALL: &str = "PseudoCALL &g, csr_ilp32_lp64, implicit-def $x1";
const TABLE: &str = "jumpTable:\n  kind: custom32\n  entries:\n    - id: 0\n      blocks: [ '%bb.1', '%bb.2', '%bb.1' ]";
const SWITCH: &str = "bb.0:; successors: %bb.1(0x60000000), %bb.2(0x20000000); liveins: $x11; \
    $x10 = LUI %jump-table.0; PseudoBRIND $x10, 0; \
    bb.1:; liveins: $x11; PseudoRET implicit $x11; bb.2:; PseudoRET";

#[test]
fn a_split_loop_keeps_its_weights_and_phis() {
    let body = "bb.0:; %0:gpr = ADDI $x0, 1; bb.1:; successors: %bb.1(7), %bb.2(1); \
        %1:gpr = PHI %0, %bb.0, %2, %bb.1; %2:gpr = ADDI %1, 1; BNE %2, $x0, %bb.1; bb.2:; PseudoRET";
    let replacements = [
        ("%bb.1(7), %bb.2(1)", "%bb.3"),
        ("%2, %bb.1\n", "%2, %bb.3\n"),
        ("    BNE", "  bb.3:\n    successors: %bb.1(7), %bb.2(1)\n    BNE"),
    ];
    check_edit("split-block", &function("riscv64", body), "BNE", &replacements);
}

#[test]
fn a_split_moves_call_sites_and_the_restore_point() {
    let header = "frameInfo:\n  savePoint: [ { point: '%bb.0' } ]\n  restorePoint: [ { point: '%bb.0' } ]\n\
        callSites:\n  - { bb: 0, offset: 0 }\n  - { bb: 0, offset: 2 }\n  - { bb: 1, offset: 0 }";
    let body = format!("bb.0:; {CALL}; $x5 = ADDI $x0, 1; {CALL}; bb.7:; {CALL}; PseudoRET");
    let text = with_header(header, function("riscv64 -emit-call-site-info", &body));
    let replacements = [
        ("restorePoint: [ { point: '%bb.0", "restorePoint: [ { point: '%bb.8"),
        ("bb: 1, offset: 0", "bb: 2, offset: 0"),
        ("bb: 0, offset: 2", "bb: 1, offset: 1"),
        ("    $x5", "  bb.8:\n    $x5"),
    ];
    check_edit("split-block", &text, "$x5", &replacements);
}

#[test]
fn a_split_that_would_break_the_function_is_declined() {
    let frame = "ADJCALLSTACKDOWN 0, 0, implicit-def $x2, implicit $x2";
    for (body, reason) in [
        ("$x9 = ADDI $x0, 1", "already starts here"),
        ("BEQ $x0, $x0, %bb.0; PseudoBRIND undef $x9, 0", "terminators must stay together"),
        ("BUNDLE {; $x9 = ADDI $x0, 1; }", "bundle"),
        (&format!("{frame}; $x9 = ADDI $x0, 1"), "call frame is open"),
        (
            "$x5 = ADDI $x0, 1; $x9 = COPY $x5; bb.1:; %0:gpr = PHI undef %1:gpr, %bb.0",
            "`$x5` is live here",
        ),
        (
            &format!("successors: %bb.1; {CALL}; $x9 = ADDI $x0, 1; bb.1 (landing-pad):"),
            "can leave it",
        ),
    ] {
        check_declined(
            "split-block",
            &function("riscv64", &format!("bb.0:; {body}")),
            "$x9",
            reason,
        );
    }
    assert!(fix("split-block", &function("riscv64", SWITCH)).stderr.contains("--at LINE"));
}

#[test]
fn a_split_edge_keeps_its_weight_live_ins_and_jump_table() {
    let text = with_header(TABLE, function("riscv64", SWITCH));
    let replacements = [
        ("'%bb.1', '%bb.2', '%bb.1'", "'%bb.3', '%bb.2', '%bb.3'"),
        ("%bb.1(0x6", "%bb.3(0x6"),
        ("  bb.1:", "  bb.3:\n    successors: %bb.1\n    liveins: $x11\n  bb.1:"),
    ];
    check_edit("split-edge", &text, "%bb.1(0x6", &replacements);

    let shared = text.replace(
        "bb.2:\n    PseudoRET",
        "bb.2:\n    successors: %bb.1, %bb.2\n    PseudoBRIND undef $x10, 0",
    );
    check_declined("split-edge", &shared, "%bb.1(0x6", "same jump table");
    let by_address = function("riscv64", &SWITCH.replace("%jump-table.0", "1"));
    check_declined("split-edge", &by_address, "%bb.1(0x6", "no branch or jump table");
}

#[test]
fn a_split_edge_gets_no_branch_once_delay_slots_are_filled() {
    let unfilled = "bb.0:; successors: %bb.2, %bb.1; BCOND %bb.2, 1, implicit undef $icc; \
        bb.1:; NOP; bb.2:; RETL 8, implicit $o6";
    let added = [
        ("successors: %bb.2", "successors: %bb.3"),
        ("BCOND %bb.2", "BCOND %bb.3"),
        ("$o6\n", "$o6\n  bb.3:\n    successors: %bb.2\n    BA %bb.2\n"),
    ];
    check_edit("split-edge", &function("sparc", unfilled), "%bb.2", &added);
    let filled = function("sparc", &unfilled.replace("$icc;", "$icc {; NOP; };"));
    check_declined("split-edge", &filled, "%bb.2", "delay slots");
}

#[test]
fn unreachable_blocks_go_together_and_their_comments_stay() {
    let body = "bb.0:; %0:gpr = ADDI $x0, 1; PseudoBR %bb.3; bb.1:; %1:gpr = ADDI $x0, 2; BEQ %1, $x0, %bb.3; \
        bb.2:; %2:gpr = ADDI %1, 3; bb.3:; %3:gpr = PHI %1, %bb.1, %0, %bb.0, %2, %bb.2; PseudoRET";
    let text = with_header(TABLE, function("riscv64", body)).replace("%1, 3", "%1, 3 ; why");
    let dead = &text[text.find("  bb.1:").unwrap()..text.find("  bb.3:").unwrap()];
    let replacements = [
        ("[ '%bb.1', '%bb.2', '%bb.1' ]", "[  ]"),
        (dead, "    ; why\n"),
        ("%1, %bb.1, %0, %bb.0, %2, %bb.2", "%0, %bb.0"),
    ];
    check_edit("remove-unreachable-blocks", &text, "bb.2:", &replacements);
    assert_eq!(
        fix("remove-unreachable-blocks", &text).stdout,
        fix_at("remove-unreachable-blocks", &text, "bb.1:").stdout
    );

    let used = text.replace("PseudoRET", "PseudoRET implicit %2");
    check_declined("remove-unreachable-blocks", &used, "bb.1:", "`%2` would lose its definition");
    let taken = text.replace("bb.1:", "bb.1 (machine-block-address-taken):");
    assert_eq!(fix("remove-unreachable-blocks", &taken).stdout, taken);
}

#[test]
#[ignore = "needs llc-22"]
fn llc_compiles_a_real_function_after_many_splits() {
    let source = read(&repository("fixtures/ir/control.ll"));
    for (triple, point) in [
        ("x86_64", "after=finalize-isel"),
        ("x86_64", "after=virtregrewriter"),
        ("aarch64", "after=virtregrewriter"),
        ("thumbv7", "after=finalize-isel"),
        ("sparcv9", "after=virtregrewriter"),
        ("msp430", "after=finalize-isel"),
        ("avr", "after=finalize-isel"),
        ("xcore", "after=finalize-isel"),
        ("bpf", "after=finalize-isel"),
    ] {
        let mut text = stopped(&source, &[format!("-mtriple={triple}")], point);
        for (action, marker) in [("split-edge", "successors: %"), ("split-block", " = ")] {
            let body = text.find("\nbody:").unwrap();
            let places = text[body..].match_indices(marker).map(|(at, _)| body + at + marker.len());
            let places: Vec<_> = places.collect();
            let blocks = |text: &str| text.matches("\n  bb.").count();
            let before = blocks(&text);
            // From the end, so that an edit seldom moves the places that are left.
            for &offset in places.iter().rev().step_by(places.len().div_ceil(8)) {
                text = fix_at_offset(action, &text, offset).stdout;
            }
            assert!(blocks(&text) > before, "{action} on {triple}");
        }
        assembly(&text, &format!("-start-{point}"));
    }
}

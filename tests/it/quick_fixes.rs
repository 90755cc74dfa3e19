//! Each quick fix makes its diagnostic go away, adds no error, and gives MIR that llc accepts.

use serde_json::{Value, json};

use crate::edits::edited;
use crate::support::lsp::Client;
use crate::support::{check, llc_load, mir_lsp};

struct Case {
    text: String,
    code: &'static str,
    /// What the fixed text must contain, and `text` must not.
    result: &'static str,
    is_safe: bool,
}

fn mir(triple: &str, header: &str, body: &str) -> String {
    let line = |line: &str| {
        format!(
            "{}{line}\n",
            if line.starts_with("bb.") {
                "  "
            } else if line.starts_with('#') {
                ""
            } else {
                "    "
            }
        )
    };
    let body: String = body.lines().map(line).collect();
    format!(
        "# RUN: llc -mtriple={triple} -run-pass=none -o - %s\n---\nname: f\n{header}body: |\n  bb.0:\n{body}...\n"
    )
}

fn cases() -> Vec<Case> {
    const LIVE: &str = "tracksRegLiveness: true\n";
    const DIAMOND: &str = "%0:gpr = ADDI $x0, 1\nBEQ %0, $x0, %bb.2\nbb.1:\nbb.2:\n";
    let safe = |code, text, result| Case { text, code, result, is_safe: true };
    let risky = |code, text, result| Case { text, code, result, is_safe: false };
    let riscv = |header, body: &str| mir("riscv64", header, body);
    let phi = |header, line: &str| riscv(header, &format!("{DIAMOND}{line}"));
    vec![
        safe(
            "unknown-opcode",
            riscv("", "%0:_(s32) = G_CONSTNAT i32 1 ; kept"),
            "G_CONSTANT i32 1 ; kept",
        ),
        risky("unknown-register", riscv("", "$x100 = ADDI $x0, 1"), "$x10 = ADDI"),
        risky("unknown-opcode", mir("aarch64", "", "M %bb.0"), "B %bb.0"),
        safe("unknown-key", riscv("legalised: true\n", ""), "legalized: true"),
        risky(
            "undefined-virtual-register",
            riscv(LIVE, "%lhs:gpr = ADDI $x0, 1\n$x10 = COPY %lsh"),
            "COPY %lhs",
        ),
        safe(
            "undefined-physical-register",
            riscv(LIVE, "$x10 = ADDI $x11, 1"),
            "  bb.0:\n    liveins: $x11\n    $x10",
        ),
        safe(
            "undefined-physical-register",
            riscv(LIVE, "liveins: $x12 ; c\n$x10 = ADD $x11, $x12"),
            "liveins: $x12, $x11 ; c",
        ),
        safe(
            "missing-implicit-operand",
            mir("x86_64", "", "$eax = ADD32rm $eax, $rdi, 1, _, 0, _ :: (load (s32))"),
            "_, implicit-def $eflags :: (load",
        ),
        safe(
            "missing-implicit-operand",
            mir("x86_64", "", "CDQ debug-instr-number 1"),
            "implicit $eax, debug-instr-number 1",
        ),
        safe(
            "successors",
            riscv("", "successors: %bb.1\nBEQ $x0, $x0, %bb.2\nbb.1:\nbb.2:"),
            "successors: %bb.1, %bb.2",
        ),
        safe("successors", riscv("", "successors: %bb.1, %bb.1\nbb.1:"), "successors: %bb.1\n"),
        risky("successors", riscv("", "successors: %bb.1(1), %bb.1(8)\nbb.1:"), "%bb.1(1)\n"),
        risky(
            "successors",
            riscv("", "successors: %bb.1(1)\nBEQ $x0, $x0, %bb.2\nbb.1:\nbb.2:"),
            "%bb.1(1), %bb.2",
        ),
        safe(
            "undefined-physical-register",
            riscv(LIVE, "$x10 = ADDI $x11, 1").replace("bb.0:", "bb.0: /* a\n  b */"),
            "b */\n    liveins: $x11\n",
        ),
        risky(
            "successors",
            riscv("", "successors: %bb.2, %bb.1\nbb.1:\nbb.2:"),
            "successors: %bb.1\n",
        ),
        safe(
            "missing-type",
            riscv("", "%0:_(s32) = G_IMPLICIT_DEF\n%1:_ = G_ADD %0, %0"),
            "%1:_(s32) = G_ADD",
        ),
        safe("missing-class", riscv("", "%0 = ADDI $x0, 1"), "%0:gpr = ADDI"),
        safe("missing-class", riscv("", "%0 = G_CONSTANT i16 1"), "%0:_(s16) = G_CONSTANT"),
        risky(
            "memory-operand",
            mir("amdgcn", "", "%0:_(p1) = G_IMPLICIT_DEF\n%1:_(s32) = G_LOAD %0"),
            ":: (load (s32), addrspace 1)",
        ),
        safe(
            "missing-tracks-liveness",
            phi("", "%1:gpr = PHI %0, %bb.0, %0, %bb.1"),
            "name: f\ntracksRegLiveness: true\n",
        ),
        safe(
            "use-after-kill",
            riscv(LIVE, "liveins: $x11\n$x10 = ADDI killed $x11, 1\n$x12 = ADDI $x11, 1"),
            "$x10 = ADDI $x11, 1",
        ),
        safe(
            "use-after-kill",
            riscv(LIVE, "dead %0:gpr = ADDI $x0, 1\nbb.1:\n$x10 = COPY %0"),
            "    %0:gpr = ADDI",
        ),
        safe(
            "bad-indentation",
            riscv("", "$x10 = ADDI $x0, 1\n# CHECK: a\n# CHECK: b\nPseudoRET"),
            "    ; CHECK: a\n    ; CHECK: b\n",
        ),
        safe(
            "wrong-llvm-version",
            riscv("frameInfo:\n  savePoint: ''\n  hasCalls: true\n", ""),
            "frameInfo:\n  hasCalls",
        ),
        safe(
            "wrong-llvm-version",
            riscv("frameInfo:\n  savePoint: '%bb.0'\n", ""),
            "savePoint: [ { point: '%bb.0' } ]",
        ),
        risky(
            "wrong-isel-pass",
            mir("ve", "", "").replace("-run-pass=none", "-start-after amdgpu-isel"),
            "-start-after ve-isel -o",
        ),
        risky(
            "undefined-virtual-register",
            phi(LIVE, "%1:gpr = PHI %0, %bb.0, %9, %bb.1"),
            "  bb.1:\n    %9:gpr = IMPLICIT_DEF\n",
        ),
        risky(
            "undefined-virtual-register",
            riscv(LIVE, "G_BR %bb.1\nbb.1:\n%1:_(s32) = G_PHI %9:_(s32), %bb.0"),
            "%9:_(s32) = G_IMPLICIT_DEF\n    G_BR",
        ),
        risky("invalid-phi", phi(LIVE, "%1:gpr = PHI %0, %bb.1"), "%2:gpr = IMPLICIT_DEF\n    BEQ"),
        risky(
            "invalid-phi",
            phi(LIVE, "%1:gpr = PHI %0, %bb.0, %0, %bb.2, %0, %bb.1"),
            "PHI %0, %bb.0, %0, %bb.1\n",
        ),
        safe(
            "wrong-register-class",
            mir("aarch64", LIVE, "%0:gpr64sp = IMPLICIT_DEF\n$x0 = ADDXrr %0, $xzr"),
            "%1:gpr64 = COPY %0\n    $x0 = ADDXrr %1, $xzr",
        ),
        risky(
            "wrong-register-class",
            riscv(LIVE, "%0:fpr64 = ADDI $x0, 1"),
            "%1:gpr = ADDI $x0, 1\n    %0:fpr64 = COPY %1",
        ),
        risky(
            "wrong-stage",
            mir(
                "aarch64",
                "legalized: true\nregBankSelected: true\n",
                "%0:_(s32) = G_CONSTANT i32 1",
            ),
            "%0:gpr(s32)",
        ),
        risky(
            "wrong-bank",
            mir(
                "amdgcn",
                "legalized: true\nregBankSelected: true\n",
                "%0:vgpr(s32) = COPY $vgpr0\n%c:vgpr(s1) = G_ICMP intpred(eq), %0, %0\n%1:vgpr(s32) = G_SELECT %c, %0, %0",
            ),
            "%c:vcc(s1)",
        ),
    ]
}

/// The text after the editor's fix for the case's diagnostic.
fn fix_in_editor(client: &mut Client, case: &Case, uri: &str) -> String {
    client.open(uri, &case.text);
    let found = client.diagnostics(uri, 1);
    let diagnostic = found
        .iter()
        .find(|each| each["code"] == case.code)
        .unwrap_or_else(|| panic!("{found:?} for\n{}", case.text));
    let context = json!({ "diagnostics": [diagnostic], "only": ["quickfix"] });
    let params =
        json!({ "textDocument": { "uri": uri }, "range": diagnostic["range"], "context": context });
    let actions = client.request("textDocument/codeAction", params);
    // `edits::mending` tests the fix for a whole function's edges.
    let is_single = |action: &&Value| !action["title"].as_str().unwrap().starts_with("Update the");
    let action = actions.as_array().unwrap().iter().find(is_single).unwrap_or(&Value::Null);
    let title = action["title"].as_str().unwrap_or_else(|| panic!("no fix for\n{}", case.text));
    assert_eq!(title.ends_with("(may change the meaning)"), !case.is_safe, "{title}");
    edited(&case.text, &action["edit"]["changes"][uri])
}

fn fixed_cases() -> Vec<(Case, String)> {
    let mut client = Client::with_options(json!({ "llvm": 22 }));
    let fix = |(index, case)| {
        let fixed = fix_in_editor(&mut client, &case, &format!("untitled:{index}"));
        (case, fixed)
    };
    cases().into_iter().enumerate().map(fix).collect()
}

fn fix_in_bulk(text: &str) -> String {
    mir_lsp(&["fix", "--apply", "quick-fixes", "--llvm", "22", "-"], text).stdout
}

#[test]
fn each_fix_ends_its_diagnostic_and_adds_no_error() {
    for (case, fixed) in fixed_cases() {
        assert!(!case.text.contains(case.result), "{:?} is already in\n{}", case.result, case.text);
        assert!(fixed.contains(case.result), "no {:?} in\n{fixed}", case.result);
        let left = check(&["--llvm", "22"], &fixed);
        assert!(
            left.iter().all(|each| !each.is_error() && each.code != case.code),
            "{left:?} in\n{fixed}"
        );
        assert_eq!(fix_in_bulk(&case.text), if case.is_safe { fixed } else { case.text });
    }
}

#[test]
#[ignore = "needs llc-22"]
fn llc_accepts_each_fixed_file() {
    for (_, fixed) in fixed_cases() {
        let llc = llc_load(&fixed);
        assert!(llc.succeeded(), "{}\n{fixed}", llc.stderr);
    }
}

#[test]
fn bulk_fixing_goes_on_until_nothing_changes_and_keeps_line_ends() {
    let body = "%0 = ADD $x11, $x12\nbb.1:\n%1:gpr = PHI %0, %bb.0";
    let fixed = mir(
        "riscv64",
        "tracksRegLiveness: true\n",
        &format!("liveins: $x11, $x12\n{}", body.replace("%0 =", "%0:gpr =")),
    );
    assert_eq!(
        fix_in_bulk(&mir("riscv64", "", body).replace('\n', "\r\n")),
        fixed.replace('\n', "\r\n")
    );
}

#[test]
fn each_inserted_copy_gets_a_register_of_its_own() {
    let defs = "%0:gpr64sp = IMPLICIT_DEF\n%1:gpr64sp = IMPLICIT_DEF\n";
    let before = format!("{defs}$x0 = ADDXrr %0, $xzr\n$x1 = ADDXrr %1, $xzr");
    let after = format!(
        "{defs}%2:gpr64 = COPY %0\n$x0 = ADDXrr %2, $xzr\n%3:gpr64 = COPY %1\n$x1 = ADDXrr %3, $xzr"
    );
    assert_eq!(fix_in_bulk(&mir("aarch64", "", &before)), mir("aarch64", "", &after));

    let no_room = mir("aarch64", "", &before.replace("%1", "%4294967295"));
    assert_eq!(fix_in_bulk(&no_room), no_room);
}

#[test]
fn an_error_that_the_test_expects_is_left_alone() {
    let text = mir("riscv64", "", "%0 = ADDI $x0, 1").replace("RUN: llc", "RUN: not llc");
    assert_eq!(fix_in_bulk(&text), text);
}

//! The parts that read what the real llc and FileCheck print.

use serde_json::{Value, json};

use crate::support::lsp::Client;
use crate::support::{LLC, mir_lsp};

const TEST: &str = "\
# RUN: llc -mtriple=aarch64 -run-pass=legalizer -verify-machineinstrs %s -o - | FileCheck %s
---
name: narrow
body: |
  bb.0:
    %0:_(s32) = COPY $w0
    %1:_(s8) = G_TRUNC %0
    %2:_(s8) = G_ADD %1, %1
    %3:_(s32) = G_ANYEXT %2
    $w0 = COPY %3
...
";

/// The folder that really holds llc, with FileCheck and the rest beside it.
fn bin() -> String {
    let llc = which::which(LLC).unwrap().canonicalize().unwrap();
    llc.parent().unwrap().to_str().unwrap().to_owned()
}

/// The text of each line that failed, with its message.
fn failures(text: &str) -> Vec<(String, String)> {
    let finished = mir_lsp(&["test", "--format=json", "--bin", &bin(), "-"], text);
    let result: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_ne!(result["status"], "skipped", "{result}");
    let failure = |failure: &Value| {
        let line = text.lines().nth(failure["line"].as_u64().unwrap() as usize - 1).unwrap();
        (line.trim().to_owned(), failure["message"].as_str().unwrap().to_owned())
    };
    result["failures"].as_array().unwrap().iter().map(failure).collect()
}

#[track_caller]
fn assert_fails(text: &str, line: &str, message: &str) {
    let found = failures(text);
    assert!(
        found.first().is_some_and(|it| it.0.contains(line) && it.1.contains(message)),
        "{found:?}"
    );
}

#[test]
#[ignore = "needs llc and FileCheck"]
fn updated_checks_pass_and_broken_ones_fail_on_their_line() {
    let updated = mir_lsp(&["fix", "--apply=update-checks", "--bin", &bin(), "-"], TEST).stdout;
    assert!(updated.contains("; CHECK-NEXT: [[ADD:%[0-9]+]]:_(s32) = G_ADD [[COPY]], [[COPY]]\n"));
    assert_eq!(failures(&updated), []);
    let broken = updated.replace("G_ADD [[", "G_SUB [[");
    assert_fails(&broken, "G_SUB", "the next line is `%");
    let excluded =
        updated.replace("CHECK-NEXT: [[ADD:%[0-9]+]]", "CHECK-NOT: ").replace("[[ADD]]", "{{.*}}");
    assert_fails(&excluded.replace("-NEXT", ""), "CHECK-NOT", "found `%");
}

#[test]
#[ignore = "needs llc, FileCheck and split-file"]
fn llc_errors_land_on_what_they_name() {
    assert_fails(&TEST.replace("G_ADD", "G_ADDD"), "G_ADDD", "unknown machine instruction name");
    assert_fails(&TEST.replace("G_ADD %1, %1", "G_ADD %1, %0"), "G_ADD", "Type mismatch");
    let selected = TEST.replace("G_ADD %1, %1", "G_SMULFIX %1, %1, 1");
    assert_fails(&selected, "G_SMULFIX", "unable to legalize");
    let split = TEST
        .replace("# RUN: llc", "# RUN: split-file %s %t\n# RUN: llc")
        .replace("%s -o", "%t/a.mir -o");
    assert_fails(
        &split.replace("---", "#--- a.mir\n---").replace("G_ADD", "G_ADDD"),
        "G_ADDD",
        "unknown",
    );
}

#[test]
#[ignore = "needs llc"]
fn the_diff_shows_only_the_work_of_the_passes() {
    let uri = "file:///a.mir";
    let mut client = Client::with_options(json!({"tools": {"bin": [bin()]}}));
    for (passes, gained) in [
        ("-run-pass=legalizer", "_(s32) = G_ADD"),
        ("-global-isel -start-before=legalizer", "ADDW"),
    ] {
        client.open(
            uri,
            &TEST
                .replace("-run-pass=legalizer", passes)
                .replace("body:", "tracksRegLiveness: true\nbody:")
                .replace("bb.0:", "bb.0:\n    liveins: $w0")
                .replace("COPY %3", "COPY %3\n    RET_ReallyLR implicit $w0"),
        );
        let diff = client.command("mir-lsp.passDiff", json!([uri]));
        let [before, after] = ["before", "after"].map(|side| diff[side].as_str().unwrap());
        assert!(before.contains("legalized:       false") && !before.contains(gained), "{before}");
        assert!(after.contains(gained) && !after.contains("hasVAStart"), "{after}");
    }
}

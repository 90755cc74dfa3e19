//! RUN lines mean what they mean to lit.

use serde_json::{Value, json};

use super::{FUNCTION, Place, with_run_line};
use crate::support::run;

#[test]
fn verdicts_are_those_of_lit() {
    let cases = [
        ("llc %s | FileCheck %s", "passed"),
        ("llc < %s \\\n# RUN: | FileCheck %s", "passed"),
        ("llc -run-pass=swap %s | FileCheck %s", "failed"),
        ("llc -run-pass=swap %s | not FileCheck %s", "passed"),
        ("llc -fail | llc", "failed"),
        ("not llc -fail", "passed"),
        ("not llc %s", "failed"),
        ("not llc -crash", "failed"),
        ("not --crash llc -crash", "passed"),
        ("not --crash llc -fail", "failed"),
        ("llc %s > %t\n# RUN: llc >> %t\n# RUN: FileCheck %s < %t", "passed"),
        ("llc %s > %t; llc > %t; FileCheck %s < %t", "failed"),
        ("llc %s 2>&1 > /dev/null | FileCheck %s", "failed"),
        ("llc %s 2>&1 | FileCheck %s", "passed"),
        ("llc -fail || llc", "passed"),
        ("llc -fail && llc", "failed"),
        ("llc -fail; llc", "passed"),
        ("llc %if asserts %{ -fail %} %else %{ %s %}", "failed"),
        ("llc\n# DEFINE: %{how} = -fail\n# RUN: llc %{how}", "failed"),
        ("llc\n# END.\n# RUN: llc -fail", "passed"),
        ("llc\n# REQUIRES: asserts, amdgpu-registered-target", "passed"),
        ("llc\n# REQUIRES: x86-registered-target", "skipped"),
        ("llc\n# REQUIRES: zlib", "skipped"),
        ("llc\n# UNSUPPORTED: target={{.*}}-pc-{{.*}}", "skipped"),
        ("llc\n# UNSUPPORTED: target={{.*}}-aix, !asserts", "passed"),
        ("llc -fail\n# XFAIL: *", "passed"),
        ("llc\n# XFAIL: *", "failed"),
    ];
    let place = Place::new();
    for (index, (command, _)) in cases.iter().enumerate() {
        place.write(&format!("tests/{index:02}.mir"), &with_run_line(command));
    }
    let finished = run(&mut place.command(&["test", "--format=json", "."]), "");
    let statuses = finished.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let statuses: Vec<_> = statuses.map(|mut result| result["status"].take()).collect();
    assert_eq!((finished.status, statuses.len()), (Some(1), cases.len()));
    for ((command, expected), status) in cases.iter().zip(statuses) {
        assert_eq!(status, *expected, "{command}");
    }
    place.assert_no_scratch();
}

#[test]
fn every_failure_has_its_line_and_its_run_line() {
    let place = Place::new();
    let text = with_run_line("llc -fail | llc\n# RUN: llc -run-pass=swap %s | FileCheck %s");
    let not_found = "CHECK: expected string not found in input; the most similar line is `name: f`";
    let failures = json!([
        {"line": 1, "run_line": 1, "message": "llc failed: error: no good"},
        {"line": 7, "run_line": 2, "message": not_found},
    ]);
    for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let result = place.result(&text);
        assert_eq!(
            (&result["failures"], &result["llc"]),
            (&failures, &json!(place.path("bin/llc")))
        );
        assert!(result["note"].as_str().unwrap().starts_with("this llc is LLVM 7, but"));
    }
    let shown = place.on(&text, &["test"]).stdout;
    assert!(shown.contains("a.mir:7:7") && shown.ends_with("1 test: 1 failed.\n"), "{shown}");
}

#[test]
fn update_checks_changes_nothing_when_llc_fails_or_prefixes_conflict() {
    let place = Place::new();
    let swapped = "llc -run-pass=swap %s -o - | FileCheck %s";
    for (command, complaint) in [
        ("llc -fail %s | FileCheck %s", "in RUN line 1, llc failed: error: no good"),
        (&format!("{swapped}\n# RUN: llc %s | FileCheck %s"), "`f` would get no checks"),
        ("llc %s", "no RUN line has the form"),
    ] {
        let text = with_run_line(command);
        let finished = place.on(&text, &["fix", "--apply=update-checks", "--write"]);
        assert!(finished.status == Some(1) && finished.stderr.contains(complaint), "{finished:?}");
        assert_eq!(std::fs::read_to_string(place.path("tests/a.mir")).unwrap(), text);
    }
    let text = with_run_line(swapped) + &FUNCTION.replace(": f", ": g");
    let updated = place.on(&text, &["fix", "--apply=update-checks", "--function=g"]).stdout;
    let checks = "; CHECK-LABEL: name: g\n    ; CHECK: G_SUB\n";
    assert_eq!(
        updated,
        with_run_line(swapped)
            + &FUNCTION.replace(": f", ": g").replace("; CHECK: G_ADD\n", checks)
    );
}

//! Very large and very broken files.

use super::{function, snapshot};
use crate::base::Severity;
use crate::db::{MAX_DIAGNOSTICS, MAX_FAULTS, MAX_FUNCTIONS};
use crate::ide::diagnostics;

#[test]
fn diagnostics_are_capped_with_a_note_that_still_fails_the_file() {
    let one_function = function("riscv64", "", &"ADDI\n".repeat(3 * MAX_DIAGNOSTICS));
    let another = |index| format!("---\nname: g{index}\nbody: |\n  bb.0:\n    ADDI\n");
    let many_functions =
        function("riscv64", "", "") + &(0..3 * MAX_DIAGNOSTICS).map(another).collect::<String>();
    for text in [one_function, many_functions] {
        let found = diagnostics(&snapshot(&text));
        let last = &found[MAX_DIAGNOSTICS];
        assert_eq!(
            (found.len(), last.code.name, last.severity),
            (MAX_DIAGNOSTICS + 1, "limit-reached", Severity::Error)
        );
    }
}

#[test]
fn faults_that_are_not_shown_have_a_limit_too() {
    let body = "    OP\n".repeat(1000);
    let one = |index| format!("---\nname: g{index}\nbody: |\n  bb.0:\n{body}");
    let functions: String = (0..MAX_FAULTS / 1000 + 2).map(one).collect();
    let text = format!("# RUN: sed s/OP/KILL/ %s | llc -x mir\n{functions}");
    let found = diagnostics(&snapshot(&text));
    assert!(found.last().unwrap().message.contains("from here on are not checked"), "{found:?}");
}

#[test]
fn too_many_functions_get_a_note() {
    let text = function("riscv64", "", "") + &"---\nx\n".repeat(MAX_FUNCTIONS);
    let found = diagnostics(&snapshot(&text));
    assert!(
        matches!(&found[..], [only] if only.message.contains("functions")),
        "{:?}",
        found.first()
    );
}

#[test]
fn functions_checked_in_parallel_are_reported_in_order() {
    let padding = "    ; padding\n".repeat(100);
    let one = |index| format!("---\nname: g{index}\nbody: |\n  bb.0:\n{padding}    ADDI\n");
    let found = diagnostics(&snapshot(
        &(function("riscv64", "", "") + &(0..200).map(one).collect::<String>()),
    ));
    let names: Vec<_> = found.into_iter().filter_map(|each| each.function).collect();
    assert_eq!(names, (0..200).map(|index| format!("g{index}")).collect::<Vec<_>>());
}

#[test]
fn a_long_function_checked_in_parallel_reports_each_fault_once_and_in_order() {
    let block = |index| format!("bb.{index}:\n{}$x1 = ADDI $x0\n", "$x1 = LUI 1\n".repeat(100));
    let blocks: String = (1..=50).map(block).collect();
    for (first, last, repeated) in [("", "", 0), ("%0:_ = COPY $x0\n", "$x1 = COPY %0\n", 1)] {
        let found =
            diagnostics(&snapshot(&function("riscv64", "", &format!("{first}{blocks}{last}"))));
        let codes: Vec<_> = found.iter().map(|each| each.code.name).collect();
        assert_eq!(codes, [vec!["missing-type"; repeated], vec!["operand-count"; 50]].concat());
    }
}

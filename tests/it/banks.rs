//! Register banks, through `inspect` and `check`, against the fixtures' comments and llc.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{assert_none, files_under, llc, llc_load, mir_lsp, read, target_flags};

/// A value for each function and register.
pub type Facts = BTreeMap<(String, String), String>;

/// One column of `inspect`.
pub fn inspected(mir: &str, column: &str) -> Facts {
    let text = |value: &Value| value.as_str().unwrap_or("nothing").to_owned();
    let fact = |row: Value| ((text(&row["function"]), text(&row["register"])), text(&row[column]));
    rows(mir).into_iter().map(fact).collect()
}

fn rows(mir: &str) -> Vec<Value> {
    let finished = mir_lsp(&["inspect", "--format=json", "--llvm=22", "-"], mir);
    assert!(finished.succeeded(), "{}", finished.stderr);
    finished.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What the `; is` comments say, with one word for each result on the line.
pub fn annotated(mir: &str) -> Facts {
    let mut facts = Facts::new();
    for (function, text) in functions(mir) {
        for (code, words) in text.lines().filter_map(|line| line.split_once("; is ")) {
            for ((register, _), word) in results(code).zip(words.split(' ')) {
                facts.insert((function.into(), register.into()), word.into());
            }
        }
    }
    assert!(!facts.is_empty(), "there are no `; is` comments in {mir}");
    facts
}

/// Where `found` lacks or contradicts a fact of `expected`.
pub fn differences(expected: &Facts, found: &Facts) -> Vec<String> {
    let wrong = expected.iter().filter(|&(key, value)| found.get(key) != Some(value));
    wrong.map(|(key, value)| format!("{key:?} is {:?}, not {value}", found.get(key))).collect()
}

/// Each function's name, and the text after it.
fn functions(mir: &str) -> impl Iterator<Item = (&str, &str)> {
    mir.split("\nname:").skip(1).filter_map(|text| text.trim_start().split_once('\n'))
}

/// The virtual registers that a line defines, each with its class or bank.
fn results(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let results = line.split_once(" = ").map_or("", |(results, _)| results).split(',');
    results.filter_map(|result| result.trim().split('(').next()?.split_once(':'))
}

fn fixtures(folder: &str) -> impl Iterator<Item = String> {
    files_under(&format!("fixtures/banks/{folder}"), "mir").into_iter().map(|path| read(&path))
}

#[test]
fn predictions_are_those_in_the_comments() {
    for mir in fixtures("predicted") {
        assert_none(&differences(&annotated(&mir), &inspected(&mir, "bank")));
    }
}

#[test]
#[ignore = "needs llc-22"]
fn predictions_are_what_llc_picks() {
    for mir in fixtures("predicted") {
        let pass = mir.split_whitespace().find(|word| word.starts_with("-run-pass")).unwrap();
        let finished =
            llc(&[target_flags(&mir), vec!["-x=mir".into(), pass.into()]].concat(), &mir);
        assert!(finished.succeeded(), "{}", finished.stderr);
        let mut picked = Facts::new();
        for (function, text) in functions(&finished.stdout) {
            for (register, bank) in text.lines().flat_map(results) {
                picked.insert((function.into(), register.into()), bank.into());
            }
        }
        assert_none(&differences(&inspected(&mir, "bank"), &picked));
    }
}

#[test]
fn each_bank_says_how_it_is_known() {
    let mir = "# RUN: llc -mtriple=amdgcn %s\n---\nname: f\nbody: |\n  bb.0:
    %0:vgpr(s32) = G_IMPLICIT_DEF
    %1:sreg_32(s32) = IMPLICIT_DEF
    %2:sreg_64(s1) = IMPLICIT_DEF
    %3:_(s32) = G_ADD %0, %1\n";
    let describe =
        |row: &Value| format!("{} {}", row["bank"], row["basis"]["bank"]).replace('"', "");
    let banks: Vec<_> = rows(mir).iter().map(describe).collect();
    assert_eq!(banks, ["vgpr written", "sgpr deduced", "vcc deduced", "vgpr guessed"]);
}

#[test]
fn a_target_without_banks_has_none() {
    let mir =
        "# RUN: llc -mtriple=ve %s\n---\nname: f\nbody: |\n  bb.0:\n    %0:i64 = IMPLICIT_DEF\n";
    assert_eq!(rows(mir)[0]["bank"], Value::Null);
}

#[test]
#[ignore = "needs llc-22"]
fn llc_cannot_compile_a_wrong_bank_but_can_if_left_to_choose() {
    for mir in fixtures("wrong") {
        assert!(llc_load(&mir).succeeded(), "{mir}");
        let compile = |first_pass: &str, function: &str| {
            let start = format!("-start-before={first_pass}");
            let options = ["-x=mir", "-global-isel", "-verify-machineinstrs", &start];
            llc(&[target_flags(&mir), options.map(String::from).into()].concat(), function)
        };
        for (name, text) in functions(&mir) {
            let function = format!("---\nname: {name}\n{}", text.trim_end_matches("---"));
            assert!(!compile("instruction-select", &function).succeeded(), "llc compiles {name}");
            let mut open = function.replace("regBankSelected: true", "");
            for (_, bank) in text.lines().flat_map(results) {
                open = open.replace(&format!(":{bank}("), ":_(");
            }
            let finished = compile("regbankselect", &open);
            assert!(finished.succeeded(), "{name}: {}", finished.stderr);
        }
    }
}

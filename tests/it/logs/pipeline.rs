//! `mir-lsp passes` and the editors' requests, on a log. None of this runs llc.

use serde_json::{Value, json};

use super::{LOG, from_ci};
use crate::support::lsp::{Client, position};
use crate::support::{check, mir_lsp};

const URI: &str = "untitled:log";

#[test]
fn each_dump_is_a_row() {
    for text in [LOG, &from_ci(LOG)] {
        let output = mir_lsp(&["passes", "--format=json", "-"], text).stdout;
        let rows: Vec<Value> =
            output.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
        let title = "Machine code sinking";
        assert_eq!(
            rows[1],
            json!({"function": "f", "pass": "machine-sink", "title": title, "line": 34, "changed": true})
        );
        assert_eq!((rows.len(), &rows[2]["changed"]), (3, &json!(false)));
    }
}

#[test]
fn one_pass_can_be_printed_as_a_diff() {
    let diff =
        mir_lsp(&["passes", "--diff=machine-sink", "--ignore-numbers", "-"], from_ci(LOG)).stdout;
    assert!(
        diff.starts_with("--- before machine-sink on f\n+++ after machine-sink on f\n"),
        "{diff}"
    );
    assert!(
        diff.contains("\n   %0:gr32 = COPY $edi\n") && diff.contains("\n+  RET 0, $eax\n"),
        "{diff}"
    );

    let misspelt = mir_lsp(&["passes", "--diff=machine-snk", "-"], LOG);
    assert_eq!(misspelt.status, Some(2));
    assert!(misspelt.stderr.contains("`machine-sink`"), "{}", misspelt.stderr);
}

#[test]
fn the_history_of_a_line_names_its_passes() {
    let output = mir_lsp(&["passes", "--history=29", "-"], LOG).stdout;
    let rows: Vec<_> = output.lines().map(str::trim).collect();
    assert_eq!(
        rows,
        [
            "29 first seen after finalize-isel: $eax = COPY %4:gr32",
            "40 changed by machine-sink: $eax = COPY %0:gr32"
        ]
    );
}

#[test]
fn a_dump_becomes_mir_that_has_no_error() {
    let test = mir_lsp(&["passes", "--make-test=machine-sink", "-"], from_ci(LOG));
    for expected in [
        "# RUN: llc -mtriple=x86_64 -run-pass=machine-sink ",
        "declare void @g()",
        "- { id: 0, value: 'double 1.500000e+00', alignment: 8 }",
        "%3:gr32 = nsw ADD32rr %0(tied-def 0), %1, implicit-def dead $eflags\n",
        "MOV32mr %stack.0, 1, $noreg, 0, $noreg, %3 :: (store (s32))\n",
        "def %4:gr32, 2147483657, %3(tied-def 3)\n",
        "CustomRegMask($rbx,$r12)",
        "# Debug information is left out.",
    ] {
        assert!(test.stdout.contains(expected), "{expected} is not in {}", test.stdout);
    }
    assert!(test.stderr.contains("A log does not hold the IR"), "{}", test.stderr);
    let errors = check(&[], &test.stdout).into_iter().filter(|found| found.is_error());
    assert_eq!(errors.map(|error| error.to_string()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_editor_goes_from_the_list_to_a_diff_and_to_a_history() {
    let mut client = Client::start();
    client.open(URI, LOG);
    let pipeline = client.request("mir-lsp/pipeline", json!({ "uri": URI }));
    let step = &pipeline["functions"][0]["steps"][1];
    assert_eq!(
        (&pipeline["source"], &step["pass"], &step["line"]),
        (&json!("log"), &json!("machine-sink"), &json!(33))
    );

    let diff = client.request("mir-lsp/pipelineStep", json!({ "uri": URI, "step": step["id"] }));
    let before = diff["before"].as_str().unwrap();
    let place = position(before, before.find("%1:gr32, impl").unwrap());
    let params = json!({ "uri": URI, "step": step["id"], "side": "before", "position": place });
    let history = client.request("mir-lsp/passHistory", params);
    let removal = &history["events"][1];
    assert_eq!(
        (&history["subject"], &removal["label"]),
        (&json!("%1"), &json!("removed by machine-sink"))
    );
    let line = before.lines().nth(removal["line"].as_u64().unwrap() as usize).unwrap();
    assert!(line.starts_with("  %1:gr32 = MOV32rm"), "{line}");

    let place = position(LOG, LOG.find("RET 0").unwrap());
    let history = client.request("mir-lsp/passHistory", json!({ "uri": URI, "position": place }));
    let last = history["events"].as_array().unwrap().last().unwrap();
    assert_eq!(last["location"]["range"]["start"], place);

    let refusal = client.refusal("mir-lsp/pipelineStep", json!({ "uri": URI, "step": 99 }));
    assert!(refusal.to_string().contains("no step 99"), "{refusal}");
}

#[test]
fn a_very_long_pipeline_keeps_the_passes_that_changed_something() {
    let dump = "# Machine code for function f: \nbb.0:\n# End machine code for function f.\n";
    let mut client = Client::start();
    client.open(URI, &dump.repeat(100_001));
    let pipeline = client.request("mir-lsp/pipeline", json!({ "uri": URI }));
    assert_eq!(pipeline["functions"][0]["steps"].as_array().unwrap().len(), 1);
    assert!(pipeline["note"].as_str().unwrap().contains("changed nothing"), "{pipeline}");
    let document = json!({ "textDocument": { "uri": URI } });
    assert_eq!(client.request("textDocument/semanticTokens/full", document), Value::Null);
}

//! Symbols, folding and the control-flow graph.

use serde_json::{Value, json};

use super::{Editor, TOUR, URI, function};
use crate::support::lsp::{Client, document};
use crate::support::mir_lsp;

fn field<'v>(list: &'v Value, name: &str) -> Vec<&'v str> {
    list.as_array().unwrap().iter().map(|item| item[name].as_str().unwrap()).collect()
}

#[test]
fn symbols_are_functions_and_their_blocks() {
    let mut client = Editor::new(TOUR).client;
    let symbols = client.request("textDocument/documentSymbol", document(URI));
    assert_eq!(field(&symbols, "name"), ["sum", "caller"]);
    assert_eq!(field(&symbols[0]["children"], "name"), ["bb.0.entry", "bb.1.loop", "bb.2"]);

    client.open("file:///tests/b.mir", &TOUR.replace("caller", "collar"));
    assert_eq!(
        field(&client.request("workspace/symbol", json!({"query": "CLR"})), "name"),
        ["caller", "collar"]
    );

    let mut plain = Client::with(json!({}), Value::Null);
    plain.open(URI, TOUR);
    assert_eq!(
        plain.request("textDocument/documentSymbol", document(URI))[1]["containerName"],
        "sum"
    );
}

#[test]
fn folds_cover_the_module_functions_blocks_and_checks() {
    let folds = Editor::new(TOUR).client.request("textDocument/foldingRange", document(URI));
    let line = |number: &Value| TOUR.lines().nth(number.as_u64().unwrap() as usize).unwrap().trim();
    let folds: Vec<_> = folds
        .as_array()
        .unwrap()
        .iter()
        .map(|fold| (line(&fold["startLine"]), line(&fold["endLine"])))
        .collect();
    for expected in [
        ("--- |", "!0 = !{i32 0, i32 9}"),
        ("define i32 @sum(ptr %from) {", "}"),
        ("name: sum", "RET 0, $eax"),
        ("registers:", "- { id: 0, class: gr64_with_sub_8bit }"),
        ("; CHECK: bb.1.loop:", "; CHECK: %total:gr32 = ADD32rr"),
        ("bb.1.loop:", "JCC_1 %bb.1, 5 /* ne */, implicit $eflags"),
    ] {
        assert!(folds.contains(&expected), "{expected:?} is not in {folds:#?}");
    }
}

#[test]
fn the_graph_is_that_of_the_function_at_the_cursor() {
    let mut editor = Editor::new(TOUR);
    let graph = editor.client.command("mir-lsp.cfg", json!([URI, null]));
    assert_eq!(field(&graph["blocks"], "label"), ["bb.0.entry", "bb.1.loop", "bb.2"]);
    assert_eq!(graph["blocks"][0]["successors"], json!([{"id": "bb1", "probability": null}]));
    let edges = json!([{"id": "bb1", "probability": 0.75}, {"id": "bb2", "probability": 0.25}]);
    assert_eq!(graph["blocks"][1]["successors"], edges);
    assert_eq!(graph["dot"], mir_lsp(&["cfg", "-", "--function", "sum"], TOUR).stdout);

    let position = editor.place("MOV32ri ¦1")["position"].take();
    assert_eq!(editor.client.command("mir-lsp.cfg", json!([URI, position]))["function"], "caller");
}

#[test]
fn the_files_text_stays_text_in_dot() {
    let text =
        function("x86_64", "bb.0:\n  KILL &\"\\N]<b>\"\nbb.1:").replace("name: f", "name: 'a\"b'");
    let expected = r#"digraph "a\"b" {
  node [shape=box, fontname=monospace];
  bb0 [label="bb.0:\l  KILL &amp;\"\\N]<b>\"\l"];
  bb1 [label="bb.1:\l"];
  bb0 -> bb1;
}
"#;
    assert_eq!(mir_lsp(&["cfg", "-"], text).stdout, expected);
}

#[test]
fn the_command_prints_every_function_or_says_which_is_missing() {
    assert_eq!(mir_lsp(&["cfg", "-"], TOUR).stdout.matches("digraph").count(), 2);
    let missing = mir_lsp(&["cfg", "-", "--function", "calller"], TOUR);
    assert_eq!(missing.status, Some(2));
    assert!(missing.stderr.contains("did you mean `caller`"), "{}", missing.stderr);
    assert_eq!(mir_lsp(&["cfg", "-"], "").status, Some(2));
}

#[test]
fn the_graph_says_where_successors_and_branches_disagree() {
    let body = "bb.0:\n  successors: %bb.1\n  B %bb.2\nbb.1:\n  successors: %bb.2\nbb.2:";
    let mut editor = Editor::new(&function("aarch64", body));
    let graph = editor.client.command("mir-lsp.cfg", json!([URI, null]));
    let disagreements = |block: usize| {
        json!([graph["blocks"][block]["unlisted"], graph["blocks"][block]["unreached"]])
    };
    assert_eq!((disagreements(0), disagreements(1)), (json!([["bb2"], ["bb1"]]), json!([[], []])));
}

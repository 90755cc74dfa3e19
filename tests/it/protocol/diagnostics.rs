//! Keeping the text in step, and delivering its diagnostics.

use serde_json::{Value, json};

use super::{URI, VALID, codes, misspelt};
use crate::support::lsp::{Client, document, position, range_of};

const PUBLISH: &str = "textDocument/publishDiagnostics";

#[test]
fn an_error_comes_and_goes_with_edits_and_closing() {
    let mut client = Client::start();
    client.open(URI, VALID);
    assert!(client.diagnostics(URI, 1).is_empty());

    client.edit(URI, 2, range_of(VALID, "G_ADD"), "G_ADDD");
    let found = client.diagnostics(URI, 2);
    assert_eq!(codes(&found), ["unknown-opcode"]);
    assert_eq!(found[0]["range"], range_of(&misspelt(), "G_ADDD"));
    assert_eq!((&found[0]["severity"], &found[0]["source"]), (&json!(1), &json!("mir-lsp")));

    client.edit(URI, 3, Value::Null, VALID);
    assert!(client.diagnostics(URI, 3).is_empty());
    client.notify("textDocument/didClose", document(URI));
    assert_eq!(client.next(PUBLISH)["params"], json!({"uri": URI, "diagnostics": []}));
}

#[test]
fn after_an_edit_to_a_run_line_the_visible_function_is_published_first() {
    let function = |index| match index {
        10 | 1500 => format!("---\nname: f{index}\nbody: |\n  bb.0:\n    WRONG{index}\n"),
        _ => format!("---\nname: f{index}\n"),
    };
    let functions: String = (0..2000).map(function).collect();
    let text = format!("# RUN: llc -mtriple=riscv64 %s\n{functions}");
    let mut client = Client::with_options(json!({"llvm": 22}));
    client.open(URI, &text);
    assert_eq!(client.diagnostics(URI, 1).len(), 2);
    let visible = range_of(&text, "WRONG1500");
    client
        .request("textDocument/inlayHint", json!({"textDocument": {"uri": URI}, "range": visible}));

    client.edit(URI, 2, range_of(&text, "riscv64"), "riscv32");
    let first = client.diagnostics(URI, 2);
    assert_eq!((first.len(), &first[0]["range"]), (1, &visible));
    assert_eq!(client.diagnostics(URI, 2).len(), 2);
}

#[test]
fn an_expected_error_is_information() {
    let mut client = Client::start();
    client.open(URI, &misspelt().replace("RUN: llc", "RUN: not llc"));
    assert_eq!(client.diagnostics(URI, 1)[0]["severity"], 3);
}

#[test]
fn related_places_are_locations() {
    let text = VALID.replace("...", "  bb.0.again:\n...");
    let mut client = Client::start();
    client.open(URI, &text);
    let found = client.diagnostics(URI, 1);
    let location = &found[0]["relatedInformation"][0]["location"];
    assert_eq!(location["uri"], URI, "{found:?}");
    assert_eq!(location["range"]["start"], range_of(&text, "bb.0")["start"]);
}

#[test]
fn columns_follow_the_agreed_encoding_with_any_line_end() {
    for (offered, agreed, column) in [("utf-32", "utf-16", 26), ("utf-8", "utf-8", 29)] {
        for line_end in ["\n", "\r\n"] {
            let text = VALID.replace("= G_ADD", "= /* é😀 */ G_ADD").replace('\n', line_end);
            let capabilities = json!({"general": {"positionEncodings": [offered, "utf-16"]}});
            let mut client = Client::with(capabilities, Value::Null);
            assert_eq!(client.capabilities["positionEncoding"], agreed);
            client.open(URI, &format!("\u{feff}{text}"));
            let at = |column| json!({"line": 8, "character": column});
            client.edit(URI, 2, json!({"start": at(column + 5), "end": at(column + 5)}), "D");
            let found = client.diagnostics(URI, 2);
            assert_eq!(found[0]["range"], json!({"start": at(column), "end": at(column + 6)}));
        }
    }
}

#[test]
fn edits_out_of_range_are_clamped() {
    let mut client = Client::start();
    let text = VALID.replace("...\n", "");
    client.open(URI, &text);
    let far = json!({"line": u32::MAX, "character": u32::MAX});
    client.edit(URI, 2, json!({"start": far, "end": far}), "    G_ADDD");
    let past_line_end = json!({"line": 8, "character": 9999});
    client.edit(URI, 3, json!({"start": past_line_end, "end": past_line_end}), " ; comment");
    let found = client.diagnostics(URI, 3);
    assert_eq!(codes(&found), ["unknown-opcode"]);
    assert_eq!(found[0]["range"], range_of(&(text + "    G_ADDD"), "G_ADDD"));
}

#[test]
fn a_burst_of_edits_requests_and_cancellations_ends_in_the_right_text() {
    const EDITS: i64 = 2000;
    let mut client = Client::start();
    let mut text = misspelt();
    client.open(URI, &text);
    let (mut ids, mut comment) = (Vec::new(), String::new());
    for version in 2..2 + EDITS {
        // Each edit replaces the one before and shifts the error, so any reordering shows.
        let start = text.find("= G_ADDD").unwrap() - comment.len();
        let old = start..start + comment.len();
        let range = json!({"start": position(&text, old.start), "end": position(&text, old.end)});
        comment = format!("/* {} */ ", "é😀x".repeat(version as usize * 7 % 11));
        text.replace_range(old, &comment);
        client.edit(URI, version, range, &comment);
        if version % 5 == 0 {
            let params = json!({"textDocument": {"uri": URI}, "position": position(&text, start)});
            ids.push(client.ask("textDocument/hover", params));
        }
        if version % 10 == 0 {
            client.notify("$/cancelRequest", json!({"id": ids.last()}));
        }
    }
    let found = client.diagnostics(URI, 1 + EDITS);
    let published = client.unclaimed.iter().filter(|message| message["method"] == PUBLISH);
    assert!(published.map(|message| message["params"]["version"].as_i64()).is_sorted());
    for id in ids {
        let code = client.response(id)["error"]["code"].as_i64();
        assert!(matches!(code, None | Some(-32800 | -32801)), "{code:?}");
    }
    assert_eq!(found[0]["range"], range_of(&text, "G_ADDD"));
    client.open("file:///tests/fresh.mir", &text);
    assert_eq!(found, client.diagnostics("file:///tests/fresh.mir", 1));
}

#[test]
fn a_client_that_pulls_is_asked_to_refresh_and_never_pushed_to() {
    let capabilities = json!({
        "textDocument": {"diagnostic": {}},
        "workspace": {"diagnostics": {"refreshSupport": true}},
    });
    let mut client = Client::with(capabilities, Value::Null);
    client.open(URI, VALID);
    let pull = |client: &mut Client| client.request("textDocument/diagnostic", document(URI));
    assert_eq!(pull(&mut client), json!({"kind": "full", "items": []}));

    let settings = json!({"settings": {"mir-lsp": {"triple": "x86_64"}}});
    client.notify("workspace/didChangeConfiguration", settings);
    client.next("workspace/diagnostic/refresh");
    assert!(codes(pull(&mut client)["items"].as_array().unwrap()).contains(&"unknown-opcode"));
    client.wait_for(|message| message["params"]["triple"] == "x86_64");
    assert!(client.unclaimed.iter().all(|message| message["method"] != PUBLISH));
}

#[test]
fn spellings_of_a_uri_are_one_document_and_schemes_are_not() {
    let (opened, respelt, git) =
        ("file:///C%3A/a%2Bb.mir", "file:///c:/a+b.mir", "git:///c:/a+b.mir");
    let mut client = Client::start();
    client.open(opened, VALID);
    client.open(git, VALID);
    client.edit(respelt, 2, range_of(VALID, "G_ADD"), "G_ADDD");
    assert_eq!(codes(&client.diagnostics(opened, 2)), ["unknown-opcode"]);
    assert_eq!(client.request("textDocument/diagnostic", document(git))["items"], json!([]));
}

#[test]
fn a_client_that_cannot_be_told_to_pull_again_is_pushed_to() {
    let mut client = Client::with(json!({"textDocument": {"diagnostic": {}}}), Value::Null);
    assert!(client.capabilities["diagnosticProvider"].is_null());
    client.open(URI, &misspelt());
    assert_eq!(codes(&client.diagnostics(URI, 1)), ["unknown-opcode"]);
}

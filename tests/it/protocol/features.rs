//! How code actions, hovers and hints adapt to what the client can do.

use serde_json::{Value, json};

use super::URI;
use crate::support::lsp::{Client, range_of};

const COPIES: &str = "\
# RUN: llc -mtriple=nvptx64 -run-pass=none -o - %s
---
name: f
body: |
  bb.0:
    %0:b32 = IMPLICIT_DEF
    %1:b32 = COPY %0
    %2:b64 = COPY %1
...
";

fn actions(client: &mut Client, piece: &str, only: Value) -> Vec<Value> {
    client.open(URI, COPIES);
    let (range, context) = (range_of(COPIES, piece), json!({"diagnostics": [], "only": only}));
    let params = json!({"textDocument": {"uri": URI}, "range": range, "context": context});
    client.request("textDocument/codeAction", params).as_array().unwrap().clone()
}

#[test]
fn only_the_wanted_kinds_of_action_are_sent() {
    let mut client = Client::start();
    for (kind, is_wanted) in [
        ("", true),
        ("refactor", true),
        ("refactor.rewrite", true),
        ("refactor.re", false),
        ("quickfix", false),
    ] {
        let sent = actions(&mut client, "COPY %0", json!([kind]));
        assert_eq!(
            sent.iter().any(|action| action["kind"] == "refactor.rewrite"),
            is_wanted,
            "{kind}"
        );
    }
}

#[test]
fn a_disabled_action_goes_only_to_a_client_that_shows_its_reason() {
    let without_edit = |mut client: Client| {
        actions(&mut client, "COPY %1", Value::Null)
            .into_iter()
            .find(|action| action["edit"].is_null())
    };
    assert!(without_edit(Client::start()).unwrap()["disabled"]["reason"].is_string());
    assert_eq!(without_edit(Client::with(json!({}), Value::Null)), None);
}

#[test]
fn the_hover_on_an_opcode_says_why_an_action_declines() {
    let mut client = Client::start();
    client.open(URI, COPIES);
    let mut hover = |copy| client.at("hover", URI, range_of(COPIES, copy)["start"].take());
    assert!(hover("COPY %1").to_string().contains("`Lower this COPY` is not possible: "));
    assert!(!hover("COPY %0").to_string().contains("not possible"));
}

#[test]
fn edits_carry_their_version_where_the_client_checks_it() {
    let capabilities = json!({"workspace": {"workspaceEdit": {"documentChanges": true}}});
    let sent = actions(&mut Client::with(capabilities, Value::Null), "COPY %0", Value::Null);
    assert_eq!(
        sent[0]["edit"]["documentChanges"][0]["textDocument"],
        json!({"uri": URI, "version": 1})
    );
}

#[test]
fn a_hover_is_plain_text_unless_the_client_shows_markdown() {
    let hover = |mut client: Client| {
        client.open(URI, COPIES);
        client.at("hover", URI, range_of(COPIES, "%1")["start"].take())["contents"].take()
    };
    let (rich, plain) = (hover(Client::start()), hover(Client::with(json!({}), Value::Null)));
    assert_eq!((&rich["kind"], &plain["kind"]), (&json!("markdown"), &json!("plaintext")));
    let plain = plain["value"].as_str().unwrap();
    assert!(plain.contains("%1:b32 = COPY %0") && !plain.contains(['`', '*']), "{plain}");
}

#[test]
fn inlay_hints_follow_their_settings() {
    let text = "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s\nname: f\nbody: |\n  bb.0:\n    %0:sreg_64(s1) = IMPLICIT_DEF\n";
    let mut client =
        Client::with(json!({"workspace": {"inlayHint": {"refreshSupport": true}}}), Value::Null);
    client.open(URI, text);
    let shows_bank = |client: &mut Client| {
        let params = json!({"textDocument": {"uri": URI}, "range": range_of(text, text)});
        client.request("textDocument/inlayHint", params).to_string().contains("vcc")
    };
    assert!(shows_bank(&mut client));
    let settings = json!({"settings": {"mir-lsp": {"inlayHints": {"banks": false}}}});
    client.notify("workspace/didChangeConfiguration", settings);
    client.next("workspace/inlayHint/refresh");
    assert!(!shows_bank(&mut client));
}

#[test]
fn an_enormous_list_is_cut_and_an_enormous_edit_refused() {
    let uses = "%0,".repeat(100_000);
    let text =
        format!("name: f\nbody: |\n  bb.0:\n    %0:_(s1) = G_IMPLICIT_DEF\n    KILL {uses}%0\n");
    let mut client = Client::start();
    client.open(URI, &text);
    let position = json!({"line": 3, "character": 5});
    let highlights = client.at("documentHighlight", URI, position.clone());
    assert_eq!(highlights.as_array().unwrap().len(), 100_000);
    let params = json!({"textDocument": {"uri": URI}, "position": position, "newName": "n"});
    let refusal = client.refusal("textDocument/rename", params);
    assert!(refusal["message"].as_str().unwrap().contains("100002 edits"), "{refusal}");
}

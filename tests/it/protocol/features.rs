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

/// The actions on a piece of `COPIES` that lower a copy.
fn lowerings(client: &mut Client, piece: &str, only: Value) -> Vec<Value> {
    client.open(URI, COPIES);
    let context = json!({"diagnostics": [], "only": only});
    let params =
        json!({"textDocument": {"uri": URI}, "range": range_of(COPIES, piece), "context": context});
    let mut actions = client.request("textDocument/codeAction", params).as_array().unwrap().clone();
    actions.retain(|action| {
        action["title"].as_str().unwrap().starts_with("Lower ") && action["kind"] != "source"
    });
    actions
}

#[test]
fn only_the_wanted_kinds_of_action_are_sent() {
    let mut client = Client::start();
    for (kind, count) in
        [("", 1), ("refactor", 1), ("refactor.rewrite", 1), ("refactor.re", 0), ("quickfix", 0)]
    {
        assert_eq!(lowerings(&mut client, "COPY %0", json!([kind])).len(), count, "{kind}");
    }
}

#[test]
fn a_disabled_action_goes_only_to_a_client_that_shows_its_reason() {
    let shown = lowerings(&mut Client::start(), "COPY %1", json!(["refactor"]));
    assert!(shown[0]["disabled"]["reason"].is_string() && shown[0]["edit"].is_null(), "{shown:?}");
    assert!(
        lowerings(&mut Client::with(json!({}), Value::Null), "COPY %1", json!(["refactor"]))
            .is_empty()
    );
}

#[test]
fn edits_carry_their_version_where_the_client_checks_it() {
    let capabilities = json!({"workspace": {"workspaceEdit": {"documentChanges": true}}});
    let actions = lowerings(&mut Client::with(capabilities, Value::Null), "COPY %0", Value::Null);
    assert_eq!(
        actions[0]["edit"]["documentChanges"][0]["textDocument"],
        json!({"uri": URI, "version": 1})
    );
}

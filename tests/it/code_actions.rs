//! How actions reach the editor: with their edits, or with a title now and the edit on request.

use serde_json::{Value, json};

use crate::edits::edited;
use crate::support::lsp::{Client, range_of};

const URI: &str = "untitled:actions";
const RENUMBER: &str = "Renumber this function's registers and blocks";
const TEXT: &str = "# RUN: llc -mtriple=riscv64 %s
---
name: f
legalized: false
body: |
  bb.0:
    %7 = ADDI $x0, 1
    $x10 = COPY $x11
...
---
name: g
body: |
  bb.0:
    ; CHECK: %5:gpr
    %5:gpr = COPY $x10
    $x12 = COPY $x13
";

fn client(can_resolve: bool) -> Client {
    let resolves = json!({"properties": if can_resolve { vec!["edit"] } else { vec![] }});
    let support = json!({"disabledSupport": true, "dataSupport": true, "resolveSupport": resolves});
    let mut client = Client::with(json!({"textDocument": {"codeAction": support}}), Value::Null);
    client.open(URI, TEXT);
    client
}

fn offers(client: &mut Client, needle: &str) -> Vec<Value> {
    let (range, context) = (range_of(TEXT, needle), json!({"diagnostics": []}));
    let params = json!({"textDocument": {"uri": URI}, "range": range, "context": context});
    client.request("textDocument/codeAction", params).as_array().unwrap().clone()
}

fn titled(client: &mut Client, needle: &str, title: &str) -> Value {
    offers(client, needle).into_iter().find(|action| action["title"] == title).unwrap()
}

#[test]
fn a_resolved_action_has_the_edit_that_other_clients_get_at_once() {
    let (mut resolving, mut plain) = (client(true), client(false));
    let (lazy, eager) = (offers(&mut resolving, "%7"), offers(&mut plain, "%7"));
    assert!(lazy.len() == eager.len() && lazy.len() > 3, "{lazy:?}");
    for (lazy, eager) in lazy.into_iter().zip(eager) {
        assert!(lazy["edit"].is_null() && eager["data"].is_null(), "{lazy} {eager}");
        let resolved = resolving.request("codeAction/resolve", lazy);
        assert_eq!(resolved["edit"], eager["edit"]);
        assert_eq!(resolved["disabled"], eager["disabled"]);
    }
}

#[test]
fn an_action_that_declines_once_chosen_says_why() {
    let mut client = client(true);
    let action = titled(&mut client, "%5:gpr = ", RENUMBER);
    assert!(client.request("codeAction/resolve", action)["edit"].is_null());
    let shown = client.next("window/showMessage")["params"]["message"].to_string();
    assert!(shown.contains("this CHECK line names `%5`"), "{shown}");
}

#[test]
fn an_action_is_not_resolved_after_an_edit() {
    let mut client = client(true);
    let action = titled(&mut client, "%7", RENUMBER);
    client.edit(URI, 2, range_of(TEXT, "%7"), "%8");
    assert_eq!(client.refusal("codeAction/resolve", action)["code"], -32801);
}

#[test]
fn a_command_applies_an_action_or_says_why_not() {
    let mut client = client(false);
    let arguments = json!([URI, "lower-copies", range_of(TEXT, "$x12")]);
    client.command("mir-lsp.applyAction", arguments);
    let edits = &client.next("workspace/applyEdit")["params"]["edit"]["changes"][URI];
    assert_eq!(edited(TEXT, edits), TEXT.replace("COPY $x13", "ADDI $x13, 0"));

    client.command("mir-lsp.applyAction", json!([URI, "quick-fixes", null]));
    let edits = &client.next("workspace/applyEdit")["params"]["edit"]["changes"][URI];
    assert_eq!(edited(TEXT, edits), TEXT.replace("%7 =", "%7:gpr ="));

    for (name, needle, reason) in [
        ("lower-copies", "COPY $x10", "`%5` is virtual"),
        ("fold-phis", "%7", "does not apply here"),
        ("fold", "%7", "no action `fold`"),
    ] {
        let arguments = json!([URI, name, range_of(TEXT, needle)]);
        let params = json!({"command": "mir-lsp.applyAction", "arguments": arguments});
        let message = client.refusal("workspace/executeCommand", params)["message"].to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn no_two_fixes_in_a_menu_have_one_title() {
    let text = "# RUN: llc -mtriple=aarch64 %s\nname: f\nbody: |\n  bb.0:
    %0:gpr64sp = IMPLICIT_DEF
    %1:gpr64sp = ADDXrr %0, %0\n";
    let mut client = Client::start();
    client.open(URI, text);
    let cursor = range_of(text, ", %0")["end"].take();
    let (range, context) = (json!({"start": cursor, "end": cursor}), json!({"diagnostics": []}));
    let params = json!({"textDocument": {"uri": URI}, "range": range, "context": context});
    let actions = client.request("textDocument/codeAction", params);
    let fixes: Vec<_> =
        actions.as_array().unwrap().iter().filter(|action| action["kind"] == "quickfix").collect();
    let titles: Vec<_> = fixes.iter().map(|fix| &fix["title"]).collect();
    assert_eq!(titles, ["Copy `%0` through a `gpr64`", "Copy `%1` through a `gpr64`"]);
    let edits = fixes[0]["edit"]["changes"][URI].as_array().unwrap();
    assert!(edits.iter().any(|edit| edit["range"]["end"] == cursor), "{edits:?}");
}

//! Panics and slow requests, which only development builds can be asked for.

use serde_json::{Value, json};

use super::{URI, VALID, assert_still_serves, codes};
use crate::support::lsp::{Client, document, range_of};

const STALL: &str = "mir-lsp/debug/stall";

#[test]
fn a_panic_fails_only_its_own_request() {
    let mut client = Client::start();
    client.open(URI, VALID);
    for method in ["mir-lsp/debug/panicInHandler", "mir-lsp/debug/panicInWorker"] {
        let error = client.refusal(method, document(URI));
        assert_eq!(error["code"], -32603);
        assert!(error["message"].as_str().unwrap().contains("asked to panic"), "{error}");
        assert_still_serves(&mut client);
    }
}

#[test]
fn many_busy_requests_can_all_be_cancelled() {
    let mut client = Client::start();
    client.open(URI, VALID);
    let ids: Vec<_> = (0..200).map(|_| client.ask(STALL, document(URI))).collect();
    for id in ids.into_iter().rev() {
        client.notify("$/cancelRequest", json!({"id": id}));
        assert_eq!(client.response(id)["error"]["code"], -32800);
    }
    assert_ne!(client.request("mir-lsp/target", document(URI)), Value::Null);
}

#[test]
fn a_busy_request_gives_way_to_edits_and_fails_only_if_its_own_text_changed() {
    let mut client = Client::start();
    client.open(URI, VALID);
    let id = client.ask(STALL, document(URI));
    client.request("mir-lsp/target", document(URI));
    assert_still_serves(&mut client);
    client.request("mir-lsp/target", document(URI));
    assert!(client.unclaimed.iter().all(|message| message["id"] != id));

    client.edit(URI, 2, range_of(VALID, "G_ADD"), "G_ADDD");
    assert_eq!(client.response(id)["error"]["code"], -32801);
    assert_eq!(codes(&client.diagnostics(URI, 2)), ["unknown-opcode"]);
}

#[test]
fn a_busy_request_does_not_keep_the_process_alive() {
    let mut client = Client::start();
    client.open(URI, VALID);
    client.ask(STALL, document(URI));
    client.close_input();
    assert_eq!(client.exit_status(), Some(1));
}

//! Broken frames, odd messages, and the start and end of a session.

use serde_json::{Value, json};

use super::{URI, VALID, assert_still_serves, misspelt};
use crate::support::lsp::{Client, document, range_of};

#[test]
fn broken_frames_are_refused_and_the_server_goes_on() {
    let frames: [(&[u8], i64); 8] = [
        (b"Content-Length: 5\r\n\r\n{\"a\":", -32700),
        (b"Content-Length: 0\r\n\r\n", -32700),
        (b"Content-Length: many\r\n\r\n{}", -32700),
        (b"Content-Length: -2\r\n\r\n{}", -32700),
        (b"Content-Length: 3\r\n\r\n{\"too\": \"long\"}", -32700),
        (b"Content-Length: 5000\r\n\r\n{\"too\": \"short\"}", -32700),
        (b"Content-Length: 99999999999\r\n\r\n", -32600),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
    ];
    let mut client = Client::start();
    for (frame, code) in frames {
        client.send_bytes(frame);
        assert_still_serves(&mut client);
        assert_eq!(client.response(Value::Null)["error"]["code"], code, "{}", frame.escape_ascii());
    }
    client.send_bytes(b"\xff\xfe noise\r\nContent-Type: none\r\n\r\n{}");
    client.send_body("[".repeat(100_000).as_bytes());
    assert_still_serves(&mut client);
}

#[test]
fn a_message_over_the_limit_is_skipped_with_a_warning() {
    let mut client = Client::start();
    client.send_body(&vec![b' '; (160 << 20) + 1]);
    let warning = client.next("window/showMessage");
    assert!(warning["params"]["message"].as_str().unwrap().contains("160 MiB"), "{warning}");
    assert_still_serves(&mut client);
}

#[test]
fn a_lone_surrogate_or_invalid_byte_keeps_its_column() {
    let text = misspelt().replace("= G_ADDD", "= /* ? */ G_ADDD");
    let item = json!({"uri": URI, "languageId": "llvm-mir", "version": 1, "text": text});
    let open = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": item}});
    let open = open.to_string();
    let (before, after) = open.split_once('?').unwrap();
    let mut client = Client::start();
    for broken in [&b"\\ud83d"[..], b"\\ude00", b"\xe9"] {
        client.send_body(&[before.as_bytes(), broken, after.as_bytes()].concat());
        assert_eq!(client.diagnostics(URI, 1)[0]["range"], range_of(&text, "G_ADDD"));
    }
}

#[test]
fn every_request_gets_an_answer() {
    let mut client = Client::start();
    assert_eq!(client.refusal("$/unheardOf", json!({}))["code"], -32601);
    assert_eq!(client.refusal("unheardOf", json!({}))["code"], -32601);
    assert_eq!(client.refusal("textDocument/hover", json!({"position": 3}))["code"], -32602);
    assert_eq!(
        client.refusal("workspace/executeCommand", json!({"command": "no"}))["code"],
        -32602
    );
    client.send_body(br#"{"jsonrpc": "2.0", "id": "nameless"}"#);
    assert_eq!(client.response("nameless")["error"]["code"], -32600);
}

#[test]
fn unopened_documents_have_no_answers() {
    let mut client = Client::start();
    client.edit(URI, 2, range_of(VALID, "G_ADD"), "G_SUB");
    client.notify("textDocument/didSave", document(URI));
    client.notify("textDocument/didClose", document(URI));
    assert_eq!(client.at("hover", URI, json!({"line": 0, "character": 0})), Value::Null);
    assert_eq!(client.request("mir-lsp/target", document(URI)), Value::Null);
    assert_eq!(client.request("textDocument/diagnostic", document(URI))["items"], json!([]));
    assert_still_serves(&mut client);
}

#[test]
fn requests_outside_the_session_are_refused() {
    let mut client = Client::uninitialized();
    assert_eq!(client.refusal("mir-lsp/target", document(URI))["code"], -32002);
    client.request("initialize", json!({"capabilities": {}}));
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(client.refusal("mir-lsp/target", document(URI))["code"], -32600);
}

#[test]
fn the_exit_status_says_whether_shutdown_came_first() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        for says_exit in [true, false] {
            // The server's request for our settings is never answered.
            let mut client =
                Client::with(json!({"workspace": {"configuration": true}}), Value::Null);
            client.open(URI, VALID);
            let shutdown = shuts_down.then(|| client.ask("shutdown", Value::Null));
            if says_exit {
                client.notify("exit", Value::Null);
            } else {
                client.close_input();
            }
            assert_eq!(client.exit_status(), Some(status));
            if let Some(id) = shutdown {
                assert_eq!(client.response(id).get("result"), Some(&Value::Null));
            }
        }
    }
}

//! The same loop over the protocol.

use serde_json::{Value, json};

use super::{Place, with_run_line};
use crate::support::lsp::{Client, document, range_of};

const URI: &str = "file:///unsaved/a.mir";
const RESULT: &str = "mir-lsp/testResult";
const EXECUTE: &str = "workspace/executeCommand";

fn open(place: &Place, text: &str) -> Client {
    let capabilities = json!({"experimental": {"mirLspTests": true}});
    let mut client = Client::with(capabilities, json!({"tools": {"bin": [place.path("bin")]}}));
    client.open(URI, text);
    client
}

fn two_functions() -> String {
    let function = |name| {
        format!(
            "---\nname: {name}\nbody: |\n  bb.0:\n    ; CHECK-LABEL: name: {name}\n    ; CHECK: G_ADD\n    G_ADD\n...\n"
        )
    };
    format!("# RUN: llc -run-pass=swap %s -o - | FileCheck %s\n{}{}", function("f"), function("g"))
}

fn failure_lines(result: &Value) -> Vec<u64> {
    let failures = result["failures"].as_array().unwrap().iter();
    failures.map(|failure| failure["range"]["start"]["line"].as_u64().unwrap()).collect()
}

#[test]
fn lenses_lead_from_a_failure_to_its_diff_and_new_checks() {
    let (place, text) = (Place::new(), two_functions());
    let mut client = open(&place, &text);
    client.notify("textDocument/didSave", document(URI));
    let lenses = client.request("textDocument/codeLens", document(URI));
    assert_eq!(client.request("mir-lsp/tests", document(URI))["functions"][1]["name"], "g");
    assert!(!place.has_run(), "nothing runs unasked");
    let lens = |line: u32, title: &str| {
        let is_it =
            |it: &&Value| it["range"]["start"]["line"] == line && it["command"]["title"] == title;
        lenses.as_array().unwrap().iter().find(is_it).unwrap()["command"].clone()
    };

    let alone = client.request(EXECUTE, lens(10, "Run"));
    assert_eq!((&alone["function"], failure_lines(&alone)), (&json!("g"), vec![14]));
    let result = client.request(EXECUTE, lens(0, "Run"));
    assert_eq!((&result["status"], failure_lines(&result)), (&json!("failed"), vec![6]));
    assert!(result["llc"].as_str().unwrap().ends_with("bin/llc (LLVM 7.0.1)"));
    assert!(result["summary"].as_str().unwrap().starts_with("failed · line 7: "), "{result}");
    assert!(result["note"].as_str().unwrap().starts_with("this llc is LLVM 7"), "{result}");
    let shown = client.request("textDocument/diagnostic", document(URI))["items"].take();
    let failure = shown.as_array().unwrap().iter().find(|it| it["code"] == "test-failure").unwrap();
    let context = json!({"diagnostics": [failure], "only": ["quickfix"]});
    let params =
        json!({"textDocument": {"uri": URI}, "range": failure["range"], "context": context});
    let actions = client.request("textDocument/codeAction", params);
    let mut actions = actions.as_array().unwrap().iter();
    let show = actions.find(|action| action["title"] == "Show the full output").unwrap();
    let output = client.request(EXECUTE, show["command"].clone());
    assert_eq!(output, failure["relatedInformation"][0]["location"]);
    let output = output["uri"].as_str().unwrap().strip_prefix("file://").unwrap().to_owned();
    assert!(std::fs::read_to_string(&output).unwrap().contains("G_SUB"));

    let diff = client.request(EXECUTE, lens(10, "Show diff"));
    assert_eq!(
        (&diff["title"], &client.next("mir-lsp/passDiff")["params"]),
        (&json!("g: swap"), &diff)
    );
    assert_eq!(diff["before"].as_str().unwrap().replace("G_ADD", "G_SUB"), diff["after"]);
    let other = client.command("mir-lsp.passDiff", json!([URI, {"pass": "idle"}]));
    assert_eq!((&other["title"], &other["before"]), (&json!("f: idle"), &other["after"]));

    let updating = client.ask(EXECUTE, lens(10, "Update checks"));
    let request = client.next("workspace/applyEdit");
    let edits = &request["params"]["edit"]["changes"][URI];
    let range = json!({"start": {"line": 14, "character": 0}, "end": {"line": 15, "character": 0}});
    assert_eq!(*edits, json!([{"range": range, "newText": "    ; CHECK: G_SUB\n"}]));
    client.edit(URI, 2, range, "    ; CHECK: G_SUB\n");
    client.reply(&request, json!({"applied": true}));
    assert_eq!(client.response(updating)["result"], true);
    client
        .wait_for(|message| message["method"] == RESULT && message["params"]["status"] == "stale");
    assert!(client.diagnostics(URI, 2).iter().all(|it| it["code"] != "test-failure"));
    let passed = client.request(EXECUTE, lens(10, "Run"));
    assert_eq!((&passed["status"], &passed["note"]), (&json!("passed"), &Value::Null));
    // The thread that published the last result may hold on to its output for a moment.
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        !std::path::Path::new(&output).exists()
    };
    assert!((0..3000).any(is_gone), "{output} was left behind");
}

#[test]
fn a_watch_runs_the_edited_function_and_then_the_file() {
    let (place, text) = (Place::new(), two_functions());
    let mut client = open(&place, &text);
    client.command("mir-lsp.passDiff", json!([URI]));
    assert_eq!(client.command("mir-lsp.watch", json!([URI])), true);
    assert_eq!(failure_lines(&client.next(RESULT)["params"]), [6]);

    client.edit(URI, 2, range_of(&text, "CHECK: G_ADD"), "CHECK: G_SUB");
    let mut next = |method: &str| {
        let is_next = |params: &Value| params["version"] == 2 && params["status"] != "stale";
        client.wait_for(|message| message["method"] == method && is_next(&message["params"]))["params"].take()
    };
    let (first, second) = (next(RESULT), next(RESULT));
    assert_eq!((&first["function"], &first["status"]), (&json!("f"), &json!("passed")));
    assert_eq!((&second["function"], failure_lines(&second)), (&Value::Null, vec![14]));
    assert_eq!(next("mir-lsp/passDiff")["reveal"], false);
    assert_eq!(client.command("mir-lsp.watch", json!([URI])), false);
}

#[test]
fn cancelling_editing_or_exiting_kills_the_processes() {
    let (place, text) = (Place::new(), with_run_line("llc -hang"));
    let mut client = open(&place, &text);
    let run = json!({"command": "mir-lsp.runTest", "arguments": [URI], "workDoneToken": "token"});

    let id = client.ask(EXECUTE, run.clone());
    client.next("$/progress");
    assert!(client.request("mir-lsp/tests", document(URI)).is_object(), "it keeps answering");
    place.assert_stops(|| {
        client.notify("window/workDoneProgress/cancel", json!({"token": "token"}))
    });
    assert_eq!(client.response(id)["result"], Value::Null);

    let id = client.ask(EXECUTE, run.clone());
    place.assert_stops(|| client.notify("$/cancelRequest", json!({"id": id})));

    client.ask(EXECUTE, run.clone());
    place.assert_stops(|| client.edit(URI, 2, range_of(&text, "G_ADD"), "G_SUB"));

    client.ask(EXECUTE, run);
    place.assert_stops(|| client.close_input());
    assert!(client.unclaimed.iter().all(|message| message["method"] != RESULT));
}

#[test]
fn a_checkouts_build_runs_only_in_a_trusted_workspace() {
    let place = Place::new();
    place.write("cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR 7)");
    place.write(
        "build/CMakeCache.txt",
        &format!("LLVM_SOURCE_DIR:STATIC={}", place.path("").display()),
    );
    place.script("build/bin/llc", ":");
    let uri = format!("file://{}", place.path("tests/a.mir").display());
    for is_trusted in [false, true] {
        let mut client = Client::with_options(json!({"tools.trustWorkspace": is_trusted}));
        client.open(&uri, &with_run_line("llc --version"));
        let id = client.ask(EXECUTE, json!({"command": "mir-lsp.runTest", "arguments": [uri]}));
        client.response(id);
        assert_eq!(place.path("build/bin/ran").exists(), is_trusted);
    }
}

#[test]
fn a_log_that_quotes_a_run_line_has_no_lenses() {
    let log = crate::support::read(&crate::support::repository("fixtures/logs/three-passes.log"));
    let mut client = open(&Place::new(), &format!("RUN: llc %s\n{log}"));
    assert_eq!(client.request("textDocument/codeLens", document(URI)), Value::Null);
}

//! Settings, and the target that they and the RUN lines choose.

use serde_json::{Value, json};

use super::{URI, VALID, assert_still_serves};
use crate::support::lsp::{Client, document, range_of};

const CHANGE: &str = "workspace/didChangeConfiguration";

fn target(client: &mut Client) -> Value {
    client.request("mir-lsp/target", document(URI))
}

#[test]
fn the_section_overrides_initialization_options_key_by_key() {
    let mut client =
        Client::with_options(json!({"llvm": "21.1.8", "triple": "amdgcn", "cpu": "gfx900"}));
    client.open(URI, VALID);
    assert_eq!(target(&mut client)["label"], "amdgcn gfx900 · LLVM 21");
    client.notify(CHANGE, json!({"settings": {"mir-lsp": {"triple": "", "cpu": null}}}));
    assert_eq!(target(&mut client)["label"], "aarch64 · LLVM 21");
}

#[test]
fn settings_are_fetched_without_holding_anything_up() {
    let mut client = Client::with(json!({"workspace": {"configuration": true}}), Value::Null);
    let first = client.next("workspace/configuration");
    assert_eq!(first["params"]["items"], json!([{"section": "mir-lsp"}]));
    assert_still_serves(&mut client);

    client.open(URI, VALID);
    client.notify(CHANGE, json!({"settings": null}));
    let second = client.next("workspace/configuration");
    client.reply(&second, json!([{"triple": "riscv64"}]));
    client.wait_for(|message| message["params"]["triple"] == "riscv64");
    client.reply(&first, json!([{"triple": "x86_64"}]));
    target(&mut client);
    assert_eq!(target(&mut client)["triple"], "riscv64", "the stale answer must lose");
}

#[test]
fn a_bad_setting_is_named_and_the_rest_apply() {
    for (bad, complaint) in [
        (json!({"llvm": "new"}), "`llvm` must be a major version"),
        (json!({"llc": {"path": "bin/llc"}}), "`llc.path` must be an absolute path"),
        (json!({"llc": {"timeoutSeconds": -1}}), "`llc.timeoutSeconds` must be a number"),
        (json!({"diagnostics": {"disabled": ["unknown-opcod"]}}), "did you mean `unknown-opcode`"),
        (json!({"diagnostics": {"disabled": ["unknown-opcode"]}}), "only warnings and hints"),
    ] {
        let mut options = bad;
        options["triple"] = json!("riscv64");
        let mut client = Client::with_options(options);
        let warning = client.next("window/showMessage");
        assert!(warning["params"]["message"].as_str().unwrap().contains(complaint), "{warning}");
        client.open(URI, VALID);
        assert_eq!(target(&mut client)["triple"], "riscv64");
    }
}

#[test]
fn the_user_switches_between_run_lines() {
    let mut client = Client::start();
    client.open(URI, &format!("# A test.\n# RUN: llc -mtriple=riscv64 -o - %s\n{VALID}"));
    let first = client.next("mir-lsp/targetChanged")["params"].take();
    assert_eq!((&first["uri"], &first["triple"]), (&json!(URI), &json!("riscv64")));
    assert_eq!((&first["runLine"], &first["runLines"][1]["line"]), (&json!(0), &json!(2)));
    assert!(!client.diagnostics(URI, 1).is_empty());

    client.command("mir-lsp.selectRunLine", json!([URI, 1]));
    assert_eq!(client.next("mir-lsp/targetChanged")["params"]["triple"], "aarch64");
    let message = client.diagnostics(URI, 1)[0]["message"].to_string();
    assert!(message.contains("(under RUN line 1)"), "every RUN line is still checked: {message}");
    client.command("mir-lsp.selectRunLine", json!([URI, null]));
    assert_eq!(target(&mut client)["triple"], "riscv64");

    let params = json!({"command": "mir-lsp.selectRunLine", "arguments": [URI, 2]});
    assert_eq!(client.refusal("workspace/executeCommand", params)["code"], -32602);
}

#[test]
fn the_choice_stays_on_its_run_line_until_that_is_removed() {
    let (first, second) = ("# RUN: llc -mtriple=riscv64 %s\n", "# RUN: llc -mtriple=x86_64 %s\n");
    let mut client = Client::start();
    client.open(URI, &format!("{first}{VALID}"));
    client.command("mir-lsp.selectRunLine", json!([URI, 1]));
    let text = format!("{first}{second}{VALID}");
    client.edit(URI, 2, Value::Null, &text);
    assert_eq!(target(&mut client)["runLine"], 2);
    client.edit(URI, 3, range_of(&text, "aarch64"), "arm64");
    assert_eq!(target(&mut client)["triple"], "arm64");
    client.edit(URI, 4, range_of(&text, "RUN: llc -mtriple=aarch"), "");
    assert!(client.next("window/showMessage").to_string().contains("RUN line is gone"));
    assert_eq!(target(&mut client)["triple"], "riscv64");
}

#[test]
fn a_target_without_tables_comes_with_a_warning() {
    let mut client = Client::start();
    client.open(URI, VALID);
    assert!(target(&mut client)["warning"].is_null());
    client.edit(URI, 2, range_of(VALID, "aarch64"), "aarch46");
    assert!(target(&mut client)["warning"].as_str().unwrap().contains("“aarch46”"));
}

//! The two things that run other programs, llc on save and an import, with scripts standing in.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{URI, VALID, assert_still_serves, codes};
use crate::support::lsp::{Client, document, range_of};
use crate::support::{repository, write_script};

const QUESTION: &str = "window/showMessageRequest";

fn next_message(client: &mut Client) -> String {
    client.next("window/showMessage")["params"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn llc_runs_on_save_and_its_findings_last_until_the_next_edit() {
    let folder = TempDir::new().unwrap();
    let llc = folder.path().join("llc");
    write_script(&llc, "echo 'error: <stdin>:9:5: no good' >&2; exit 1");
    let mut client = Client::with_options(json!({"llc": {"path": llc}}));
    client.open(URI, VALID);
    assert!(client.diagnostics(URI, 1).is_empty());
    assert!(!folder.path().join("ran").exists());

    client.notify("textDocument/didSave", document(URI));
    assert_eq!(codes(&client.diagnostics(URI, 1)), ["llc-error"]);
    client.edit(URI, 2, range_of(VALID, "G_ADD"), "G_SUB");
    assert!(client.diagnostics(URI, 2).is_empty());
}

#[test]
fn a_slow_llc_holds_nothing_up_and_a_missing_one_is_named() {
    let folder = TempDir::new().unwrap();
    let llc = folder.path().join("llc");
    let mut client = Client::with_options(json!({"llc": {"path": llc, "timeoutSeconds": 1}}));
    client.open(URI, VALID);
    assert!(client.diagnostics(URI, 1).is_empty());
    client.notify("textDocument/didSave", document(URI));
    assert!(next_message(&mut client).contains("cannot run"));

    write_script(&llc, "exec sleep 100");
    client.notify("textDocument/didSave", document(URI));
    assert_still_serves(&mut client);
    assert_eq!(codes(&client.diagnostics(URI, 1)), ["llc-no-verdict"]);
}

/// An llvm-project checkout with a build folder whose `llvm-config` fails.
struct Checkout {
    _folder: TempDir,
    root: PathBuf,
}

impl Checkout {
    fn new(version: u32) -> Checkout {
        let folder = TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap().join("llvm-project");
        fs::create_dir_all(root.join("cmake/Modules")).unwrap();
        let setting = format!("set(LLVM_VERSION_MAJOR {version})\n");
        fs::write(root.join("cmake/Modules/LLVMVersion.cmake"), setting).unwrap();
        write_script(&root.join("build/bin/llvm-config"), "echo not built yet >&2; exit 1");
        Checkout { _folder: folder, root }
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}.mir", self.root.display())
    }

    fn has_run(&self) -> bool {
        self.root.join("build/bin/ran").exists()
    }
}

/// Stores tables of an LLVM 7 with one target, `toy`, as `mir-lsp import` would.
fn store_toy_import(client: &Client, change_origin: impl Fn(&mut Value)) {
    let file = fs::read(repository("src/tables/import/tests/data/format-1.tables")).unwrap();
    let (origin, tables) = file.split_at(file.iter().position(|&byte| byte == b'\n').unwrap());
    let mut origin = serde_json::from_slice(origin).unwrap();
    change_origin(&mut origin);
    let store = client.data_folder().join("mir-lsp/imports");
    fs::create_dir_all(&store).unwrap();
    fs::write(store.join("unfinished"), [origin.to_string().as_bytes(), tables].concat()).unwrap();
    fs::rename(store.join("unfinished"), store.join("toy.tables")).unwrap();
}

#[test]
fn a_newer_checkout_gets_one_offer_and_nothing_runs_without_a_yes() {
    let (declined, supported, accepted) = (Checkout::new(99), Checkout::new(21), Checkout::new(98));
    let mut client = Client::with(json!({"window": {"workDoneProgress": true}}), Value::Null);
    client.open(&declined.uri("a"), VALID);
    let question = client.next(QUESTION);
    assert!(question["params"]["message"].as_str().unwrap().contains("LLVM 99"), "{question}");
    assert_still_serves(&mut client);
    client.reply(&question, question["params"]["actions"][1].clone());
    client.open(&declined.uri("b"), VALID);
    client.open(&supported.uri("a"), VALID);

    client.open(&accepted.uri("a"), VALID);
    let question = client.next(QUESTION);
    assert!(!accepted.has_run());
    client.reply(&question, question["params"]["actions"][0].clone());
    let create = client.next("window/workDoneProgress/create");
    client.reply(&create, Value::Null);
    for kind in ["begin", "end"] {
        let progress = client.wait_for(|message| message["params"]["value"]["kind"] == kind);
        assert_eq!(progress["params"]["token"], create["params"]["token"]);
    }
    assert!(next_message(&mut client).contains("not built yet"));
    assert!(accepted.has_run() && !declined.has_run() && !supported.has_run());
    assert!(client.unclaimed.iter().all(|message| message["method"] != QUESTION));
}

#[test]
fn an_import_that_is_older_than_its_build_gets_an_offer() {
    let checkout = Checkout::new(7);
    let build = checkout.root.join("build");
    fs::write(build.join("libLLVMCore.a"), "").unwrap();
    let mut client = Client::start();
    store_toy_import(&client, |origin| {
        (origin["folder"], origin["libraries"]) = (json!(build), json!(build));
        (origin["checkout"], origin["built"]) = (json!(checkout.root), json!(1));
    });
    client.open(&checkout.uri("a"), VALID);
    let question = client.next(QUESTION);
    assert!(question["params"]["message"].as_str().unwrap().contains("rebuilt"), "{question}");
}

#[test]
fn a_fork_gets_an_offer_once_a_file_has_names_of_its_own() {
    let fork = Checkout::new(22);
    let mut client = Client::start();
    client.open(&fork.uri("a"), &VALID.replace("RET_ReallyLR", "OUR_RETURN"));
    let question = client.next(QUESTION);
    assert!(question["params"]["message"].as_str().unwrap().contains("names"), "{question}");
}

#[test]
fn open_files_follow_a_change_of_branch() {
    let checkout = Checkout::new(21);
    let mut client = Client::start();
    client.open(&checkout.uri("a"), VALID);
    assert_eq!(client.next("mir-lsp/targetChanged")["params"]["llvm"], 21);
    let version = checkout.root.join("cmake/Modules/LLVMVersion.cmake");
    fs::write(version.with_extension("new"), "set(LLVM_VERSION_MAJOR 22)").unwrap();
    fs::rename(version.with_extension("new"), version).unwrap();
    assert_eq!(client.next("mir-lsp/targetChanged")["params"]["llvm"], 22);
}

#[test]
fn the_import_command_needs_a_checkout() {
    let checkout = Checkout::new(21);
    let mut client = Client::start();
    let params = json!({"command": "mir-lsp.import", "arguments": [URI]});
    let refusal = client.refusal("workspace/executeCommand", params);
    assert!(refusal["message"].as_str().unwrap().contains("not in an llvm-project checkout"));
    client.command("mir-lsp.import", json!([checkout.uri("a")]));
    assert!(next_message(&mut client).contains("the import failed"));
}

#[test]
fn an_import_made_elsewhere_takes_effect_at_once() {
    let mut client = Client::start();
    client.open(URI, "# RUN: llc -mtriple=toy %s\nname: f\nbody: |\n  bb.0:\n    TOY_SUB\n");
    assert_eq!(codes(&client.diagnostics(URI, 1)), ["unknown-target"]);
    store_toy_import(&client, |_| {});
    assert_eq!(codes(&client.diagnostics(URI, 1)), ["unknown-opcode"]);
}

//! No edit silently changes the program, or the result of a test. `cases/` has files that show how
//! one could.

mod blocks;
mod guesses;
mod mending;
mod renaming;
mod simplifying;

use serde_json::{Value, json};

use crate::support::lsp::{Client, range_of};
use crate::support::{Finished, llc, mir_lsp, read, repository, target_flags};

fn case(name: &str) -> String {
    read(&repository(&format!("tests/it/edits/cases/{name}")))
}

/// A file with one function that tracks liveness. `;` separates the body's lines.
fn function(llc_flags: &str, body: &str) -> String {
    let indented =
        |line: &str| format!("{}{line}\n", if line.starts_with("bb.") { "  " } else { "    " });
    let body: String = body.split(';').map(str::trim).map(indented).collect();
    format!(
        "# RUN: llc -mtriple={llc_flags} -o - %s\n---\nname: f\ntracksRegLiveness: true\nbody: |\n{body}...\n"
    )
}

#[track_caller]
fn fix(action: &str, text: &str) -> Finished {
    let finished = mir_lsp(&["fix", "--llvm=22", "--apply", action, "-"], text);
    assert!(finished.succeeded(), "{}", finished.stderr);
    finished
}

/// What llc compiles the file to from `start` on, with the verifier after every pass.
#[track_caller]
fn assembly(mir: &str, start: &str) -> String {
    let options = ["-x=mir", start, "-verify-machineinstrs", "-asm-verbose=0"];
    let run = llc(&[target_flags(mir), options.map(String::from).into()].concat(), mir);
    assert!(run.succeeded(), "{}\n{mir}", run.stderr);
    run.stdout.lines().filter(|line| !line.contains(".file")).collect::<Vec<_>>().join("\n")
}

/// llc's MIR for an IR file, under a RUN line that finishes the compilation.
#[track_caller]
fn stopped(source: &str, flags: &[String], point: &str) -> String {
    let printed = llc(&[flags, &[format!("-stop-{point}")]].concat(), source);
    assert!(printed.succeeded(), "{}", printed.stderr);
    format!("# RUN: llc {} -start-{point} -o - %s\n{}", flags.join(" "), printed.stdout)
}

/// An entry of the editor's menu.
#[derive(Debug)]
struct Offer {
    title: String,
    is_preferred: bool,
    /// The text after choosing it.
    result: String,
}

impl Offer {
    fn is_marked_as_guess(&self) -> bool {
        self.title.contains(" (may change ") && !self.is_preferred
    }
}

/// The enabled actions of a kind for the first `needle`.
fn offers(text: &str, needle: &str, kind: &str) -> Vec<Offer> {
    let uri = "untitled:edits";
    let mut client = Client::with(json!({}), json!({"llvm": 22}));
    client.open(uri, text);
    let context = json!({"diagnostics": [], "only": [kind]});
    let params =
        json!({"textDocument": {"uri": uri}, "range": range_of(text, needle), "context": context});
    let offer = |action: &Value| Offer {
        title: action["title"].as_str().unwrap().into(),
        is_preferred: action["isPreferred"] == true,
        result: edited(text, &action["edit"]["changes"][uri]),
    };
    client
        .request("textDocument/codeAction", params)
        .as_array()
        .unwrap()
        .iter()
        .map(offer)
        .collect()
}

/// Applies the protocol's edits, which are in order, to ASCII text.
pub fn edited(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let number = |key: &str| position[key].as_u64().unwrap() as usize;
        text.split_inclusive('\n').take(number("line")).map(str::len).sum::<usize>()
            + number("character")
    };
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}

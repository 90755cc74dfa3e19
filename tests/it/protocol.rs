//! The server as a client meets it, over real standard input and output.

mod diagnostics;
#[cfg(debug_assertions)]
mod faults;
mod features;
#[cfg(unix)]
mod programs;
mod settings;
mod transport;

use serde_json::Value;

use crate::support::lsp::Client;

const URI: &str = "file:///tests/a.mir";

const VALID: &str = "\
# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $w0
    %0:_(s32) = COPY $w0
    %1:_(s32) = G_ADD %0, %0
    $w0 = COPY %1(s32)
    RET_ReallyLR implicit $w0
...
";

fn misspelt() -> String {
    VALID.replace("G_ADD", "G_ADDD")
}

fn codes(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|diagnostic| diagnostic["code"].as_str().unwrap()).collect()
}

fn assert_still_serves(client: &mut Client) {
    let uri = "file:///tests/still-serves.mir";
    client.open(uri, &misspelt());
    assert_eq!(codes(&client.diagnostics(uri, 1)), ["unknown-opcode"]);
}

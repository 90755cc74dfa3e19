//! Hovers and inlay hints, as an editor gets them.

use serde_json::{Value, json};

use crate::support::lsp::{Client, position, range_of};

const URI: &str = "untitled:hints";

fn mir(triple: &str, body: &str) -> String {
    format!(
        "# RUN: llc -mtriple={triple} %s\nname: f\nbody: |\n  bb.0:\n    {}\n",
        body.replace('\n', "\n    ")
    )
}

/// Each hint as `line: label`, counting lines from the body's first instruction.
fn hints(options: Value, text: &str) -> Vec<String> {
    let mut client = Client::with_options(options);
    client.open(URI, text);
    let range = json!({ "start": position(text, 0), "end": position(text, text.len()) });
    let hints = client.request(
        "textDocument/inlayHint",
        json!({ "textDocument": { "uri": URI }, "range": range }),
    );
    let show = |hint: &Value| {
        format!(
            "{}: {}",
            hint["position"]["line"].as_u64().unwrap() - 4,
            hint["label"].as_str().unwrap()
        )
    };
    hints.as_array().unwrap().iter().map(show).collect()
}

const LANES: &str = "%0:vgpr_32(s32) = COPY $vgpr0\n%1:_(s32) = G_CONSTANT i32 0\n%2:sreg_64(s1) = G_ICMP intpred(eq), %0, %1";

#[test]
fn a_hover_gives_the_bank_that_the_type_decides() {
    let (mut client, text) = (Client::start(), mir("amdgcn", LANES));
    client.open(URI, &text);
    let hover = client.at("hover", URI, range_of(&text, "%2")["start"].clone());
    assert!(hover["contents"]["value"].as_str().unwrap().contains("**bank** `vcc`"), "{hover}");
}

#[test]
fn hints_show_only_what_the_text_does_not() {
    assert_eq!(
        hints(json!({}), &mir("amdgcn", LANES)),
        ["0: divergent", "1: sgpr?", "2: vcc divergent"]
    );
}

#[test]
fn each_kind_of_hint_has_its_own_switch() {
    let text = mir("amdgcn", LANES);
    assert_eq!(
        hints(json!({ "inlayHints": { "banks": false } }), &text),
        ["0: divergent", "2: divergent"]
    );
    assert_eq!(
        hints(json!({ "inlayHints": { "divergence": false } }), &text),
        ["1: sgpr?", "2: vcc"]
    );
}

#[test]
fn numbers_are_decoded_unless_a_comment_does_it() {
    let body = "successors: %bb.0(0x60000000), %bb.1(0x20000000)
$eax = MOV32rm $rdi, 1, $noreg, 0, $noreg
$eax = MOV32rm $rdi, 1, $noreg, 8, $noreg
INLINEASM &\"\", 1 /* sideeffect attdialect */, 13, 7
JCC_1 %bb.0, 4, implicit $eflags
bb.1:";
    let text = mir("x86_64", body);
    assert_eq!(hints(json!({}), &text), ["0: 75%", "0: 25%", "2: [$rdi + 8]", "3: imm", "4: e"]);
    assert_eq!(hints(json!({ "inlayHints": { "decodedNumbers": false } }), &text), [""; 0]);
}

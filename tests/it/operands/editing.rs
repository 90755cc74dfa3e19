//! Operands in the editor: hints, hover, completion, encoding and `.td` files. `¦` marks the cursor.

use serde_json::{Value, json};

use super::{AARCH64, GFX9, RISCV, file};
use crate::support::lsp::{Client, position};

const URI: &str = "file:///tests/a.mir";
const LOAD: &str = "$vgpr2 = BUFFER_LOAD_DWORD_OFFEN $vgpr0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 16, 1, 0, implicit $exec";

/// Opens the text, and returns the parameters for its cursor.
fn open(client: &mut Client, uri: &str, marked: &str) -> Value {
    let text = marked.replace('¦', "");
    client.open(uri, &text);
    json!({"textDocument": {"uri": uri}, "position": position(&text, marked.find('¦').unwrap())})
}

fn ask(method: &str, flags: &str, line: &str) -> Value {
    let mut client = Client::start();
    let place = open(&mut client, URI, &file(flags, &[line]));
    client.request(&format!("textDocument/{method}"), place)
}

fn new_text(edit: &Value) -> &str {
    let edits = edit["changes"].get(URI).unwrap_or(&edit["documentChanges"][0]["edits"]);
    edits[0]["newText"].as_str().unwrap()
}

#[test]
fn hints_name_only_what_is_not_obvious_unless_all_are_asked_for() {
    let labels = |setting: Value| {
        let mut client = Client::with_options(json!({"inlayHints": {"operandNames": setting}}));
        client.open(URI, &file(GFX9, &[LOAD]));
        let range =
            json!({"start": {"line": 0, "character": 0}, "end": {"line": 7, "character": 0}});
        let hints = client.request(
            "textDocument/inlayHint",
            json!({"textDocument": {"uri": URI}, "range": range}),
        );
        let labels = hints.as_array().unwrap().iter().map(|hint| hint["label"].as_str().unwrap());
        labels.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(labels(json!(true)), "offset: glc");
    assert_eq!(labels(json!("all")), "vdata: vaddr: srsrc: soffset: offset: cpol: glc swz:");
    assert_eq!([labels(json!("none")), labels(json!(false))], ["glc", "glc"]);
}

#[test]
fn hover_and_signature_help_give_the_name() {
    let hover = |line: &str| {
        ask("hover", GFX9, line)["contents"]["value"].as_str().unwrap().replace('`', "")
    };
    let policy = hover(&LOAD.replace("16, 1", "16, ¦1"));
    assert!(
        policy.starts_with("Cache policy: glc\n\nOperand 5 of BUFFER_LOAD_DWORD_OFFEN, cpol: 1"),
        "{policy}"
    );
    assert!(hover(&LOAD.replace("$vgpr0", "$vg¦pr0")).contains("vaddr of BUFFER_LOAD_DWORD_OFFEN"));
    let help = ask("signatureHelp", AARCH64, "STATEPOINT 0, 0, ¦");
    assert_eq!(help["signatures"][0]["label"], "STATEPOINT id, nbytes, nargs, callee, ...");
    assert_eq!(help["activeParameter"], 2);
}

#[test]
fn completion_offers_meanings_and_inserts_numbers() {
    let offered = |flags, line| {
        let list = ask("completion", flags, line);
        let item = |item: &Value| {
            format!(
                "{}={}",
                item["label"].as_str().unwrap(),
                item["textEdit"]["newText"].as_str().unwrap()
            )
        };
        list["items"].as_array().unwrap().iter().map(item).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(offered(RISCV, "$x10 = FCVT_W_D $f10_d, ¦"), "rne=0 rtz=1 rdn=2 rup=3 rmm=4 dyn=7");
    assert_eq!(offered(AARCH64, "DMB ish¦"), "ish=11 ishld=9 ishst=10");
    assert!(offered(AARCH64, "$x0 = MRS tpidr_el0¦").starts_with("TPIDR_EL0=56962"));
    assert!(offered(GFX9, "S_WAITCNT ¦").starts_with("vmcnt(0)=3952 expcnt(0)=53007"));
}

#[test]
fn renaming_a_number_encodes_the_new_value_and_drops_its_old_comment() {
    let mut client = Client::start();
    let line = "$x10 = PseudoVSETVLI $x11, 2¦09 /* e32, m2, ta, ma */, implicit-def $vl, implicit-def $vtype";
    let mut place = open(&mut client, URI, &file(RISCV, &[line]));
    assert_eq!(
        client.request("textDocument/prepareRename", place.clone())["placeholder"],
        "e32, m2, ta, ma"
    );
    place["newName"] = json!("e8,m1,tu,ma");
    let edit = client.request("textDocument/rename", place.clone());
    assert_eq!(new_text(&edit), "128");
    assert!(edit.to_string().contains(r#""character":56"#), "{edit}");
    place["newName"] = json!("e128, m1, ta, ma");
    assert!(client.refusal("textDocument/rename", place).to_string().contains("8 to 64 bits"));
}

#[test]
fn the_action_has_a_command_that_takes_the_value() {
    let mut client = Client::start();
    let place = open(&mut client, URI, &file(AARCH64, &["$w0 = ANDWri $w1, ¦7"]));
    let range = json!({"start": place["position"], "end": place["position"]});
    let asked =
        json!({"textDocument": {"uri": URI}, "range": range, "context": {"diagnostics": []}});
    let actions = client.request("textDocument/codeAction", asked);
    let command = &actions.as_array().unwrap().first().unwrap()["command"];
    let mut arguments = command["arguments"].as_array().unwrap().clone();
    arguments.push(json!("0xff00"));
    client.command(command["command"].as_str().unwrap(), arguments.into());
    let request = client.next("workspace/applyEdit");
    assert_eq!(
        new_text(request.get("params").map_or(&request["edit"], |params| &params["edit"])),
        "1543"
    );
}

#[test]
fn in_a_checkout_definitions_are_in_the_td_files() {
    let checkout = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = checkout.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    write("cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR 22)\n");
    write("llvm/include/llvm/Target/GenericOpcodes.td", "\ndef G_ADD : GenericInstruction;\n");
    write(
        "llvm/lib/Target/AArch64/Instrs.td",
        "multiclass Logic {\n  def Wri : I;\n}\n// def ANDWri\ndefm AND : Other;\ndefm AND : Logic;\nlet x = 1 in def DMB: I;\n",
    );
    write(
        "llvm/lib/Target/AArch64/AArch64RegisterInfo.td",
        "def W1 : R;\nforeach i = 0-30 in\n  def \"X\"#i : R;\ndef GPR32 : C;\n",
    );
    let uri = format!("file://{}/llvm/test/a.mir", checkout.path().display());
    for (line, expected) in [
        ("$w0 = AND¦Wri $w1, 7", "Instrs.td:5:5"),
        ("¦DMB 11", "Instrs.td:6:17"),
        ("%0:_(s32) = G_A¦DD %1:_(s32), %1", "GenericOpcodes.td:1:4"),
        ("$w0 = ANDWri ¦$w1, 7", "AArch64RegisterInfo.td:0:4"),
        ("$x1¦2 = COPY $x3", "AArch64RegisterInfo.td:2:6"),
        ("%0:gpr¦32 = COPY $w1", "AArch64RegisterInfo.td:3:4"),
    ] {
        let mut client = Client::start();
        let place = open(&mut client, &uri, &file(AARCH64, &[line]));
        let found = client.request("textDocument/definition", place);
        let last = found
            .as_array()
            .and_then(|all| all.last())
            .unwrap_or_else(|| panic!("{line}: {found}"));
        let (name, start) =
            (last["uri"].as_str().unwrap().rsplit('/').next().unwrap(), &last["range"]["start"]);
        assert_eq!(format!("{name}:{}:{}", start["line"], start["character"]), expected, "{line}");
    }
}

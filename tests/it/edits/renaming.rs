//! A rename updates the CHECK lines that spell the name, or says first that it cannot.

use serde_json::{Value, json};

use super::{case, edited, function};
use crate::support::lsp::{Client, range_of};

const URI: &str = "untitled:renaming";

fn response(capabilities: Value, text: &str, needle: &str, name: &str) -> Value {
    let mut client = Client::with(capabilities, Value::Null);
    client.open(URI, text);
    let position = &range_of(text, needle)["end"];
    let params = json!({"textDocument": {"uri": URI}, "position": position, "newName": name});
    let id = client.ask("textDocument/rename", params);
    client.response(id)
}

/// Renames what the first `needle` ends in.
fn rename(text: &str, needle: &str, name: &str) -> Result<String, String> {
    let response = response(json!({}), text, needle, name);
    match response["error"]["message"].as_str() {
        Some(reason) => Err(reason.into()),
        None => Ok(edited(text, &response["result"]["changes"][URI])),
    }
}

fn with_check(check: &str) -> String {
    case("rename-fn.mir").replace("CHECK-LABEL: foo", check)
}

#[test]
fn a_function_is_renamed_in_each_way_that_llc_prints_it() {
    for check in [
        "CHECK-LABEL: foo",
        "CHECK-LABEL: {{^}}foo:",
        "CHECK: _foo:",
        "CHECK: name: foo",
        "CHECK: bl foo",
        "CHECK: .size foo, .Lfunc_end0-foo",
        "CHECK: BL @foo, csr",
    ] {
        let text = with_check(check);
        assert_eq!(rename(&text, "\nname: foo", "bar"), Ok(text.replace("foo", "bar")));
    }
    for other in [
        "CHECK: bl foo_2",
        "CHECK: foo x0, x1",
        "CHECK: %ir.foo",
        "CHECK: [[foo]]",
        "CHECK: @foo.1",
    ] {
        let text = with_check(other);
        assert_eq!(rename(&text, "\nname: foo", "bar"), Ok(text.replace("name: foo", "name: bar")));
    }
}

#[test]
fn a_line_that_may_rely_on_the_name_is_reported_first() {
    let in_mir = with_check("CHECK: (foo (s32))").replace("-start-after", "-run-pass");
    let filtered = with_check("CHECK: ret").replace("%s -o", "-filter-print-funcs=foo %s -o");
    for (text, line) in [(with_check("CHECK-LABEL: fo"), 7), (in_mir, 7), (filtered, 1)] {
        let reason = rename(&text, "\nname: foo", "bar").unwrap_err();
        assert!(reason.contains(&format!("on line {line} may rely on the old name")), "{reason}");
    }
}

#[test]
fn a_constant_keeps_its_number() {
    let reason = rename(&case("rename-const.mir"), "= ADR %const.0", "5").unwrap_err();
    assert!(reason.contains("its place in the pool"), "{reason}");
}

#[test]
fn naming_a_register_that_a_check_matches_by_number_needs_confirmation() {
    let text = |pattern: &str| {
        function("riscv64", "bb.0:; %0:gpr = ADDI $x0, 1")
            .replace("    %0", &format!("    ; CHECK: {pattern}:gpr\n    %0"))
    };
    for pattern in ["[[X:%[0-9]+]]", "{{%[0-9]+}}", "%{{[0-9]+}}", "%[[X:[0-9]+]]", "%[[#X:]]"] {
        let reason = rename(&text(pattern), "    %0", "sum").unwrap_err();
        assert!(reason.contains("line 7 matches only numbered registers"), "{reason}");
        assert_eq!(rename(&text(pattern), "    %0", "4"), Ok(text(pattern).replace("%0", "%4")));
    }
    assert!(rename(&text("[[X:%.+]]"), "    %0", "sum").is_ok());

    let edits = json!({"changeAnnotationSupport": {}});
    let asked = response(
        json!({"workspace": {"workspaceEdit": edits}}),
        &text("{{%[0-9]+}}"),
        "    %0",
        "sum",
    );
    let edit = &asked["result"]["documentChanges"][0]["edits"][0];
    let annotation = &asked["result"]["changeAnnotations"][edit["annotationId"].as_str().unwrap()];
    assert_eq!((&edit["newText"], &annotation["needsConfirmation"]), (&json!("sum"), &json!(true)));
}

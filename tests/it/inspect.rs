//! `mir-lsp inspect`.

use serde_json::{Value, json};

use crate::support::mir_lsp;

const MIR: &str = "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s
name: f
body: |
  bb.0:
    %0:vgpr_32(s32) = COPY $vgpr0
    %one:_(s32) = G_CONSTANT i32 1
";

#[test]
fn json_has_every_field_and_its_basis() {
    let run = mir_lsp(&["inspect", "--format", "json", "-"], MIR);
    let rows: Vec<Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = json!({
        "function": "f", "register": "%0", "line": 5,
        "class": "vgpr_32", "bank": "vgpr", "type": "s32", "spirv_type": null, "uniformity": "divergent",
        "basis": { "class": "written", "bank": "deduced", "type": "written", "spirv_type": null, "uniformity": "deduced" },
    });
    assert_eq!((rows.len(), &rows[0]), (2, &expected));
    assert_eq!(rows[1]["basis"]["bank"], "guessed");
}

#[test]
fn the_table_marks_guesses_and_leaves_out_empty_columns() {
    let table = "f:
  register  line  class    bank   type  uniformity
  %0        5     vgpr_32  vgpr   s32   divergent
  %one      6     -        sgpr?  s32   uniform
";
    assert_eq!(mir_lsp(&["inspect", "-"], MIR).stdout, table);
}

#[test]
fn a_missing_file_is_trouble() {
    let run = mir_lsp(&["inspect", "no-such-file.mir"], "");
    assert!(run.status == Some(2) && run.stderr.contains("no-such-file.mir"), "{run:?}");
}

#[test]
fn instructions_list_their_operands_with_meanings() {
    let mir = "# RUN: llc -mtriple=x86_64 %s\nname: f\nbody: |\n  bb.0:\n    \
               $al = SETCCr 5, implicit $eflags\n    NO_SUCH 1\n";
    let run = mir_lsp(&["inspect", "--instructions", "--format", "json", "-"], mir);
    let rows: Vec<Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let place = |row: &Value| json!([row["function"], row["line"], row["opcode"]]);
    assert_eq!(
        rows.iter().map(place).collect::<Value>(),
        json!([["f", 5, "SETCCr"], ["f", 6, "NO_SUCH"]])
    );
    let operands = rows[0]["operands"].as_array().unwrap().iter();
    assert_eq!(
        operands.map(|operand| json!([operand["text"], operand["meaning"]])).collect::<Value>(),
        json!([["$al", null], ["5", "ne"], ["implicit $eflags", null]])
    );
    let text = mir_lsp(&["inspect", "--instructions", "-"], mir).stdout;
    assert!(text.starts_with("f:\n     5  SETCCr") && text.contains(" 5 = ne\n"), "{text}");
}

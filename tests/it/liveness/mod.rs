//! What `inspect` and hovers say is live, and how many registers that takes.

mod against_llc;
mod recompute;

use serde_json::{Value, json};

use crate::support::lsp::{Client, position};
use crate::support::mir_lsp;

const AMDGPU: &str = "amdgcn -mcpu=gfx90a";

/// A function with these lines, which are indented as llc would.
fn mir(triple: &str, header: &str, body: &str) -> String {
    let indent = |line: &str| if line.starts_with("bb.") { "  " } else { "    " };
    let lines = body.lines().map(str::trim).filter(|line| !line.is_empty());
    let body: String = lines.map(|line| format!("{}{line}\n", indent(line))).collect();
    format!(
        "# RUN: llc -mtriple={triple} %s\n---\nname: f\ntracksRegLiveness: true\n{header}body: |\n{body}"
    )
}

/// One field of each instruction's row.
fn column(field: &str, triple: &str, body: &str) -> Value {
    let run = mir_lsp(&["inspect", "--instructions", "--format=json", "-"], mir(triple, "", body));
    let rows = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.map(|row| row[field].clone()).collect()
}

#[test]
fn physical_registers_are_live_by_unit_across_loops_and_calls() {
    let body = "
        bb.0:
          liveins: $rbx, $ecx
          $r12d = MOV32ri 1
        bb.1:
          $cl = MOV8ri 2
          CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ecx, implicit-def $ecx
          CMP64ri32 killed $rbx, 0, implicit-def $eflags
          JCC_1 %bb.1, 5, implicit $eflags
        bb.2:
          RET 0, implicit $r12d";
    let expected = json!([
        ["$ch", "$rbx", "$r12d"],
        ["$ecx", "$rbx", "$r12d"],
        ["$ch", "$rbx", "$r12d"],
        ["$ch", "$eflags", "$rbx", "$r12d"],
        ["$ch", "$rbx", "$r12d"],
        [],
    ]);
    assert_eq!(column("live_after", "x86_64", body), expected);
    assert_eq!(column("pressure", "x86_64", body)[3], json!({"gr64": 3}));
}

#[test]
fn virtual_registers_are_live_by_lane() {
    let body = "
        bb.0:
          %0:vreg_128_align2 = IMPLICIT_DEF
          %1:sreg_64 = IMPLICIT_DEF
          S_NOP 0, implicit %0.sub0, implicit %1
          %0.sub1:vreg_128_align2 = V_MOV_B32_e32 0, implicit $exec
          S_ENDPGM 0, implicit %0.sub1_sub2_sub3";
    let expected = json!([
        ["%0.sub0", "%0.sub2_sub3"],
        ["%0.sub0", "%0.sub2_sub3", "%1"],
        ["%0.sub2_sub3"],
        ["%0.sub1_sub2_sub3"],
        [],
    ]);
    assert_eq!(column("live_after", AMDGPU, body), expected);
    assert_eq!(column("pressure", AMDGPU, body)[1], json!({"vgpr_32": 3, "sreg_32": 2}));
}

#[test]
fn a_phi_reads_each_input_at_the_end_of_its_predecessor() {
    let body = "
        bb.0:
          %a:_(s1) = G_IMPLICIT_DEF
          G_BRCOND %a, %bb.2
        bb.1:
          %b:gpr(s1) = G_IMPLICIT_DEF
        bb.2:
          %c:_(s1) = G_PHI %a, %bb.0, %b, %bb.1
          RET_ReallyLR implicit %c";
    assert_eq!(column("live_after", "aarch64", body), json!([["%a"], ["%a"], ["%b"], ["%c"], []]));
    let pressure = column("pressure", "aarch64", body);
    assert_eq!([&pressure[0], &pressure[2]], [&json!({"generic": 1}), &json!({"gpr": 1})]);
}

#[test]
fn a_bundle_is_one_step() {
    let body = "
        bb.0:
          $x1 = IMPLICIT_DEF
          BUNDLE implicit-def $x0, implicit-def $x2, implicit $x1 {
            $x2 = COPY $x1
            $x0 = COPY internal $x2
          }
          RET_ReallyLR implicit $x0";
    let expected = json!([["$x1"], ["$x0"], ["$x0"], ["$x0"], []]);
    assert_eq!(column("live_after", "aarch64", body), expected);
}

#[test]
fn nothing_is_claimed_of_a_function_with_a_broken_line() {
    let body = "bb.0:\n$eax = MOV32ri 1\nNO_SUCH $eax";
    assert_eq!(column("live_after", "x86_64", body), json!([null, null]));
    assert_eq!(column("pressure", "x86_64", body), json!([null, null]));
}

#[test]
fn hovers_show_what_is_live_at_instructions_and_blocks() {
    let body = "
        bb.0:
          liveins: $x10, $x11, $f10_d
          $x12 = ADDI $x11, 1
          $x10 = SUB $x10, $x11
          $x10 = XOR $x10, $x12
        bb.1:
          PseudoRET implicit $x10, implicit $f10_d";
    let (text, uri) = (mir("riscv64", "", body), "file:///live.mir");
    let mut client = Client::start();
    client.open(uri, &text);
    let mut hover = |needle: &str| {
        let place = position(&text, text.find(needle).unwrap());
        let hover = client.at("hover", uri, place);
        hover["contents"]["value"].as_str().unwrap().replace(['*', '`'], "")
    };
    let instr = hover("SUB");
    assert!(instr.contains("live after $x10, $x12, $f10_d\n"), "{instr}");
    assert!(instr.contains("pressure 1 × fpr64, 2 × gpr"), "{instr}");
    let block = hover("bb.0");
    assert!(block.contains("live in $x10, $x11, $f10_d\n"), "{block}");
    assert!(block.contains("live out $x10, $f10_d\n"), "{block}");
    assert!(block.contains("highest pressure 1 × fpr64, 3 × gpr"), "{block}");
}

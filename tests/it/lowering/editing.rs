//! What lowering writes, keeps and declines.

use serde_json::{Value, json};

use super::{bodies, file, lower};
use crate::support::lsp::{Client, range_of};

#[track_caller]
fn check(version: &str, target: &str, before: &str, after: &str) {
    let lowered = lower(version, &file(target, &[before]));
    assert_eq!((bodies(&lowered.stdout), &*lowered.stderr), (vec![after.to_owned()], ""));
}

#[track_caller]
fn check_declined(target: &str, body: &str, reason: &str) {
    let text = file(target, &[body]);
    let lowered = lower("22", &text);
    assert_eq!(lowered.stdout, text);
    assert!(lowered.stderr.contains(reason), "{}", lowered.stderr);
}

#[test]
fn the_moves_are_those_of_the_version() {
    let copy = "%0:b32 = IMPLICIT_DEF; %1:b32 = COPY killed %0";
    check("21", "nvptx64", copy, "%0:b32 = IMPLICIT_DEF; %1:b32 = IMOV32r killed %0");
    check("22", "nvptx64", copy, "%0:b32 = IMPLICIT_DEF; %1:b32 = MOV_B32_r killed %0");
    check("21", "aarch64", "$d0 = COPY $xzr", "$d0 = FMOVXDr $xzr");
    check("22", "aarch64", "$d0 = COPY $xzr", "$d0 = FMOVD0");
    let (zdinx, pair) = ("riscv32 -mattr=+zdinx", "$x10_x11 = COPY $x12_x13");
    check("21", zdinx, pair, "$x10 = ADDI $x12, 0; $x11 = ADDI $x13, 0");
    check("22", zdinx, pair, "$x10_x11 = FSGNJ_D_IN32X $x12_x13, $x12_x13");
}

#[test]
fn trivial_copies_need_no_knowledge_of_the_moves() {
    let before = "$r3 = COPY $r3; dead $r4 = COPY $r3; $r5 = COPY undef $r6";
    check("22", "powerpc", before, "dead $r4 = KILL $r3; $r5 = KILL undef $r6");
}

#[test]
fn spirv_replaces_the_destination_along_a_chain() {
    let before =
        "%0:_(p0) = G_IMPLICIT_DEF; %1:_(p0) = COPY %0; %2:_(p0) = COPY %1; KILL %2:_(p0), %1";
    check("22", "spirv64", before, "%0:_(p0) = G_IMPLICIT_DEF; KILL %0(p0), %0");
}

#[test]
fn each_move_gets_the_debug_location() {
    let scope = "!DILocation(line: 1, scope: !0)";
    let module =
        "--- |\n  define void @f0() { ret void }\n  !0 = distinct !DISubprogram()\n...\n---";
    let text = file("ve", &[format!("$q0 = COPY /* why */ $q1, debug-location {scope}")]);
    let expected = format!(
        "; /* why */; $sx0 = ORri $sx2, 0, debug-location {scope}; \
         $sx1 = ORri $sx3, 0, implicit-def $q0, debug-location {scope}"
    );
    assert_eq!(bodies(&lower("22", &text.replacen("---", module, 1)).stdout), [expected]);
}

#[test]
fn what_cannot_be_lowered_exactly_is_declined() {
    check_declined("x86_64", "%0:gr32 = COPY $edi", "converted to an MCRegister");
    check_declined("x86_64", "dead %0:gr32 = COPY $edi", "converted to an MCRegister");
    check_declined("x86_64", "$eax = COPY", "has an error");
    check_declined("x86_64", "$eax = COPY $noreg", "`$noreg`");
    check_declined("x86_64", "BUNDLE {; $eax = COPY $ecx; }", "bundle");
    check_declined("riscv64", "BUNDLE {; $x10 = COPY $x11; }", "bundle");
    check_declined("aarch64", "$w0 = COPY $x1", "no instruction");
    check_declined("aarch64", "$z8_z9 = COPY $z0_z8", "overwrites");
    check_declined("amdgcn -mcpu=gfx900", "$sgpr0 = COPY $vgpr0", "V_READFIRSTLANE_B32");
    check_declined("ve", "$vmp1 = COPY $vmp0", "no halves");
    check_declined("powerpc64le -mcpu=future", "$wacc0 = COPY $wacc1", "two free pairs");
    check_declined("msp430", "$r12 = COPY $r13", "not known");
    check_declined("s390x", "$r2l = COPY $a0", "systemz-copy-physregs");
    check_declined("thumbv6m", "$s0 = COPY $s1", "only general registers");
    check_declined("thumbv5", "$r0 = COPY $r1; KILL implicit $cpsr, implicit $r12", "searches");
    check_declined("armv7", "$s0 = COPY undef $s2, implicit-def $d0", "own rules");
    check_declined("wasm32", "%0:i32 = IMPLICIT_DEF; %1:f32 = COPY %0", "classes differ");
    let twice = "%0:_(s8) = G_IMPLICIT_DEF; %1:_(s8) = COPY %0; %1:_(s8) = G_IMPLICIT_DEF";
    check_declined("spirv64", twice, "several definitions");
}

#[test]
fn comments_line_ends_and_line_references_are_kept() {
    let text = |distance: u32, moves: &str| {
        let lines = [
            "# RUN: llc -mtriple=ve %s",
            &format!("# CHECK: [[@LINE+{distance}]]"),
            "name: f\r\nbody: |\r\n bb.0:",
            moves,
            "   NOP\r\n",
        ];
        lines.join("\r\n").replacen("name:", "---\r\nname:", 1)
    };
    let before = text(7, "   $q0 = COPY $q1 ; pair\r\n   $sx5 = COPY $sx5 ; same");
    let moves =
        "   $sx0 = ORri $sx2, 0\r\n   $sx1 = ORri $sx3, 0, implicit-def $q0 ; pair\r\n   ; same";
    assert_eq!(lower("22", &before).stdout, text(8, moves));

    let points_at_copy = text(5, "   $sx5 = COPY $sx5");
    let lowered = lower("22", &points_at_copy);
    assert_eq!(lowered.stdout, points_at_copy);
    assert!(lowered.stderr.contains("`@LINE` on line 2"), "{}", lowered.stderr);
}

/// The lowerings that an editor is offered for the first `needle`.
fn offered(text: &str, needle: &str, is_automatic: bool) -> Vec<Value> {
    let uri = "file:///copies.mir";
    let capabilities = json!({"textDocument": {"codeAction": {
        "disabledSupport": true,
        "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["refactor.rewrite"]}},
    }}});
    let mut client = Client::with(capabilities, json!({}));
    client.open(uri, text);
    let context = json!({"diagnostics": [], "triggerKind": if is_automatic { 2 } else { 1 }});
    let params =
        json!({"textDocument": {"uri": uri}, "range": range_of(text, needle), "context": context});
    let mut actions = client.request("textDocument/codeAction", params).as_array().unwrap().clone();
    actions.retain(|action| action["title"].as_str().unwrap().starts_with("Lower "));
    actions
}

#[test]
fn the_editor_is_offered_each_scope() {
    let first = "$eax = COPY $ecx; $ebx = COPY $edx; $esi = COPY $edi";
    let text = file("x86_64", &[first, "$al = COPY $rcx"]);
    let titles = |needle, is_automatic| -> Vec<_> {
        offered(&text, needle, is_automatic).iter().map(|action| action["title"].clone()).collect()
    };
    assert_eq!(titles("$ecx", true), ["Lower this COPY"]);
    assert_eq!(titles("    $eax = COPY $ecx\n", true), ["Lower this COPY"]);
    assert_eq!(titles("$ecx\n    $ebx", true), ["Lower the copies in the selection"]);
    assert_eq!(
        titles("$ecx", false),
        [
            "Lower this COPY",
            "Lower the copies in this function",
            "Lower 3 of the 4 copies in this file"
        ]
    );
    let reason = &offered(&text, "$rcx", true)[0]["disabled"]["reason"];
    assert!(reason.as_str().unwrap().contains("no instruction"), "{reason}");
}

#[test]
fn a_copy_that_builds_on_an_earlier_one_is_not_lowered_alone() {
    let text = file("amdgcn -mcpu=gfx908", &["$agpr0 = COPY $vgpr5; $agpr1 = COPY $agpr0"]);
    let reason = &offered(&text, "$agpr1", true)[0]["disabled"]["reason"];
    assert!(reason.as_str().unwrap().contains("earlier COPY"), "{reason}");
}

#[test]
fn a_release_without_tables_gets_the_nearest_moves_and_no_verdict() {
    let text = file("aarch64", &["$x0 = COPY $x1", "$w0 = COPY $x1"]);
    let newest = crate::support::Llc::all().iter().map(|llc| llc.0).max().unwrap();
    let lowered = lower(&(newest + 1).to_string(), &text);
    assert_eq!(super::bodies(&lowered.stdout), ["$x0 = ORRXrr $xzr, $x1", "$w0 = COPY $x1"]);
    assert!(lowered.stderr.contains("the nearest release"), "{}", lowered.stderr);
}

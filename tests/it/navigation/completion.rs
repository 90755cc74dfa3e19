//! Completion and signature help.

use serde_json::{Value, json};

use super::{Editor, TOUR, URI, function};
use crate::support::lsp::{Client, position};

const AMDGPU: &str = "amdgcn -mcpu=gfx900";

impl Editor {
    /// Loads `text`, and asks at its cursor.
    fn typing(&mut self, method: &str, text: &str) -> Value {
        self.load(text);
        self.client.at(method, URI, position(text, text.find('¦').unwrap()))
    }

    fn labels(&mut self, text: &str) -> Vec<String> {
        let list = self.typing("completion", text);
        let items = list["items"].as_array().into_iter().flatten();
        items.map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    /// Each case is a line to put in place of `HERE`, and the labels that must come first.
    #[track_caller]
    fn assert_first(&mut self, template: &str, cases: &[(&str, &[&str])]) {
        let mut failures = Vec::new();
        for &(line, expected) in cases {
            let labels = self.labels(&template.replacen("HERE", line, 1));
            if !labels.iter().take(expected.len().max(1)).eq(expected) {
                failures.push(format!("{line}: {:?}", &labels[..labels.len().min(8)]));
            }
        }
        crate::support::assert_none(&failures);
    }
}

#[test]
fn an_opcode_brings_its_operands_and_the_list_is_capped() {
    let mut editor = Editor::new("");
    let text = function(AMDGPU, "bb.0:\n  %0:vgpr_32 = v_mov_b32_e3¦");
    let item = editor.typing("completion", &text)["items"][0].take();
    assert_eq!(item["textEdit"]["newText"], "V_MOV_B32_e32 ${1:src0}, implicit \\$exec");
    assert_eq!(&editor.text[editor.range(&item["textEdit"]["range"])], "v_mov_b32_e3");

    let list = editor.typing("completion", &function(AMDGPU, "bb.0:\n  S_ADD_U3¦"));
    let snippet = "${1:sdst} = S_ADD_U32 ${2:src0}, ${3:src1}, implicit-def \\$scc";
    assert_eq!(list["items"][0]["textEdit"]["newText"], snippet);

    let list = editor.typing("completion", &function(AMDGPU, "bb.0:\n  V_¦"));
    assert_eq!(
        (list["items"].as_array().unwrap().len(), &list["isIncomplete"]),
        (64, &json!(true))
    );

    let list = editor.typing("completion", &function(AMDGPU, "bb.0:\n  S_ADD_U3¦ 1, 2"));
    assert_eq!(list["items"][0]["textEdit"]["newText"], "S_ADD_U32", "operands are there already");
    editor.client = Client::with(json!({}), Value::Null);
    assert_eq!(
        editor.typing("completion", &text)["items"][0]["textEdit"]["newText"],
        "V_MOV_B32_e32"
    );
}

#[test]
fn each_place_in_an_instruction_has_its_own_names() {
    let body = "bb.0:
  %s:sreg_32 = S_MOV_B32 0
  %v:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
  %wide:vreg_64 = IMPLICIT_DEF
  %narrow:_(s16) = G_IMPLICIT_DEF
  %7:_(s64) = G_IMPLICIT_DEF
  HERE
bb.1:";
    Editor::new("").assert_first(
        &function(AMDGPU, body),
        &[
            ("%9:sreg_32 = S_ADD_U32 %¦", &["%s"]),
            ("%9:sreg_32 = V_READFIRSTLANE_B32 killed ¦", &["%v"]),
            ("%9:_(s16) = G_ADD %narrow, %¦", &["%narrow"]),
            ("$sgpr0 = V_READFIRSTLANE_B32 $v¦", &["$vgpr0", "$vgpr1"]),
            ("S_CMP_EQ_U32 0, 0, implicit-def $¦", &["$scc"]),
            ("%¦", &["%8"]),
            ("%9:vgpr_32 = V_MOV¦", &["V_MOV_B32_e32"]),
            ("%9:_(s16) = G_UNMRG¦", &["G_UNMERGE_VALUES"]),
            ("%9:¦ = V_MOV_B32_e32 0", &["vgpr_32"]),
            ("%9:vc¦", &["vcc"]),
            ("%9:_(¦", &["s16", "s64"]),
            ("%9:vgpr_32 = COPY %wide.¦", &["sub0", "sub1"]),
            ("%9:vreg_64 = REG_SEQUENCE %v, %subreg.sub1¦", &["%subreg.sub1"]),
            ("S_BRANCH ¦", &["%bb.0", "%bb.1"]),
            ("G_BRCOND %7, ¦", &["%bb.0", "%bb.1"]),
            ("%9:vgpr_32 = PHI %v, %bb.¦", &["%bb.0", "%bb.1"]),
            ("successors: %bb.0, ¦", &["%bb.0", "%bb.1"]),
            ("liveins: $sgpr1¦", &["$sgpr1", "$sgpr10"]),
            ("%9:_(s1) = G_ICMP ¦", &["intpred"]),
            ("%9:_(s1) = G_ICMP intpred(s¦), %7, %7", &["sgt", "sge", "slt", "sle"]),
            ("%9:_(s1) = G_FCMP floatpred(or¦", &["ord"]),
            ("%9:_(s32) = G_INTRINSIC intrinsic(@workitem.id.x¦", &["@llvm.amdgcn.workitem.id.x"]),
            ("%9:_(s32) = nsw nu¦", &["nuw"]),
            ("S_NOP 0, impl¦", &["implicit", "implicit-def"]),
            ("S_NOP target-flags(amdgpu-rel32-l¦", &["amdgpu-rel32-lo"]),
            ("G_STORE %7, %7 :: (vol¦", &["volatile"]),
            ("G_STORE %7, %7 :: (store (s64), al¦", &["align"]),
            ("CFI_INSTRUCTION def_cfa_o¦", &["def_cfa_offset"]),
            ("bb.2 (land¦", &["landing-pad"]),
            ("bb.2:¦", &[]),
            ("liveins:¦", &[]),
            ("S_NOP 1¦", &[]),
            ("S_NOP 0 ; %¦", &[]),
        ],
    );
}

#[test]
fn the_yaml_and_the_module_give_names_to_the_body() {
    Editor::new("").assert_first(
        &TOUR.replace("RET 0, $eax", "HERE"),
        &[
            ("KILL %st¦", &["%stack.0"]),
            ("KILL %c¦", &["%const.0"]),
            ("KILL %jump-table.¦", &["%jump-table.0"]),
            ("KILL @c¦", &["@caller", "@count"]),
            ("KILL :: (load (s32) from %ir.¦", &["%ir.from", "%ir.slot"]),
        ],
    );
}

#[test]
fn yaml_keys_and_values_follow_the_schema() {
    Editor::new("").assert_first(
        &function(AMDGPU, "bb.0:").replace("body:", "tracksRegLiveness: true\nHERE\nbody:"),
        &[
            ("tracks¦", &["tracksDebugUserValues"]),
            ("legalized: ¦", &["true", "false"]),
            ("frameInfo:\n  stackSize: 0\n  stack¦", &["stackProtector"]),
            ("stack:\n- { id: 0, ¦", &["name", "type"]),
            ("stack:\n  - { id: 0, size: 4,\n      type: sp¦ }", &["spill-slot"]),
            ("stack:\n  - id: 0\n    ali¦", &["alignment"]),
            ("registers:\n  - { id: 0, class: vgpr_3¦", &["vgpr_32"]),
            ("liveins:\n  - { reg: '$vgpr0¦' }", &["$vgpr0"]),
            ("jumpTable:\n  entries:\n    - { id: 0, blocks: [ '¦", &["%bb.0"]),
            ("machineFunctionInfo:\n  isEntry¦", &["isEntryFunction"]),
            ("# tracks¦", &[]),
        ],
    );
}

#[test]
fn a_run_line_has_triples_cpus_features_and_passes() {
    Editor::new("").assert_first(
        "# RUN: llc HERE\n---\nname: f\n",
        &[
            ("-mtr¦", &["mtriple="]),
            ("-mtriple=riscv¦ %s", &["riscv32"]),
            ("--mtriple amdg¦", &["amdgcn"]),
            ("-mtriple=amdgcn -mcpu=gfx90¦", &["gfx900"]),
            ("-mtriple=x86_64 -mattr=+sse2,-avx2¦", &["avx2"]),
            ("-run-pass=none,machine-cs¦", &["machine-cse"]),
            ("%s | FileCheck -¦", &[]),
        ],
    );
}

#[test]
fn signature_help_follows_the_cursor() {
    let mut editor = Editor::new("");
    for (line, active) in [
        ("%1:gr32 = ADD32rr ¦", Some("gr32(tied-def 0)")),
        ("%1:gr32 = ADD32rr %0(tied-def 0), killed %¦", Some("gr32")),
        ("ADD32rr %0¦", Some("gr32(tied-def 0)")),
        ("%1:gr32 = ADD32rr %0, %0, ¦", Some("implicit-def $eflags")),
        ("%1:gr32 = ADD32rr %0, implicit-def ¦", Some("implicit-def $eflags")),
        ("%1:gr32 = ADD32rr %0, %0, %0, %0, ¦", None),
    ] {
        let help = editor.typing("signatureHelp", &function("x86_64", &format!("bb.0:\n  {line}")));
        let signature = &help["signatures"][0];
        assert_eq!(
            signature["label"],
            "gr32 = ADD32rr gr32(tied-def 0), gr32, implicit-def $eflags"
        );
        let index = help["activeParameter"].as_u64().unwrap() as usize;
        assert_eq!(signature["parameters"][index]["label"].as_str(), active, "{line}");
    }
}

#[test]
fn signature_help_follows_the_pairs_of_a_phi() {
    let mut editor = Editor::new("");
    for (operands, active) in [("", 1), ("%0, ", 2), ("%0, %bb.0, ", 1), ("%0, %bb.0, %0, %b", 2)] {
        let text = function("x86_64", &format!("bb.0:\n  %1:gr32 = PHI {operands}¦"));
        let help = editor.typing("signatureHelp", &text);
        assert_eq!(help["signatures"][0]["label"], "dst: reg = PHI value, block, ...");
        assert_eq!(help["activeParameter"], active, "{operands}");
    }
}

#[test]
fn skeletons_are_offered_where_a_document_can_start() {
    Editor::new("").assert_first(
        "HERE",
        &[
            ("¦", &["test", "function", "# RUN: llc"]),
            ("\u{feff}te¦\r\n", &["test"]),
            ("# RU¦\n---\nname: f\n", &["# RUN: llc"]),
            ("# RUN: llc %s\n¦", &["function", "# RUN: llc"]),
            ("---\nname: f\n...\n\nfun¦", &["function"]),
            ("---\nname: f\nt¦", &["tracksRegLiveness"]),
        ],
    );
}

#[test]
fn an_item_replaces_the_whole_word() {
    let mut editor = Editor::new("");
    for (line, replaced, first) in [
        ("%1:_(s32) = G_SU¦ADD %0, %0", "G_SUADD", "G_SUB"),
        ("KILL %wi¦th.sub0", "%with", "%wide"),
        ("%1:_(s1) = G_ICMP int¦pred(eq)", "intpred", "intpred"),
    ] {
        let text = function(AMDGPU, &format!("bb.0:\n  %wide:vreg_64 = IMPLICIT_DEF\n  {line}"));
        let edit = editor.typing("completion", &text)["items"][0]["textEdit"].take();
        assert_eq!(&editor.text[editor.range(&edit["range"])], replaced);
        assert_eq!(edit["newText"], first);
    }
}

#[test]
fn a_number_never_becomes_another() {
    Editor::new("").assert_first(
        &function(AMDGPU, "bb.0:\n  HERE\nbb.12:\nbb.1:"),
        &[("S_BRANCH %bb.2¦", &[]), ("S_BRANCH %bb.1¦", &["%bb.1", "%bb.12"])],
    );
}

//! Definition, references, highlights and rename.

use serde_json::json;

use super::{Editor, TOUR, URI, function};
use crate::support::llc_load;

impl Editor {
    #[track_caller]
    fn assert_definitions(&mut self, marked: &str, expected: &[&str]) {
        let found = self.ask("definition", marked);
        let found = self.show(&found);
        let agree = found.len() == expected.len()
            && found.iter().zip(expected).all(|(line, part)| line.contains(part));
        assert!(agree, "{marked}: {found:#?}");
    }

    fn rename(&mut self, marked: &str, name: &str) -> Result<String, String> {
        let mut params = self.place(marked);
        params["newName"] = json!(name);
        let id = self.client.ask("textDocument/rename", params);
        let response = self.client.response(id);
        if let Some(message) = response["error"]["message"].as_str() {
            return Err(message.to_owned());
        }
        let mut text = self.text.clone();
        for edit in response["result"]["changes"][URI].as_array().unwrap().iter().rev() {
            text.replace_range(self.range(&edit["range"]), edit["newText"].as_str().unwrap());
        }
        Ok(text)
    }
}

#[test]
fn definitions_cross_the_body_the_yaml_and_the_module() {
    let mut editor = Editor::new(TOUR);
    editor.assert_definitions("ADD32rr %fi¦rst", &["«%first»:gr32 = MOV32rm"]);
    editor.assert_definitions("id: ¦0, class", &["«%0» = COPY"]);
    editor.assert_definitions("JCC_1 ¦%bb.1", &["«bb.1.loop»:"]);
    editor.assert_definitions("'%bb.1¦'", &["«bb.1.loop»:"]);
    editor.assert_definitions("bb.0.en¦try", &["«entry»:"]);
    editor.assert_definitions("%sta¦ck.0.slot", &["id: «0», name: slot"]);
    editor.assert_definitions("name: ¦slot", &["«%slot» = alloca"]);
    editor.assert_definitions("%const.0¦", &["id: «0», value"]);
    editor.assert_definitions("%jump-table.0¦", &["id: «0», blocks"]);
    editor.assert_definitions("$noreg, @¦count", &["«@count» = global"]);
    editor.assert_definitions("%ir.¦from", &["(ptr «%from»)"]);
    editor.assert_definitions("!range ¦!0)", &["«!0» = !{"]);
    editor.assert_definitions("label %¦loop", &["«loop»:"]);
    editor.assert_definitions("@¦sum, csr", &["define i32 «@sum»", "name: «sum»"]);
    editor.assert_definitions("name: ¦caller", &["define void «@caller»"]);
    editor.assert_definitions("MOV32¦mr", &[]);
}

#[test]
fn a_physical_register_leads_to_its_last_writes_on_every_path() {
    let body = "bb.0:
  liveins: $rdi, $rsi
  $rax = COPY $rdi
  $ecx = MOV32ri 0
  JCC_1 %bb.2, 5, implicit undef $eflags
bb.1:
  $eax = MOV32ri 1
  $al = MOV8ri 2
  $ecx = MOV32ri 1
  $ecx = MOV32ri 2
bb.2:
  KILL $ax, $cl, $esi
  CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp, implicit-def $rax
  RET 0, $eax, $edx";
    let mut editor = Editor::new(&function("x86_64", body));
    editor.assert_definitions("KILL $a¦x", &["«$rax» = COPY", "«$eax» = MOV32ri 1", "«$al» ="]);
    editor.assert_definitions("$c¦l", &["«$ecx» = MOV32ri 0", "«$ecx» = MOV32ri 2"]);
    editor.assert_definitions("$e¦si", &["liveins: $rdi, «$rsi»"]);
    editor.assert_definitions("RET 0, $e¦ax", &["implicit-def «$rax»"]);
    editor.assert_definitions("$e¦dx", &["«csr_64»"]);
}

#[test]
fn references_stay_in_their_function_and_reach_into_broken_lines() {
    let mut editor = Editor::new(&TOUR.replace("RET 0, $eax", "RET 0, ((, %total"));
    let highlights = editor.ask("documentHighlight", "%to¦tal:gr32 = ADD32rr %first");
    let kinds: Vec<_> = highlights.as_array().unwrap().iter().map(|each| &each["kind"]).collect();
    assert_eq!(kinds, [3, 2]);
    let mut params = editor.place("%to¦tal:gr32 = ADD32rr %first");
    params["context"] = json!({"includeDeclaration": false});
    let uses = editor.client.request("textDocument/references", params);
    assert_eq!(editor.show(&uses), ["RET 0, ((, «%total»"]);
}

/// Where to ask, the new name, and the replacements that must result.
type Rename = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const RENAMES: &[Rename] = &[
    ("%to¦tal:gr32 = ADD32rr %first", "%acc", &[("%total:gr32 = ADD", "%acc:gr32 = ADD")]),
    (
        "%to¦tal:gr32 = MOV32ri 1",
        "8",
        &[
            ("CHECK: %total:gr32 = MOV", "CHECK: %0:gr32 = MOV"),
            ("%total:gr32 = MOV", "%8:gr32 = MOV"),
        ],
    ),
    ("%¦0 = COPY", "9", &[("%0", "%9"), ("id: 0, class", "id: 9, class")]),
    (
        "%¦0 = COPY",
        "base",
        &[
            ("  - { id: 0, class: gr64_with_sub_8bit }\n", ""),
            ("%0 =", "%base:gr64_with_sub_8bit ="),
            ("%0", "%base"),
        ],
    ),
    ("JCC_1 %bb.¦1", "bb.7", &[("%bb.1", "%bb.7"), ("  bb.1.", "  bb.7.")]),
    ("  bb.1.lo¦op", "again", &[("loop", "again")]),
    ("%¦slot = alloca", "spill", &[("slot", "spill")]),
    ("%stack.¦0", "3", &[("%stack.0", "%stack.3"), ("id: 0, name", "id: 3, name")]),
    (
        "%jump-table.¦0",
        "3",
        &[("%jump-table.0", "%jump-table.3"), ("id: 0, blocks", "id: 3, blocks")],
    ),
    ("%ir.fr¦om", "source", &[("%from", "%source"), ("ir.from", "ir.source")]),
    ("@¦sum, csr", "@add.up", &[("sum", "add.up")]),
    ("@¦count =", "n", &[("@count", "@n")]),
    ("!¦0 =", "4", &[("!0", "!4")]),
];

#[test]
fn rename_changes_every_mention_and_its_own_check_lines() {
    let mut editor = Editor::new(TOUR);
    for (marked, name, replacements) in RENAMES {
        let expected =
            replacements.iter().fold(TOUR.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_eq!(editor.rename(marked, name).unwrap(), expected, "{marked}");
    }
    assert_eq!(editor.ask("prepareRename", "ADD32rr ¦%first")["placeholder"], "first");
}

#[test]
#[ignore = "needs llc-22"]
fn llc_loads_what_rename_makes_and_prints_what_the_check_lines_say() {
    let mut editor = Editor::new(TOUR);
    for (marked, name, _) in RENAMES {
        let text = editor.rename(marked, name).unwrap();
        let loaded = llc_load(&text);
        assert!(loaded.succeeded(), "{marked}: {}", loaded.stderr);
        for (_, pattern) in text.lines().filter_map(|line| line.split_once("CHECK: ")) {
            assert!(loaded.stdout.contains(pattern), "{marked}: llc did not print `{pattern}`");
        }
    }
}

#[test]
fn checks_above_a_function_follow_their_label() {
    let checks =
        "# CHECK-LABEL: name: g\n# CHECK: %x\n# CHECK-LABEL: name: f\n# CHECK: COPY %x, %xy\n";
    let f = function("x86_64", "bb.0:\n  %x:gr32 = IMPLICIT_DEF");
    let mut editor = Editor::new(&format!("{checks}{f}{}", f.replace("name: f", "name: g")));
    let text = editor.rename("%¦x:gr32", "z").unwrap();
    assert!(text.starts_with(&checks.replace("COPY %x", "COPY %z")), "{text}");
}

#[test]
fn a_block_address_names_a_block_of_another_function() {
    let text = "--- |
  @p = global ptr blockaddress(@g, %there)
  define void @f() {
  there:
    ret void
  }
  define void @g() {
    br label %there
  there:
    ret void
  }
...
---
name: f
body: |
  bb.0.there:
    KILL blockaddress(@g, %ir-block.there) :: (load (s8) from `ptr @p`)
";
    let mut editor = Editor::new(text);
    let renamed = editor.rename("%ir-block.¦there", "here").unwrap();
    assert_eq!(renamed.matches("there").count(), 2, "{renamed}");
    assert!(renamed.contains("bb.0.there") && renamed.contains("@f() {\n  there:"), "{renamed}");
    assert_eq!(editor.rename("@¦p =", "q").unwrap(), text.replace("@p", "@q"));
}

#[test]
fn naming_a_listed_register_keeps_the_comment_on_its_entry() {
    let text = |entry: &str, def: &str| {
        format!(
            "# RUN: llc -mtriple=riscv64 %s\n---\nname: f\nregisters:\n  {entry}# why\n\
             body: |\n  bb.0:\n    {def} = IMPLICIT_DEF\n"
        )
    };
    let mut editor = Editor::new(&text("- { id: 0, class: gpr } ", "%0"));
    assert_eq!(editor.rename("%¦0 =", "n").unwrap(), text("", "%n:gpr"));
}

#[test]
fn rename_says_why_it_refuses() {
    let mut editor = Editor::new(
        &TOUR.replace("stack:", "liveins:\n  - { reg: '$rdi', virtual-reg: '%0' }\nstack:"),
    );
    for (marked, name, reason) in [
        ("%fi¦rst", "total", "already in use in `sum`"),
        ("JCC_1 %bb.¦1", "2", "already in use"),
        ("@¦count", "caller", "already in use in this file"),
        ("%¦slot", "loop", "already in use"),
        ("%fi¦rst", "a b", "will not do"),
        ("%fi¦rst", "ir", "will not do"),
        ("%fi¦rst", "", "will not do"),
        ("JCC_1 %bb.¦1", "exit", "a block has a number"),
        ("%¦0 = COPY", "base", "only by number"),
        ("COPY $r¦di", "rsi", "physical"),
        ("MOV32¦mr", "x", "nothing to rename"),
    ] {
        let refusal = editor.rename(marked, name).unwrap_err();
        assert!(refusal.contains(reason), "{marked} to `{name}`: {refusal}");
    }
}

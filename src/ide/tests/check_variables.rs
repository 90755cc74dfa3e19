//! Definition, references and rename on FileCheck's variables. `¦` marks the cursor.

use super::snapshot;
use crate::base::{Span, line_at};
use crate::ide::navigation::{definition, references, rename};

const TEST: &str = "\
# RUN: llc -mtriple=riscv64 %s | FileCheck %s --check-prefixes=ALL,A -DGIVEN=1
# RUN: llc -mtriple=riscv32 %s | FileCheck %s --check-prefixes=ALL,B
---
name: f
body: |
  bb.0:
    ; A: [[X:a1]] [[Y:a2]]
    ; B: [[X:b1]]
    ; A: only [[X]] [[GIVEN]]
    ; ALL: both [[X]]
    ; A: last [[Y]]
...
---
name: g
body: |
  bb.0:
    ; ALL: [[X:again]] [[#N:]]
    ; ALL: next [[X]] [[#N + 1]] [[Z:z]]
    ; COM: ALL: [[X]]
...
";

fn cursor(marked: &str) -> u32 {
    (TEST.find(&marked.replace('¦', "")).unwrap() + marked.find('¦').unwrap()) as u32
}

/// Each place's line, from its comment up to the end of the place.
fn shown(places: impl IntoIterator<Item = Span>) -> Vec<&'static str> {
    places.into_iter().map(|place| TEST[line_at(TEST, place.start).to(place)].trim()).collect()
}

#[test]
fn a_use_goes_to_the_definitions_that_reach_it() {
    let definitions = |marked| shown(definition(&snapshot(TEST), cursor(marked)));
    assert_eq!(definitions("only [[¦X]]"), ["; A: [[X"]);
    assert_eq!(definitions("both [[X¦]]"), ["; A: [[X", "; B: [[X"]);
    assert_eq!(definitions("[[#¦N + 1]]"), ["; ALL: [[X:again]] [[#N"]);
}

#[test]
fn references_stop_where_the_name_is_defined_again() {
    let found = references(&snapshot(TEST), cursor("[[¦X:again]]"));
    assert_eq!(shown(found.into_iter().map(|(place, _)| place)), ["; ALL: [[X", "; ALL: next [[X"]);
}

#[test]
fn rename_follows_shared_lines_and_captures_nothing() {
    let renamed = |marked, name| rename(&snapshot(TEST), cursor(marked), name);
    let edits = renamed("only [[¦X]]", "Z").unwrap();
    assert!(edits.iter().all(|edit| edit.text == "Z" && &TEST[edit.span] == "X"));
    assert_eq!(
        shown(edits.iter().map(|edit| edit.span)),
        ["; A: [[X", "; B: [[X", "; A: only [[X", "; ALL: both [[X"]
    );
    for (marked, name, reason) in [
        ("only [[¦X]]", "Y", "already in use"),
        ("only [[¦X]]", "1st", "will not do"),
        ("[[¦GIVEN]]", "OTHER", "`-D`"),
    ] {
        let refusal = renamed(marked, name).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

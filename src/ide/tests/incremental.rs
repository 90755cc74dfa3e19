//! After any sequence of edits, what is kept from earlier texts changes no result.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::snapshot;
use crate::base::{Span, TextEdit};
use crate::db::Database;
use crate::ide::{Host, Settings, Snapshot, diagnostics, semantic_tokens, symbols};
use crate::tables::import::Catalog;

const TOUR: &str = include_str!("../../../fixtures/editing/tour.mir");

const LOG: &str = include_str!("../../../fixtures/logs/three-passes.log");

/// Functions that depend on each other, on their RUN lines and on the CHECK lines between them.
const LINKED: &str = "# RUN: llc -mtriple=riscv64 %s | FileCheck %s
# RUN: llc -mtriple=riscv32 %s
---
name: a
body: |
  bb.0:
    ; CHECK: [[X:%[0-9]+]]
    ; STALE-NEXT: a
    %0:gpr = ADDI $x0, 1
    %1:gpr = ADDI %0
    %2:gpr = ADDI %1, @c
...
# CHECK-NXT: [[X]]
---
body: |
  bb.0:
    ; CHECK: [[X]] [[Y]]
    ; STALE-NEXT: b
    %0:gpr = ADDI $x0, 2 ; mir-lsp: allow(malformed-check)
    %1:gpr = ADDW %0, %9
name: b
---
name: b
body: |
  bb.0:
    PseudoRET
";

/// No function names another, so renaming one is a local edit.
const UNLINKED: &str = "# RUN: llc -mtriple=riscv64 %s | FileCheck %s
# RUN: llc -mtriple=riscv64 -mattr=+e %s
# CHECK: [[Y:.*]]

---
name: a
...
---
name: b
body: |
  bb.0:
    $x1 = ADDI $x0
...
# CHECK: [[Y]]
---
name: bc
...
name: d
---
name: d
...";

/// Functions that read the IR module.
const WITH_MODULE: &str = "# RUN: llc -mtriple=riscv64 %s | FileCheck %s

# CHECK: [[Z:.*]] [[Za]]
--- |
  @g = global i32 0
  define void @a(ptr %p) #0 {
  entry:
    ; CHECK: [[X:.*]] [[Z]]
    %c = alloca i32
    ret void
  }
  define void @b() {
  c:
    ret void
  }
  define void @c() { ret void }
  attributes #0 = { \"target-features\"=\"+e\" }
...
---
name: a
body: |
  bb.0.entry:
    $x20 = LW $x0, @g :: (load (s32) from %ir.c)
...
---
name: b
body: |
  bb.0.c:
    ; CHECK: [[X]]
    PseudoRET
...
";

/// Functions that each name a few of the module's many symbols.
const WITH_SYMBOLS: &str = "# RUN: llc -mtriple=riscv64 %s | FileCheck %s
--- |
  @a = global i32 0
  @ab = global i32 0
  @ac = global i32 0
  declare void @b()
  define void @c() #0 { ret void }
  ; CHECK: [[X:.*]]
  define void @ca(ptr %a) {
    ret void
  }
  ; CHECK: [[X]] [[Xa]]
  define void @cb() { ret void }
  declare void @cc()
  attributes #0 = { \"target-features\"=\"+e\" }
  !0 = !DILocation(line: 1)
  !1 = !{}
  !2 = !DILocation(line: 2)
  !10 = !{}
...
---
name: c
body: |
  bb.0:
    $x20 = LUI @a, debug-location !0
...
---
name: ca
body: |
  bb.0:
    $x20 = LW $x0, @ab, debug-location !12 :: (load (s32) from %ir.a)
...
---
name: cb
body: |
  bb.0:
    $x1 = LUI @abc, debug-location !2
...
---
name: cba
...
";

const PIECES: &[&str] = &[
    "\n  @abc = global i8 0",
    "\n  declare void @cba(",
    "\n  define void @cba() { ret void }",
    "\n  !12 = !{}",
    " /*",
    " */",
    "",
    "\n",
    "\r\n  ",
    "\n---",
    "\n...",
    "\nbody: |",
    "\nname: c",
    "\n  c",
    "c",
    "\n---\nname: c\n...",
    "\n  c:",
    "\n ret void",
    "\n # c",
    " ; RUN: llc -mtriple=x86_64 %s",
    "\n    ; CHECK: [[Y:.*]]",
    "\n  # Machine code for function f: IsSSA",
];

#[derive(Clone, Debug)]
enum Edit {
    /// Replaces up to this many bytes.
    Type(Index, usize, String),
    /// Repeats up to this many lines elsewhere, which can add, rename or reorder functions.
    Paste { from: Index, lines: usize, to: Index },
    /// Types at the end or the start of a line, where boundaries are made, broken and joined.
    AtLineEnd(Index, usize, &'static str),
    /// Goes back to the first text.
    Revert,
}

impl Edit {
    fn in_text(&self, text: &str, first: &str) -> TextEdit {
        let bytes = |start: usize, count| Span::new(start, text.floor_char_boundary(start + count));
        match self {
            Edit::Type(at, removed, typed) => {
                let start = text.floor_char_boundary(at.index(text.len() + 1));
                TextEdit::replace(bytes(start, *removed), typed)
            }
            Edit::AtLineEnd(at, removed, typed) => {
                let ends: Vec<_> =
                    text.match_indices('\n').map(|(end, _)| end).chain([0]).collect();
                TextEdit::replace(bytes(*at.get(&ends), *removed), *typed)
            }
            Edit::Paste { from, lines, to } => {
                let all: Vec<_> = text.split_inclusive('\n').collect();
                let (from, to) = (from.index(all.len() + 1), to.index(all.len() + 1));
                let pasted = all[from..all.len().min(from + lines)].concat();
                TextEdit::insert(all[..to].concat().len() as u32, pasted)
            }
            Edit::Revert => TextEdit::replace(bytes(0, text.len()), first),
        }
    }
}

fn edit() -> impl Strategy<Value = Edit> {
    let typed = "[-%$@#;:,.=| \né0-2a-c]{0,3}";
    prop_oneof![
        6 => (any::<Index>(), 0..12usize, typed).prop_map(|(at, n, text)| Edit::Type(at, n, text)),
        3 => (any::<Index>(), 1..20usize, any::<Index>())
            .prop_map(|(from, lines, to)| Edit::Paste { from, lines, to }),
        3 => (any::<Index>(), 0..3usize, prop::sample::select(PIECES))
            .prop_map(|(at, n, text)| Edit::AtLineEnd(at, n, text)),
        1 => Just(Edit::Revert),
    ]
}

fn results(snapshot: &Snapshot) -> impl PartialEq + std::fmt::Debug + use<> {
    let colours = semantic_tokens::highlights(snapshot, Span::new(0, snapshot.text().len()));
    (diagnostics(snapshot), symbols::document_symbols(snapshot), colours)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) })]

    #[test]
    fn incremental_results_equal_fresh_ones(
        first in prop::sample::select(&[TOUR, LINKED, UNLINKED, WITH_MODULE, WITH_SYMBOLS, WITH_SYMBOLS, LOG]),
        edits in prop::collection::vec(edit(), 1..12),
    ) {
        let mut host = Host::with_catalog(Catalog::default());
        let mut text = first.to_owned();
        let file = host.open(None, text.clone(), Settings::default());
        results(&host.snapshot(file));
        for edit in edits {
            let edit = edit.in_text(&text, first);
            text.replace_range(edit.span.range(), &edit.text);
            if !host.edit_locally(file, edit.span, &edit.text) {
                host.set_text(file, text.clone());
            }
            prop_assert_eq!(host.snapshot(file).text().to_owned(), text.clone());
            prop_assert_eq!(results(&host.snapshot(file)), results(&snapshot(&text)));
        }
    }
}

/// How many queries salsa runs or revisits when `typed` goes after the middle one of the places that
/// have `after`, among so many functions. It must cause a fault with `code`, and copy neither the
/// file nor its module.
fn work_for_keystroke(functions: usize, after: &str, typed: &str, code: &str) -> usize {
    let define = |index| {
        format!(
            "  @g{index} = global i8 0\n  define void @f{index}() {{\n  entry:\n    ret void\n  }}\n  !{index} = !DILocation(line: 1)\n"
        )
    };
    let one = |index| {
        format!(
            "---\nname: f{index}\nbody: |\n  bb.0.entry:\n    ; CHECK: ADDI\n    ; STALE-NEXT: ADD\n    $x1 = LUI @g{index}, debug-location !{index}\n    $x1 = ADDI $x0, 1\n...\n"
        )
    };
    let script = "# RUN: llc -mtriple=riscv64 %s | FileCheck %s\n# RUN: llc -mtriple=riscv32 %s\n";
    let [module, bodies] =
        [&define as &dyn Fn(_) -> _, &one].map(|it| (0..functions).map(it).collect::<String>());
    let text = format!("{script}# CHECK-LABEL: f0\n--- |\n{module}...\n{bodies}");
    let places: Vec<_> = text.match_indices(after).map(|(at, _)| at + after.len()).collect();
    let middle = places[places.len() / 2];
    let events = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&events);
    let db = Database::observed(move |event| log.lock().unwrap().push(format!("{:?}", event.kind)));
    let mut host = Host::with_database(db, Catalog::default());
    let file = host.open(None, text, Settings::default());
    let codes = |host: &Host| -> Vec<_> {
        diagnostics(&host.snapshot(file)).iter().map(|each| each.code.name).collect()
    };
    assert_eq!(codes(&host), ["check-never-run"]);
    // The first keystroke builds what is needed only for edits, once.
    let span = Span::empty_at(middle as u32);
    for (span, text) in [(span, typed), (Span { end: span.end + typed.len() as u32, ..span }, "")] {
        assert!(host.edit_locally(file, span, text));
        diagnostics(&host.snapshot(file));
    }
    events.lock().unwrap().clear();
    assert!(host.edit_locally(file, span, typed));
    let mut new = codes(&host);
    new.remove(new.iter().position(|&old| old == "check-never-run").unwrap());
    assert_eq!(new[0], code);
    let events = events.lock().unwrap();
    let runs = |query| events.iter().any(|it| it.starts_with("WillExecute") && it.contains(query));
    assert!(runs("find(") && !runs("edited_text(") && !runs("edited_module_text("), "{events:?}");
    events.len()
}

#[test]
fn a_keystroke_does_the_same_work_in_a_file_of_any_size() {
    for (after, typed, code) in [
        ("= ADDI", "X", "unknown-opcode"),
        ("\nbody", "X", "unknown-key"),
        ("name: f", "X", "undefined-ir-name"),
        ("1\n...", "\n---\nname: new", "undefined-ir-name"),
        ("\n---", "-", "invalid-yaml"),
        ("{\n  entry", "X", "undefined-ir-name"),
        ("-LABEL", "X", "malformed-check"),
        ("void @f", "X", "undefined-ir-name"),
        ("  @g", "X", "undefined-ir-name"),
        ("}\n  !", "99", "undefined-ir-name"),
    ] {
        let [few, many] = [20, 400].map(|count| work_for_keystroke(count, after, typed, code));
        // Finding the function is a binary search.
        assert!(many <= few + few / 10, "after {after:?}: {few} and {many}");
    }
}

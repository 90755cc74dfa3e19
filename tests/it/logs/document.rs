//! Diagnostics and editor features in a log.

use serde_json::{Value, json};

use super::{LOG, from_ci};
use crate::support::lsp::{Client, position};
use crate::support::{Diagnostic, check, mir_lsp};

const URI: &str = "untitled:log";

/// The text that a diagnostic underlines.
fn marked(text: &str, found: &Diagnostic) -> String {
    text.lines().nth(found.line - 1).unwrap()[found.column - 1..found.end_column - 1].to_owned()
}

#[test]
fn a_healthy_log_gets_no_diagnostic_however_it_was_kept() {
    let cut = &LOG[..LOG.find("d-def 0), %1").unwrap()];
    let no_command = LOG.split_once('\n').unwrap().1;
    for text in [LOG, &from_ci(LOG), cut, no_command, &LOG.replace('\t', "    ")] {
        let found: Vec<_> = check(&[], text).iter().map(ToString::to_string).collect();
        assert_eq!(found, [""; 0], "{text}");
    }
}

#[test]
fn an_opcode_of_a_fork_is_unknown_rather_than_wrong() {
    assert!(check(&[], LOG.replace("= COPY $edi", "= OUR_OWN $edi, $r99")).is_empty());
}

#[test]
fn a_fault_is_a_warning_in_the_first_dump_that_has_it() {
    let text = LOG
        .replace("$eax = COPY %0:gr32", "$eax = COPY %7:gr32")
        .replace("48B\t  RET", "48B\t  NOOP\n64B\t  RET");
    let text = text.replacen("48B\t  NOOP\n", "", 1);
    let [found] = &check(&[], &text)[..] else { panic!("{text}") };
    assert_eq!((&*found.severity, &*marked(&text, found)), ("warning", "%7:gr32"));
    assert!(found.message.ends_with("(first seen after Machine code sinking)"), "{found}");
}

#[test]
fn selection_is_blamed_only_for_what_the_next_pass_does_not_mend() {
    let as_selection = |text: &str| {
        text.replace("Finalize ISel and expand pseudo-instructions", "X86 Instruction Selection")
    };
    let mended = LOG.replacen("$eax = COPY %4:gr32", "$eax = COPY %7:gr32", 1);
    assert_eq!(check(&[], &mended).len(), 1);
    assert!(check(&[], as_selection(&mended)).is_empty());

    let lasting = as_selection(&mended.replace("$eax = COPY %0:gr32", "$eax = COPY %7:gr32"));
    let [found] = &check(&[], &lasting)[..] else { panic!("{lasting}") };
    assert!(found.message.ends_with("after X86 Instruction Selection)"), "{found}");
}

const FAILURE: &str = "\
# After Machine code sinking
# Machine code for function f: IsSSA, TracksLiveness

bb.0:
  $eax = MOV32rr $ecx

bb.1:
  $eax = MOV32rr $ecx
  $eax = MOV32rr $ecx

# End machine code for function f.

*** Bad machine code: Using an undefined physical register ***
- function:    f
- basic block: %bb.1  (0x55d0c8a3b2f0)
- instruction: $eax = MOV32rr $ecx
- operand 1:   $ecx

*** Bad machine code: Using an undefined physical register ***
- function:    f
- basic block: %bb.1  (0x55d0c8a3b2f0)
- instruction: $eax = MOV32rr $ecx
- operand 1:   $ecx

*** Bad machine code: MBB has duplicate entries in its successor list. ***
- function:    f
- basic block: %bb.0  (0x55d0c8a3b1f0)
LLVM ERROR: Found 3 machine code errors.
";

#[test]
fn the_verifiers_reports_stand_on_their_operands_and_blocks() {
    for text in [FAILURE, &from_ci(FAILURE)] {
        let found = check(&[], text);
        let places: Vec<_> = found.iter().map(|each| (each.line, marked(text, each))).collect();
        assert_eq!(places, [(4, "bb.0".into()), (8, "$ecx".into()), (9, "$ecx".into())]);
        assert_eq!(
            found[1].message,
            "Using an undefined physical register (after Machine code sinking)"
        );
        assert!(found.iter().all(|each| each.is_error() && each.code == "verifier-report"));
        assert!(found[1].related.iter().any(|related| related.line == 13));
    }
}

#[test]
fn a_report_without_its_dump_stands_on_itself() {
    let text = &FAILURE[FAILURE.rfind("*** Bad").unwrap()..];
    let [found] = &check(&[], text)[..] else { panic!() };
    assert_eq!(marked(text, found), "MBB has duplicate entries in its successor list");
}

#[test]
fn hover_and_navigation_work_in_each_dump() {
    for text in [LOG, &from_ci(LOG)] {
        let mut client = Client::start();
        client.open(URI, text);
        let mut ask = |method: &str, needle: &str| {
            let place = position(text, text.find(needle).unwrap() + 1);
            client.at(method, URI, place)
        };
        for (needle, expected) in [
            ("%3:gr32 ::", "ADD32rr"),
            ("%stack.0.x", "8 bytes"),
            ("%fixed-stack.0", "4 bytes"),
            ("%const.0", "1.500000e+00"),
            ("MOV32rm", "gr32"),
        ] {
            let hover = ask("hover", needle).to_string();
            assert!(hover.contains(expected), "{needle}: {hover}");
        }
        let line_of = |needle: &str| position(text, text.find(needle).unwrap())["line"].clone();
        for (needle, definition) in [
            ("%0:gr32(tied", "%0:gr32 = COPY"),
            ("%bb.1(0x8", "bb.1.next:"),
            ("%stack.0.x", "fi#0"),
            ("%fixed-stack.0", "fi#-1"),
        ] {
            assert_eq!(ask("definition", needle)[0]["range"]["start"]["line"], line_of(definition));
        }
        // The other dumps have a `%0` of their own.
        assert_eq!(ask("documentHighlight", "%0:gr32(tied").as_array().unwrap().len(), 3);
    }
}

#[test]
fn the_outline_folds_and_graph_follow_the_dumps() {
    let symbols = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
    let mut client = Client::with(json!({ "textDocument": symbols }), Value::Null);
    client.open(URI, LOG);
    let document = json!({ "textDocument": { "uri": URI } });
    let outline = client.request("textDocument/documentSymbol", document.clone());
    let passes = outline[0]["children"].as_array().unwrap().iter();
    let passes: Vec<_> =
        passes.map(|pass| format!("{} {}", pass["name"], pass["detail"])).collect();
    assert_eq!(outline[0]["name"], "f");
    assert_eq!(
        passes,
        [r#""finalize-isel" "changed""#, r#""machine-sink" "changed""#, r#""peephole-opt" """#]
    );

    let folds = client.request("textDocument/foldingRange", document);
    let lines =
        |fold: &Value| [&fold["startLine"], &fold["endLine"]].map(|line| line.as_u64().unwrap());
    let first: Vec<_> = folds.as_array().unwrap().iter().take(3).map(lines).collect();
    assert_eq!(first, [[5, 31], [14, 19], [21, 29]]);

    let graph = client.command("mir-lsp.cfg", json!([URI, { "line": 20, "character": 0 }]));
    assert!(graph["dot"].as_str().unwrap().contains("bb0 -> bb1"), "{graph}");
}

#[test]
fn no_action_edits_a_log() {
    for action in ["simplify", "quick-fixes", "lower-copies", "compact-registers"] {
        assert_eq!(mir_lsp(&["fix", "--apply", action, "-"], LOG).stdout, LOG, "{action}");
    }
}

#[test]
fn a_log_past_the_limit_is_refused_with_advice() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), LOG).unwrap();
    file.as_file().set_len(513 << 20).unwrap();
    let finished = mir_lsp(&["passes", file.path().to_str().unwrap()], "");
    assert_eq!(finished.status, Some(2));
    assert!(finished.stderr.contains("-filter-print-funcs"), "{}", finished.stderr);
}

#[test]
fn a_buffer_becomes_a_log_when_one_is_pasted_and_follows_edits() {
    let mut client = Client::start();
    client.open(URI, "");
    let start = position("", 0);
    client.edit(URI, 2, json!({ "start": start, "end": start }), LOG);
    assert_eq!(client.diagnostics(URI, 2).len(), 0);
    let place = position(LOG, LOG.find("COPY %0:gr32").unwrap() + "COPY %".len());
    client.edit(URI, 3, json!({ "start": place, "end": place }), "7");
    let found = client.diagnostics(URI, 3);
    assert!(found.len() == 1 && found[0].to_string().contains("`%70`"), "{found:?}");
}

//! `mir-lsp fmt`, and the same over the protocol.

use serde_json::json;

use super::{VALID, folder_with};
use crate::support::lsp::{Client, document, range_of};
use crate::support::{Llc, command, files_under, mir_lsp, read, run};

fn untidy() -> String {
    VALID.replace("    %1:gpr32 = ADDWrr %0, %0", "  %1:gpr32=ADDWrr %0,%0")
}

#[test]
fn the_new_text_is_printed_with_every_other_byte_kept() {
    let dressed = |text: &str| {
        [b"\xef\xbb\xbf# caf\xe9\r\n", text.replace('\n', "\r\n").trim_end().as_bytes()].concat()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mir");
    std::fs::write(&path, dressed(&untidy())).unwrap();
    assert_eq!(command().arg("fmt").arg(&path).output().unwrap().stdout, dressed(VALID));
    assert_eq!(mir_lsp(&["fmt", "-"], untidy()).stdout, VALID);
}

#[test]
fn check_names_the_untidy_files_and_write_mends_them() {
    let folder = folder_with(&[("a.mir", VALID), ("sub/b.mir", &untidy())]);
    let fmt = |args: &[&str]| {
        let finished = run(command().current_dir(&folder).arg("fmt").args(args), "");
        (finished.status, finished.stdout)
    };
    assert_eq!(fmt(&["--check", "a.mir", "sub"]), (Some(1), "sub/b.mir\n".into()));
    assert_eq!(fmt(&["--write", "missing.mir", "sub"]), (Some(2), String::new()));
    assert_eq!(read(&folder.path().join("sub/b.mir")), VALID);
    assert_eq!(fmt(&["--check", "."]), (Some(0), String::new()));
    for usage in [&["a.mir", "sub/b.mir"][..], &["sub"], &["--write", "-"]] {
        assert_eq!(fmt(usage), (Some(2), String::new()), "{usage:?}");
    }
}

#[test]
fn the_server_formats_a_document_or_a_range() {
    let (text, uri) = (VALID.replace("COPY ", "COPY  "), "file:///a.mir");
    let mut client = Client::start();
    client.open(uri, &text);
    let mut params = document(uri);
    params["options"] = json!({"tabSize": 8, "insertSpaces": false});
    let blanks = |line: u32, start: u32| {
        let at = |character| json!({"line": line, "character": character});
        json!({"range": {"start": at(start), "end": at(start + 2)}, "newText": " "})
    };
    let edits = client.request("textDocument/formatting", params.clone());
    assert_eq!(edits, json!([blanks(7, 19), blanks(9, 14)]));
    params["range"] = range_of(&text, "$w0 = ");
    assert_eq!(client.request("textDocument/rangeFormatting", params), json!([blanks(9, 14)]));
}

#[test]
#[ignore = "needs each bundled release's llc"]
fn what_llc_prints_is_unchanged() {
    let stages = [
        ["-mtriple=x86_64", "-stop-after=livedebugvalues"],
        ["-mtriple=thumbv7", "-stop-after=livedebugvalues"],
        ["-mtriple=aarch64", "-stop-after=greedy"],
        ["-mtriple=riscv64", "-stop-after=finalize-isel"],
    ];
    let sources = files_under("fixtures/ir", "ll");
    for (llc, flags) in Llc::all().into_iter().flat_map(|llc| stages.map(|flags| (llc, flags))) {
        let runs = sources.iter().map(|source| llc.run(&flags, &read(source)));
        let printed: Vec<_> = runs.filter(|run| run.succeeded()).collect();
        assert!(!printed.is_empty(), "{llc} {flags:?}");
        for run in printed {
            assert_eq!(mir_lsp(&["fmt", "-"], &run.stdout).stdout, run.stdout, "{llc} {flags:?}");
        }
    }
}

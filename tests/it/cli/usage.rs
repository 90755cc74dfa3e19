//! Flags, their mistakes, and `explain`.

use super::{VALID, misspelt};
use crate::support::{check, mir_lsp, read, repository};

#[track_caller]
fn assert_refused(args: &[&str], reason: &str) {
    let finished = mir_lsp(args, VALID);
    assert_eq!((finished.status, &*finished.stdout), (Some(2), ""), "{finished:?}");
    assert!(finished.stderr.contains(reason), "{finished:?}");
}

#[test]
fn bad_usage_is_explained() {
    assert_refused(&["check"], "<PATH>");
    assert_refused(&["chekc"], "chekc");
    assert_refused(&["check", "--format=xml", "-"], "text, json");
    assert_refused(&["check", "--llvm=7", "-"], "no tables for LLVM 7");
    assert_refused(&["check", "--llvm=new", "-"], "the number of an LLVM release");
    assert_refused(&["check", "--disable=unknown-opcod", "-"], "did you mean `unknown-opcode`?");
    assert_refused(&["check", "--disable=unknown-opcode", "-"], "only warnings and hints");
    assert_refused(&["explain", "nonsense"], "`mir-lsp explain` lists");
}

#[test]
fn the_triple_flag_beats_the_run_line() {
    assert_eq!(
        check(&["--triple=arm64-apple-ios", "--cpu=apple-m1", "--features", "-neon"], VALID),
        []
    );
    assert!(check(&["--triple=x86_64"], VALID).iter().any(|found| found.code == "unknown-opcode"));
}

#[test]
fn an_unknown_triple_is_named_and_the_file_is_still_checked() {
    let finished = mir_lsp(&["check", "--triple=aarch46", "-"], misspelt());
    assert_eq!(finished.status, Some(0));
    assert!(finished.stderr.contains("no tables for the triple `aarch46`"), "{finished:?}");
    assert!(finished.stdout.contains("Checked 1 file"), "{finished:?}");
}

#[test]
fn the_version_can_be_pinned() {
    let text = VALID.replace("ADDWrr", "inbounds ADDWrr");
    assert_eq!(check(&["--llvm=22.1.8"], &text), []);
    assert!(check(&["--llvm=21"], &text)[0].message.contains("LLVM 22"));
}

#[test]
fn a_hint_can_be_turned_off() {
    let text = VALID.replace("aarch64", "made_up");
    let [hint] = &check(&[], &text)[..] else { panic!() };
    assert_eq!(check(&["--disable", &hint.code], &text), []);
}

#[test]
fn explain_prints_the_page() {
    let page = read(&repository("docs/diagnostics/unknown-opcode.md"));
    assert_eq!(mir_lsp(&["explain", "unknown-opcode"], "").stdout, page);
}

#[test]
fn the_server_runs_with_the_flags_that_editors_pass() {
    let request = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}"#;
    let frame = format!("Content-Length: {}\r\n\r\n{request}", request.len());
    for args in [&[][..], &["--stdio", "--clientProcessId=1"], &["--clientProcessId", "1"]] {
        let finished = mir_lsp(args, &frame);
        assert!(finished.stdout.contains("\"capabilities\""), "{args:?}: {finished:?}");
    }
}

//! What `check` prints, and its exit status.

use std::process::Stdio;

use super::{VALID, check_in, folder_with, misspelt};
use crate::support::{check, command, mir_lsp, run};

#[test]
fn a_valid_file_gets_only_the_summary() {
    let finished = mir_lsp(&["check", "-"], VALID);
    assert_eq!((finished.status, &*finished.stdout), (Some(0), "Checked 1 file: no problems.\n"));
    assert_eq!(finished.stderr, "");
}

#[test]
fn an_error_is_shown_in_its_line() {
    let message = &check(&[], misspelt())[0].message;
    let finished = mir_lsp(&["check", "-"], misspelt());
    let expected = format!(
        "error[unknown-opcode]: {message}
 --> <stdin>:9:16
  |
9 |     %1:gpr32 = ADDWrrr %0, %0
  |                ^^^^^^^

Checked 1 file: 1 error.
"
    );
    assert_eq!((finished.status, finished.stdout), (Some(1), expected));
}

#[test]
fn related_places_are_shown_too() {
    let text = VALID.replace("COPY %1", "COPY %1:gpr64");
    let related = &check(&[], &text)[0].related[0];
    assert_eq!(related.line, 9);
    let shown = mir_lsp(&["check", "-"], &text).stdout;
    assert!(shown.contains("%1:gpr32 = ADDWrr") && shown.contains(&related.message), "{shown}");
}

#[test]
fn json_has_one_object_for_each_diagnostic() {
    let [found] = &check(&[], misspelt())[..] else { panic!() };
    assert_eq!((found.line, found.column, found.end_line, found.end_column), (9, 16, 9, 23));
    assert_eq!(
        (&*found.file, &*found.severity, &*found.code),
        ("<stdin>", "error", "unknown-opcode")
    );
    assert_eq!((found.function.as_deref(), found.expected), (Some("f"), false));
}

#[test]
fn errors_that_the_test_expects_do_not_fail_it() {
    let text = misspelt().replace("RUN: llc", "RUN: not llc");
    assert!(check(&[], &text)[0].expected);
    let finished = mir_lsp(&["check", "-"], text);
    assert_eq!(finished.status, Some(0));
    assert!(finished.stdout.ends_with("Checked 1 file: 1 expected error.\n"), "{finished:?}");
}

#[test]
fn reports_keep_the_order_of_the_arguments() {
    let slow = misspelt().replace("    RET", &("    HINT 0\n".repeat(5000) + "    RET"));
    let names: Vec<_> = (0..40).rev().map(|number| format!("{number}.mir")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let quick = misspelt();
    let mut files: Vec<_> = names.iter().map(|&name| (name, &*quick)).collect();
    files[0].1 = &slow;
    let found =
        check_in(&folder_with(&files), &[&["--format=json"], &names[..]].concat()).diagnostics();
    assert_eq!(found.iter().map(|found| &*found.file).collect::<Vec<_>>(), names);
}

#[test]
fn colour_can_be_forced_on_a_pipe() {
    let finished = run(command().args(["check", "-"]).env("CLICOLOR_FORCE", "1"), misspelt());
    assert!(finished.stdout.starts_with("\x1b["), "{finished:?}");
}

#[test]
fn a_files_control_characters_stay_off_the_terminal() {
    let controls = "\x1b[2J\x07\x7f\u{9b}\u{202e}";
    let text = misspelt()
        .replace("%0, %0", &format!("%0, %0 ; {controls}"))
        .replace("$w0 = COPY %1", &format!("BL @\"{controls}\""));
    for format in ["--format=text", "--format=json"] {
        let finished = mir_lsp(&["check", format, "-"], &text);
        assert_eq!(finished.status, Some(1));
        assert!(finished.stdout.contains("[2J"), "{finished:?}");
        assert!(
            !finished.stdout.contains(['\x1b', '\x07', '\x7f', '\u{9b}', '\u{202e}']),
            "{finished:?}"
        );
    }
    assert!(!mir_lsp(&["check", "\x1b[2J.mir"], "").stderr.contains('\x1b'));
}

#[test]
fn a_very_long_line_is_located_but_not_quoted() {
    let text = misspelt().replace("%0, %0", &format!("%0, %0 ; {}", "x".repeat(100_000)));
    let shown = mir_lsp(&["check", "-"], text).stdout;
    assert!(shown.contains("<stdin>:9:16") && shown.len() < 500, "{shown}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = folder_with(&[("a.mir", &misspelt())]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = command();
    command.current_dir(&folder).arg("check").args(["a.mir"; 200]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(1), ""));
}

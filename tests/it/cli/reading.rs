//! Which files `check` reads, and files as people save them.

use super::{VALID, check_in, folder_with, misspelt};
use crate::support::{check, mir_lsp};

#[test]
fn a_folder_is_searched_for_mir_files_in_order_of_name() {
    let bad = misspelt();
    let names = ["b.mir", "a/z.mir", "c.ll", ".hidden/d.mir", "a/y.mir"];
    let folder = folder_with(&names.map(|name| (name, &*bad)));
    let found = check_in(&folder, &["--format=json", ".", "c.ll"]).diagnostics();
    let files: Vec<_> = found.iter().map(|found| found.file.replace('\\', "/")).collect();
    assert_eq!(files, ["./a/y.mir", "./a/z.mir", "./b.mir", "c.ll"]);
}

#[test]
fn a_folder_with_nothing_to_check_is_not_a_success() {
    let finished = check_in(&folder_with(&[("a.ll", "")]), &["."]);
    assert_eq!(
        (finished.status, &*finished.stderr),
        (Some(2), "error: there are no .mir files in .\n")
    );
}

#[test]
fn a_missing_file_is_named_and_the_others_are_still_checked() {
    let finished = check_in(&folder_with(&[("bad.mir", &misspelt())]), &["gone.mir", "bad.mir"]);
    assert_eq!(finished.status, Some(2));
    assert!(finished.stderr.starts_with("error: cannot read gone.mir: "), "{finished:?}");
    assert!(finished.stdout.ends_with("Checked 1 file: 1 error. Could not check 1 path.\n"));
}

#[cfg(unix)]
#[test]
fn fifos_and_link_loops_do_not_hang_a_search() {
    use std::os::unix::fs::symlink;
    let folder = folder_with(&[("a.mir", VALID)]);
    let path = |name| folder.path().join(name);
    assert!(std::process::Command::new("mkfifo").arg(path("fifo.mir")).status().unwrap().success());
    symlink("fifo.mir", path("to-fifo.mir")).unwrap();
    symlink("a.mir", path("to-file.mir")).unwrap();
    symlink(".", path("loop.mir")).unwrap();
    assert_eq!(check_in(&folder, &["."]).stdout, "Checked 2 files: no problems.\n");
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let folder = folder_with(&[]);
    std::fs::File::create(folder.path().join("huge.mir")).unwrap().set_len(1 << 30).unwrap();
    let finished = check_in(&folder, &["huge.mir"]);
    assert_eq!(finished.status, Some(2));
    assert!(finished.stderr.contains("huge.mir: it is over the limit of"), "{finished:?}");
}

#[test]
fn the_way_a_file_is_saved_changes_no_diagnostic() {
    for text in [VALID.to_owned(), misspelt()] {
        let latin_1 = text.replace("bb.0:", "bb.0: ; caf?").replace("---", "--- # ??");
        let ways: [(&str, Vec<u8>); 7] = [
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("mixed line ends", text.replacen('\n', "\r\n", 7).into()),
            ("byte-order mark", format!("\u{feff}{text}").into()),
            // After a last `...` it matters to llc.
            ("no final newline", text.trim_end().trim_end_matches("\n...").into()),
            ("trailing spaces", text.replace('\n', "  \n").into()),
            ("non-ASCII comment", text.replace("bb.0:", "bb.0: ; größe 😀").into()),
            (
                "Latin-1",
                latin_1.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte }).collect(),
            ),
        ];
        let clean = check(&[], &text);
        for (way, bytes) in ways {
            assert_eq!(check(&[], bytes), clean, "{way}");
        }
    }
}

#[test]
fn an_empty_file_is_fine() {
    assert_eq!(check(&[], ""), []);
}

#[test]
fn columns_count_characters() {
    let line = "INLINEASM &\"😀é\", 1, implicit $nope";
    let found = check(&[], VALID.replace("RET_ReallyLR implicit $w0", line));
    assert_eq!((found[0].line, found[0].end_column), (11, 5 + line.chars().count()));
}

#[test]
fn utf_16_is_refused_by_name() {
    for text in [VALID.to_owned(), format!("\u{feff}{VALID}")] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = text.encode_utf16().flat_map(to_bytes).collect();
            let finished = mir_lsp(&["check", "-"], bytes);
            assert_eq!(finished.status, Some(2));
            assert!(finished.stderr.contains("it is in UTF-16"), "{finished:?}");
        }
    }
}

#[test]
fn another_language_with_the_same_extension_gets_one_note() {
    let found =
        check(&[], "// MIR for `main`\nfn main() -> () {\n    bb0: {\n        return;\n    }\n}\n");
    assert_eq!(found.iter().map(|found| &*found.severity).collect::<Vec<_>>(), ["hint"]);
}

#[test]
fn every_command_refuses_a_file_past_the_line_limit() {
    let text = format!("{VALID}{}", "\n".repeat(2_000_000));
    for command in ["inspect -", "inspect --instructions -", "cfg -", "fix --apply=simplify -"] {
        let finished = crate::support::mir_lsp(&command.split(' ').collect::<Vec<_>>(), &text);
        assert_eq!((finished.status, &*finished.stdout), (Some(2), ""), "{command}");
        assert!(finished.stderr.contains("more than 2000000 lines"), "{finished:?}");
    }
}

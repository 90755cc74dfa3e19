//! How `mir-lsp fix` delivers its result, whatever the action.

use std::fs;

use super::file;
use crate::support::mir_lsp;

const FIX: [&str; 2] = ["fix", "--apply=lower-copies"];

#[test]
fn the_diff_shows_only_what_changes() {
    let args = [&FIX[..], &["--diff", "-"]].concat();
    let diff = mir_lsp(&args, file("x86_64", &["$eax = COPY $ecx"])).stdout;
    assert!(diff.contains("\n-    $eax = COPY $ecx\n+    $eax = MOV32rr $ecx\n"), "{diff}");
    assert_eq!(mir_lsp(&args, file("x86_64", &["RET 0"])).stdout, "");
}

#[test]
fn writing_keeps_every_other_byte() {
    let bytes = |instr| {
        let text = file("x86_64", &[instr]).replace('\n', "\r\n");
        [b"\xef\xbb\xbf# caf\xe9\r\n", text.trim_end().as_bytes()].concat()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mir");
    fs::write(&path, bytes("$eax = COPY $ecx")).unwrap();
    let finished = mir_lsp(&[&FIX[..], &["--write", path.to_str().unwrap()]].concat(), "");
    assert_eq!((finished.status, &*finished.stdout, &*finished.stderr), (Some(0), "", ""));
    assert_eq!(fs::read(&path).unwrap(), bytes("$eax = MOV32rr $ecx"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn writing_follows_a_link_and_respects_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("a.mir"), folder.path().join("link.mir"));
    fs::write(&path, file("x86_64", &["$eax = COPY $ecx"])).unwrap();
    symlink(&path, &link).unwrap();
    let write_with_mode = |mode| {
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        mir_lsp(&[&FIX[..], &["--write", link.to_str().unwrap()]].concat(), "")
    };

    let refused = write_with_mode(0o444);
    assert!(refused.status == Some(2) && refused.stderr.contains("read-only"), "{refused:?}");
    assert!(fs::read_to_string(&path).unwrap().contains("COPY"));

    assert!(write_with_mode(0o754).succeeded());
    assert!(link.is_symlink() && fs::read_to_string(&path).unwrap().contains("MOV32rr"));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o754);
}

#[test]
fn bad_usage_names_the_cause() {
    for (args, cause) in [
        (&["fix", "--apply=lower", "-"][..], "lower-copies"),
        (&["fix", "--apply=simplify", "--write", "-"], "standard input"),
        (&["fix", "--apply=simplify", "--write", "--diff", "a.mir"], "--diff"),
        (&["fix", "--apply=simplify", "missing.mir"], "missing.mir"),
    ] {
        let finished = mir_lsp(args, "");
        assert!(finished.status == Some(2) && finished.stderr.contains(cause), "{finished:?}");
    }
}

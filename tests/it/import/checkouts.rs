//! Which tables a file in an llvm-project checkout gets, and how far they are trusted.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{command, repository, run};

/// A home folder, with checkouts and a data folder in it.
struct Home(TempDir);

impl Home {
    fn new() -> Home {
        Home(tempfile::tempdir().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    fn check_out(&self, root: &str, version: u32, branch: &str) {
        self.write(
            &format!("{root}/cmake/Modules/LLVMVersion.cmake"),
            format!("set(LLVM_VERSION_MAJOR {version})\n"),
        );
        self.write(&format!("{root}/.git/HEAD"), format!("ref: refs/heads/{branch}\n"));
    }

    /// Stores the first release's tables of an LLVM 7 with one target, `toy`, with these fields of
    /// their origin.
    fn import_toy(&self, fields: Value) {
        let file = fs::read(repository("src/tables/import/tests/data/format-1.tables")).unwrap();
        let (origin, tables) = file.split_at(file.iter().position(|&byte| byte == b'\n').unwrap());
        let mut origin: Value = serde_json::from_slice(origin).unwrap();
        origin.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.write("mir-lsp/imports/toy.tables", [origin.to_string().as_bytes(), tables].concat());
    }

    fn test_in(&self, root: &str, triple: &str, line: &str) -> PathBuf {
        let text =
            format!("# RUN: llc -mtriple={triple} %s\nname: f\nbody: |\n  bb.0:\n    {line}\n");
        self.write(&format!("{root}/llvm/test/a.mir"), text)
    }

    /// Each diagnostic, as `severity: code: message`.
    fn check(&self, path: &Path) -> String {
        let mut check = command();
        check.env("XDG_DATA_HOME", self.0.path()).args(["check", "--format=json"]).arg(path);
        let found = run(&mut check, "").diagnostics().into_iter();
        found.map(|each| format!("{}: {}: {}\n", each.severity, each.code, each.message)).collect()
    }

    #[track_caller]
    fn assert_gets(&self, path: &Path, start: &str, mention: &str) {
        let found = self.check(path);
        assert!(
            found.starts_with(start) && found.contains(mention) && found.lines().count() == 1,
            "{found}"
        );
    }
}

#[test]
fn in_a_newer_release_what_may_have_changed_is_a_hint() {
    let home = Home::new();
    home.check_out("next", 99, "main");
    for (triple, line, start) in [
        ("riscv64", "$x10 = FUTURE $x11", "hint: unknown-opcode"),
        ("riscv64", "$x10 = ADDI $x11, 1, 2", "hint: operand-count"),
        ("riscv64", "$f10_d = ADDI $x11, 1", "hint: wrong-register-class"),
        ("riscv64", "%0:future = IMPLICIT_DEF", "hint: unknown-class"),
        ("x86_64", "$eax = ADD32rr $eax, $ebx", "hint: missing-implicit-operand"),
    ] {
        home.assert_gets(&home.test_in("next", triple, line), start, "import your LLVM 99");
    }
    home.assert_gets(
        &home.test_in("next", "riscv64", "PseudoBR %bb.7"),
        "error: undefined-block",
        "",
    );
}

#[test]
fn a_fork_may_have_names_of_its_own_but_a_slip_is_still_an_error() {
    let home = Home::new();
    home.check_out("fork", 22, "ours");
    let gets = |line, start, mention| {
        home.assert_gets(&home.test_in("fork", "riscv64", line), start, mention)
    };
    gets("$x10 = OUR_OWN $x11", "hint: unknown-opcode", "import this checkout's build");
    gets("PseudoERT", "error: unknown-opcode", "`PseudoRET`");
    gets("$x10 = ADDI $x11, 1, 2", "error: operand-count", "");

    let before_release =
        "set(LLVM_VERSION_MAJOR 22)\nset(LLVM_VERSION_MINOR 0)\nset(LLVM_VERSION_SUFFIX git)\n";
    home.write("fork/cmake/Modules/LLVMVersion.cmake", before_release);
    gets("$x10 = ADDI $x11, 1, 2", "hint: operand-count", "import this checkout's build");
}

#[test]
fn an_import_serves_its_own_checkout_and_no_other() {
    let home = Home::new();
    home.import_toy(json!({"checkout": home.path("own")}));
    for (root, version, start, mention) in [
        ("own", 7, "error: unknown-opcode", "TOY_SUB"),
        ("other", 7, "hint: unknown-target", "`toy`"),
        ("released", 22, "hint: unknown-target", "`toy`"),
        ("later", 8, "hint: unknown-opcode", "by LLVM 7's tables"),
    ] {
        home.check_out(root, version, "main");
        home.assert_gets(&home.test_in(root, "toy", "TOY_SUB"), start, mention);
    }
}

#[cfg(unix)]
#[test]
fn a_checkout_is_found_through_links() {
    let home = Home::new();
    home.check_out("next", 99, "main");
    let inside = home.test_in("next", "riscv64", "FUTURE");
    let outside = home.test_in("loose", "riscv64", "FUTURE");
    for (target, link, file) in [
        (inside.parent().unwrap(), "tests", "tests/a.mir"),
        (&inside, "b.mir", "b.mir"),
        (&outside, "next/c.mir", "next/c.mir"),
    ] {
        std::os::unix::fs::symlink(target, home.path(link)).unwrap();
        home.assert_gets(&home.path(file), "hint: unknown-opcode", "LLVM 99");
    }
    home.assert_gets(&outside, "error: unknown-opcode", "");
}

#[test]
fn a_change_of_branch_or_a_rebuild_makes_an_import_stale() {
    let home = Home::new();
    home.import_toy(json!({"checkout": home.path("own"), "branch": "ref: refs/heads/main", "libraries": home.path("lib")}));
    let test = home.test_in("own", "toy", "TOY_DIVIDE");
    home.check_out("own", 7, "topic");
    home.assert_gets(&test, "hint: unknown-opcode", "changed branch");
    let listing = run(command().env("XDG_DATA_HOME", home.0.path()).args(["import", "--list"]), "");
    assert!(listing.stdout.contains("changed branch"), "{listing:?}");

    home.check_out("own", 7, "main");
    home.assert_gets(&test, "error: unknown-opcode", "");
    home.write("lib/libLLVMToyDesc.a", "");
    home.assert_gets(&test, "hint: unknown-opcode", "rebuilt");
}

//! `mir-lsp import`, and what `check` does with its tables.

mod checkouts;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Finished, command, files_under, read, repository, run, target_flags};

const TOY_MIR: &str = "# RUN: llc -mtriple=toy %s\nname: f\nbody: |\n  bb.0:\n    TOY_SUB\n";

/// A data folder of its own.
struct User(TempDir);

impl User {
    fn new() -> User {
        User(tempfile::tempdir().unwrap())
    }

    /// Has imported an LLVM 7 with one target, `toy`. Returns the stored file too.
    fn with_toy() -> (User, PathBuf) {
        let user = User::new();
        let stored = user.0.path().join("mir-lsp/imports/toy.tables");
        fs::create_dir_all(stored.parent().unwrap()).unwrap();
        fs::copy(repository("src/tables/import/tests/data/format-1.tables"), &stored).unwrap();
        (user, stored)
    }

    fn command(&self) -> Command {
        let mut command = command();
        command.env("XDG_DATA_HOME", self.0.path());
        command
    }

    fn run(&self, args: &[&str], stdin: &str) -> Finished {
        run(self.command().args(args), stdin)
    }
}

#[track_caller]
fn assert_refused(finished: Finished, cause: &str) {
    assert!(finished.status == Some(2) && finished.stderr.contains(cause), "{finished:?}");
}

fn installed(version: u32) -> PathBuf {
    run(Command::new(format!("llvm-config-{version}")).arg("--prefix"), "").stdout.trim().into()
}

#[test]
fn an_import_is_listed_used_and_removed() {
    let (user, _) = User::with_toy();
    let listing = user.run(&["import", "--list"], "").stdout;
    assert!(listing.contains("LLVM 7.0.0 from /toy") && listing.contains("Toy"), "{listing}");
    for flags in [&["--llvm=7"][..], &[]] {
        let found =
            user.run(&[&["check", "--format=json", "-"], flags].concat(), TOY_MIR).diagnostics();
        assert!(matches!(&found[..], [only] if only.is_error() && only.line == 5), "{found:?}");
    }
    assert_refused(user.run(&["import", "--remove", "8"], ""), "no import matches");
    assert!(user.run(&["import", "--remove", "7"], "").succeeded());
    assert!(user.run(&["import", "--list"], "").stdout.starts_with("No imports"));
}

#[test]
fn a_damaged_import_is_named_and_the_bundled_tables_are_used() {
    let (user, stored) = User::with_toy();
    fs::write(&stored, "junk").unwrap();
    let checked =
        user.run(&["check", "-"], &read(&repository("fixtures/llvm-19/valid-amdgpu.mir")));
    assert!(checked.succeeded(), "{checked:?}");
    for stderr in [checked.stderr, user.run(&["import", "--list"], "").stderr] {
        assert!(stderr.contains("damaged import") && stderr.contains("toy.tables"), "{stderr}");
    }
    assert!(user.run(&["import", "--remove", "damaged"], "").succeeded() && !stored.exists());
}

#[test]
fn a_folder_without_llvm_config_is_refused_with_advice() {
    let (user, folder) = (User::new(), tempfile::tempdir().unwrap());
    let import = |path: &Path| run(user.command().arg("import").arg(path), "");
    assert_refused(import(&folder.path().join("absent")), "cannot read");
    assert_refused(import(folder.path()), "development package");
    fs::write(folder.path().join("CMakeCache.txt"), "").unwrap();
    assert_refused(import(folder.path()), "--target llvm-config");
    assert_refused(import(&folder.path().join("CMakeCache.txt")), "not an LLVM build folder");
}

#[test]
#[ignore = "needs llvm-22-dev"]
fn a_missing_compiler_is_refused_with_advice() {
    let user = User::new();
    let mut import = user.command();
    import.arg("import").arg(installed(22)).env("PATH", user.0.path());
    assert_refused(run(import.env_remove("CXX"), ""), "install clang++ or g++");
    assert_refused(run(import.env("CXX", "no-such-c++"), ""), "`no-such-c++`");
}

#[test]
#[ignore = "needs llvm-19-dev, llc-19 and a C++ compiler"]
fn llvm_19_is_imported_and_judges_its_own_fixtures() {
    let user = User::new();
    let imported = run(user.command().arg("import").arg(installed(19)), "");
    assert!(imported.succeeded() && !imported.stderr.contains("warning"), "{imported:?}");

    let fixtures = files_under("fixtures/llvm-19", "mir");
    assert!(!fixtures.is_empty());
    for path in fixtures {
        let (name, text) = (path.to_str().unwrap(), read(&path));
        let checked = user.run(&["check", "--format=json", "--llvm=19", name], "");
        let marked = (1..)
            .zip(text.lines())
            .filter_map(|(number, line)| Some((number, line.split_once(" ; ")?.1.to_owned())));
        let found = checked
            .diagnostics()
            .into_iter()
            .map(|found| (found.line, format!("{}: {}", found.severity, found.code)));
        assert_eq!(found.collect::<Vec<_>>(), marked.collect::<Vec<_>>(), "{name}");
        let mut llc = Command::new("llc-19");
        llc.args(target_flags(&text)).args(["-run-pass=none", "-o=-", name]);
        assert_eq!(checked.status, run(&mut llc, "").status, "{name}");
    }
}

#[test]
#[ignore = "needs llvm-22-dev, a C++ compiler and zstd"]
fn the_bundled_tables_of_llvm_22_are_what_the_probe_gives() {
    let fresh = tempfile::tempdir().unwrap();
    let bundled =
        run(command().arg("import").arg(installed(22)).arg("--bundle").arg(fresh.path()), "");
    assert!(bundled.succeeded(), "{bundled:?}");
    let unpack = |folder: &Path| {
        let zstd = Command::new("zstd")
            .arg("-dc")
            .arg(folder.join("llvm-22.tables.zst"))
            .output()
            .unwrap();
        assert!(zstd.status.success());
        zstd.stdout
    };
    let is_same = unpack(fresh.path()) == unpack(&repository("src/tables/bundled"));
    assert!(is_same, "the bundled tables are stale: docs/tables.md says how to regenerate them");
}

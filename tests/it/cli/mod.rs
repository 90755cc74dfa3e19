//! The command line as a user meets it.

mod formatting;
mod reading;
mod reporting;
mod run_lines;
mod usage;

use crate::support::{Finished, command, run};

const VALID: &str = "\
# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $w0
    %0:gpr32 = COPY $w0
    %1:gpr32 = ADDWrr %0, %0
    $w0 = COPY %1
    RET_ReallyLR implicit $w0
...
";

/// Has one error, on line 9 from column 16 to column 23.
fn misspelt() -> String {
    VALID.replace("ADDWrr", "ADDWrrr")
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn check_in(folder: &tempfile::TempDir, args: &[&str]) -> Finished {
    run(command().current_dir(folder).arg("check").args(args), "")
}

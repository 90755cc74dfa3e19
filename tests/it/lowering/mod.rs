//! Copy lowering, the warnings about copies, and `mir-lsp fix` itself.

mod against_llc;
mod editing;
mod fix_command;
mod pipelines;

use crate::support::{Finished, mir_lsp};

/// A file with a function for each body. `;` separates a body's instructions.
fn file(llc_flags: &str, bodies: &[impl AsRef<str>]) -> String {
    let mut text = format!("# RUN: llc -mtriple={llc_flags} -o - %s\n");
    for (index, body) in bodies.iter().enumerate() {
        let lines = body.as_ref().split(';').map(|line| format!("    {}\n", line.trim()));
        text +=
            &format!("---\nname: f{index}\nbody: |\n  bb.0:\n{}...\n", String::from_iter(lines));
    }
    text
}

/// The instructions of each function, joined by `; `.
fn bodies(text: &str) -> Vec<String> {
    let instructions = |rest: &str| {
        let lines = rest.lines().skip(1).map(str::trim).take_while(|&line| line != "...");
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; ")
    };
    text.split("\n  bb.0").skip(1).map(instructions).collect()
}

#[track_caller]
fn lower(version: &str, text: &str) -> Finished {
    let finished = mir_lsp(&["fix", "--apply=lower-copies", "--llvm", version, "-"], text);
    assert!(finished.succeeded(), "{}", finished.stderr);
    finished
}

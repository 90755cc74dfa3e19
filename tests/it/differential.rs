//! Compares our errors with llc's verdict, on our examples and on what llc itself prints.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::support::{self, assert_none, check_files, llc, llc_load, read, repository};
use crate::{fixtures, pages};

#[test]
#[ignore = "needs llc-22"]
fn llc_agrees_about_the_fixtures() {
    assert_none(&disagreements(&fixtures::all()));
}

#[test]
#[ignore = "needs llc-22"]
fn llc_agrees_about_the_examples_in_the_docs() {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> = pages::examples(&folder).into_iter().map(|example| example.path).collect();
    assert_none(&disagreements(&files));
}

/// The files in which we, reading them as LLVM 22, find an error and llc does not, or the reverse.
fn disagreements(files: &[PathBuf]) -> Vec<String> {
    let found = check_files(&["--llvm=22"], files);
    let judge = |path: &PathBuf| {
        let found: Vec<_> = found.iter().filter(|found| path == &found.file).collect();
        let text = read(path);
        if found.iter().any(|found| CANNOT_TELL.contains(&&*found.code)) || !is_loaded_whole(&text)
        {
            return None;
        }
        let theirs = llc_load(&text);
        Some(match (found.iter().find(|found| found.is_error()), theirs.succeeded()) {
            (Some(error), true) => Some(format!("llc accepts {error}")),
            (None, false) => {
                Some(format!("llc rejects {}: {}", path.display(), reason(&theirs.stderr)))
            }
            _ => None,
        })
    };
    let verdicts: Vec<_> = files.par_iter().filter_map(judge).collect();
    assert!(verdicts.len() * 10 >= files.len() * 8, "llc judged only {} files", verdicts.len());
    verdicts.into_iter().flatten().collect()
}

/// With these we claim nothing about the file.
const CANNOT_TELL: &[&str] = &["not-llvm-mir", "unknown-target"];

/// Whether llc gets this very text, and is told its target.
fn is_loaded_whole(text: &str) -> bool {
    let is_rewritten = |line: &str| line.contains(" split-file ") || line.contains(" sed ");
    !text.lines().any(|line| line.contains("RUN:") && is_rewritten(line))
        && (!support::target_flags(text).is_empty() || text.contains("target triple"))
}

fn reason(stderr: &str) -> &str {
    let is_reason = |line: &&str| line.contains("error: ") || line.contains("Bad machine code");
    stderr.lines().find(is_reason).unwrap_or("it crashes")
}

const SELECTION_DAG: &[&str] = &[
    "-stop-after=finalize-isel",
    "-stop-after=twoaddressinstruction",
    "-stop-after=prologepilog",
    "-stop-after=livedebugvalues",
];
/// For the targets that allocate no registers.
const SELECTION_ONLY: &[&str] = &["-stop-after=finalize-isel", "-stop-after=phi-node-elimination"];
const GLOBAL_ISEL: &[&str] = &[
    "-global-isel -global-isel-abort=0 -stop-after=irtranslator",
    "-global-isel -global-isel-abort=0 -stop-after=legalizer",
    "-global-isel -global-isel-abort=0 -stop-after=regbankselect",
];
const EVERY_STAGE: &[&[&str]] = &[SELECTION_DAG, GLOBAL_ISEL];

const EVERYWHERE: &[&str] = &["arithmetic", "control"];
const ON_CPUS: &[&str] = &["arithmetic", "control", "runtime"];

/// A target's flags, the modules in `fixtures/ir` to compile for it, and where to stop.
type Plan = (&'static str, &'static [&'static str], &'static [&'static [&'static str]]);

const PLANS: &[Plan] = &[
    ("-mtriple=x86_64-linux -mattr=+avx2", ON_CPUS, EVERY_STAGE),
    ("-mtriple=i686-linux", ON_CPUS, &[SELECTION_DAG]),
    ("-mtriple=aarch64-linux", ON_CPUS, EVERY_STAGE),
    ("-mtriple=riscv64 -mattr=+m,+a,+d,+v", ON_CPUS, EVERY_STAGE),
    ("-mtriple=thumbv7a-linux-gnueabihf", ON_CPUS, &[SELECTION_DAG]),
    ("-mtriple=powerpc64le-linux", ON_CPUS, &[SELECTION_DAG]),
    ("-mtriple=s390x-linux -mcpu=z14", ON_CPUS, &[SELECTION_DAG]),
    ("-mtriple=mipsel-linux", ON_CPUS, &[SELECTION_DAG]),
    ("-mtriple=loongarch64", EVERYWHERE, &[SELECTION_DAG]),
    ("-mtriple=hexagon", EVERYWHERE, &[SELECTION_DAG]),
    ("-mtriple=ve -mattr=-vpu", EVERYWHERE, &[SELECTION_DAG]),
    ("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a", &["arithmetic", "control", "kernel"], EVERY_STAGE),
    ("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100", &["kernel"], EVERY_STAGE),
    ("-mtriple=nvptx64", EVERYWHERE, &[SELECTION_ONLY]),
    ("-mtriple=wasm32 -mattr=+simd128", EVERYWHERE, &[SELECTION_ONLY]),
];

#[test]
#[ignore = "needs llc-22"]
fn what_llc_prints_gets_no_error_unless_llc_rejects_it_too() {
    let folder = tempfile::tempdir().unwrap();
    let mut jobs = Vec::new();
    for &(target, modules, stages) in PLANS {
        for stage in stages.concat() {
            jobs.extend(modules.iter().map(|&module| (target, stage, module)));
        }
    }
    let print = |&(target, stage, module): &_| print_mir(folder.path(), target, stage, module);
    let files: Vec<_> = jobs.par_iter().map(print).collect();
    let mut errors = check_files(&["--llvm=22"], &files);
    errors.retain(|found| found.is_error() || CANNOT_TELL.contains(&&*found.code));
    errors.dedup_by(|one, other| one.file == other.file);
    // llc cannot read back all that it prints.
    let (ours_alone, shared): (Vec<_>, Vec<_>) =
        errors.par_iter().partition(|error| llc_load(&read(error.file.as_ref())).succeeded());
    assert_none(&ours_alone.iter().map(|error| format!("llc accepts {error}")).collect::<Vec<_>>());
    assert!(shared.len() * 5 < files.len(), "llc rejects {} of its own files", shared.len());
}

fn print_mir(folder: &Path, target: &str, stage: &str, module: &str) -> PathBuf {
    let flags: Vec<_> = target.split(' ').chain(stage.split(' ')).collect();
    let printed = llc(&flags, read(&repository(&format!("fixtures/ir/{module}.ll"))));
    assert!(printed.succeeded(), "llc {target} {stage} fails on {module}.ll: {}", printed.stderr);
    let values = flags.iter().filter_map(|flag| Some(flag.split_once('=')?.1));
    let path = folder.join(format!("{module}.{}.mir", values.collect::<Vec<_>>().join(".")));
    std::fs::write(&path, format!("# RUN: llc {target} -run-pass=none %s\n{}", printed.stdout))
        .unwrap();
    path
}

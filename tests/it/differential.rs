//! Compares our errors and their places with those of each bundled release's llc, on our examples
//! and on what llc itself prints.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::support::{self, Llc, LlcFault, assert_none, check_files, read, repository};
use crate::{fixtures, pages};

#[test]
#[ignore = "needs the llc of each bundled release"]
fn llc_agrees_about_the_fixtures() {
    assert_agreement(&fixtures::all());
}

#[test]
#[ignore = "needs the llc of each bundled release"]
fn llc_agrees_about_the_examples_in_the_docs() {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> = pages::examples(&folder).into_iter().map(|example| example.path).collect();
    assert_agreement(&files);
}

#[track_caller]
fn assert_agreement(files: &[PathBuf]) {
    let problems = Llc::all().into_iter().flat_map(|llc| disagreements(llc, files));
    assert_none(&problems.collect::<Vec<_>>());
}

/// Our errors in files that `llc` accepts, and its faults that have no error of ours at their place.
fn disagreements(llc: Llc, files: &[PathBuf]) -> Vec<String> {
    let found = check_files(&[&llc.pin()], files);
    let judge = |path: &PathBuf| {
        let found: Vec<_> = found.iter().filter(|found| path == &found.file).collect();
        let text = read(path);
        if found.iter().any(|found| CANNOT_TELL.contains(&&*found.code)) || !is_loaded_whole(&text)
        {
            return None;
        }
        let faults = llc.faults(&text);
        if faults.is_empty() {
            let errors = found.iter().filter(|found| found.is_error());
            return Some(errors.map(|error| format!("{llc} accepts {error}")).collect::<Vec<_>>());
        }
        let is_missed =
            |fault: &&LlcFault| !found.iter().any(|found| fault.is_reported_by(found, &text));
        let missed = faults.iter().filter(is_missed).filter(|_| llc.knows_cpu_of(&text));
        Some(missed.map(|fault| format!("{llc} alone finds {fault:?} in {path:?}")).collect())
    };
    let verdicts: Vec<_> = files.par_iter().filter_map(judge).collect();
    assert!(verdicts.len() * 10 >= files.len() * 8, "{llc} judged only {} files", verdicts.len());
    verdicts.concat()
}

/// With these we claim nothing about the file.
const CANNOT_TELL: &[&str] = &["not-llvm-mir", "unknown-target", "misspelt-triple"];

/// Whether llc gets this very text, and is told its target.
fn is_loaded_whole(text: &str) -> bool {
    let is_rewritten = |line: &str| line.contains(" split-file ") || line.contains(" sed ");
    !text.lines().any(|line| line.contains("RUN:") && is_rewritten(line))
        && (!support::target_flags(text).is_empty() || text.contains("target triple"))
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
#[ignore = "needs the llc of each bundled release"]
fn what_llc_prints_gets_no_error_unless_llc_rejects_it_too() {
    let mut jobs = Vec::new();
    for &(target, modules, stages) in PLANS {
        for stage in stages.concat() {
            jobs.extend(modules.iter().map(|&module| (target, stage, module)));
        }
    }
    let mut problems = Vec::new();
    for llc in Llc::all() {
        let folder = tempfile::tempdir().unwrap();
        let print =
            |&(target, stage, module): &_| print_mir(llc, folder.path(), target, stage, module);
        let files: Vec<_> = jobs.par_iter().map(print).collect();
        let mut errors = check_files(&[&llc.pin()], &files);
        errors.extend(check_files(&[], &files));
        errors.retain(|found| found.is_error() || CANNOT_TELL.contains(&&*found.code));
        errors.sort_by(|one, other| one.file.cmp(&other.file));
        errors.dedup_by(|one, other| one.file == other.file);
        // llc cannot read back all that it prints.
        let (ours_alone, shared): (Vec<_>, Vec<_>) =
            errors.par_iter().partition(|error| llc.faults(&read(error.file.as_ref())).is_empty());
        problems.extend(ours_alone.iter().map(|error| format!("{llc} accepts {error}")));
        assert!(shared.len() * 5 < files.len(), "{llc} rejects {} of its own files", shared.len());
    }
    assert_none(&problems);
}

fn print_mir(llc: Llc, folder: &Path, target: &str, stage: &str, module: &str) -> PathBuf {
    let stage =
        if llc >= Llc(23) { &stage.replace("prologepilog", "prolog-epilog") } else { stage };
    let flags: Vec<_> = target.split(' ').chain(stage.split(' ')).collect();
    let printed = llc.run(&flags, &read(&repository(&format!("fixtures/ir/{module}.ll"))));
    assert!(printed.succeeded(), "{llc} {target} {stage} fails on {module}.ll: {}", printed.stderr);
    let values = flags.iter().filter_map(|flag| Some(flag.split_once('=')?.1));
    let path = folder.join(format!("{module}.{}.mir", values.collect::<Vec<_>>().join(".")));
    std::fs::write(&path, format!("# RUN: llc {target} -run-pass=none %s\n{}", printed.stdout))
        .unwrap();
    path
}

//! A file can neither start another program nor reach outside its scratch folder.

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{FUNCTION, Place, with_run_line};
use crate::support::{command, run};

/// Each command is a test of its own, after a RUN line that is in order. `OUT` is a folder outside.
fn assert_all_refused(place: &Place, commands: &[&str]) {
    let outside = place.write("outside/file", "kept");
    let outside = outside.parent().unwrap();
    for (index, command) in commands.iter().enumerate() {
        let command = command.replace("OUT", outside.to_str().unwrap());
        place.write(
            &format!("tests/{index:02}.mir"),
            &with_run_line(&format!("llc %s\n# RUN: {command}")),
        );
    }
    let finished = run(&mut place.command(&["test", "--format=json", "."]), "");
    assert_eq!((finished.status, finished.stdout.lines().count()), (Some(0), commands.len()));
    for (line, command) in finished.stdout.lines().zip(commands) {
        let result: Value = serde_json::from_str(line).unwrap();
        assert_eq!(result["status"], "skipped", "{command}");
        assert!(result["reason"].as_str().unwrap().contains("run `llvm-lit -v "), "{result}");
    }
    assert!(!place.has_run());
    assert_eq!(fs::read_dir(outside).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(outside.join("file")).unwrap(), "kept");
}

#[test]
fn every_way_to_name_another_program_is_refused() {
    let place = Place::new();
    for name in ["other", "llvm-reduce", "llvm-objdump", "not", "env"] {
        place.script(&format!("bin/{name}"), "");
    }
    assert_all_refused(
        &place,
        &[
            "other",
            "llc %s | other",
            "llc %s && other",
            "llc %s || other",
            "llc %s; other",
            "llc %s & other",
            "'oth'er",
            "not other",
            "not --crash other",
            "not not other",
            "env llc %s",
            "LD_PRELOAD=x.so llc %s",
            "llvm-reduce --test other %s",
            "./llc %s",
            "../bin/llc %s",
            "OUT/llc %s",
            "%S/llc %s",
            "%t %s",
            "%python x.py",
            "%if true %{ other %}",
            "llc %s\n# DEFINE: %{tool} = other\n# RUN: %{tool}",
            "llc `other`",
            "llc $(other)",
            "llc \"$(other)\"",
            "llc <(other)",
            "(other)",
            "llc -load x.so %s",
            "llc --load=%t.so %s",
            "llc -load-pass-plugin=x.so %s",
            "llc -x86-lvi-load-opt-plugin=x.so %s",
            "llc -exec-on-ir-change=other %s",
            "llc -print-changed=diff %s",
            "llc -print-changed-diff-path other %s",
            "llc -view-edge-bundles %s",
            "llc -run-pass view-cfg %s",
            "llc '-passes=function(view-cfg)' %s",
            "llc @options %s",
            "FileCheck %s --implicit-check-not @%t",
            "llvm-objdump --debuginfod %t",
            "llvm-objdump -mllvm=-load=x.so %t",
        ],
    );
}

#[test]
fn every_way_to_name_an_outside_path_is_refused() {
    let place = Place::new();
    place.write("tests/Inputs/own.txt", "");
    std::os::unix::fs::symlink(place.write("elsewhere", ""), place.path("tests/link")).unwrap();
    assert_all_refused(
        &place,
        &[
            "llc %s -o OUT/file",
            "llc %s -o=OUT/new",
            "llc %s -oOUT/new",
            "llc %s -o ../new",
            "llc %s -o %t/../../new",
            "llc %s -o ..%t",
            "llc %s -o ~/new",
            "llc %s -o $HOME/new",
            "llc %s -o /dev/null/../..OUT/new",
            "llc %s -o %S/new",
            "llc %s -o %S/Inputs/own.txt",
            "llc %s -pass-remarks-output=%p/Inputs/own.txt",
            "llc %s -info-output-file OUT/new",
            "llc %s -some-list=a,OUT/new",
            "llc %s -I..",
            "llc %s -passes=insert-gcov-profiling",
            "llc %s -run-pass=dot-machine-cfg",
            "llc %s > OUT/file",
            "llc %s >> OUT/file",
            "llc %s 2> ../new",
            "llc %s &> OUT/new",
            "llc %s > %S/Inputs/own.txt",
            "llc < OUT/file",
            "llc OUT/file",
            "llc *",
            "llc %S/../outside/file",
            "llc %S/link",
            "llc \u{2}/link",
            "FileCheck %s --input-file=OUT/file",
            "llvm-objdump -dS %t",
            "split-file %s OUT",
            "split-file %s %S",
            "llc %s | split-file - %t",
            "split-file %s %t\n#--- ../new",
            "split-file %s %t\n --- OUT/new",
            "llc %s\n# module asm \".incbin \\22OUT/file\\22\"",
        ],
    );
}

#[test]
fn tools_see_only_copies_in_the_scratch_folder() {
    let place = Place::new();
    place.script(
        "bin/llc",
        r#"for word; do case $word in /*) case $word in "$PWD"/*) ;; *) exit 1;; esac;; esac; done
        grep -q mine "$2" && echo changed | tee "$1" "$2" "$3" stray"#,
    );
    let input = place.write("tests/Inputs/own.txt", "mine");
    let text = with_run_line("llc %s %S/Inputs/own.txt /dev/null");
    assert_eq!(place.result(&text)["status"], "passed");
    assert_eq!(fs::read_to_string(input).unwrap(), "mine");
    assert_eq!(fs::read_to_string(place.path("tests/a.mir")).unwrap(), text);
    assert!(!place.path("tests/stray").exists());
}

#[test]
fn a_generated_file_cannot_name_an_outside_part() {
    let place = Place::new();
    place.script("bin/llc", "echo '#--- ../new'");
    place.script("more/split-file", "");
    let text = with_run_line("llc > %t.in && split-file %t.in %t");
    let finished = place.on(&text, &["test", "--bin=../more"]);
    assert!(finished.stdout.contains("`../new` leads outside"), "{finished:?}");
    assert!(!place.path("more/ran").exists());
}

#[test]
fn update_checks_obeys_the_same_rules() {
    let place = Place::new();
    let text = with_run_line("llc -load=x.so %s -o - | FileCheck %s");
    let finished = place.on(&text, &["fix", "--apply=update-checks"]);
    assert!(finished.stderr.contains("`-load=x.so` can load a plugin"), "{finished:?}");
    assert!(!place.has_run());
}

#[test]
fn a_hung_or_flooding_tool_meets_its_limit() {
    let place = Place::new();
    let hung = place.on(&with_run_line("llc -hang | FileCheck %s"), &["test", "--timeout=0.2"]);
    assert!(hung.stdout.contains("llc gave no answer within 200ms"), "{hung:?}");
    let flooded = place.result(&with_run_line("llc -flood"));
    assert_eq!(flooded["failures"][0]["message"], "llc wrote more than 256 MiB, and was stopped");
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let place = Place::new();
    place.write("tests/a.mir", &with_run_line("llc -hang"));
    let mut ours = place.command(&["test", "a.mir"]).stdout(Stdio::null()).spawn().unwrap();
    let interrupt = format!("kill -INT {}", ours.id());
    place
        .assert_stops(|| assert!(run(Command::new("sh").args(["-c", &interrupt]), "").succeeded()));
    assert_eq!(ours.wait().unwrap().code(), None);
}

#[test]
fn programs_come_from_bin_then_a_trusted_build_then_the_path() {
    let place = Place::new();
    place.write("llvm/cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR 7)");
    let cache = format!("LLVM_SOURCE_DIR:STATIC={}", place.path("llvm").display());
    place.write("llvm/build/CMakeCache.txt", &cache);
    let test = place.write("llvm/a.mir", &format!("# RUN: llc\n{FUNCTION}"));
    ["llvm/build/bin/llc", "path/llc", "tests/llc"].iter().for_each(|llc| place.script(llc, ":"));
    let result = |folder: &str, path: &str, flags: &[&str]| {
        let mut command = command();
        command.args(["test", "--format=json"]).args(flags).arg(&test);
        command
            .current_dir(place.path(folder))
            .env("PATH", format!(".:{}", place.path(path).display()));
        let finished = run(&mut command, "");
        (serde_json::from_str::<Value>(&finished.stdout).unwrap(), finished.status)
    };
    let llc = |folder, flags| result(folder, "path", flags).0["llc"].as_str().unwrap().to_owned();
    assert_eq!(llc("llvm", &["--bin=../tmp", "--bin=../bin"]), place.path("llvm/../bin/llc"));
    assert_eq!(llc("llvm", &[]), place.path("llvm/build/bin/llc"));
    assert_eq!(llc("tests", &[]), place.path("path/llc"));

    let (missing, status) = result("tests", "tmp", &["--bin=../tmp"]);
    let reason = missing["reason"].as_str().unwrap();
    assert_eq!(status, Some(2));
    for words in ["found no llc in", "tmp, or on the PATH", "trusted workspace", "`--bin`"] {
        assert!(reason.contains(words), "{reason}");
    }
}

//! `check --llc`, with shell scripts standing in for llc and with the real one.

use crate::support::{Diagnostic, LLC, check, mir_lsp};

/// Blocks and registers are numbered so that llc must renumber them.
const VALID: &str = "\
# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s
---
name: f
tracksRegLiveness: true
body: |
  bb.4:
    liveins: $w0
    %9:gpr32 = COPY $w0
  bb.2:
    ; A comment.
    HINT 0
    HINT 0
    %5:gpr32 = ADDWrr %9, %9
    RET_ReallyLR
...
";

/// Each diagnostic as `line:column code: message`.
fn brief(diagnostics: Vec<Diagnostic>) -> Vec<String> {
    let brief = |found: Diagnostic| {
        format!("{}:{} {}: {}", found.line, found.column, found.code, found.message)
    };
    diagnostics.into_iter().map(brief).collect()
}

#[test]
fn a_missing_program_is_named() {
    let finished = mir_lsp(&["check", "--llc=no-such-llc", "-"], VALID);
    assert_eq!(finished.status, Some(2));
    assert!(finished.stderr.starts_with("error: cannot run no-such-llc: "), "{finished:?}");
}

#[cfg(unix)]
mod with_a_stand_in {
    use super::*;
    use crate::support::run;

    fn opinion(script: &str, flags: &[&str], text: &str) -> Vec<Diagnostic> {
        let folder = tempfile::tempdir().unwrap();
        let llc = folder.path().join("llc");
        // Another test's child could inherit the file while we write it, and make it too busy to run.
        let mut save = std::process::Command::new("sh");
        save.args(["-c", "cat > \"$0\" && chmod +x \"$0\""]).arg(&llc);
        assert!(run(&mut save, format!("#!/bin/sh\n{script}\n")).succeeded());
        check(&[&["--llc", llc.to_str().unwrap()], flags].concat(), text)
    }

    fn refusing(stderr: &str) -> String {
        format!("cat >&2 <<'END'\n{stderr}\nEND\nexit 1")
    }

    const ECHO_ARGUMENTS: &str = "echo \"error: <stdin>:3:1: $*\" >&2; exit 1";

    #[test]
    fn only_target_flags_are_taken_from_the_run_line() {
        let flags =
            "-mcpu cortex-a53 -load=plugin.so @more -mattr=$(id) -stats-file=x -run-pass=greedy";
        let text = VALID.replace("-run-pass=none", flags);
        let found = opinion(ECHO_ARGUMENTS, &[], &text);
        let found = found.iter().find(|found| found.code == "llc-error").unwrap();
        assert_eq!(
            found.message,
            "llc says: -mtriple=aarch64 -mcpu=cortex-a53 -x=mir -run-pass=none -o=-"
        );
    }

    #[test]
    fn our_own_flags_replace_the_run_lines() {
        let text = VALID.replace("-mtriple=aarch64", "-march=x86 -mattr=+neon");
        let found = opinion(ECHO_ARGUMENTS, &["--triple=arm64"], &text);
        assert_eq!(
            found[0].message,
            "llc says: -mattr=+neon -mtriple=arm64 -x=mir -run-pass=none -o=-"
        );
    }

    #[test]
    fn verifier_reports_come_back_in_the_files_own_places_and_names() {
        let stderr = "
# Machine code for function f: IsSSA
bb.0:
  liveins: $w0
  %0:gpr32 = COPY $w0
bb.1:
; predecessors: %bb.0
  HINT 0
  HINT 0
  %1:gpr32 = ADDWrr %0:gpr32, %0:gpr32
  RET_ReallyLR
# End machine code for function f.

*** Bad machine code: Odd operand ***
- function:    f
- basic block: %bb.1  (0x1)
- instruction: %1:gpr32 = ADDWrr %0:gpr32, %0:gpr32
- operand 2:   %0:gpr32
%0 comes from %bb.0

*** Bad machine code: Odd register ***
- function:    f
- v. register: %1

*** Bad machine code: Odd block ***
- function:    f
- basic block: %bb.1  (0x1)
";
        let hint = "\n*** Bad machine code: Odd hint ***\n- function: f\n- basic block: %bb.1\n- instruction: HINT 0\n";
        let found = opinion(&refusing(&format!("{stderr}{hint}{hint}")), &[], VALID);
        assert!(found.iter().all(|found| found.function.as_deref() == Some("f")));
        let expected = [
            "9:3 llc-error: llc says: Odd block",
            "11:5 llc-error: llc says: Odd hint",
            "12:5 llc-error: llc says: Odd hint",
            "13:5 llc-error: llc says: Odd register; %5",
            "13:27 llc-error: llc says: Odd operand; %9 comes from %bb.4",
        ];
        assert_eq!(brief(found), expected);
    }

    #[test]
    fn what_we_found_ourselves_is_not_repeated() {
        let text = VALID.replace("ADDWrr", "ADDWrrr");
        assert_eq!(
            opinion(&refusing("error: <stdin>:13:16: unknown"), &[], &text),
            check(&[], &text)
        );
        assert_eq!(opinion(&refusing("error: <stdin>:8:5: other"), &[], &text).len(), 2);
    }

    #[test]
    fn a_position_outside_the_file_falls_back_to_its_first_line() {
        let found = opinion(&refusing("error: <stdin>:900:900: lost"), &[], VALID);
        assert_eq!(brief(found), ["1:1 llc-error: llc says: lost"]);
    }

    #[test]
    fn a_crash_is_one_diagnostic() {
        let [crash] = &opinion("echo 'Assertion x failed' >&2; kill -KILL $$", &[], VALID)[..]
        else {
            panic!()
        };
        assert_eq!((&*crash.code, &*crash.severity), ("llc-crash", "error"));
        assert!(crash.message.ends_with(": Assertion x failed"), "{crash}");
    }

    #[test]
    fn a_slow_llc_is_stopped() {
        assert_eq!(
            brief(opinion("exec sleep 600", &["--llc-timeout=0.1"], VALID)),
            ["1:1 llc-no-verdict: llc gave no answer within 100ms, and was stopped"]
        );
    }

    #[test]
    fn an_llc_without_the_target_is_no_error() {
        let script = refusing("llc: error: unable to get target");
        assert_eq!(opinion(&script, &[], VALID)[0].severity, "warning");
        assert_eq!(opinion(&script, &["--disable=llc-no-verdict"], VALID), []);
    }
}

#[test]
#[ignore = "needs llc-22"]
fn the_real_llc_adds_nothing_to_what_we_know() {
    for (old, new) in
        [("", ""), ("ADDWrr", "ADDWrrr"), ("%9:gpr32", "%9:gpr64"), ("$w0\n  bb", "$w7\n  bb")]
    {
        let text = VALID.replace(old, new);
        assert_eq!(check(&["--llc", LLC], &text), check(&[], &text), "{new}");
    }
}

#[test]
#[ignore = "needs llc-22"]
fn the_real_llc_finds_what_we_do_not_look_for() {
    let module =
        "--- |\n  define void @f() {\n    %x = fadd i32 1, 1\n    ret void\n  }\n...\n---\n";
    let text = VALID.replace("---\n", module);
    let [found] = &check(&["--llc", LLC], &text)[..] else { panic!() };
    assert_eq!((&*found.code, found.line), ("llc-error", 4));

    let parts = format!(
        "# RUN: split-file %s %t\n# RUN: llc -mtriple=aarch64 %t/a.mir\n#--- a.mir\n{}",
        text.split_once('\n').unwrap().1
    );
    assert_eq!(check(&["--llc", LLC], parts)[0].line, 6);
}

#[test]
#[ignore = "needs llc-22"]
fn the_real_verifier_is_traced_to_the_instruction() {
    // LLVM 21 allows the minimum of two pointers, and LLVM 22 does not.
    let pointers = "%7:_(p0) = G_IMPLICIT_DEF\n    %3:_(p0) = G_SMIN %7, %7\n    RET";
    let [found] = &check(&["--llvm=21", "--llc", LLC], VALID.replace("RET", pointers))[..] else {
        panic!()
    };
    assert_eq!((&*found.code, found.line, found.column), ("llc-error", 15, 16));
}

//! What differs between LLVM's releases: which accept a line, and what a file that was written for
//! another is told.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::support::{Llc, assert_none, check, check_files, mir_lsp, read, repository};

/// A line of `fixtures/versions/lines.txt`, in a function of its own.
struct Case {
    accepted_by: RangeInclusive<u32>,
    line: String,
    mir: String,
}

fn cases() -> Vec<Case> {
    let (mut flags, mut cases) = ("", Vec::new());
    let table = read(&repository("fixtures/versions/lines.txt"));
    for row in table.lines().filter(|row| !row.is_empty() && !row.starts_with('#')) {
        if row.starts_with('[') {
            flags = row.trim_matches(['[', ']']);
            continue;
        }
        let (releases, line) = row.split_once(' ').unwrap();
        let accepted_by = match releases.split_once("..") {
            Some((first, last)) => first.parse().unwrap_or(1)..=last.parse().unwrap_or(u32::MAX),
            None if releases == "all" => 1..=u32::MAX,
            None => 0..=0,
        };
        let line = line.trim_start();
        let mir = match line.strip_prefix("yaml ") {
            Some(key) => function(flags, &format!("{key}\n"), ""),
            None => function(flags, "", line),
        };
        cases.push(Case { accepted_by, line: line.into(), mir });
    }
    cases
}

fn function(flags: &str, keys: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    format!(
        "# RUN: llc {flags} -run-pass=none %s\n---\nname: f\n{keys}body: |\n  bb.0:\n{body}...\n"
    )
}

#[test]
fn a_line_is_an_error_under_the_releases_that_refuse_it() {
    let (cases, folder) = (cases(), tempfile::tempdir().unwrap());
    let path = |index: usize| folder.path().join(format!("{index}.mir"));
    (0..).zip(&cases).for_each(|(index, case)| std::fs::write(path(index), &case.mir).unwrap());
    let mut problems = Vec::new();
    for llc in Llc::all().into_iter().map(Some).chain([None]) {
        let pin = llc.map(Llc::pin);
        let found = check_files(pin.as_deref().as_slice(), &[folder.path()]);
        for (index, case) in cases.iter().enumerate() {
            let error = found.iter().find(|found| found.is_error() && path(index) == *found.file);
            // With nothing pinned, it is enough that some release accepts it.
            let is_valid =
                llc.map_or(*case.accepted_by.end() > 0, |it| case.accepted_by.contains(&it.0));
            if is_valid != error.is_none() {
                problems.push(format!("{pin:?}: {}: {:?}", case.line, error.map(|it| &it.message)));
            }
        }
    }
    assert_none(&problems);
}

#[test]
#[ignore = "needs the llc of each bundled release"]
fn llc_accepts_each_line_in_the_releases_that_it_lists() {
    let cases = cases();
    let problems = Llc::all().into_par_iter().flat_map(|llc| {
        cases.par_iter().filter_map(move |case| {
            let faults = llc.faults(&case.mir);
            let agrees = faults.is_empty() == case.accepted_by.contains(&llc.0);
            (!agrees).then(|| format!("{llc}: {}: {faults:?}", case.line))
        })
    });
    assert_none(&problems.collect::<Vec<_>>());
}

/// A release, a triple, a body for another release, its one message, and the body once fixed.
const FOR_ANOTHER_RELEASE: &[(u32, &str, &str, &str, &str)] = &[
    (
        23,
        "aarch64",
        "%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_CTLZ_ZERO_UNDEF %0",
        "`G_CTLZ_ZERO_UNDEF` is an opcode of LLVM 22, but not of LLVM 23, which renamed it \
         `G_CTLZ_ZERO_POISON`",
        "%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_CTLZ_ZERO_POISON %0",
    ),
    (
        21,
        "aarch64",
        "%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_CTTZ_ZERO_POISON %0",
        "`G_CTTZ_ZERO_POISON` is an opcode of LLVM 23, but not of LLVM 21, where it is still named \
         `G_CTTZ_ZERO_UNDEF`",
        "%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_CTTZ_ZERO_UNDEF %0",
    ),
    (
        23,
        "x86_64",
        "$rax = SUBREG_TO_REG 0, $eax, %subreg.sub_32bit",
        "`SUBREG_TO_REG` takes 2 operands, but has 3, as in LLVM 22; LLVM 23 changed its operands, \
         and this file is read as LLVM 23",
        "$rax = SUBREG_TO_REG $eax, %subreg.sub_32bit",
    ),
    (
        22,
        "x86_64",
        "$rax = SUBREG_TO_REG $eax, %subreg.sub_32bit",
        "`SUBREG_TO_REG` takes 3 operands, but has 2, as in LLVM 23; LLVM 23 changed its operands, \
         and this file is read as LLVM 22",
        "$rax = SUBREG_TO_REG 0, $eax, %subreg.sub_32bit",
    ),
    (
        23,
        "aarch64",
        "%0:_(s32) = G_FCONSTANT float -inf",
        "llc cannot read `-inf`, even where it prints it; give the bits in hexadecimal",
        "%0:_(s32) = G_FCONSTANT float 0xFFF0000000000000",
    ),
    (
        23,
        "aarch64",
        "%0:_(s32) = G_FCONSTANT float +snan(0x200000)",
        "llc cannot read `+snan(0x200000)`, even where it prints it; give the bits in hexadecimal",
        "%0:_(s32) = G_FCONSTANT float 0x7FF4000000000000",
    ),
];

#[test]
fn a_line_for_another_release_is_explained_and_fixed() {
    for &(release, triple, body, message, fixed) in FOR_ANOTHER_RELEASE {
        let (pin, flags) = (Llc(release).pin(), format!("-mtriple={triple}"));
        let mir = function(&flags, "", body);
        let messages: Vec<_> = check(&[&pin], &mir).into_iter().map(|it| it.message).collect();
        assert_eq!(messages, [message]);
        let result = mir_lsp(&["fix", "--apply=quick-fixes", &pin, "-"], &mir).stdout;
        assert_eq!(result, function(&flags, "", fixed));
        assert_eq!(check(&[&pin], &result), []);
    }
}

#[test]
fn a_change_that_is_inferred_from_the_tables_is_only_offered() {
    let cases = [
        (
            "-mtriple=arm",
            "CMNzrr $r0, $r1, 14, $noreg, implicit-def $cpsr",
            "`CMNzrr` is an opcode of LLVM 22, but not of LLVM 23; if it was renamed, did you mean \
             `CMNrr`?",
            "Change to `CMNrr`",
        ),
        (
            "-mtriple=amdgcn -mcpu=gfx900",
            "GLOBAL_LOAD_LDS_DWORD $vgpr0_vgpr1, 0, 0, implicit $m0, implicit $exec",
            "`GLOBAL_LOAD_LDS_DWORD` takes 4 operands, but has 3, as in LLVM 22; LLVM 23 changed its \
             operands, and this file is read as LLVM 23",
            "Insert `0` as operand 3",
        ),
    ];
    for (flags, instr, message, title) in cases {
        let mir = function(flags, "", instr);
        let messages: Vec<_> =
            check(&["--llvm=23"], &mir).into_iter().map(|it| it.message).collect();
        assert_eq!(messages, [message]);
        let fixed = mir_lsp(&["fix", "--apply=quick-fixes", "--llvm=23", "-"], &mir);
        assert!(fixed.stdout == mir && fixed.stderr.contains(title), "{fixed:?}");
    }
}

/// A file, and the severity and line of its diagnostic under LLVM 22, under 23 and with neither.
type WholeFile = (&'static str, [Option<(&'static str, usize)>; 3]);

const WHOLE_FILES: &[WholeFile] = &[
    ("---\nname: f\n...", [Some(("error", 4)), None, Some(("warning", 4))]),
    ("---\nname: f\n---", [Some(("error", 4)), None, Some(("warning", 4))]),
    ("---\nname: f\n... ", [None; 3]),
    (
        "--- |\n  define void @0() { ret void }\n  define void @1() { ret void }\n---\nname: ''\n\
         ---\nname: ''\n",
        [Some(("error", 6)), None, None],
    ),
    ("--- |\n  define void @f() { ret void }\n---\nname: ''\n", [Some(("error", 5)); 3]),
    ("--- |\n  !0 = distinct !DISubprogram(name: \"type:\")\n", [None, Some(("error", 3)), None]),
    ("--- |\n  !0 = distinct !DISubprogram(type: null)\n", [None, Some(("error", 3)), None]),
    (
        "--- |\n  ; !DISubprogram()\n  !0 = distinct !DISubprogram(name: \")\",\n    \
         type: !DISubroutineType(types: !{}))\n",
        [None; 3],
    ),
];

fn with_run_line(text: &str) -> String {
    format!("# RUN: llc -mtriple=x86_64 -run-pass=none %s\n{text}")
}

#[test]
fn releases_differ_outside_functions_too() {
    for (text, wanted) in WHOLE_FILES {
        for (pin, wanted) in [&["--llvm=22"][..], &["--llvm=23"], &[]].into_iter().zip(wanted) {
            let found = check(pin, with_run_line(text));
            let first = found.first().map(|found| (&*found.severity, found.line));
            assert_eq!(first, *wanted, "{pin:?}: {text}: {found:?}");
        }
    }
}

#[test]
#[ignore = "needs llc-22 and llc-23"]
fn llc_differs_outside_functions_in_the_same_way() {
    for (text, wanted) in WHOLE_FILES {
        for (llc, wanted) in [Llc(22), Llc(23)].into_iter().zip(wanted) {
            let faults = llc.faults(&with_run_line(text));
            assert_eq!(faults.is_empty(), wanted.is_none(), "{llc}: {text}: {faults:?}");
        }
    }
}

#[test]
fn a_last_marker_gets_the_line_end_that_the_file_uses() {
    for line_end in ["\n", "\r\n"] {
        let text = with_run_line("---\nname: f\n...").replace('\n', line_end);
        let fixed = mir_lsp(&["fix", "--apply=quick-fixes", "--llvm=22", "-"], &text);
        assert_eq!(fixed.stdout, text + line_end);
    }
}

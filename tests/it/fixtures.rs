//! Checks every file under `fixtures/` against the comments in it.
//!
//! A line that must get a diagnostic ends in `; error: CODE` (or `#`, `warning:`, `hint:`), with
//! `, ` between several. Missing and surplus diagnostics both fail.
//!
//! A fixture with diagnostics also has a `.snap` file beside it, which pins their ranges and
//! messages. `INSTA_UPDATE=always cargo test --test it fixtures` rewrites those files.

use std::path::{Path, PathBuf};

use crate::support::{Diagnostic, assert_none, check_files, files_under, read, repository};

/// Every fixture that the bundled tables can judge.
pub fn all() -> Vec<PathBuf> {
    let others = [repository("fixtures/llvm-19"), repository("fixtures/ir")];
    let mut fixtures = files_under("fixtures", "mir");
    fixtures.retain(|path| !others.iter().any(|folder| path.starts_with(folder)));
    fixtures
}

#[test]
fn each_fixture_gets_exactly_the_diagnostics_in_its_comments() {
    assert_none(&mismatches(&[], &all()));
}

/// They cannot be files, since the other releases read them differently.
#[test]
fn functions_that_are_valid_in_one_release_get_no_diagnostic_under_it() {
    for (llvm, flags, header, line) in [
        ("22", "i686", "", "INLINEASM &\"\", 1, 3080201 /* reguse:RFP32 */, undef $st0"),
        ("23", "x86_64-windows -mattr=+egpr", "isCalleeSavedInfoValid: true", "$rax = COPY $r30"),
    ] {
        let text = format!(
            "# RUN: llc -mtriple={flags} %s\nname: f\ntracksRegLiveness: true\nframeInfo: {{ {header} }}\nbody: |\n  bb.0:\n    {line}\n"
        );
        assert_eq!(crate::support::check(&["--llvm", llvm], &text), []);
    }
}

#[test]
fn ranges_and_messages_are_those_in_the_snapshots() {
    let fixtures = all();
    let found = check_files(&[], &fixtures);
    let (mut used, mut problems) = (Vec::new(), Vec::new());
    for path in &fixtures {
        let text = read(path);
        let found = found.iter().filter(|found| path == &found.file);
        let rendered: String = found.map(|found| render(found, &text)).collect();
        if rendered.is_empty() {
            continue;
        }
        used.push(path.with_extension("snap"));
        if std::panic::catch_unwind(|| assert_snapshot_beside(path, &rendered)).is_err() {
            problems.push(format!("the snapshot of {path:?} differs"));
        }
    }
    let unused = files_under("fixtures", "snap").into_iter().filter(|path| !used.contains(path));
    problems.extend(unused.map(|path| format!("{path:?} pins nothing: delete it")));
    assert_none(&problems);
}

fn assert_snapshot_beside(fixture: &Path, rendered: &str) {
    insta::with_settings!({
        snapshot_path => fixture.parent().unwrap(),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(fixture.file_stem().unwrap().to_str().unwrap(), rendered);
    });
}

/// Quotes lines instead of numbering them, so that a new line in a fixture moves no other entry.
fn render(found: &Diagnostic, text: &str) -> String {
    let Diagnostic { severity, code, message, .. } = found;
    let mut rendered = format!("{severity}[{code}]: {message}\n");
    for number in found.line..=found.end_line {
        let line = text.lines().nth(number - 1).unwrap_or_default();
        let start = if number == found.line { found.column } else { 1 };
        let end = if number == found.end_line { found.end_column } else { line.len() + 1 };
        rendered += &underlined(line, start, &"^".repeat(end - start));
    }
    for related in &found.related {
        let line = text.lines().nth(related.line - 1).unwrap_or_default();
        rendered += &underlined(line, related.column, &format!("- {}", related.message));
    }
    rendered + "\n"
}

/// An empty range is shown as `<`.
fn underlined(line: &str, column: usize, mark: &str) -> String {
    format!(
        "  |{line}\n  |{}{}\n",
        " ".repeat(column - 1),
        if mark.is_empty() { "<" } else { mark }
    )
}

/// Where `check`, given `flags`, disagrees with the comments in `fixtures`.
pub fn mismatches(flags: &[&str], fixtures: &[PathBuf]) -> Vec<String> {
    let found = check_files(flags, fixtures);
    let compare_one = |path: &PathBuf| {
        let name = path.to_str().unwrap();
        compare(name, &read(path), found.iter().filter(|found| found.file == name))
    };
    fixtures.iter().flat_map(compare_one).collect()
}

fn compare<'d>(name: &str, text: &str, found: impl Iterator<Item = &'d Diagnostic>) -> Vec<String> {
    let mut wanted: Vec<_> = (1..)
        .zip(text.lines())
        .flat_map(|(number, line)| marks(line).into_iter().map(move |mark| (number, mark)))
        .collect();
    let mut problems = Vec::new();
    for found in found {
        let key = (found.line, (&*found.severity, &*found.code));
        match wanted.iter().position(|wanted| *wanted == key) {
            Some(index) => _ = wanted.remove(index),
            None => problems.push(format!("surplus  {found}")),
        }
    }
    let missing = |(line, (severity, code))| format!("missing  {name}:{line}: {severity}: {code}");
    problems.extend(wanted.into_iter().map(missing));
    problems
}

/// The severities and codes that the comment at the end of `line` asks for. A code without a
/// severity has the one before it.
fn marks(line: &str) -> Vec<(&str, &str)> {
    let Some((_, comment)) = line.rsplit_once([';', '#']) else { return Vec::new() };
    let mut severity = "";
    let marks = comment.trim().split(", ").map(|mut code| {
        if let Some(mark) = code.split_once(": ") {
            (severity, code) = mark;
        }
        let is_mark = ["error", "warning", "hint"].contains(&severity) && !code.contains(' ');
        is_mark.then_some((severity, code))
    });
    marks.collect::<Option<_>>().unwrap_or_default()
}

#[test]
fn marks_are_told_from_other_comments() {
    assert_eq!(marks("A ; error: a, b, hint: c"), [("error", "a"), ("error", "b"), ("hint", "c")]);
    assert_eq!(marks("key: 1 # warning: a-b"), [("warning", "a-b")]);
    assert_eq!(marks("# CHECK: error: a"), []);
    assert_eq!(marks("; error: some prose"), []);
}

#[test]
fn missing_and_surplus_diagnostics_both_fail() {
    let text =
        "# RUN: llc -mtriple=ve %s\nname: f\nbody: |\n  bb.0: ; error: made-up\n    NO_SUCH\n";
    let problems = compare("a.mir", text, crate::support::check(&[], text).iter());
    let [surplus, missing] = &problems[..] else { panic!("{problems:?}") };
    assert!(surplus.starts_with("surplus  <stdin>:5:5: error"), "{surplus}");
    assert_eq!(missing, "missing  a.mir:4: error: made-up");
}

//! Runs the examples in `docs/diagnostics/`, and keeps the index of those pages up to date.

use std::fmt::Write;
use std::path::PathBuf;

use crate::support::{assert_none, check_files, files_under, mir_lsp, read, repository};

/// Codes that `check` cannot give for a small file alone. Their pages say why in prose.
const WITHOUT_EXAMPLES: &[&str] = &[
    "internal-error",
    "limit-reached",
    "llc-crash",
    "llc-error",
    "llc-no-verdict",
    "test-failure",
    "verifier-report",
];

/// The `mir` block under `## Failing` or `## Passing` on a page, saved as a file.
pub struct Example {
    pub code: String,
    pub fails: bool,
    pub path: PathBuf,
}

/// Saves every page's examples in `folder`.
pub fn examples(folder: &tempfile::TempDir) -> Vec<Example> {
    let mut examples = Vec::new();
    for (code, page) in pages().into_iter().filter(|page| !WITHOUT_EXAMPLES.contains(&&*page.0)) {
        for heading in ["Failing", "Passing"] {
            let [text] = &mir_blocks(&page, heading)[..] else {
                panic!("docs/diagnostics/{code}.md needs one `mir` block under `## {heading}`");
            };
            let path = folder.path().join(format!("{code}.{}.mir", heading.to_lowercase()));
            std::fs::write(&path, text).unwrap();
            examples.push(Example { code: code.clone(), fails: heading == "Failing", path });
        }
    }
    examples
}

/// Each page's code and text.
fn pages() -> Vec<(String, String)> {
    let page =
        |path: PathBuf| (path.file_stem().unwrap().to_str().unwrap().to_owned(), read(&path));
    files_under("docs/diagnostics", "md").into_iter().map(page).collect()
}

fn mir_blocks(page: &str, heading: &str) -> Vec<String> {
    let mut lines =
        page.lines().skip_while(|line| line.strip_prefix("## ") != Some(heading)).skip(1);
    let mut blocks = Vec::new();
    while let Some(line) = lines.next().filter(|line| !line.starts_with("## ")) {
        if line == "```mir" {
            let block = lines.by_ref().take_while(|&line| line != "```");
            blocks.push(block.flat_map(|line| [line, "\n"]).collect());
        }
    }
    blocks
}

/// The name, severity and summary of each code that the binary declares.
fn declared_codes() -> Vec<[String; 3]> {
    let row = |line: &str| {
        let (name, rest) = line.split_once(' ')?;
        let (severity, summary) = rest.trim_start().split_once(' ')?;
        Some([name, severity, summary.trim()].map(String::from))
    };
    mir_lsp(&["explain"], "").stdout.lines().map(|line| row(line).unwrap()).collect()
}

#[test]
fn failing_examples_get_their_code_and_passing_ones_are_clean() {
    let folder = tempfile::tempdir().unwrap();
    let examples = examples(&folder);
    let found = check_files(&[], &[folder.path()]);
    let mut problems = Vec::new();
    for Example { code, fails, path } in &examples {
        let found: Vec<_> = found.iter().filter(|found| path == &found.file).collect();
        if !fails {
            let wrong = found.iter().filter(|found| found.code == *code || found.is_error());
            problems.extend(wrong.map(|found| format!("{code}: the passing example gets {found}")));
        } else if !found.iter().any(|found| found.code == *code) {
            let found: Vec<_> = found.iter().map(|found| found.to_string()).collect();
            problems.push(format!("{code}: the failing example gets only {found:?}"));
        }
    }
    assert_none(&problems);
}

#[test]
fn every_page_belongs_to_a_code_and_opens_with_a_summary() {
    let codes = declared_codes();
    let problem = |(name, _): (String, String)| match codes.iter().find(|code| code[0] == name) {
        None => Some(format!("no check declares the code of docs/diagnostics/{name}.md")),
        Some([.., summary]) if summary.is_empty() => Some(format!("{name}.md has no summary")),
        Some(_) => None,
    };
    assert_none(&pages().into_iter().filter_map(problem).collect::<Vec<_>>());
    for name in WITHOUT_EXAMPLES {
        assert!(codes.iter().any(|code| code[0] == *name), "{name} is no longer a code");
    }
}

const INDEX_OPENING: &str = "\
# Diagnostics

<!-- Generated from the pages in diagnostics/ by `UPDATE_DOCS=1 cargo test --test it pages`. -->

Each code links to its page, which `mir-lsp explain CODE` also prints. Warnings and hints can be
[turned off](command-line.md#turning-a-diagnostic-off). In a test whose RUN line expects llc to
fail, errors are marked as expected and do not fail `check`.
";

const SECTIONS: [(&str, &str, &str); 3] = [
    ("error", "Errors", "llc refuses to load the file, or crashes loading it."),
    ("warning", "Warnings", "llc loads the file, but it is wrong."),
    ("hint", "Hints", "It could be better, or mir-lsp cannot tell."),
];

#[test]
fn the_index_is_up_to_date() {
    let codes = declared_codes();
    let mut index = INDEX_OPENING.to_owned();
    for (severity, heading, meaning) in SECTIONS {
        write!(index, "\n## {heading}\n\n{meaning}\n\n| Code | Meaning |\n| --- | --- |\n")
            .unwrap();
        for [name, _, summary] in codes.iter().filter(|code| code[1] == severity) {
            let summary = summary.replace('|', "\\|");
            writeln!(index, "| [`{name}`](diagnostics/{name}.md) | {summary} |").unwrap();
        }
    }
    let path = repository("docs/diagnostics.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &index).unwrap();
    }
    assert!(
        read(&path).lines().eq(index.lines()),
        "docs/diagnostics.md is stale: run `UPDATE_DOCS=1 cargo test --test it pages`"
    );
}

//! Runs the example that each action's file opens with.
//!
//! An example is a `diff` block in the module's comment, and shows a whole file. The editor must
//! offer that change on some line, and `mir-lsp fix` must make it and then have no more to do.

use std::path::Path;

use super::{Provider, code_actions};
use crate::base::{Span, apply_edits};
use crate::ide::tests::snapshot;
use crate::ide::{Host, Settings};
use crate::syntax::lines;
use crate::tables::import::Catalog;

struct Example {
    before: String,
    after: String,
}

fn example(provider: &Provider) -> Example {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ide/actions");
    let module = folder.join(provider.name.replace('-', "_"));
    let path = if module.is_dir() { module.join("mod.rs") } else { module.with_extension("rs") };
    let source = std::fs::read_to_string(&path).unwrap();
    let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
    let diff: Vec<_> = (comment.skip_while(|&line| line != " ```diff").skip(1))
        .take_while(|&line| line != " ```")
        .map(|line| line.split_at_checked(2).unwrap_or(("", "")))
        .collect();
    let without = |mark: &str| -> String {
        diff.iter().filter(|line| line.0.trim() != mark).flat_map(|line| [line.1, "\n"]).collect()
    };
    let example = Example { before: without("+"), after: without("-") };
    assert!(example.before != example.after, "{} must open with an example", path.display());
    example
}

#[test]
fn the_editor_offers_each_example() {
    for provider in Provider::all() {
        let Example { before, after } = example(provider);
        let snapshot = snapshot(&before);
        let results: Vec<_> = lines(&before, Span::new(0, before.len()))
            .flat_map(|line| {
                code_actions(&snapshot, Span::empty_at(line.content_span().start), true)
            })
            .map(|action| apply_edits(&before, &action.build(&snapshot).edits))
            .collect();
        assert!(results.contains(&after), "{} gave {results:#?}", provider.name);
    }
}

#[test]
fn fix_applies_each_example_whatever_the_line_ends() {
    for provider in Provider::all() {
        let Example { before, after } = example(provider);
        for line_end in ["\n", "\r\n"] {
            let (before, after) = (before.replace('\n', line_end), after.replace('\n', line_end));
            let mut host = Host::with_catalog(Catalog::default());
            let file = host.open(None, before.clone(), Settings::default());
            let declined = provider.run(&mut host, file);
            let snapshot = host.snapshot(file);
            if declined.iter().any(|(_, reason)| reason.contains("`--at LINE`")) {
                let mut results = lines(&before, Span::new(0, before.len()))
                    .map(|line| provider.at(&snapshot, line.content_span()));
                assert!(
                    results.any(|it| apply_edits(&before, &it.edits) == after),
                    "{}",
                    provider.name
                );
            } else {
                assert_eq!(snapshot.text(), after);
            }
        }
    }
}

//! Entry points for the fuzzers in `tests/fuzz`. A panic is a finding, and so is a span that does
//! not lie on characters of its text.

use crate::base::Span;
use crate::checks::check_lines;
use crate::ide::actions::Provider;
use crate::ide::every_request::{ask_about_file, ask_at, assert_within, diagnose};
use crate::ide::{self, Host, Settings};
use crate::model::Place;
use crate::syntax::lit::prefixes::Prefixes;
use crate::syntax::{self, documents};
use crate::tables::import::Catalog;

pub fn yaml(text: &str) {
    let documents = documents::split(text, whole(text));
    assert_within(text, documents.module);
    for &span in &documents.functions {
        let text = &text[span];
        documents::function_name(text);
        let yaml = syntax::yaml::parse(text);
        assert_within(text, yaml.errors.iter().map(|error| error.span));
        let mut nodes = vec![yaml.root()];
        while let Some(node) = nodes.pop() {
            assert_within(text, [node.key(), node.span(), node.content(), node.label()]);
            _ = (node.scalar(text), node.boolean(text), node.integer(text));
            nodes.extend(node.children());
        }
    }
}

/// The first line is a triple, and the rest a function's body.
pub fn body(text: &str) {
    let (triple, body) = text.split_once('\n').unwrap_or(("", text));
    let body: String = body.lines().flat_map(|line| ["  ", line, "\n"]).collect();
    let mut host = Host::with_catalog(Catalog::default());
    let settings = Settings { triple: Some(triple.into()), ..Settings::default() };
    let file =
        host.open(None, format!("name: f\ntracksRegLiveness: true\nbody: |\n{body}"), settings);
    diagnose(&host.snapshot(file));
}

pub fn ir(text: &str) {
    let module = syntax::ir::parse(text);
    assert_within(text, module.function_spans.iter().map(|function| function.1));
}

pub fn run_lines(text: &str) {
    let run_lines = syntax::lit::parse(text);
    for call in &run_lines.calls {
        assert_within(text, call.options.iter().map(|option| option.span).chain([call.span]));
    }
    assert_within(text, run_lines.errors.iter().map(|error| error.span));
    let findings = check_lines::check(text, &Prefixes::new(&run_lines));
    assert_within(
        text,
        findings.faults.iter().filter_map(|fault| match fault.place {
            Place::Text(span) => Some(span),
            _ => None,
        }),
    );
    run_lines.calls_for(None);
    for (name, span) in documents::split_file_parts(text) {
        assert_within(text, [span]);
        run_lines.calls_for(Some(name));
    }
}

/// Every feature; then one action, after which incremental results must equal fresh ones.
pub fn pipeline(text: &str) {
    let mut host = Host::with_catalog(Catalog::default());
    let file = host.open(None, text.into(), Settings::default());
    let snapshot = host.snapshot(file);
    ask_about_file(&snapshot);
    // Any change to the text moves the cursors and picks another action.
    let seed =
        text.bytes().fold(0_usize, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    for cursor in [seed, seed / 7] {
        ask_at(&snapshot, text.floor_char_boundary(cursor % (text.len() + 1)) as u32);
    }
    drop(snapshot);

    let providers = Provider::all();
    let declined = providers[seed % providers.len()].run(&mut host, file);
    let edited = host.snapshot(file);
    assert_within(edited.text(), declined.iter().map(|refusal| refusal.0));
    if edited.text() != text {
        let mut host = Host::with_catalog(Catalog::default());
        let fresh = host.open(None, edited.text().into(), Settings::default());
        assert_eq!(ide::diagnostics(&edited), ide::diagnostics(&host.snapshot(fresh)));
    }
}

fn whole(text: &str) -> Span {
    Span::new(0, text.len())
}

//! Entry points for the fuzzers in `tests/fuzz`. A panic is a finding, and so is a span that does
//! not lie on characters of its text.

use crate::base::{Span, apply_edits};
use crate::checks::check_lines;
use crate::ide::actions::Provider;
use crate::ide::every_request::{ask_about_file, ask_at, assert_within, diagnose};
use crate::ide::pipeline::Pipeline;
use crate::ide::{self, Host, Settings, Snapshot};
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
    run_lines.calls_for(None);
    for (name, span) in documents::split_file_parts(text) {
        assert_within(text, [span]);
        run_lines.calls_for(Some(name));
    }
}

pub fn check_lines(text: &str) {
    let prefixes = Prefixes::new(&syntax::lit::parse(text));
    for (line, found) in prefixes.find_all(text) {
        assert_eq!(found, prefixes.find(line));
    }
    let findings = check_lines::check(text, &prefixes);
    let undefined =
        findings.open_uses.iter().filter_map(|it| it.fault_unless_defined_for(Default::default()));
    let never_run = findings.never_run.iter().map(|(_, fault)| fault.clone());
    for fault in findings.faults.iter().cloned().chain(undefined).chain(never_run) {
        let Place::Text(span) = fault.place else { panic!("{fault:?} has no span") };
        assert_within(text, [span]);
    }
    check_lines::definitions(text, &prefixes);
}

pub fn log(text: &str) {
    let Ok(pipeline) = Pipeline::of_log(text.into()) else { return };
    for step in pipeline.all_steps() {
        for ignores_numbers in [false, true] {
            _ = (step.has_changed(ignores_numbers), step.sides(ignores_numbers));
        }
    }
    let snapshot = snapshot(text);
    ask_about_file(&snapshot);
    let [cursor, _] = cursors(text);
    ask_at(&snapshot, cursor);
    if let Ok(history) = pipeline.history_at(cursor) {
        assert_within(text, history.events.iter().map(|event| event.span));
    }
}

/// It changes only blanks, and nothing the second time.
pub fn formatter(text: &str) {
    let format = |text: &str| apply_edits(text, &ide::format(&snapshot(text), whole(text)).edits);
    let formatted = format(text);
    assert_eq!(formatted.replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
    assert_eq!(format(&formatted), formatted);
}

/// The text has edits written into it, as in `«old|new»`. They are made one by one and then undone,
/// and each time the diagnostics must be those of a fresh file.
pub fn edits(input: &str) {
    let mut parts = input.split('«');
    let (mut text, mut edits) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for part in parts.take(6) {
        let (edit, after) = part.split_once('»').unwrap_or(("", part));
        let (old, new) = edit.split_once('|').unwrap_or(("", edit));
        edits.push((text.len(), old, new));
        text = text + old + after;
    }
    let mut host = Host::with_catalog(Catalog::default());
    let file = host.open(None, text.clone(), Settings::default());
    ide::diagnostics(&host.snapshot(file));
    // In this order, no edit moves the next.
    let undoing = edits.iter().map(|&(start, old, new)| (start, new, old));
    for (start, old, new) in edits.iter().copied().rev().chain(undoing) {
        let span = Span::new(start, start + old.len());
        text.replace_range(span.range(), new);
        if !host.edit_locally(file, span, new) {
            host.set_text(file, text.clone());
        }
        assert_eq!(ide::diagnostics(&host.snapshot(file)), ide::diagnostics(&snapshot(&text)));
    }
}

/// Every feature; then one action, after which incremental results must equal fresh ones.
pub fn pipeline(text: &str) {
    let mut host = Host::with_catalog(Catalog::default());
    let file = host.open(None, text.into(), Settings::default());
    let snapshot = host.snapshot(file);
    ask_about_file(&snapshot);
    cursors(text).into_iter().for_each(|cursor| ask_at(&snapshot, cursor));
    drop(snapshot);

    let providers = Provider::all();
    let declined = providers[seed(text) % providers.len()].run(&mut host, file);
    let edited = host.snapshot(file);
    assert_within(edited.text(), declined.iter().map(|refusal| refusal.0));
    if edited.text() != text {
        assert_eq!(ide::diagnostics(&edited), ide::diagnostics(&self::snapshot(edited.text())));
    }
}

fn snapshot(text: &str) -> Snapshot {
    let mut host = Host::with_catalog(Catalog::default());
    let file = host.open(None, text.into(), Settings::default());
    host.snapshot(file)
}

/// Any change to the text moves the cursors and picks another action.
fn seed(text: &str) -> usize {
    text.bytes().fold(0, |seed: usize, byte| seed.wrapping_mul(31).wrapping_add(byte.into()))
}

fn cursors(text: &str) -> [u32; 2] {
    let seed = seed(text);
    [seed, seed / 7].map(|cursor| text.floor_char_boundary(cursor % (text.len() + 1)) as u32)
}

fn whole(text: &str) -> Span {
    Span::new(0, text.len())
}

//! A log's outline and folds, from its index alone.

use crate::base::{Span, counted, line_at};
use crate::ide::folding::Fold;
use crate::ide::symbols::Symbol;
use crate::syntax::log::{Dump, Log, When};

/// Each function, with its passes. A function appears again after a pass over the whole module.
pub(in crate::ide) fn symbols(text: &str, log: &Log) -> Vec<Symbol> {
    let mut index = 0;
    let same_function =
        |one: &Dump, next: &Dump| one.run == next.run && text[one.function] == text[next.function];
    let function = |dumps: &[Dump]| {
        let passes = dumps.iter().map(|dump| {
            index += 1;
            pass(text, dump, log.has_changed(index - 1))
        });
        let (first, last) = (&dumps[0], &dumps[dumps.len() - 1]);
        let name = text[first.function].trim();
        Symbol {
            name: if name.is_empty() { "(unnamed)" } else { name }.to_owned(),
            detail: counted(dumps.len(), "dump"),
            span: with_banner(text, first).to(last.span),
            label: first.function,
            children: passes.collect(),
        }
    };
    log.dumps.chunk_by(same_function).map(function).collect()
}

fn pass(text: &str, dump: &Dump, has_changed: bool) -> Symbol {
    let name = dump.pass(text).or(dump.title(text)).filter(|name| !name.trim().is_empty());
    Symbol {
        name: match (dump.banner.map(|banner| banner.when), name) {
            (Some(When::Before), Some(name)) => format!("before {name}"),
            (_, name) => name.unwrap_or("dump").to_owned(),
        },
        detail: if has_changed { "changed" } else { "" }.to_owned(),
        span: with_banner(text, dump),
        label: dump.banner.map_or(dump.function, |banner| banner.title),
        children: Vec::new(),
    }
}

fn with_banner(text: &str, dump: &Dump) -> Span {
    line_at(text, dump.banner.map_or(dump.span, |banner| banner.title).start).to(dump.span)
}

/// Each dump folds into its banner. Blocks fold too, in as much of the log as one request reads.
pub(in crate::ide) fn folds(text: &str, log: &Log) -> Vec<Fold> {
    let mut spans = Vec::new();
    for dump in &log.dumps {
        spans.push(with_banner(text, dump));
        if dump.span.start >= super::MAX_BYTES_READ {
            continue;
        }
        let first_block = spans.len();
        for code in dump.lines(text).map(|line| line.code.trim()) {
            let span = Span::of(code, text);
            match spans[first_block..].last_mut() {
                _ if code.starts_with("bb.") => spans.push(span),
                Some(block) if !code.is_empty() && !code.starts_with('#') => block.end = span.end,
                _ => {}
            }
        }
    }
    spans.retain(|&span| text[span].contains(['\n', '\r']));
    spans.into_iter().map(|span| Fold { span, is_comment: false }).collect()
}

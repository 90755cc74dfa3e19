//! A RUN line, a function or a whole test, where a file or a YAML document can start.

use super::shortlist::Shortlist;
use super::{Item, ItemKind};
use crate::base::{Span, line_at};

const RUN_LINE: &str = "# RUN: llc -mtriple=${1:triple} -run-pass=${2:none} \
                        -verify-machineinstrs -o - %s | FileCheck %s";
const FUNCTION: &str =
    "---\nname: ${3:f}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    $0\n...\n";

pub(super) fn complete(text: &str, cursor: u32) -> Option<Shortlist<'_>> {
    let line = line_at(text, cursor);
    let typed = text[Span { end: cursor, ..line }].trim_start_matches('\u{feff}');
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with(['#', '\u{feff}']);
    let above = text[..line.start as usize].rsplit(['\n', '\r']).map(str::trim).find(is_content);
    if cursor < line.end || typed.starts_with(' ') || above.is_some_and(|above| above != "...") {
        return None;
    }
    let mut shortlist = Shortlist::new(text, Span::of(typed, text));
    let mut offer = |label, detail, snippet: &str| {
        shortlist
            .offer("", label, || Item::new(ItemKind::Skeleton).detail(detail).snippet(snippet));
    };
    if text.trim_start_matches('\u{feff}').trim() == typed.trim() {
        offer("test", "a RUN line and a function", &format!("{RUN_LINE}\n{FUNCTION}"));
    }
    offer("function", "an empty function", FUNCTION);
    if above.is_none() {
        offer("# RUN: llc", "a RUN line", RUN_LINE);
    }
    Some(shortlist)
}

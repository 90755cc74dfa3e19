//! Completion that knows its place: in a body, in the YAML, or on a RUN line.

mod body;
mod encodings;
mod names;
mod opcodes;
mod run_line;
pub(super) mod shortlist;
mod skeletons;
mod yaml;

use self::shortlist::Shortlist;
use super::Snapshot;
use super::at_cursor::AtCursor;
use crate::base::{Span, line_at};
use crate::syntax::lexer::is_name_byte;
use crate::syntax::lit::Directive;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Completions {
    /// What an item replaces: the whole word that the cursor is in.
    pub span: Span,
    /// The best first.
    pub items: Vec<Item>,
    /// There were more, so further typing must ask again.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub detail: Option<String>,
    /// What to insert in place of the label, in the snippet syntax that editors share.
    pub snippet: Option<String>,
    /// The number to insert in place of the label, which is its meaning.
    pub encoding: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemKind {
    Opcode,
    VirtualRegister,
    PhysicalRegister,
    RegisterClass,
    Type,
    Block,
    /// A stack object, a constant, a jump table or an IR value.
    Object,
    Global,
    Keyword,
    Key,
    Value,
    /// Whole lines. Its label only names its snippet.
    Skeleton,
}

impl Item {
    /// The shortlist gives it its label.
    fn new(kind: ItemKind) -> Item {
        Item { label: String::new(), kind, detail: None, snippet: None, encoding: None }
    }

    fn detail(self, detail: impl Into<String>) -> Item {
        Item { detail: Some(detail.into()).filter(|detail| !detail.is_empty()), ..self }
    }

    fn snippet(self, snippet: impl Into<String>) -> Item {
        Item { snippet: Some(snippet.into()), ..self }
    }
}

pub(crate) fn completions(snapshot: &Snapshot, offset: u32) -> Option<Completions> {
    let text = snapshot.text();
    let skeletons = skeletons::complete(text, offset).and_then(Shortlist::finish);
    skeletons.or_else(|| Some(up_to_cursor(snapshot, offset)?.over_whole_word(text)))
}

fn up_to_cursor(snapshot: &Snapshot, offset: u32) -> Option<Completions> {
    if snapshot.log().is_some() {
        return None;
    }
    let text = snapshot.text();
    let before = text[Span { end: offset, ..line_at(text, offset) }].trim_start_matches('\u{feff}');
    if let Some(directive) = Directive::parse(before).filter(|directive| directive.name == "RUN") {
        return run_line::complete(snapshot, Span::of(directive.argument, text))?.finish();
    }
    if before.trim_start().starts_with(['#', ';']) {
        return None;
    }
    let cursor = AtCursor::new(snapshot, offset)?;
    let AtCursor { view, offset } = cursor;
    let shortlist = match cursor.is_in_body() {
        true => body::complete(snapshot, cursor),
        false => yaml::complete(snapshot, view, offset),
    };
    let completions = shortlist?.finish()?;
    Some(Completions { span: completions.span.shifted(view.offset), ..completions })
}

impl Completions {
    /// Makes the items replace the rest of the word too, and not repeat the sign that follows it.
    fn over_whole_word(mut self, text: &str) -> Completions {
        // A register's name ends where its sub-register index begins.
        let is_register = self.items.first().is_some_and(|it| it.kind == ItemKind::VirtualRegister);
        let is_in_word = |byte| is_name_byte(byte) && !(is_register && byte == b'.');
        let rest = &text[self.span.end as usize..];
        let tail = rest.bytes().take_while(|&byte| is_in_word(byte)).count();
        self.span.end += tail as u32;
        if let Some(sign @ (':' | '=' | '(')) = rest[tail..].chars().next() {
            for item in &mut self.items {
                item.label.truncate(item.label.trim_end_matches(sign).len());
                item.snippet = None;
            }
        }
        self
    }
}

/// The name that ends at `offset`, with its sigil. It may be empty.
fn word_before(text: &str, offset: u32) -> Span {
    let before = &text.as_bytes()[..offset as usize];
    let start = before.len() - before.iter().rev().take_while(|&&byte| is_name_byte(byte)).count();
    let has_sigil = matches!(before[..start].last(), Some(b'%' | b'@' | b'!' | b'&'));
    Span::new(start - usize::from(has_sigil), before.len())
}

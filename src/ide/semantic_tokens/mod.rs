//! Colours for a whole file: its YAML, bodies, IR module and comments.

mod body;
mod module;
mod yaml;

use super::Snapshot;
use crate::base::{Span, line_at};
use crate::syntax::lit::Directive;
use crate::syntax::{Line, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Highlight {
    /// Never empty, and within one line.
    pub span: Span,
    pub colour: Colour,
    pub is_definition: bool,
    pub is_divergent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    /// Also an IR value.
    VirtualRegister,
    /// Also a register mask.
    PhysicalRegister,
    /// Also a bank or a sub-register index.
    RegisterClass,
    Type,
    Opcode,
    /// A flag or any other word of the syntax.
    Keyword,
    Block,
    /// A stack object, a constant or a jump table.
    Object,
    Global,
    Metadata,
    Key,
    Number,
    String,
    Comment,
    /// The `CHECK` or `RUN` in a comment.
    Directive,
}

/// The highlights on the lines that `range` meets, in order and without overlaps.
pub(crate) fn highlights(snapshot: &Snapshot, range: Span) -> Vec<Highlight> {
    let text = snapshot.text();
    let range = line_at(text, range.start).to(line_at(text, range.end));
    let mut painter =
        Painter { text, range, offset: 0, painted_to: range.start, highlights: Vec::new() };
    for section in snapshot.sections() {
        let span = section.span(&snapshot.db);
        if !span.meets(range) {
            continue;
        }
        if let Some(view) = snapshot.module_for(span.start) {
            painter.offset = view.offset;
            module::paint(&mut painter, view);
        }
        let visible = Span { start: span.start.max(range.start), end: span.end.min(range.end) };
        for view in snapshot.functions_or_dumps_in(visible) {
            painter.offset = view.offset;
            if view.function.is_dump {
                body::paint_dump(&mut painter, view);
            } else {
                yaml::paint(&mut painter, view);
            }
        }
        if snapshot.log().is_none() {
            painter.paint_gap(visible.end);
        }
    }
    painter.highlights
}

/// Takes tokens in order, and finds the comments between them itself.
struct Painter<'t> {
    text: &'t str,
    range: Span,
    /// Where the module or function that is being painted starts. Its spans count from there.
    offset: u32,
    painted_to: u32,
    highlights: Vec<Highlight>,
}

impl Painter<'_> {
    /// The part of `span` that is wanted.
    fn visible(&self, span: Span) -> Span {
        let clamp = |offset: u32| offset.saturating_sub(self.offset).clamp(span.start, span.end);
        Span { start: clamp(self.range.start), end: clamp(self.range.end) }
    }

    fn paint(&mut self, span: Span, colour: Colour) {
        self.paint_with(span, colour, false, false);
    }

    fn paint_with(&mut self, span: Span, colour: Colour, is_definition: bool, is_divergent: bool) {
        let span = self.visible(span).shifted(self.offset);
        if span.is_empty() || span.start < self.painted_to {
            return;
        }
        self.paint_gap(span.start);
        // A quoted scalar can run over several lines.
        for line in lines(self.text, span).filter(|line| !line.content.is_empty()) {
            self.highlights.push(Highlight {
                span: line.content_span(),
                colour,
                is_definition,
                is_divergent,
            });
        }
        self.painted_to = span.end;
    }

    /// What lies between tokens is punctuation, document markers and comments.
    fn paint_gap(&mut self, end: u32) {
        while self.painted_to < end {
            let gap = &self.text[Span { start: self.painted_to, end }];
            let Some(at) = gap.bytes().position(|byte| matches!(byte, b'#' | b';' | b'/')) else {
                break;
            };
            let line = Line::at(&self.text[..end as usize], self.painted_to as usize + at).content;
            let comment = match line.strip_prefix('/') {
                Some(rest) if rest.starts_with('*') => {
                    gap[at..].split_inclusive("*/").next().unwrap_or(line)
                }
                Some(_) => {
                    self.painted_to += at as u32 + 1;
                    continue;
                }
                None => line,
            };
            for line in lines(self.text, Span::of(comment, self.text)) {
                self.paint_comment(line.content);
            }
        }
        self.painted_to = self.painted_to.max(end);
    }

    fn paint_comment(&mut self, comment: &str) {
        let Span { start, end } = Span::of(comment, self.text);
        self.painted_to = start;
        if let Some(directive) = Directive::parse(comment) {
            self.paint_in_comment(directive.name, Colour::Directive);
            let options = directive
                .argument
                .split(' ')
                .filter(|word| directive.name == "RUN" && word.starts_with('-'));
            for (name, value) in options.filter_map(|option| option.split_once('=')) {
                self.paint_in_comment(name, Colour::Key);
                self.paint_in_comment(value, Colour::String);
            }
        }
        self.extend_to(end, Colour::Comment);
    }

    fn paint_in_comment(&mut self, part: &str, colour: Colour) {
        let Span { start, end } = Span::of(part, self.text);
        self.extend_to(start, Colour::Comment);
        self.extend_to(end, colour);
    }

    fn extend_to(&mut self, end: u32, colour: Colour) {
        let span = Span { start: std::mem::replace(&mut self.painted_to, end), end };
        if !span.is_empty() {
            self.highlights.push(Highlight {
                span,
                colour,
                is_definition: false,
                is_divergent: false,
            });
        }
    }
}

/// Whether `word` is `letter` and a number, such as `s32`.
fn is_sized_type(word: &str, letters: &[&str]) -> bool {
    let name = word.trim_end_matches(|digit: char| digit.is_ascii_digit());
    name.len() < word.len() && letters.contains(&name)
}

const IR_TYPES: &[&str] = &[
    "void",
    "ptr",
    "half",
    "bfloat",
    "float",
    "double",
    "fp128",
    "x86_fp80",
    "ppc_fp128",
    "label",
    "token",
    "metadata",
    "vscale",
    "x",
];

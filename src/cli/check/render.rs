//! Diagnostics as rustc-style snippets or as JSON lines.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use crate::base::{Diagnostic, LineIndex, Severity, Sorting, Span, line_at};
use crate::cli::flags::Format;
use crate::cli::output::{printable, push_json_line};

/// A longer line is not quoted: thousands of errors on it would each have to lay it out.
const LONGEST_QUOTED_LINE: u32 = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cli) enum Style {
    Plain,
    Coloured,
    Json,
}

impl Style {
    pub fn new(format: Format) -> Style {
        match format {
            Format::Json => Style::Json,
            Format::Text => match anstream::AutoStream::choice(&std::io::stdout()) {
                anstream::ColorChoice::Never => Style::Plain,
                _ => Style::Coloured,
            },
        }
    }

    pub fn render(self, name: &str, text: &str, diagnostics: &[Diagnostic]) -> String {
        let mut acc = String::new();
        if diagnostics.is_empty() {
            return acc;
        }
        let file = File { name, text, lines: LineIndex::new(text) };
        for diagnostic in diagnostics {
            match self {
                Style::Json => push_json_line(&mut acc, &file.json(diagnostic)),
                Style::Plain => acc += &file.snippets(diagnostic, Renderer::plain()),
                Style::Coloured => acc += &file.snippets(diagnostic, Renderer::styled()),
            }
        }
        acc
    }
}

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    file: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    function: Option<&'a str>,
    expected: bool,
    related: Vec<JsonRelated<'a>>,
    run_lines: Option<&'a [u32]>,
}

#[derive(Serialize)]
struct JsonRelated<'a> {
    line: u32,
    column: u32,
    message: &'a str,
}

struct File<'a> {
    name: &'a str,
    text: &'a str,
    lines: LineIndex,
}

/// A place to underline. Only the related ones have labels.
type Mark<'a> = (Span, Option<&'a str>);

impl<'a> File<'a> {
    /// The line and column, from 1.
    fn position(&self, offset: u32) -> (u32, u32) {
        let (line, column) = self.lines.line_and_column(self.text, offset);
        (line + 1, column + 1)
    }

    fn json(&self, diagnostic: &'a Diagnostic) -> JsonDiagnostic<'a> {
        let (line, column) = self.position(diagnostic.span.start);
        let (end_line, end_column) = self.position(diagnostic.span.end);
        let related = diagnostic.related.iter().map(|(span, message)| {
            let (line, column) = self.position(span.start);
            JsonRelated { line, column, message }
        });
        JsonDiagnostic {
            file: self.name,
            line,
            column,
            end_line,
            end_column,
            severity: diagnostic.severity.name(),
            code: diagnostic.code.name,
            message: &diagnostic.message,
            function: diagnostic.function.as_deref(),
            expected: diagnostic.expected,
            related: related.collect(),
            run_lines: diagnostic.run_lines.as_deref(),
        }
    }

    /// The renderer gets only the lines that it shows, so its work does not grow with the file.
    fn snippets(&self, diagnostic: &Diagnostic, renderer: Renderer) -> String {
        let level = match diagnostic.severity {
            Severity::Error if diagnostic.expected => Level::INFO.with_name("expected error"),
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::HELP.with_name("hint"),
        };
        let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code.name);
        let mut marks: Vec<Mark> = vec![(diagnostic.span, None)];
        marks.extend(diagnostic.related.iter().map(|(span, label)| (*span, Some(&**label))));
        let line = |mark: &Mark| self.lines.line(mark.0.start);
        let primary_line = line(&marks[0]);
        marks.order_by_key(|mark| (line(mark) != primary_line, line(mark)));
        let group = marks
            .chunk_by(|one, other| line(one) == line(other))
            .fold(Group::with_title(title), |group, marks| self.quote(group, marks));
        renderer.render(&[group]) + "\n\n"
    }

    /// Adds the line that all of `marks` begin on.
    fn quote<'g>(&self, mut group: Group<'g>, marks: &[Mark]) -> Group<'g> {
        let name = printable(self.name);
        let mut line = line_at(self.text, marks[0].0.start);
        if line.len() > LONGEST_QUOTED_LINE {
            for (span, label) in marks {
                let (line, column) = self.position(span.start);
                let origin = Origin::path(name.clone()).line(line as usize);
                group = group
                    .element(origin.char_column(column as usize))
                    .elements(label.map(|label| Level::NOTE.message(printable(label))));
            }
            return group;
        }
        if self.text[line].starts_with('\u{feff}') {
            line.start += '\u{feff}'.len_utf8() as u32;
        }
        let shown_offset = |offset: u32| {
            printable(&self.text[Span { end: offset.clamp(line.start, line.end), ..line }]).len()
        };
        let annotations = marks.iter().map(|(span, label)| {
            let kind = label.map_or(AnnotationKind::Primary, |_| AnnotationKind::Context);
            kind.span(shown_offset(span.start)..shown_offset(span.end)).label(label.map(printable))
        });
        let snippet = Snippet::source(printable(&self.text[line]))
            .path(name)
            .line_start(self.lines.line(line.start) as usize + 1);
        group.element(snippet.annotations(annotations))
    }
}

//! Splits a file into its YAML documents: an optional IR module, then one for each function.
//! This runs over the whole of a large file, so it searches rather than parses.

use memchr::memmem;

use super::{Line, lines, yaml};
use crate::base::{Sorting, Span};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Documents {
    /// The lines of the IR module, after its `--- |`.
    pub module: Option<Span>,
    /// Each runs from its `---`, if it has one, through its `...`, if it has one.
    pub functions: Vec<Span>,
}

pub(crate) fn split(text: &str, within: Span) -> Documents {
    let mut documents = Documents::default();
    let mut start = within.start as usize;
    if text[within].starts_with('\u{feff}') {
        start += '\u{feff}'.len_utf8();
    }
    let text = &text[..within.end as usize];
    let mut boundaries: Vec<usize> = markers(text, start, "---").collect();
    boundaries.extend(markers(text, start, "...").map(|at| Line::at(text, at).next));
    boundaries.order();
    for end in boundaries.into_iter().chain([text.len()]) {
        documents.add(text, Span::new(start, end));
        start = end;
    }
    documents
}

impl Documents {
    fn add(&mut self, text: &str, span: Span) {
        let Some(first) = content_lines(text, span).next() else { return };
        let is_first = self.module.is_none() && self.functions.is_empty();
        if !is_first || !first.content.starts_with(['|', '>']) {
            return self.functions.push(span);
        }
        // llc takes whatever follows the module in column 0 as the next document.
        let rest = Span::new(first.next, span.end as usize);
        let end = lines(text, rest)
            .find(|line| line.indent == 0 && !line.is_yaml_trivia())
            .map_or(span.end as usize, |line| line.start);
        self.module = Some(Span::new(first.next, end));
        self.add(text, Span::new(end, span.end as usize));
    }
}

/// Where lines begin with `marker`.
fn markers<'t>(text: &'t str, start: usize, marker: &'t str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    memmem::find_iter(&bytes[start..], marker).map(move |at| start + at).filter(move |&at| {
        (at == start || matches!(bytes[at - 1], b'\n' | b'\r')) && is_marker(&text[at..], marker)
    })
}

pub(crate) fn is_marker(line: &str, marker: &str) -> bool {
    line.strip_prefix(marker)
        .is_some_and(|rest| rest.bytes().next().is_none_or(|b| b.is_ascii_whitespace()))
}

pub(crate) fn is_bare_marker(line: &str) -> bool {
    matches!(line, "..." | "---")
}

/// The lines of a document that say something, with the markers taken off.
fn content_lines(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> {
    lines(text, span)
        .map(|line| {
            match line.indent == 0
                && (is_marker(line.content, "---") || is_marker(line.content, "..."))
            {
                true => Line {
                    content: yaml::without_properties(line.content[3..].trim_start()),
                    ..line
                },
                false => line,
            }
        })
        .filter(|line| !line.is_yaml_trivia() && !is_directive(line.content))
}

fn is_directive(line: &str) -> bool {
    line.starts_with("%YAML") || line.starts_with("%TAG")
}

/// How far the lines of the IR module at `module` must be indented.
pub(crate) fn module_indent(text: &str, module: Span) -> usize {
    let before = text[..module.start as usize].trim_end();
    let header = before.rsplit(['\n', '\r']).next().unwrap_or(before);
    let declared = header.find(['|', '>']).and_then(|at| yaml::declared_indent(&header[at..]));
    declared.or_else(|| first_indent(&text[module])).unwrap_or(1)
}

/// That of the first line that has any, and has text.
pub(crate) fn first_indent(text: &str) -> Option<usize> {
    let mut lines = lines(text, Span::new(0, text.len()));
    lines.find(|line| line.indent > 0 && !line.content.is_empty()).map(|line| line.indent)
}

/// The name that a function's document gives, found without parsing the rest of it.
pub(crate) fn function_name(text: &str) -> Option<String> {
    let entry = name_entry(text)?;
    let is_plain = |name: &&str| {
        !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
    };
    if let Some(name) = entry.strip_prefix("name: ").map(str::trim_ascii_start).filter(is_plain) {
        return Some(name.into());
    }
    Some(yaml::parse(entry).root().get(entry, "name")?.scalar(entry)?.into_owned())
}

/// The top-level `name:` with the lines of its value, or all of a document that is in braces.
fn name_entry(text: &str) -> Option<&str> {
    let mut lines = content_lines(text, Span::new(0, text.len())).peekable();
    let first = *lines.peek()?;
    if first.content.starts_with('{') {
        return Some(text);
    }
    let is_name = |content| {
        let key = yaml::without_properties(content).trim_start_matches(['\'', '"']);
        key.strip_prefix("name")
            .is_some_and(|rest| rest.trim_start_matches(['\'', '"', ' ', '\t']).starts_with(':'))
    };
    let line = lines.find(|line| line.indent == first.indent && is_name(line.content))?;
    let last = lines.take_while(|next| next.indent > line.indent).last().unwrap_or(line);
    Some(&text[Span::of(line.content, text).to(Span::of(last.content, text))])
}

/// Whether the text has any sign of being LLVM's MIR. rustc and others also write `.mir` files.
pub(crate) fn looks_like_mir(text: &str, documents: &Documents) -> bool {
    let has_mir_line = |&span: &Span| {
        lines(text, span).any(|line| {
            (line.indent == 0 && ["name:", "body:"].iter().any(|key| line.content.starts_with(key)))
                || line.content.starts_with("bb.")
        })
    };
    documents.module.is_some()
        || documents.functions.is_empty()
        || documents.functions.iter().any(has_mir_line)
}

/// The parts that LLVM's `split-file` tool makes of a file, with their names.
pub(crate) fn split_file_parts(text: &str) -> Vec<(&str, Span)> {
    let mut parts: Vec<(&str, Span)> = Vec::new();
    for line in lines(text, Span::new(0, text.len())).filter(|line| line.indent == 0) {
        let after_comment = line.content.strip_prefix("//").or(line.content.get(1..));
        if let Some(name) = after_comment.and_then(|rest| rest.strip_prefix("--- ")) {
            if let Some((_, previous)) = parts.last_mut() {
                previous.end = line.start as u32;
            }
            parts.push((name.trim(), Span::new(line.next, text.len())));
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> (Option<&str>, Vec<&str>) {
        let documents = split(text, Span::new(0, text.len()));
        (
            documents.module.map(|span| &text[span]),
            documents.functions.iter().map(|&span| &text[span]).collect(),
        )
    }

    #[test]
    fn markers_may_be_left_out() {
        assert_eq!(
            pieces("# c\n--- |\n  ir\nname: a\n...\n# c\nname: b\n---\n...\n---\nname: c"),
            (Some("  ir\n"), vec!["name: a\n...\n", "# c\nname: b\n", "---\nname: c"])
        );
    }

    #[test]
    fn the_name_is_the_top_level_one() {
        assert_eq!(
            function_name("---\nstack:\n  - id: 0\n    name: x\nname: 'f g' # c\n").unwrap(),
            "f g"
        );
        for text in ["name:\n  # c\n  f\nx: 1", "'name': f", "--- { name: f }", "name: |-\n  f\n"] {
            assert_eq!(function_name(text).unwrap(), "f", "{text}");
        }
    }
}

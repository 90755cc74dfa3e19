//! Minimal edits in a file's own style. Spans index the `text` that is passed in, which may be the
//! file's or one function's. An `instr` is an instruction's `InstrSpans::whole`.

use crate::base::{Span, TextEdit, line_at};
use crate::syntax::body::RegisterSyntax;
use crate::syntax::end_of_body_line;
use crate::syntax::lexer::tokens;

/// The line end of the line at `offset`, or of the one before it if the text ends there.
pub(super) fn line_ending(text: &str, offset: u32) -> &'static str {
    let line = line_at(text, offset);
    let (before, after) = (&text[..line.start as usize], &text[line.end as usize..]);
    ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|&end| if after.is_empty() { before.ends_with(end) } else { after.starts_with(end) })
        .unwrap_or("\n")
}

/// The blanks that start the line at `offset`.
pub(super) fn indentation(text: &str, offset: u32) -> &str {
    let line = &text[line_at(text, offset)];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// What goes between two lines that are indented like the one at `offset`.
fn separator(text: &str, offset: u32) -> String {
    [line_ending(text, offset), indentation(text, offset)].concat()
}

/// Adds a line before an instruction, or before anything else that starts a line.
pub(super) fn insert_before(text: &str, instr: Span, line: &str) -> TextEdit {
    let start = line_at(text, instr.start).start;
    let indentation = indentation(text, start);
    if start as usize + indentation.len() < instr.start as usize {
        // It shares its line with a label or a bundle's first instruction.
        return TextEdit::insert(instr.start, [line, &separator(text, start)].concat());
    }
    TextEdit::insert(start, [indentation, line, line_ending(text, start)].concat())
}

/// Adds a line after the one on which `instr` ends, so a comment or brace stays where it is.
pub(super) fn insert_after(text: &str, instr: Span, line: &str) -> TextEdit {
    TextEdit::insert(
        end_of_body_line(text, instr.end),
        [&separator(text, instr.start), line].concat(),
    )
}

/// Deletes the lines that `span` is on, with their line ends.
pub(super) fn delete_lines(text: &str, span: Span) -> TextEdit {
    let (start, end) = (line_at(text, span.start).start, line_at(text, span.end).end);
    let line_end = if end as usize == text.len() { 0 } else { line_ending(text, end).len() };
    TextEdit::delete(Span { start, end: end + line_end as u32 })
}

/// Deletes `span`, and its line too unless a comment, brace or label is on it.
pub(super) fn delete_content(text: &str, span: Span) -> TextEdit {
    let before = &text[Span { start: line_at(text, span.start).start, end: span.start }];
    let after = &text[Span { start: span.end, end: line_at(text, span.end).end }];
    let rest = after.trim_start_matches(BLANKS);
    if rest.is_empty() && before.trim_start_matches(BLANKS).is_empty() {
        return delete_lines(text, span);
    }
    TextEdit::delete(Span { end: span.end + (after.len() - rest.len()) as u32, ..span })
}

/// Deletes an instruction, but not its comments.
pub(super) fn delete_instr(text: &str, instr: Span) -> TextEdit {
    replace_instr(text, instr, &[])
}

/// Puts `lines` in an instruction's place. A comment or brace after it follows the last of them.
/// Comments within it get lines of their own, since llc takes no two `/* */` in a row.
pub(super) fn replace_instr(text: &str, instr: Span, lines: &[String]) -> TextEdit {
    let mut all: Vec<_> = inner_comments(text, instr).map(|line| format!("; {line}")).collect();
    all.extend_from_slice(lines);
    if all.is_empty() {
        return delete_content(text, instr);
    }
    let after = &text[Span { start: instr.end, end: line_at(text, instr.end).end }];
    if lines.is_empty() && !after.trim_start_matches(BLANKS).is_empty() {
        // What follows must not become part of a comment.
        all.push(String::new());
    }
    TextEdit::replace(instr, all.join(&separator(text, instr.start)))
}

/// Each line of the `/* */` comments between an instruction's tokens.
fn inner_comments(text: &str, instr: Span) -> impl Iterator<Item = &str> {
    let mut end = instr.start;
    let gaps = tokens(text, instr).map(move |token| {
        &text[Span { start: std::mem::replace(&mut end, token.span.end), end: token.span.start }]
    });
    gaps.flat_map(|gap| gap.split(['\n', '\r'])).map(str::trim).filter(|line| !line.is_empty())
}

/// Deletes a flag such as `killed` from an operand.
pub(super) fn delete_flag(text: &str, operand: Span, flag: &str) -> Option<TextEdit> {
    let register = RegisterSyntax::parse(text, operand)?;
    let word = register.flag_spans(text).filter(|&written| &text[written] == flag).last()?;
    let rest = text[word.end as usize..].trim_start_matches(BLANKS);
    Some(TextEdit::delete(Span::new(word.start as usize, text.len() - rest.len())))
}

/// Deletes one item of a comma-separated list, with one of its commas.
pub(super) fn delete_item(text: &str, item: Span) -> TextEdit {
    let before = text[..item.start as usize].trim_end_matches(BLANKS);
    let after = text[item.end as usize..].trim_start_matches(BLANKS);
    TextEdit::delete(match (before.strip_suffix(','), after.strip_prefix(',')) {
        (Some(before), _) => Span::new(before.len(), item.end as usize),
        (None, Some(after)) => {
            Span::new(item.start as usize, text.len() - after.trim_start_matches(BLANKS).len())
        }
        (None, None) => Span::new(before.len(), item.end as usize),
    })
}

/// Gives a register operand a `:class`, unless it has one.
pub(super) fn add_class(register: RegisterSyntax, class: &str) -> Option<TextEdit> {
    let end = register.name_and_sub_register().end;
    register.class.is_none().then(|| TextEdit::insert(end, format!(":{class}")))
}

const BLANKS: [char; 2] = [' ', '\t'];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::apply_edits;

    #[track_caller]
    fn check(text: &str, edit: impl Fn(&str, Span) -> TextEdit, expected: &str) {
        let start = text.find("OLD").unwrap();
        assert_eq!(apply_edits(text, &[edit(text, Span::new(start, start + 3))]), expected);
    }

    #[test]
    fn new_lines_take_the_style_of_their_neighbour() {
        let before = |text: &str, instr| insert_before(text, instr, "NEW");
        let after = |text: &str, instr| insert_after(text, instr, "NEW");
        check("a\r\n \tOLD ; c\r\n", before, "a\r\n \tNEW\r\n \tOLD ; c\r\n");
        check("a\r\n  OLD ; c\r\n", after, "a\r\n  OLD ; c\r\n  NEW\r\n");
        check("a\r\n  OLD", after, "a\r\n  OLD\r\n  NEW");
        check("  OLD /* a\n  b */\n", after, "  OLD /* a\n  b */\n  NEW\n");
        check("  bb.0: OLD\n", before, "  bb.0: NEW\n  OLD\n");
    }

    #[test]
    fn comments_and_braces_survive() {
        check("a\r\n  OLD \r\nb", delete_instr, "a\r\nb");
        check("a\n  OLD", delete_instr, "a\n");
        check("a\n  OLD  ; c\n", delete_instr, "a\n  ; c\n");
        check("  B { OLD\n  }\n", delete_instr, "  B { \n  }\n");
        let two = |text: &str, instr| replace_instr(text, instr, &["A".into(), "B".into()]);
        check("  OLD { ; c\r", two, "  A\r  B { ; c\r");
    }
}

//! Keeps FileCheck's `[[@LINE+N]]` pointing at the same line when an action adds or removes lines.

use memchr::memmem;

use crate::base::{LineIndex, Sorting, Span, TextEdit, line_at, line_ends};
use crate::syntax::lines;

/// Adds the edits that adjust the references, or says which one cannot be kept. `edits` are in
/// order and do not overlap.
pub(super) fn keep(text: &str, mut edits: Vec<TextEdit>) -> Result<Vec<TextEdit>, (Span, String)> {
    if edits.iter().all(|edit| added_lines(text, edit) == 0) {
        return Ok(edits);
    }
    let references = references(text);
    if references.is_empty() {
        return Ok(edits);
    }
    let index = LineIndex::new(text);
    let line_starts: Vec<u32> =
        lines(text, Span::new(0, text.len())).map(|line| line.content_span().start).collect();
    let shifts = Shifts::new(text, &edits);
    let mut adjustments = Vec::new();
    for Reference { span, distance } in references {
        let line = i64::from(index.line(span.start));
        let refuse = |why| Err((span, format!("the `@LINE` on line {} {why}", line + 1)));
        if let Some(edit) = shifts.edit_within(span) {
            if edit.text.contains("@LINE") {
                return refuse("is in text that would be rewritten");
            }
            continue;
        }
        let Some(distance) = distance else {
            return refuse("is in an expression that cannot be adjusted as lines move");
        };
        let target = usize::try_from(line + distance).ok().and_then(|line| line_starts.get(line));
        let Some(&target) = target.filter(|_| distance != 0) else { continue };
        let (Some(own), Some(other)) = (shifts.at(span.start), shifts.at(target)) else {
            return refuse("refers to a line that would be removed");
        };
        if own != other {
            adjustments.push(TextEdit::replace(span, format!("@LINE{:+}", distance + other - own)));
        }
    }
    edits.extend(adjustments);
    edits.order_by_key(|edit| edit.span);
    Ok(edits)
}

struct Reference {
    /// `@LINE`, with the `+N` or `-N` after it.
    span: Span,
    /// Nothing if there is more to the expression.
    distance: Option<i64>,
}

fn references(text: &str) -> Vec<Reference> {
    let mut found = Vec::new();
    let mut line = Span::default();
    for open in memmem::find_iter(text.as_bytes(), "[[") {
        if open >= line.end as usize {
            line = line_at(text, open as u32);
        }
        // Matches do not overlap, so in a run of brackets the last one leaves at most one more.
        let rest = &text[open + 2..line.end as usize];
        let rest = rest.strip_prefix('[').unwrap_or(rest);
        let expression = &rest[..rest.find(['[', ']']).unwrap_or(rest.len())];
        let Some((before, after)) = expression.split_once("@LINE") else { continue };
        let offset: String = after.split_whitespace().collect();
        // What may come first is `#`, a format such as `%d,` and a variable such as `N:`.
        let stands_alone = !before.contains(['+', '-', '(']);
        let distance = if offset.is_empty() { Some(0) } else { offset.parse::<i32>().ok() };
        let span = Span::of(expression[before.len()..].trim_end(), text);
        if found.last().is_none_or(|last: &Reference| last.span != span) {
            found.push(Reference {
                span,
                distance: distance.filter(|_| stands_alone).map(i64::from),
            });
        }
    }
    found
}

/// How far the edits move each line.
struct Shifts<'a> {
    text: &'a str,
    edits: &'a [TextEdit],
    /// The lines that the edits before each one add.
    totals: Vec<i64>,
}

impl<'a> Shifts<'a> {
    fn new(text: &'a str, edits: &'a [TextEdit]) -> Shifts<'a> {
        let mut totals = vec![0];
        for edit in edits {
            totals.push(totals[totals.len() - 1] + added_lines(text, edit));
        }
        Shifts { text, edits, totals }
    }

    fn edit_within(&self, span: Span) -> Option<&TextEdit> {
        let next = self.edits.partition_point(|edit| edit.span.end <= span.start);
        self.edits.get(next).filter(|edit| edit.span.start < span.end)
    }

    /// Nothing if the line of the character at `offset` does not survive.
    fn at(&self, offset: u32) -> Option<i64> {
        let next = self.edits.partition_point(|edit| edit.span.end <= offset);
        let is_lost = self.edits.get(next).is_some_and(|edit| {
            edit.span.start <= offset
                && line_ends(&self.text[edit.span]) > 0
                && self.totals[next] != self.totals[next + 1]
        });
        (!is_lost).then(|| self.totals[next])
    }
}

fn added_lines(text: &str, edit: &TextEdit) -> i64 {
    line_ends(&edit.text) as i64 - line_ends(&text[edit.span]) as i64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::apply_edits;

    fn replaced(text: &str, old: &str, new: &str) -> Result<String, String> {
        let start = text.find(old).unwrap();
        let edit = TextEdit::replace(Span::new(start, start + old.len()), new);
        keep(text, vec![edit]).map(|edits| apply_edits(text, &edits)).map_err(|(_, why)| why)
    }

    #[test]
    fn references_across_an_edit_are_adjusted() {
        let text =
            "; [[@LINE+2]] [[@LINE+1]]\r\n a\r\n b\r\n; [[# @LINE - 3 ]] [[#N:@LINE-1]] [[@LINE]]";
        let expected = "; [[@LINE+3]] [[@LINE+1]]\r\n x\r\n y\r\n b\r\n; [[# @LINE-4 ]] [[#N:@LINE-1]] [[@LINE]]";
        assert_eq!(replaced(text, "a", "x\r\n y").unwrap(), expected);
        assert_eq!(replaced("[[@LINE+2]]\na\nb\n", "a\n", "").unwrap(), "[[@LINE+1]]\nb\n");
    }

    #[test]
    fn a_reference_that_cannot_be_kept_declines_the_edit() {
        assert!(replaced("[[@LINE+1]]\n a\n b\n", " a\n", "").unwrap_err().contains("removed"));
        let text = "[[#sub(@LINE,1)]]\nx\n";
        assert!(replaced(text, "x", "y\nz").unwrap_err().contains("expression"));
        assert!(replaced(text, "x", "y").is_ok());
    }
}

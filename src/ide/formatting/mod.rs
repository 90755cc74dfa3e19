//! The formatter. It gives each body llc's indentation and spacing, and changes only blanks: no
//! line is added, removed or moved. The IR module and the YAML around a body stay as they are.

mod layout;
#[cfg(test)]
mod tests;

use self::layout::Body;
use super::actions::Outcome;
use super::{FunctionView, Snapshot};
use crate::base::{Severity, Sorting, Span, line_at};
use crate::db;
use crate::syntax::lit;
use crate::syntax::yaml::NodeKind;

/// Formats the lines that `range` meets. The edits are in order.
pub(crate) fn format(snapshot: &Snapshot, range: Span) -> Outcome {
    let expects_failure = snapshot.run_lines().calls.iter().any(|call| call.expects_failure);
    let checks_columns = expects_failure && checks_columns(snapshot.text());
    let outcomes = snapshot.functions_in(range).filter_map(|view| {
        let body = view.map.yaml.root().get(view.text, "body")?;
        let NodeKind::BlockScalar { indent, .. } = body.kind() else { return None };
        let key_line = line_at(view.text, body.key().start);
        // What stands between the key and the lines, without its comments.
        let header = &view.text[Span { start: body.key().end, end: body.span().start }];
        let header: String = header.lines().filter_map(|line| line.split('#').next()).collect();
        let edits = Body {
            text: view.text,
            span: body.span(),
            indent: indent as usize,
            key_column: (body.key().start - key_line.start) as usize,
            declares_indent: header.contains(|character: char| character.is_ascii_digit()),
            unparsed: unparsed_places(view),
        }
        .edits(Span {
            start: range.start.saturating_sub(view.offset),
            end: range.end - view.offset,
        });
        let first = edits.first()?.span.shifted(view.offset);
        let result = if header.contains('>') {
            Err((first, "llc joins the lines of a `body: >`; write `body: |`".into()))
        } else if checks_columns || (expects_failure && has_reading_errors(view)) {
            Err((first, "the test expects an error, whose message shows the text as it is".into()))
        } else {
            Ok(edits.into_iter().map(|edit| edit.shifted(view.offset)).collect())
        };
        Some(Outcome::from(result))
    });
    outcomes.collect()
}

/// Whether a CHECK line has a position, as in `[[@LINE+1]]:12: error`.
fn checks_columns(text: &str) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    lit::checks(text).any(|check| check.argument.split(':').skip(1).any(is_number))
}

fn has_reading_errors(view: FunctionView<'_>) -> bool {
    db::reading(view.db, view.unit).faults.iter().any(|fault| fault.severity == Severity::Error)
}

/// Where the model found a syntax error, in ascending order. It sees into operands, which the
/// grammar does not.
fn unparsed_places(view: FunctionView<'_>) -> Vec<u32> {
    let faults = db::reading(view.db, view.unit).faults.iter();
    let faults = faults.filter(|fault| fault.code == crate::model::read::codes::SYNTAX_ERROR);
    let mut places: Vec<_> = faults.map(|fault| view.locate(fault.place).start).collect();
    places.order();
    places
}

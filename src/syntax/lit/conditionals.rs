//! `%if condition %{ text %} %else %{ text %}` in a RUN line.

use super::Condition;
use super::mapped::Mapped;
use crate::syntax::{SyntaxError, quoted};

/// An `%if` or `%else` whose `%}` is still to come.
struct Branch {
    is_taken: bool,
    /// The text around it is kept.
    is_reached: bool,
    is_else: bool,
}

/// Keeps the branches that `decide` chooses.
pub(super) fn resolve(
    line: &Mapped,
    decide: &mut dyn FnMut(&Condition) -> Option<bool>,
) -> Result<Mapped, SyntaxError> {
    let text = &line.text;
    let error = |at: usize, keyword: &str, problem: &str| SyntaxError {
        span: line.span(at..at + keyword.len()),
        message: format!("this `{keyword}` {problem}"),
    };
    let (mut kept, mut open, mut at) = (Mapped::default(), Vec::<(usize, Branch)>::new(), 0);
    while at < text.len() {
        let is_kept = open.last().is_none_or(|(_, branch)| branch.is_reached && branch.is_taken);
        let rest = &text[at..];
        if let Some(after) = rest.strip_prefix("%if ") {
            let (condition, _) =
                after.split_once("%{").ok_or_else(|| error(at, "%if", "has no `%{`"))?;
            let start = at + "%if ".len();
            let parsed = Condition::parse(condition, line.span(start..start + condition.len()))?;
            let is_taken = is_kept
                && decide(&parsed).ok_or_else(|| SyntaxError {
                    span: parsed.span,
                    message: format!("only lit can tell whether {} holds", quoted(&parsed.text)),
                })?;
            open.push((at, Branch { is_taken, is_reached: is_kept, is_else: false }));
            at = start + condition.len() + "%{".len();
        } else if let Some(after) = rest.strip_prefix("%}")
            && let Some((start, branch)) = open.pop()
        {
            at += "%}".len();
            if let Some(after_else) = after.trim_start().strip_prefix("%else")
                && !branch.is_else
            {
                let keyword = text.len() - after_else.len() - "%else".len();
                let body = after_else.trim_start().strip_prefix("%{");
                at = text.len() - body.ok_or_else(|| error(keyword, "%else", "has no `%{`"))?.len();
                open.push((start, Branch { is_taken: !branch.is_taken, is_else: true, ..branch }));
            }
        } else {
            let skipped =
                if rest.starts_with("%%") { 2 } else { usize::from(rest.starts_with('%')) };
            let end = at + rest[skipped..].find('%').map_or(rest.len(), |next| skipped + next);
            if is_kept {
                kept.push(line, at..end);
            }
            at = end;
        }
    }
    match open.pop() {
        Some((start, _)) => Err(error(start, "%if", "has no closing `%}`")),
        None => Ok(kept),
    }
}

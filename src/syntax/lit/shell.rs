//! The words of a shell command.

use crate::base::Span;

pub(super) struct Word {
    pub text: String,
    pub span: Span,
    /// What follows the first `=`, within any quotes.
    pub value_span: Span,
}

/// Splits as a shell would, with `|`, `;` and `&&` as words of their own. No shell-words crate
/// gives positions.
pub(super) fn split_words(command: &str, text: &str, words: &mut Vec<Word>) {
    let mut rest = command.trim_start();
    while !rest.is_empty() && !rest.starts_with('#') {
        let mut word = String::new();
        let mut quote = None;
        let mut len = rest.len();
        for (at, next) in rest.char_indices() {
            let separates = matches!(next, '|' | ';');
            match quote {
                Some(open) if next == open => quote = None,
                None if next == '\'' || next == '"' => quote = Some(next),
                None if next.is_whitespace() || (separates && at > 0) => {
                    len = at;
                    break;
                }
                None if separates => {
                    (word, len) = (next.into(), 1);
                    break;
                }
                _ => word.push(next),
            }
        }
        let written = &rest[..len];
        let value = written.split_once('=').map_or(written, |(_, value)| value);
        let value_span = Span::of(value.trim_matches(['\'', '"']), text);
        words.push(Word { text: word, span: Span::of(written, text), value_span });
        rest = rest[len..].trim_start();
    }
}

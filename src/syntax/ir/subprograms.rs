//! Finds the `DISubprogram`s that have no type. Tests written by hand often leave it out.

use super::lexer::{Kind, tokens};
use crate::base::Span;

/// The keyword of each.
pub(crate) fn untyped_subprograms(module: &str) -> Vec<Span> {
    const KEYWORD: &str = "!DISubprogram";
    if !module.contains(KEYWORD) {
        return Vec::new();
    }
    let (mut untyped, mut tokens) = (Vec::new(), tokens(module));
    while let Some(keyword) = tokens.find(|token| &module[token.span] == KEYWORD) {
        let (mut depth, mut has_type) = (0, false);
        while let Some(token) = tokens.next() {
            match token.kind {
                Kind::Punctuation(b'(') => depth += 1,
                Kind::Punctuation(b')') => depth -= 1,
                Kind::Label if depth == 1 && &module[token.span] == "type" => {
                    has_type = tokens.clone().next().is_some_and(|it| &module[it.span] != "null")
                }
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        untyped.extend((!has_type).then_some(keyword.span));
    }
    untyped
}

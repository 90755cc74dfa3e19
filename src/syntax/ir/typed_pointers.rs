//! Finds the `typedptr` types, which llc prints for some targets and cannot read.

use super::lexer::{Kind, tokens};
use crate::base::Span;

/// The keyword of each.
pub(crate) fn typed_pointers(module: &str) -> Vec<Span> {
    const KEYWORD: &str = "typedptr";
    if !module.contains(KEYWORD) {
        return Vec::new();
    }
    let words = tokens(module).filter(|token| token.kind == Kind::Word).map(|token| token.span);
    words.filter(|&span| &module[span] == KEYWORD).collect()
}

//! The globals and metadata nodes that a function's document may name, found without parsing it.
//! Those in comments count too.

use memchr::{memchr2_iter, memmem};

use super::ir::Symbol;
use super::lexer::{Kind, Lexer, is_name_byte, unquote};
use crate::base::Span;

pub(crate) fn named_symbols(text: &str) -> impl Iterator<Item = Symbol> {
    memchr2_iter(b'@', b'!', text.as_bytes()).filter_map(|sigil| {
        let token = Lexer::new(text, Span::new(sigil, text.len())).next_token();
        match token.kind {
            Kind::Global => Some(Symbol::Value(unquote(&text[token.payload()]).into())),
            Kind::Metadata => text[token.payload()].trim_start().parse().ok().map(Symbol::Metadata),
            _ => None,
        }
    })
}

/// Under `calledGlobals`, a `callee` has no `@`.
pub(crate) fn has_bare_names(text: &str) -> bool {
    const KEY: &str = "callee";
    let ends_word = |at: usize| !text.as_bytes().get(at).is_some_and(|&next| is_name_byte(next));
    memmem::find_iter(text.as_bytes(), KEY).any(|start| ends_word(start + KEY.len()))
}

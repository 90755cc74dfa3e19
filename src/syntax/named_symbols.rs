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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_with_and_without_quotes() {
        let found: Vec<_> = named_symbols("BL @f, @\"a b\", ! 7, !DIExpression(), '!12'").collect();
        let value = |name: &str| Symbol::Value(name.into());
        assert_eq!(found, [value("f"), value("a b"), Symbol::Metadata(7), Symbol::Metadata(12)]);
    }

    #[test]
    fn a_callee_is_a_bare_name_but_a_saved_register_is_not() {
        assert!(has_bare_names("calledGlobals: [{ bb: 0, offset: 0, callee: f }]"));
        assert!(!has_bare_names(
            "calleeSavedRegisters: []\nstack: [{ callee-saved-register: '' }]"
        ));
    }
}

//! Text to tokens and trees, without any target's tables. Nothing here fails: broken input gives
//! a partial result, with errors beside it.

pub(crate) mod block_addresses;
pub(crate) mod body;
mod changes;
pub(crate) mod cursor;
mod dialect;
pub(crate) mod documents;
pub(crate) mod ir;
pub(crate) mod lexer;
mod lines;
pub(crate) mod lit;
mod llt;
pub(crate) mod log;
pub(crate) mod mentions;
pub(crate) mod named_symbols;
pub(crate) mod schema;
pub(crate) mod yaml;

pub(crate) use body::{body_lines, end_of_body_line};
pub(crate) use changes::Change;
pub(crate) use dialect::{Dialect, Release, Versions};
pub(crate) use lines::{Line, lines, start_of_indentation};
pub(crate) use llt::{FloatFormat, Llt, Scalar};

use crate::base::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub span: Span,
    pub message: String,
}

/// `text` for a message: in backticks, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

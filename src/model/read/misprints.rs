//! What llc prints and then cannot read. Nobody mistyped it, so the message says how it came about.

use crate::base::Span;
use crate::syntax::SyntaxError;
use crate::syntax::cursor::{Parse, error};
use crate::syntax::ir::{IrFunction, Local};

/// How far to look from an error. One long line can have any number of them.
const REACH: usize = 1000;

/// How each starts, and its message. Each runs to the next `>`.
const IN_ANGLE_BRACKETS: [(&str, &str); 4] = [
    (
        "<0x",
        "llc printed this metadata as an address, which it cannot read back; name a node as `!N`",
    ),
    ("<unknown", "llc prints this for a target flag that has no name, and cannot read it back"),
    (
        "<badreg>",
        "llc prints this for a DWARF number that names no register, and cannot read it back",
    ),
    (
        "<mcsymbol >",
        "llc prints this for the label of a CFI instruction, and cannot read it back; remove it",
    ),
];

/// A clearer error in place of the one at `span`, if the text there is such a misprint.
pub(super) fn explain(text: &str, span: Span) -> Option<SyntaxError> {
    let start = span.start as usize;
    let before = &text[text.floor_char_boundary(start.saturating_sub(REACH))..start];
    let rest = text[start..text.floor_char_boundary(start + REACH)].lines().next()?;
    let bracketed = rest.find('>').map(|end| Span::of(&rest[..=end], text));
    let (span, message) = match IN_ANGLE_BRACKETS.iter().find(|it| rest.starts_with(it.0)) {
        Some(&(_, message)) => (bracketed?, message),
        None if rest.starts_with("<mcsymbol ") && text[span.end as usize..].starts_with('[') => {
            (bracketed?, "llc prints this name without quotes, but needs them to read it back")
        }
        None if rest.starts_with('!') && is_after_node(before) => (
            span,
            "llc joins the debug info of variables that share a stack slot, and cannot read it back; keep only the first",
        ),
        None => return None,
    };
    Some(SyntaxError { span, message: message.into() })
}

/// Whether `text` ends in the first node of a quoted string, such as `'!12` or `'!DIExpression()`.
fn is_after_node(text: &str) -> bool {
    let mut words = text.rsplit(['\'', '\n', '\r']);
    text.ends_with(|last: char| last.is_ascii_digit() || last == ')')
        && words.next().is_some_and(|string| string.starts_with('!'))
}

/// A label's `name` ends at a character such as `+`, though llc prints all of the IR block's name.
pub(super) fn check_block_name(text: &str, name: Span, ir: Option<&IrFunction>) -> Parse<()> {
    let rest = &text[name.end as usize..];
    let more = rest.find([':', ' ', '\n', '\r']).unwrap_or(rest.len());
    let whole = Span { end: name.end + more as u32, ..name };
    if more == 0 || ir.and_then(|ir| ir.named.get(&text[whole])) != Some(&Local::Block) {
        return Ok(());
    }
    error(
        whole,
        "llc prints this name without quotes, and cannot read it back; write it as `(%ir-block.\"name\")`",
    )
}

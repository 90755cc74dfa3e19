//! Fixes to misspelt names.

use super::Fix;
use crate::base::{Code, Slip, Span, TextEdit};
use crate::ide::FunctionView;
use crate::model::GenericOpcode;
use crate::model::read::codes;
use crate::syntax::lexer::{Kind, Token, unquote};

pub(super) fn respell(span: Span, name: &str, is_safe: bool) -> Fix {
    Fix::safe_if(is_safe, format!("Change to `{name}`"), [TextEdit::replace(span, name)])
}

/// A near name is seldom the only reading: `G_NAND` is no slip for `G_AND`, `MOV32mr` and `MOV32rm`
/// differ by a swap, and a name of the file's own may only lack its definition.
pub(super) fn correct(code: &Code, span: Span, name: &str, slip: Slip) -> Fix {
    let is_safe = match slip {
        _ if code == codes::UNDEFINED_IR_NAME => false,
        Slip::Case => true,
        Slip::Swap if code == codes::UNKNOWN_OPCODE => {
            GenericOpcode::from_name(name) != GenericOpcode::Other
        }
        Slip::Swap | Slip::Letter => code == codes::UNKNOWN_KEY,
        Slip::Doubtful => false,
    };
    respell(span, name, is_safe)
}

/// `%bb.1.exit` may be meant for block 1, or for the block that is named `exit`.
pub(super) fn match_name_and_number(
    view: FunctionView<'_>,
    token: Token,
    declared_name: &str,
) -> Vec<Fix> {
    let (function, text) = (view.function, view.text);
    let (number, name) = token.number_and_name(text);
    let is_namesake = |other| function[other] == *unquote(&text[name]);
    let other_number = match token.kind {
        Kind::Block => function.blocks.iter().find(|it| is_namesake(it.name)).map(|it| it.number),
        _ => function.frame.objects.iter().find(|it| is_namesake(it.name)).map(|it| it.id),
    };
    let prefix = &text[Span { end: number.start, ..token.span }];
    let renumbered = other_number.map(|other| format!("{prefix}{other}.{}", &text[name]));
    let renamed = format!("{prefix}{}.{declared_name}", &text[number]);
    renumbered.into_iter().chain([renamed]).map(|it| respell(token.span, &it, false)).collect()
}

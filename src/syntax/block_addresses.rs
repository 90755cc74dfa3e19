//! The IR blocks whose addresses a `blockaddress` takes, in IR or in MIR.

use super::body_lines;
use super::ir::lexer::{self as ir, Kind};
use super::lexer::{tokens, unquote};
use super::yaml::{self, NodeKind};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BlockAddress {
    pub function: String,
    /// Its name or number.
    pub block: String,
}

const KEYWORD: &str = "blockaddress";

impl BlockAddress {
    /// Reads the `(@function, %block)` that `text` starts with. MIR spells it `%ir-block.block`.
    pub(super) fn parse(text: &str) -> Option<BlockAddress> {
        let mut tokens = ir::tokens(text);
        let function = tokens.nth(1).filter(|token| token.kind == Kind::Global)?;
        let block = tokens.nth(1).filter(|token| token.kind == Kind::Local)?;
        let block = match text[block.name()].strip_prefix("ir-block.") {
            // IR's lexer ends the token before a quoted name.
            Some("") => &text[tokens.next()?.span],
            Some(name) => name,
            None => &text[block.name()],
        };
        let function = unquote(&text[function.name()]).into();
        Some(BlockAddress { function, block: unquote(block).into() })
    }
}

/// Those in the body and the constant pool of a function's document.
pub(crate) fn in_function(text: &str) -> Vec<BlockAddress> {
    let mut found = Vec::new();
    if !text.contains(KEYWORD) {
        return found;
    }
    let mut search =
        |code: &str| found.extend(code.split(KEYWORD).skip(1).filter_map(BlockAddress::parse));
    let yaml = yaml::parse(text);
    for constant in yaml.root().items(text, "constants") {
        search(&constant.get(text, "value").and_then(|it| it.scalar(text)).unwrap_or_default());
    }
    if let Some(body) = yaml.root().get(text, "body")
        && let NodeKind::BlockScalar { indent, .. } = body.kind()
    {
        for line in body_lines(text, body.span(), indent as usize) {
            if text[line].contains(KEYWORD)
                && let Some(last) = tokens(text, line).last()
            {
                search(&text[line.to(last.span)]);
            }
        }
    }
    found
}

//! Says which mentions of a name mean the same thing.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::ir_names;
use crate::base::{Sorting, Span};
use crate::ide::at_cursor::AtCursor;
use crate::ide::{FunctionView, Snapshot};
use crate::model::RegOperand;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::lines;
use crate::syntax::mentions::{Mention, Symbol, mentions_in};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::ide) struct Entity<'s> {
    pub symbol: Symbol<'s>,
    /// The function that it belongs to, unless the whole module shares it.
    pub owner: Option<Cow<'s, str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Declaration,
    Write,
    Read,
}

/// Its spans are in the file.
#[derive(Clone, Debug)]
pub(in crate::ide) struct Occurrence<'s> {
    pub entity: Entity<'s>,
    /// The name or number alone.
    pub name: Span,
    /// With its prefix.
    pub token: Span,
    pub role: Role,
}

pub(super) fn at(snapshot: &Snapshot, offset: u32) -> Option<Occurrence<'_>> {
    let all = match snapshot.module_for(offset) {
        Some(module) if Span::new(0, module.text.len()).shifted(module.offset).touches(offset) => {
            ir_names::occurrences(module)
        }
        _ => Vec::new(),
    };
    all.into_iter().rfind(|each| each.token.touches(offset)).or_else(|| {
        let cursor = AtCursor::new(snapshot, offset)?;
        let name = cursor.names().pop()?;
        in_function(cursor.view, |each| *each == name).pop()
    })
}

/// In the order of the text. `offset` is somewhere that `entity` can be named.
pub(super) fn of<'s>(
    snapshot: &'s Snapshot,
    entity: &Entity<'_>,
    offset: u32,
) -> Vec<Occurrence<'s>> {
    let spelling = match &entity.symbol {
        Symbol::Global(name) | Symbol::IrLocal(name) if snapshot.log().is_none() => {
            name.to_string()
        }
        Symbol::Metadata(number) if snapshot.log().is_none() => format!("!{number}"),
        symbol => {
            let Some(view) = snapshot.function_at(offset) else { return Vec::new() };
            return in_function(view, |each| {
                each.symbol == *symbol || are_aliases(view, symbol, &each.symbol)
            });
        }
    };
    let mut found = snapshot.module_for(offset).map(ir_names::occurrences).unwrap_or_default();
    let section =
        snapshot.section_at(offset).map_or(Span::default(), |section| section.span(&snapshot.db));
    for view in snapshot.functions_in(section) {
        if view.text.contains(&spelling) || view.text.contains('\\') {
            found.extend(in_function(view, |each| each.symbol == entity.symbol));
        }
    }
    found.retain(|each| each.entity == *entity);
    found
}

fn are_aliases(view: FunctionView<'_>, one: &Symbol<'_>, other: &Symbol<'_>) -> bool {
    let (Symbol::PhysicalRegister(one), Symbol::PhysicalRegister(other)) = (one, other) else {
        return false;
    };
    let target = view.function.env.target;
    let both = target.register(one).zip(target.register(other));
    both.is_some_and(|(one, other)| target.overlaps(one, other))
}

fn in_function<'s>(
    view: FunctionView<'s>,
    is_wanted: impl Fn(&Mention<'s>) -> bool,
) -> Vec<Occurrence<'s>> {
    let mentions = all_mentions(view);
    let own_metadata: FxHashSet<_> = (mentions.iter())
        .filter(|each| each.is_declaration && matches!(each.symbol, Symbol::Metadata(_)))
        .map(|each| &each.symbol)
        .collect();
    let operands = view.function.operands.iter().zip(view.map.operands.iter());
    let writes: FxHashSet<_> = operands
        .filter(|(operand, _)| operand.reg().is_some_and(RegOperand::is_def))
        .map(|(_, spans)| spans.token.start)
        .collect();

    let wanted = mentions.iter().enumerate().filter(|(_, mention)| is_wanted(mention));
    let occurrence = |(index, mention): (usize, &Mention<'s>)| {
        let owner = match (&mention.symbol, mentions[..index].last()) {
            (Symbol::Global(_), _) => None,
            (symbol @ Symbol::Metadata(_), _) if !own_metadata.contains(symbol) => None,
            (Symbol::IrLocal(_), Some(Mention { symbol: Symbol::Global(function), token, .. }))
                if view.text[..token.start as usize].trim_end().ends_with("blockaddress(") =>
            {
                Some(function.clone())
            }
            _ => Some(Cow::Borrowed(&*view.function.name)),
        };
        let role = match mention.is_declaration {
            true => Role::Declaration,
            false if writes.contains(&mention.token.start) => Role::Write,
            false => Role::Read,
        };
        let (name, token) = (mention.name.shifted(view.offset), mention.token.shifted(view.offset));
        Occurrence { entity: Entity { symbol: mention.symbol.clone(), owner }, name, token, role }
    };
    wanted.map(occurrence).collect()
}

/// With the globals inside IR constants in backticks.
fn all_mentions(view: FunctionView<'_>) -> Vec<Mention<'_>> {
    let mut mentions = view.mentions();
    if view.text[view.map.body].contains('`') {
        let body =
            lines(view.text, view.map.body).flat_map(|line| tokens(view.text, line.content_span()));
        for Span { start, end } in
            body.filter(|token| token.kind == Kind::IrConstant).map(|token| token.span)
        {
            let inside = mentions_in(view.text, Span { start: start + 1, end: end - 1 });
            mentions.extend(inside.filter(|each| matches!(each.symbol, Symbol::Global(_))));
        }
        mentions.order_by_key(|each| each.token.start);
    }
    mentions
}

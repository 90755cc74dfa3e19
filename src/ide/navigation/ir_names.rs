//! The names in the IR module.

use std::borrow::Cow;

use super::occurrences::{Entity, Occurrence, Role};
use crate::ide::ModuleView;
use crate::syntax::ir::lexer::{Kind, Token, tokens};
use crate::syntax::lexer::unquote;
use crate::syntax::mentions::Symbol;

/// In order. A named type is a local that no function owns.
pub(in crate::ide) fn occurrences(view: ModuleView<'_>) -> Vec<Occurrence<'_>> {
    let text = view.text;
    let all: Vec<Token> = tokens(text).collect();
    let spelling = |index: usize| all.get(index).map_or("", |token| &text[token.span]);
    let name_at = |index: usize| unquote(&text[all[index].name()]);
    let mut definitions = view.module.function_spans.iter().peekable();
    let mut header = Header::Outside;
    let mut found = Vec::new();
    for (index, token) in all.iter().enumerate() {
        while definitions.next_if(|(_, span)| span.end <= token.span.start).is_some() {}
        let function = definitions
            .peek()
            .filter(|(_, span)| span.start <= token.span.start)
            .map(|each| &*each.0);
        let is_assigned = spelling(index + 1) == "=";
        let (symbol, owner, declares) = match token.kind {
            Kind::Global => {
                (Symbol::Global(name_at(index)), None, is_assigned || header == Header::BeforeName)
            }
            Kind::Metadata => match text[token.name()].parse() {
                Ok(number) => (Symbol::Metadata(number), None, is_assigned),
                Err(_) => continue,
            },
            Kind::Local if index >= 4 && spelling(index - 4) == "blockaddress" => {
                (Symbol::IrLocal(name_at(index)), Some(name_at(index - 2)), false)
            }
            Kind::Local | Kind::Label => {
                let is_local = |function: &&str| {
                    let summary = view.module.functions.get(*function);
                    summary.is_some_and(|summary| summary.local(&text[token.name()]).is_some())
                };
                let owner = function.filter(is_local);
                let is_label = token.kind == Kind::Label;
                // The fields of metadata look like labels.
                if is_label
                    && (owner.is_none() || matches!(spelling(index.wrapping_sub(1)), "(" | ","))
                {
                    continue;
                }
                let is_argument = matches!(header, Header::Arguments { .. }) && owner.is_some();
                (
                    Symbol::IrLocal(name_at(index)),
                    owner.map(Cow::Borrowed),
                    is_label || is_assigned || is_argument,
                )
            }
            _ => {
                header = header.after(spelling(index));
                continue;
            }
        };
        if header == Header::BeforeName && token.kind == Kind::Global {
            header = Header::Arguments { depth: 0 };
        }
        found.push(Occurrence {
            entity: Entity { symbol, owner },
            name: token.name().shifted(view.offset),
            token: token.span.shifted(view.offset),
            role: if declares { Role::Declaration } else { Role::Read },
        });
    }
    found
}

/// How far into a `define` or `declare` we are.
#[derive(Clone, Copy, PartialEq)]
enum Header {
    Outside,
    BeforeName,
    Arguments { depth: u32 },
}

impl Header {
    fn after(self, spelling: &str) -> Header {
        match (self, spelling) {
            (_, "define" | "declare") => Header::BeforeName,
            (Header::Arguments { depth }, "(") => Header::Arguments { depth: depth + 1 },
            (Header::Arguments { depth: 0 | 1 }, ")") => Header::Outside,
            (Header::Arguments { depth }, ")") => Header::Arguments { depth: depth - 1 },
            _ => self,
        }
    }
}

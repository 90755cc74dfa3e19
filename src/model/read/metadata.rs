//! Metadata: references, and the few nodes that MIR can spell in place.

use super::{Reader, codes};
use crate::model::OperandKind;
use crate::syntax::Change;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::ir::{MetadataKind, Symbol};
use crate::syntax::lexer::Kind;

const MAX_INLINING_DEPTH: usize = 100;

impl<'t> Reader<'t> {
    pub(super) fn metadata_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<OperandKind> {
        if cursor.spelling() == "!DIExpression" {
            return expression(cursor).map(|()| OperandKind::Metadata(None));
        }
        let token = cursor.token;
        self.metadata_reference(cursor)?;
        Ok(OperandKind::Metadata(Some(cursor.number_in(token)?)))
    }

    /// `!N`, and what kind of node it is if that is known.
    pub(super) fn metadata_reference(
        &mut self,
        cursor: &mut Cursor<'t>,
    ) -> Parse<Option<MetadataKind>> {
        if self.function.is_dump && super::dump::skip_unnumbered_metadata(cursor) {
            return Ok(None);
        }
        let token = cursor.expect_kind(Kind::Metadata, "metadata such as `!0`")?;
        let id = cursor.number_in(token)?;
        let globals = self.scope.file.globals_with(Symbol::Metadata(id));
        let kind = globals.metadata.get(&id).copied();
        if kind.is_none() && !self.machine_metadata.contains(&id) && !globals.is_incomplete {
            self.unknown(
                codes::UNDEFINED_IR_NAME,
                token.span,
                format!("`!{id}` is not defined"),
                [],
            );
        }
        Ok(kind)
    }

    pub(super) fn metadata_of_kind(
        &mut self,
        cursor: &mut Cursor<'t>,
        wanted: MetadataKind,
    ) -> Parse<()> {
        self.node_of_kind(cursor, wanted, 0)
    }

    pub(super) fn debug_location(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        self.metadata_of_kind(cursor, MetadataKind::Location)
    }

    fn node_of_kind(
        &mut self,
        cursor: &mut Cursor<'t>,
        wanted: MetadataKind,
        depth: usize,
    ) -> Parse<()> {
        let start = cursor.token.span;
        let kind = match cursor.spelling() {
            "!DIExpression" => expression(cursor).map(|()| Some(MetadataKind::Expression))?,
            "!DILocation" if depth > MAX_INLINING_DEPTH => {
                return error(
                    start,
                    format!("locations are nested more than {MAX_INLINING_DEPTH} deep"),
                );
            }
            "!DILocation" => self.location(cursor, depth).map(|()| Some(MetadataKind::Location))?,
            _ => self.metadata_reference(cursor)?,
        };
        if kind.is_some_and(|kind| kind != wanted) {
            let name = match wanted {
                MetadataKind::Location => "DILocation",
                MetadataKind::Expression => "DIExpression",
                _ => "DILocalVariable",
            };
            self.report(
                codes::INVALID_VALUE,
                start,
                format!("{} is not a `!{name}`", self.quote(start)),
            );
        }
        Ok(())
    }

    fn location(&mut self, cursor: &mut Cursor<'t>, depth: usize) -> Parse<()> {
        let keyword = cursor.bump().span;
        let (mut has_line, mut has_scope) = (false, false);
        cursor.parenthesized(|cursor| {
            cursor.comma_separated(|cursor| {
                let field = cursor.expect_kind(Kind::Word, "a field such as `line`")?.span;
                cursor.expect(b':')?;
                has_line |= &self.text[field] == "line";
                has_scope |= &self.text[field] == "scope";
                match &self.text[field] {
                    "line" | "column" | "atomGroup" | "atomRank" => {
                        cursor.integer::<u64>("an unsigned number").map(drop)
                    }
                    "scope" => match self.metadata_reference(cursor)? {
                        None | Some(MetadataKind::Other) => Ok(()),
                        Some(_) => error(
                            cursor.previous,
                            format!("{} is not a scope", self.quote(cursor.previous)),
                        ),
                    },
                    "inlinedAt" => self.node_of_kind(cursor, MetadataKind::Location, depth + 1),
                    "isImplicitCode" if cursor.eat_word("true") || cursor.eat_word("false") => {
                        Ok(())
                    }
                    "isImplicitCode" => cursor.expected("`true` or `false`"),
                    "irlayers" => {
                        self.require(Change::IrLayersInLocations, field);
                        self.metadata_reference(cursor).map(drop)
                    }
                    _ => error(field, format!("a location has no field {}", self.quote(field))),
                }
            })
        })?;
        if has_line && has_scope {
            Ok(())
        } else {
            error(keyword, "a location needs a `line` and a `scope`")
        }
    }

    /// An entry of `machineMetadataNodes`: `!1 = distinct !{!1, !"name"}`.
    pub(super) fn metadata_definition(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        cursor.expect_kind(Kind::Metadata, "a node's number, such as `!0`")?;
        cursor.expect(b'=')?;
        cursor.eat_word("distinct");
        if cursor.token.kind == Kind::MetadataKeyword
            && self.env().some_release_has(Change::SpecializedMachineMetadata)
        {
            return Ok(());
        }
        cursor.expect(b'!')?;
        cursor.expect(b'{')?;
        if !cursor.at(b'}') {
            cursor.comma_separated(|cursor| match cursor.eat(b'!') {
                true => cursor.expect_kind(Kind::String, "a string or a node's number").map(drop),
                false => self.metadata_reference(cursor).map(drop),
            })?;
        }
        cursor.expect(b'}')
    }
}

fn expression(cursor: &mut Cursor<'_>) -> Parse<()> {
    cursor.bump();
    cursor.parenthesized(|cursor| {
        if cursor.at(b')') {
            return Ok(());
        }
        cursor.comma_separated(|cursor| {
            if ["DW_OP_", "DW_ATE_"].iter().any(|prefix| cursor.word().starts_with(prefix)) {
                cursor.bump();
                return Ok(());
            }
            cursor.integer::<u64>("a `DW_OP_` name or an unsigned number").map(drop)
        })
    })
}

//! Resolves the names of blocks, frame objects and things in the IR module.

use std::fmt::Display;

use super::{Reader, codes};
use crate::base::{Code, LONGEST_NAME, Span};
use crate::model::{BlockId, Fault, Place, Remedy, StackId, Text};
use crate::syntax::cursor::{Cursor, Parse};
use crate::syntax::ir::{Local, Symbol};
use crate::syntax::lexer::{Kind, Token, is_name_byte, unquote};
use crate::syntax::schema::Numbered;
use crate::syntax::{Change, quoted};
use crate::tables::Section;

impl<'t> Reader<'t> {
    /// Like `unknown`, for a name that only the target's tables can judge.
    pub(super) fn unknown_to_target<'c>(
        &mut self,
        code: &'static Code,
        span: Span,
        what: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) {
        self.line_is_broken = true;
        let section = match code {
            _ if code == codes::UNKNOWN_NAME => Some(Section::Names),
            _ if code == codes::UNKNOWN_SUB_REGISTER => Some(Section::Classes),
            _ if code == codes::UNKNOWN_CLASS => Some(Section::Banks),
            _ => None,
        };
        // An import may lack the part of the tables that has the name.
        if self.env().knows_target()
            && section.is_none_or(|section| self.env().target.knows(section))
        {
            let message =
                format!("{} has no {what} {}", self.env().target.name(), self.quote(span));
            self.unknown(code, span, message, candidates);
        }
    }

    pub(super) fn resolve_block(&mut self, number: u32, token: Token) -> Option<BlockId> {
        let Some(&block) = self.blocks.get(&number) else {
            self.undefined(
                codes::UNDEFINED_BLOCK,
                token,
                format!("there is no block `bb.{number}` in this function"),
            );
            return None;
        };
        let name = self.function.blocks[block].name;
        self.check_suffix(token, name, Place::Block(block), codes::UNDEFINED_BLOCK);
        Some(block)
    }

    /// The name after the number in `%bb.1.name` or `%stack.1.name` must be the declared one.
    fn check_suffix(&mut self, token: Token, name: Text, declared: Place, code: &'static Code) {
        let (_, suffix) = token.number_and_name(self.text);
        if suffix.is_empty() {
            return;
        }
        if self.text[suffix].starts_with('"') {
            self.require(Change::QuotedIrNames, token.span);
        }
        let name = &self.function[name];
        if unquote(&self.text[suffix]) == name {
            return;
        }
        let bare = self.quote(Span { end: suffix.start - 1, ..token.span });
        let fault = if name.is_empty() {
            Fault::new(code, suffix, format!("{bare} has no name"))
        } else {
            let fault = Fault::new(code, suffix, format!("{bare} is named {}", quoted(name)));
            let is_offered = name.len() <= LONGEST_NAME && name.bytes().all(is_name_byte);
            fault.fix(
                is_offered
                    .then(|| Remedy::MatchNameAndNumber { token, declared_name: name.into() }),
            )
        };
        self.add(fault.see(declared, "declared here"));
    }

    /// Reports a numbered thing that is not there. Its later uses join the first fault.
    fn undefined(&mut self, code: &'static Code, token: Token, message: impl Display) {
        let spelling =
            &self.text[Span { end: token.number_and_name(self.text).0.end, ..token.span }];
        self.line_is_broken = true;
        self.add_once(spelling, Fault::new(code, token.span, message.to_string()));
    }

    /// The id in a token such as `%const.0`, if the YAML declares it.
    pub(super) fn declared_id(
        &mut self,
        cursor: &mut Cursor<'t>,
        kind: Numbered,
    ) -> Parse<Option<u32>> {
        let token = cursor.bump();
        let id = cursor.number_in(token)?;
        if self.ids.contains_key(&(kind, id)) {
            return Ok(Some(id));
        }
        self.line_is_broken = true;
        if self.function.header_is_resolved {
            let message =
                format!("`{}{id}` is not declared under `{}:`", kind.prefix(), kind.key());
            self.undefined(codes::UNDEFINED_OBJECT, token, message);
        }
        Ok(None)
    }

    pub(super) fn stack_object(&mut self, cursor: &mut Cursor<'t>) -> Parse<Option<StackId>> {
        let token = cursor.token;
        let kind = if token.kind == Kind::StackObject {
            Numbered::StackObject
        } else {
            Numbered::FixedStackObject
        };
        let Some(id) = self.declared_id(cursor, kind)? else { return Ok(None) };
        let object = self.stack_objects[&(kind, id)];
        let suffix = token.number_and_name(self.text).1;
        // A dump names an object only where it is used.
        if self.function.is_dump
            && self.function[self.function.frame.objects[object].name].is_empty()
        {
            self.function.frame.objects[object].name =
                self.function.keep(&unquote(&self.text[suffix]));
        }
        let name = self.function.frame.objects[object].name;
        self.check_suffix(token, name, self.ids[&(kind, id)].into(), codes::UNDEFINED_OBJECT);
        Ok(Some(object))
    }

    pub(super) fn global(&mut self, token: Token) -> Text {
        let name = unquote(&self.text[token.payload()]);
        self.check_global(&name, if name.is_empty() { token.span } else { token.payload() });
        self.function.keep(&name)
    }

    pub(super) fn check_global(&mut self, name: &str, span: Span) {
        let globals = self.scope.file.globals_with(Symbol::Value(name.into()));
        // llc declares, renames and removes intrinsics as it loads the module.
        let may_be_intrinsic = globals.has_intrinsics && name.starts_with("llvm.");
        if !globals.values.contains_key(name) && !globals.is_incomplete && !may_be_intrinsic {
            let message = format!("the IR module has no global {}", quoted(&format!("@{name}")));
            self.unknown(
                codes::UNDEFINED_IR_NAME,
                span,
                message,
                self.scope.file.globals().values.keys().map(|name| &**name),
            );
        }
    }

    /// What `%ir.name` names.
    pub(super) fn ir_value(&mut self, token: Token) -> Option<Local> {
        let ir = self.function.ir.clone()?;
        let local = ir.local(&self.text[token.payload()]);
        if local.is_none() {
            let message = format!("the IR function has no value {}", self.quote(token.span));
            let values =
                ir.named.iter().filter(|local| *local.1 != Local::Block).map(|local| &**local.0);
            let span = if token.payload().is_empty() { token.span } else { token.payload() };
            self.unknown(codes::UNDEFINED_IR_NAME, span, message, values);
        }
        local
    }

    /// `name` is what follows `%ir-block.`, or a block label's number.
    pub(super) fn check_ir_block(&mut self, name: Span, is_label: bool) {
        let Some(ir) = self.function.ir.clone() else { return };
        let spelling = &self.text[name];
        let local =
            if is_label { ir.named.get(&*unquote(spelling)).copied() } else { ir.local(spelling) };
        if local != Some(Local::Block) {
            let message = format!("the IR function has no block {}", self.quote(name));
            let blocks =
                ir.named.iter().filter(|local| *local.1 == Local::Block).map(|local| &**local.0);
            self.unknown(codes::UNDEFINED_IR_NAME, name, message, blocks);
        }
    }
}

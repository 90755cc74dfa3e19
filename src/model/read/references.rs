//! The strings in the YAML that name registers, blocks, stack objects and metadata.

use rustc_hash::FxHashMap;

use super::declarations::number;
use super::keys::PendingReference;
use super::{Reader, codes};
use crate::base::Span;
use crate::model::{BlockId, StackId, VReg};
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::ir::Local;
use crate::syntax::lexer::Kind;
use crate::syntax::schema::Reference;
use crate::syntax::yaml::Node;

/// What a string names, where the model keeps that.
#[derive(Clone, Copy)]
enum Referent {
    Register(VReg),
    Block(BlockId),
    StackObject(StackId),
}

impl<'t> Reader<'t> {
    pub(super) fn references(&mut self, root: Node<'_>, pending: &[PendingReference<'_>]) {
        let mut referents = FxHashMap::default();
        for &PendingReference { reference, node } in pending {
            let result = self.reference(reference, node);
            self.report_syntax(
                result.map(|referent| referents.extend(referent.map(|it| (node.span(), it)))),
            );
        }
        self.keep_referents(root, |node| referents.get(&node.span()).copied());
        self.check_call_sites(root);
        root.items(self.text, "registers").for_each(|item| self.check_allocation(item));
    }

    fn keep_referents(&mut self, root: Node<'_>, referent: impl Fn(Node<'_>) -> Option<Referent>) {
        let text = self.text;
        for item in root.items(text, "liveins") {
            let register = item.get(text, "reg").and_then(|node| self.register_in(node));
            let vreg = match item.get(text, "virtual-reg").and_then(&referent) {
                Some(Referent::Register(vreg)) => Some(vreg),
                _ => None,
            };
            self.function.live_ins.extend(register.map(|register| (register, vreg)));
        }
        for item in
            root.get(text, "jumpTable").into_iter().flat_map(|table| table.items(text, "entries"))
        {
            let blocks = item.items(text, "blocks").filter_map(|node| match referent(node)? {
                Referent::Block(block) => Some(block),
                _ => None,
            });
            self.function
                .jump_tables
                .extend(number(item, text, "id").map(|id| (id, blocks.collect())));
        }
        let protector = root.get(text, "frameInfo").and_then(|it| it.get(text, "stackProtector"));
        if let Some(Referent::StackObject(object)) = protector.and_then(&referent) {
            self.function.frame.stack_protector = Some(object);
        }
    }

    fn reference(&mut self, reference: Reference, node: Node<'_>) -> Parse<Option<Referent>> {
        let span = node.content();
        if span.is_empty() && reference != Reference::ClassOrBank {
            return error(node.label(), "this cannot be empty");
        }
        let mut cursor = Cursor::new(self.text, span);
        let cursor = &mut cursor;
        let mut referent = None;
        match reference {
            // Read with its declaration.
            Reference::ClassOrBank => return Ok(None),
            Reference::Global | Reference::Alloca => {
                let name = node.scalar(self.text).unwrap_or_default();
                if reference == Reference::Global {
                    self.check_global(&name, span)
                } else {
                    self.check_alloca(&name, span)
                }
                return Ok(None);
            }
            Reference::IrConstant => return self.pool_constant(cursor).map(|()| None),
            Reference::MetadataDefinition => {
                return self.metadata_definition(cursor).map(|()| None);
            }
            Reference::PrefetchTarget => return self.prefetch_target(cursor).map(|()| None),
            Reference::FrameIndex => return self.frame_index(cursor).map(|()| None),
            Reference::PhysicalRegister => _ = self.physical_register_only(cursor)?,
            Reference::RegisterOfClass { class, placeholder } => {
                self.register_of_class(cursor, class, placeholder)?
            }
            Reference::AnyRegister if cursor.token.kind == Kind::PhysicalRegister => {
                _ = self.physical_register(cursor.bump())
            }
            Reference::AnyRegister | Reference::NumberedVirtualRegister => {
                let token = cursor.expect_kind(Kind::VirtualRegister, "a register such as `%0`")?;
                let id = cursor.number_in(token)?;
                referent = Some(Referent::Register(self.numbered_vreg(id, token.span)));
            }
            Reference::Block => {
                let token = cursor.expect_kind(Kind::Block, "a block such as `%bb.0`")?;
                referent = self.resolve_block(cursor.number_in(token)?, token).map(Referent::Block);
            }
            Reference::StackObject if cursor.token.kind == Kind::StackObject => {
                referent = self.stack_object(cursor)?.map(Referent::StackObject)
            }
            Reference::StackObject => return cursor.expected("a stack object such as `%stack.0`"),
            Reference::Metadata(kind) => self.metadata_of_kind(cursor, kind)?,
        }
        cursor.expect_end().map(|()| referent)
    }

    fn prefetch_target(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        if !cursor.eat_word("bb_id") {
            return cursor.expected("a block, its clone and a call, such as `bb_id 1, 0, 2`");
        }
        self.block_id(cursor)?;
        cursor.expect(b',')?;
        self.unsigned(cursor, "the index of a call").map(drop)
    }

    /// The keys with which an entry of `registers` records what the register allocator has done.
    fn check_allocation(&mut self, item: Node<'_>) {
        let text = self.text;
        if let Some(origin) = item.get(text, "split-from").map(Node::content)
            && let Some(id) = number::<u32>(item, text, "id")
            && text[origin].strip_prefix('%').is_some_and(|digits| digits.parse() == Ok(id))
        {
            self.report(codes::INVALID_VALUE, origin, "a register cannot be split from itself");
        }
        if let Some(assigned) = item.get(text, "assigned-phys").map(Node::content)
            && &text[assigned] == "$noreg"
        {
            let message = "`assigned-phys` takes a physical register; for none, leave it out";
            self.report(codes::INVALID_VALUE, assigned, message);
        }
    }

    fn register_of_class(
        &mut self,
        cursor: &mut Cursor<'t>,
        class: &str,
        placeholder: &str,
    ) -> Parse<()> {
        let target = self.env().target;
        if let Some(register) = self.physical_register_only(cursor)?
            && target.register_name(register) != placeholder
            && target.class(class).is_some_and(|class| !target.contains(class, register))
        {
            let message =
                format!("{} is not in `{class}`, as this key needs", self.quote(cursor.previous));
            self.report(codes::INVALID_VALUE, cursor.previous, message);
        }
        Ok(())
    }

    /// Unlike an operand, this counts places in the list, whatever their ids.
    fn frame_index(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        if !matches!(cursor.token.kind, Kind::StackObject | Kind::FixedStackObject) {
            return cursor.expected("a stack object such as `%stack.0` or `%fixed-stack.0`");
        }
        let token = cursor.bump();
        let is_fixed = token.kind == Kind::FixedStackObject;
        let count =
            self.function.frame.objects.iter().filter(|object| object.is_fixed == is_fixed).count();
        if cursor.number_in(token)? as usize >= count && self.function.header_is_resolved {
            self.report(
                codes::UNDEFINED_OBJECT,
                token.span,
                format!("{} is not declared", self.quote(token.span)),
            );
        }
        Ok(())
    }

    fn check_alloca(&mut self, name: &str, span: Span) {
        let Some(ir) = self.function.ir.clone() else { return };
        if ir.named.get(name) != Some(&Local::Alloca) {
            let allocas =
                ir.named.iter().filter(|local| *local.1 == Local::Alloca).map(|local| &**local.0);
            let message = format!("the IR function has no alloca named {}", self.quote(span));
            self.unknown(codes::UNDEFINED_IR_NAME, span, message, allocas);
        }
    }
}

//! The strings in the YAML that name registers, blocks, stack objects and metadata.

use super::declarations::number;
use super::keys::PendingReference;
use super::{Reader, codes};
use crate::base::Span;
use crate::model::{BlockId, Fault, Place};
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::ir::Local;
use crate::syntax::lexer::Kind;
use crate::syntax::schema::{Numbered, Reference};
use crate::syntax::yaml::Node;
use crate::target::tables::InstrFlags;

impl<'t> Reader<'t> {
    pub(super) fn references(&mut self, root: Node<'_>, pending: &[PendingReference<'_>]) {
        for &PendingReference { reference, node } in pending {
            let result = self.reference(reference, node);
            self.report_syntax(result);
        }
        let text = self.text;
        let id_in = |node: Node<'_>, prefix: &str| -> Option<u32> {
            text[node.content()].strip_prefix(prefix)?.split('.').next()?.parse().ok()
        };
        for item in root.items(text, "liveins") {
            let Some(register) = item.get(text, "reg").and_then(|node| self.register_in(node))
            else {
                continue;
            };
            let vreg = item
                .get(text, "virtual-reg")
                .and_then(|node| Some(self.numbered_vreg(id_in(node, "%")?, node.content())));
            self.function.live_ins.push((register, vreg));
        }
        for item in
            root.get(text, "jumpTable").into_iter().flat_map(|table| table.items(text, "entries"))
        {
            let blocks = item
                .items(text, "blocks")
                .filter_map(|node| self.blocks.get(&id_in(node, "%bb.")?).copied());
            self.function
                .jump_tables
                .extend(number(item, text, "id").map(|id| (id, blocks.collect())));
        }
        let protector = root
            .get(text, "frameInfo")
            .and_then(|info| id_in(info.get(text, "stackProtector")?, "%stack."));
        self.function.frame.stack_protector =
            protector.and_then(|id| self.stack_objects.get(&(Numbered::StackObject, id)).copied());
        root.items(text, "callSites")
            .chain(root.items(text, "calledGlobals"))
            .for_each(|site| self.call_site(site));
    }

    fn reference(&mut self, reference: Reference, node: Node<'_>) -> Parse<()> {
        let span = node.content();
        if span.is_empty() && reference != Reference::ClassOrBank {
            return error(node.label(), "this cannot be empty");
        }
        let mut cursor = Cursor::new(self.text, span);
        let cursor = &mut cursor;
        match reference {
            // Read with its declaration.
            Reference::ClassOrBank => return Ok(()),
            Reference::Global | Reference::Alloca => {
                let name = node.scalar(self.text).unwrap_or_default();
                if reference == Reference::Global {
                    self.check_global(&name, span)
                } else {
                    self.check_alloca(&name, span)
                }
                return Ok(());
            }
            Reference::IrConstant => return self.pool_constant(cursor),
            Reference::MetadataDefinition => return self.metadata_definition(cursor),
            Reference::FrameIndex => return self.frame_index(cursor),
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
                self.numbered_vreg(id, token.span);
            }
            Reference::Block => {
                let token = cursor.expect_kind(Kind::Block, "a block such as `%bb.0`")?;
                self.resolve_block(cursor.number_in(token)?, token);
            }
            Reference::StackObject if cursor.token.kind == Kind::StackObject => {
                _ = self.stack_object(cursor)?
            }
            Reference::StackObject => return cursor.expected("a stack object such as `%stack.0`"),
            Reference::Metadata(kind) => self.metadata_of_kind(cursor, kind)?,
        }
        cursor.expect_end()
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
        if cursor.number_in(token)? as usize >= count && self.function.header_is_sound {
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

    fn call_site(&mut self, site: Node<'_>) {
        let text = self.text;
        let Some((block, offset)) =
            number::<u32>(site, text, "bb").zip(number::<usize>(site, text, "offset"))
        else {
            return;
        };
        let function = &self.function;
        let span = |key| site.get(text, key).unwrap_or(site).span();
        let fault = match function.blocks.get(block as usize) {
            None => {
                let message = format!(
                    "there is no block at position {block}; the function has {}",
                    function.blocks.len()
                );
                Fault::new(codes::INVALID_CALL_SITE, span("bb"), message)
            }
            Some(_) if !function.instrs_in(BlockId(block)).all(|instr| instr.is_sound()) => return,
            Some(data) => match data.instrs.get(offset) {
                Some(instr) if function.instr(instr).is(InstrFlags::CALL) => return,
                Some(instr) => {
                    let message = format!(
                        "the instruction at offset {offset} is `{}`, not a call",
                        function.instrs[instr].name
                    );
                    Fault::new(codes::INVALID_CALL_SITE, span("offset"), message)
                        .see(Place::Opcode(instr), "this instruction")
                }
                None => {
                    let message =
                        format!("the block has no instruction at offset {offset}, counting from 0");
                    Fault::new(codes::INVALID_CALL_SITE, span("offset"), message)
                        .see(Place::Block(BlockId(block)), "this block")
                }
            },
        };
        self.add(fault);
    }
}

//! Memory operands: `:: (volatile load acquire (s32) from %ir.p + 4, align 2)`.

use super::{Reader, codes};
use crate::model::{MemoryFlags, MemoryOperand, Ordering, Pointee};
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::ir::{Local, MetadataKind};
use crate::syntax::lexer::{Kind, unquote};
use crate::syntax::{Change, Llt, Versions};

impl<'t> Reader<'t> {
    /// What stands between one memory operand's parentheses.
    pub(super) fn memory_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<MemoryOperand> {
        let mut flags = self.memory_flags(cursor)?;
        flags.set(MemoryFlags::LOAD, cursor.eat_word("load"));
        flags.set(MemoryFlags::STORE, cursor.eat_word("store"));
        let preposition =
            match (flags.contains(MemoryFlags::LOAD), flags.contains(MemoryFlags::STORE)) {
                (true, true) => "on",
                (true, false) => "from",
                (false, true) => "into",
                (false, false) => return cursor.expected("`load` or `store`"),
            };
        if cursor.eat_word("syncscope") {
            cursor.parenthesized(|cursor| {
                cursor.expect_kind(Kind::String, "a scope's name in quotes")
            })?;
        }
        // The second is that of a failed compare-and-exchange.
        let (ordering, _) = (ordering(cursor), ordering(cursor));
        let ty = match cursor.token.kind {
            Kind::Integer => Some(Llt::bits_of(
                cursor.unsigned::<u64>("a size")?.saturating_mul(8).try_into().unwrap_or(u32::MAX),
            )),
            Kind::Punctuation(b'(') => {
                Some(cursor.parenthesized(|cursor| self.low_level_type(cursor))?)
            }
            _ if cursor.word() == "unknown-size" => {
                cursor.bump();
                None
            }
            _ => {
                return cursor
                    .expected("a type in parentheses, such as `(s32)`, or `unknown-size`");
            }
        };
        let mut operand = MemoryOperand {
            flags,
            ordering,
            ty,
            pointee: Pointee::Unspecified,
            offset: 0,
            alignment: None,
            address_space: Some(0),
            range_bits: None,
        };
        if cursor.eat_word(preposition) {
            (operand.pointee, operand.address_space) = self.pointee(cursor)?;
            operand.offset = cursor.offset()?;
        } else if cursor.token.kind == Kind::Word {
            return cursor.expected(&format!("`{preposition}`"));
        }
        while cursor.eat(b',') {
            self.memory_attribute(cursor, &mut operand)?;
        }
        Ok(operand)
    }

    fn memory_flags(&mut self, cursor: &mut Cursor<'t>) -> Parse<MemoryFlags> {
        let (mut flags, mut target_flags) = (MemoryFlags::empty(), 0);
        loop {
            let span = cursor.token.span;
            let before = (flags, target_flags);
            if cursor.token.kind == Kind::String {
                let known = self.env().target.memory_flags();
                let name = unquote(cursor.spelling());
                let Some(flag) = known.get(&name) else {
                    let inside = crate::base::Span { start: span.start + 1, end: span.end - 1 };
                    self.unknown_to_target(
                        codes::UNKNOWN_NAME,
                        inside,
                        "memory-operand flag",
                        known.names(),
                    );
                    cursor.bump();
                    continue;
                };
                target_flags |= flag;
            } else if let Some((_, flag)) =
                MemoryFlags::KEYWORDS.iter().find(|keyword| keyword.0 == cursor.word())
            {
                flags |= *flag;
            } else {
                return Ok(flags);
            }
            if before == (flags, target_flags) {
                return error(span, format!("{} is given twice", self.quote(span)));
            }
            cursor.bump();
        }
    }

    /// What is accessed, and in which address space if that is plain.
    fn pointee(&mut self, cursor: &mut Cursor<'t>) -> Parse<(Pointee, Option<u32>)> {
        let token = cursor.token;
        let pointee = match token.kind {
            Kind::StackObject | Kind::FixedStackObject => {
                self.stack_object(cursor)?.map_or(Pointee::Unspecified, Pointee::Stack)
            }
            Kind::Global => Pointee::Global(self.global(cursor.bump())),
            Kind::IrConstant => Pointee::IrConstant(
                self.function.keep(self.text[cursor.bump().span].trim_matches('`')),
            ),
            Kind::IrValue => {
                let pointee =
                    Pointee::IrValue(self.function.keep(&self.text[cursor.bump().payload()]));
                match self.ir_value(token) {
                    Some(Local::Pointer { address_space }) => {
                        return Ok((pointee, Some(address_space)));
                    }
                    Some(Local::NotPointer | Local::Block) => {
                        self.report(
                            codes::INVALID_VALUE,
                            token.span,
                            format!("{} is not a pointer", self.quote(token.span)),
                        );
                    }
                    _ => {}
                }
                pointee
            }
            _ if cursor.eat_word("unknown-address") => return Ok((Pointee::Unspecified, Some(0))),
            _ => Pointee::Pseudo(self.pseudo_pointee(cursor)?),
        };
        Ok((pointee, None))
    }

    fn pseudo_pointee(&mut self, cursor: &mut Cursor<'t>) -> Parse<&'static str> {
        let names = ["stack", "got", "jump-table", "constant-pool", "call-entry", "custom"];
        let Some(name) = names.into_iter().find(|name| cursor.eat_word(name)) else {
            return cursor.expected("what is accessed, such as `%ir.p` or `%stack.0`");
        };
        match (name, cursor.token.kind) {
            ("call-entry", Kind::Global) => _ = self.global(cursor.bump()),
            ("call-entry", _) => {
                _ = cursor.expect_kind(Kind::ExternalSymbol, "a global or an external symbol")?
            }
            ("custom", _) => {
                let keyword = cursor.previous;
                cursor.expect_kind(Kind::String, "a name in quotes")?;
                if self.env().conventions.cannot_read_custom_values && !self.function.is_dump {
                    let message = "llc prints a `custom` value for this target, but crashes when it reads one; write `unknown-address`";
                    self.report(codes::INVALID_VALUE, cursor.since(keyword), message);
                }
            }
            _ => {}
        }
        Ok(name)
    }

    fn memory_attribute(
        &mut self,
        cursor: &mut Cursor<'t>,
        operand: &mut MemoryOperand,
    ) -> Parse<()> {
        let keyword = cursor.spelling();
        let versions = match keyword {
            "align" | "basealign" | "addrspace" | "!tbaa" | "!alias.scope" | "!noalias"
            | "!range" => Versions::ALL,
            "!noalias.addrspace" => Versions::since(Change::NoAliasAddressSpace),
            "!mem.cache_hint" => Versions::since(Change::MemoryCacheHints),
            _ => {
                return cursor
                    .expected("`align`, `basealign`, `addrspace` or metadata such as `!tbaa`");
            }
        };
        self.require_one_of(versions, cursor.bump().span);
        match keyword {
            "addrspace" => operand.address_space = Some(cursor.integer("an address space")?),
            "basealign" => _ = cursor.alignment()?,
            "align" => {
                let alignment = *operand.alignment.insert(cursor.alignment()?);
                if operand.offset as u64 & (alignment - 1) != 0 {
                    let message = format!(
                        "an access at offset {} cannot be aligned to {alignment}; `basealign` aligns its base",
                        operand.offset
                    );
                    return error(cursor.previous, message);
                }
            }
            _ => {
                if let ("!range", Some(MetadataKind::Tuple { first_integer_bits })) =
                    (keyword, self.metadata_reference(cursor)?)
                {
                    operand.range_bits = first_integer_bits;
                }
            }
        }
        Ok(())
    }
}

fn ordering(cursor: &mut Cursor<'_>) -> Option<Ordering> {
    if cursor.token.kind != Kind::Word {
        return None;
    }
    Ordering::KEYWORDS.iter().find(|keyword| cursor.eat_word(keyword.0)).map(|keyword| keyword.1)
}

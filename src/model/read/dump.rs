//! Reads a dump from a log. Its body goes through the same reader as MIR's; this file has its
//! header, and the operands that llc spells differently in a dump.

use super::{Reader, Reading, Scope, codes};
use crate::base::Span;
use crate::model::inline_asm::{EFFECTS, GROUP_KINDS, GroupFlag, MEMORY_CONSTRAINTS};
use crate::model::{
    GenericOpcode, InstrId, OperandKind, OperandSpans, Properties, StackKind, StackObject, Text,
};
use crate::syntax::body::grammar::skip_until;
use crate::syntax::cursor::{Cursor, Parse};
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::log::DumpHeader;
use crate::syntax::schema::Numbered;
use crate::syntax::yaml;
use crate::tables::{self, Mask, PhysReg};

/// `text` is from `Dump::blanked`.
pub(crate) fn read_dump(text: &str, scope: Scope<'_>) -> Reading {
    let header = DumpHeader::parse(text);
    let mut reader = Reader::new(text, scope);
    reader.function.name = header.name.into();
    reader.function.is_dump = true;
    // Most of what MIR's YAML says is not printed, so its absence says nothing.
    reader.function.header_is_resolved = false;
    reader.map.name = Span::of(header.name, text);
    reader.map.yaml = yaml::parse("");
    reader.declare_entries(&header);
    reader.body(header.body, usize::MAX);
    reader.finish_dump(&header);
    reader.into_reading()
}

impl<'t> Reader<'t> {
    fn declare_entries(&mut self, header: &DumpHeader<'t>) {
        for entry in &header.entries {
            self.ids.insert((entry.kind, entry.id), Span::of(entry.label, self.text));
            if !matches!(entry.kind, Numbered::StackObject | Numbered::FixedStackObject) {
                continue;
            }
            let is_variable = entry.value.contains("variable sized");
            let object = StackObject {
                id: entry.id,
                is_fixed: entry.kind == Numbered::FixedStackObject,
                name: Text::default(),
                kind: if is_variable { StackKind::VariableSized } else { StackKind::Default },
                offset: entry.offset().unwrap_or(0),
                size: entry.number("size").unwrap_or(0),
                alignment: entry.number("align").unwrap_or(1),
                stack: entry.number("id").map(|id| self.function.keep(&id.to_string())),
                saved_register: None,
                is_restored: true,
            };
            let id = self.function.frame.objects.push(object);
            self.stack_objects.insert((entry.kind, entry.id), id);
        }
        self.function.frame.may_need_pointer = true;
    }

    fn finish_dump(&mut self, header: &DumpHeader<'t>) {
        let text = self.text;
        for &(physical, copy) in &header.live_ins {
            let register = self.env().target.register(physical.trim_start_matches('$'));
            let token = copy.and_then(|copy| tokens(text, Span::of(copy, text)).next());
            let vreg = token.filter(|token| token.kind == Kind::VirtualRegister);
            let vreg = vreg.and_then(|token| self.vreg(token).ok());
            self.function.live_ins.extend(register.map(|register| (register, vreg)));
        }
        for entry in header.entries.iter().filter(|entry| entry.kind == Numbered::JumpTable) {
            let numbers =
                entry.value.split(' ').filter_map(|it| it.strip_prefix("%bb.")?.parse().ok());
            let blocks = numbers.filter_map(|number| self.blocks.get(&number).copied());
            self.function.jump_tables.push((entry.id, blocks.collect()));
        }
        for id in self.function.instrs.indices() {
            self.share_types(id);
            self.count_asm_groups(id);
        }
        let is_ssa = self.count_defs().is_none() && header.has("IsSSA");
        self.function.properties = Properties {
            tracks_liveness: header.has("TracksLiveness"),
            legalized: header.has("Legalized"),
            banks_selected: header.has("RegBankSelected"),
            selected: header.has("Selected"),
            // llc verifies neither.
            failed_isel: header.has("FailedISel") || header.has("FailsVerification"),
            tracks_debug_values: header.has("TracksDebugUserValues"),
            is_ssa,
            no_phis: header.has("NoPHIs"),
            no_vregs: header.has("NoVRegs"),
            ssa_is_declared: true,
        };
    }

    /// Of the operands that must have one type, a dump gives it only on the first.
    fn share_types(&mut self, id: InstrId) {
        let instr = self.function.instr(id);
        let Some(infos) = instr.desc().filter(|_| instr.is_generic()).map(|it| it.operands())
        else {
            return;
        };
        let untyped = (0..infos.len()).filter(|&index| instr.ty(index).is_none());
        let shared = untyped.filter_map(|index| {
            let kind @ tables::OperandKind::GenericType(_) = infos[index].kind() else {
                return None;
            };
            let first = infos.iter().position(|info| info.kind() == kind)?;
            let vreg = instr.vreg(index).filter(|&it| self.function.vregs[it].is_generic())?;
            Some((vreg, instr.ty(first)?))
        });
        for (vreg, ty) in shared.collect::<Vec<_>>() {
            self.function.vregs[vreg].ty = Some(ty);
        }
    }

    /// A group's flag holds the number of its operands, which a dump shows only by what follows.
    fn count_asm_groups(&mut self, id: InstrId) {
        let instr = self.function.instr(id);
        if !instr.is_inline_asm() {
            return;
        }
        let mut count = 0;
        for operand in instr.operand_ids.iter().rev() {
            let spelling = &self.text[self.map.operands[operand].whole];
            match &mut self.function.operands[operand].kind {
                OperandKind::Immediate(flag) if spelling.starts_with('$') => {
                    // Implicit operands may follow the last group, but a clobber has only one.
                    let own = if spelling.contains("[clobber") { 1 } else { count };
                    *flag = GroupFlag(*flag as u32).with_operand_count(own).0.into();
                    count = 0;
                }
                OperandKind::Metadata(_) => count = 0,
                _ => count += 1,
            }
        }
    }

    /// Reads an operand if only a dump spells it so, and tells whether it did.
    pub(super) fn dump_operand(
        &mut self,
        cursor: &mut Cursor<'t>,
        opcode: GenericOpcode,
        index: usize,
    ) -> Parse<bool> {
        let start = cursor.token.span;
        if cursor.at_asm_group() {
            return self.dump_asm_group(cursor).map(|()| true);
        }
        if index == 0 && matches!(opcode, GenericOpcode::INLINEASM | GenericOpcode::INLINEASM_BR) {
            let kind = self.operand_kind(cursor)?;
            self.push_operand(kind, 0, OperandSpans { whole: start, token: start });
            return self.dump_asm_effects(cursor).map(|()| true);
        }
        let kind = if opcode == GenericOpcode::CFI_INSTRUCTION {
            // A directive may have a label, or be one that MIR cannot spell.
            skip_until(cursor, |cursor, _| {
                let mut ahead = cursor.clone();
                ahead.eat(b',') && ahead.word().starts_with("debug-")
            });
            OperandKind::Cfi
        } else if cursor.looks_at("<regmask") {
            self.listed_mask(cursor)?
        } else if cursor.looks_at("target-flags(<unknown") {
            // Some targets do not name their flags.
            skip_until(cursor, |cursor, _| cursor.at(b','));
            self.line_is_broken = true;
            OperandKind::Unknown
        } else if skip_unnumbered_metadata(cursor) {
            OperandKind::Metadata(None)
        } else {
            return Ok(false);
        };
        let whole = cursor.since(start);
        self.push_operand(kind, 0, OperandSpans { whole, token: whole });
        Ok(true)
    }

    /// `<regmask $x19 $x20 and 3 more...>`, which lists the first registers that are preserved.
    fn listed_mask(&mut self, cursor: &mut Cursor<'t>) -> Parse<OperandKind> {
        let target = self.env().target;
        cursor.expect(b'<')?;
        cursor.bump();
        let mut listed = Vec::new();
        while cursor.token.kind == Kind::PhysicalRegister {
            listed.push(target.register(&self.text[cursor.bump().payload()]));
        }
        let mut unlisted = 0;
        if cursor.eat_word("and") {
            unlisted = cursor.integer::<u32>("a number of registers")? as usize;
            cursor.bump();
        }
        cursor.expect(b'>')?;
        let listed: Option<Vec<PhysReg>> = listed.into_iter().collect();
        let Some(listed) = listed else {
            self.line_is_broken = true;
            return Ok(OperandKind::Unknown);
        };
        let fits = |&mask: &Mask| {
            target.preserved_registers(mask).take(listed.len()).eq(listed.iter().copied())
                && target.preserved_registers(mask).count() == listed.len() + unlisted
        };
        let mut fitting = target.masks().filter(fits);
        let is_same =
            |one, other| target.preserved_registers(one).eq(target.preserved_registers(other));
        Ok(match fitting.next().filter(|&first| fitting.all(|other| is_same(first, other))) {
            Some(mask) => OperandKind::Mask(mask),
            None if unlisted == 0 => {
                self.function.register_lists.push(listed);
                OperandKind::CustomMask(self.function.register_lists.len() as u32 - 1)
            }
            None => {
                // It is never shown, but counts against this version of LLVM.
                self.report(
                    codes::UNKNOWN_NAME,
                    cursor.previous,
                    "no one mask has these registers",
                );
                OperandKind::Unknown
            }
        })
    }

    /// `[sideeffect] [attdialect]`, which follows the text of inline asm with no comma.
    fn dump_asm_effects(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let (start, mut effects) = (cursor.token.span, 0);
        while cursor.spelling() == "[" {
            cursor.bump();
            let effect = EFFECTS.iter().find(|effect| cursor.eat_word(effect.0));
            effects |=
                effect.map_or_else(|| cursor.expected("an effect"), |effect| Ok(effect.1))?;
            cursor.expect_kind(Kind::Unknown, "`]`")?;
        }
        let whole = cursor.since(start);
        self.push_operand(OperandKind::Immediate(effects), 0, OperandSpans { whole, token: whole });
        Ok(())
    }

    /// `$1:[reguse:GR32 tiedto:$0]`
    fn dump_asm_group(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let start = cursor.bump().span;
        cursor.expect(b':')?;
        cursor.expect_kind(Kind::Unknown, "`[`")?;
        let Some(kind) = (1..GROUP_KINDS.len()).find(|&kind| cursor.eat_word(GROUP_KINDS[kind]))
        else {
            return cursor.expected("a kind of operand such as `reguse`");
        };
        let mut flag = GroupFlag::single(kind);
        if cursor.eat(b':') {
            let name = &self.text[cursor.bump().span];
            let class = self.env().target.class(&name.to_ascii_lowercase());
            flag = match MEMORY_CONSTRAINTS.iter().position(|known| *known == name) {
                Some(number) if !flag.kind().starts_with("reg") => {
                    flag.with_memory_constraint(number)
                }
                _ => class.map_or(flag, |class| flag.with_class_id(class.index())),
            };
        }
        if cursor.eat_word("tiedto") {
            cursor.expect(b':')?;
            let group = cursor.expect_kind(Kind::PhysicalRegister, "a group such as `$0`")?;
            flag = GroupFlag::single(kind)
                .with_tied_group(self.text[group.payload()].parse().unwrap_or(0));
        }
        cursor.eat_word("foldable");
        cursor.expect_kind(Kind::Unknown, "`]`")?;
        let (whole, kind) = (cursor.since(start), OperandKind::Immediate(flag.0.into()));
        self.push_operand(kind, 0, OperandSpans { whole, token: whole });
        Ok(())
    }
}

/// Passes a variable that is given by its name, as `!"x"`, or a node that is given by its address,
/// as `<0x55d0c8>`. Tells whether there was one.
pub(super) fn skip_unnumbered_metadata(cursor: &mut Cursor<'_>) -> bool {
    let mut ahead = cursor.clone();
    let is_metadata = match (ahead.bump().kind, ahead.bump().kind) {
        (Kind::Punctuation(b'!'), Kind::String) => true,
        (Kind::Punctuation(b'<'), Kind::Hex) => ahead.eat(b'>'),
        _ => false,
    };
    if is_metadata {
        *cursor = ahead;
    }
    is_metadata
}

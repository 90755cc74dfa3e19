//! Register operands, and the class and type that each mention gives a virtual register.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Reader, codes};
use crate::base::{Severity, Span};
use crate::model::{
    Constraint, Fault, OperandKind, OperandSpans, Reg, RegFlags, RegOperand, Remedy, VReg,
    VirtualRegister,
};
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::{Change, FloatFormat, Llt, Scalar};
use crate::tables::{PhysReg, SubIndex};

#[derive(Default)]
pub(super) struct RegisterNames<'t> {
    /// Small numbers, which nearly all are, index this directly.
    small: Vec<Option<VReg>>,
    large: FxHashMap<u32, VReg>,
    named: FxHashMap<&'t str, VReg>,
    /// Where each register's class and type were first written.
    pub first_written: index_vec::IndexVec<VReg, FirstWritten>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FirstWritten {
    pub class: Span,
    ty: Span,
}

pub(super) fn starts_register(cursor: &Cursor<'_>) -> bool {
    match cursor.token.kind {
        Kind::VirtualRegister | Kind::PhysicalRegister => true,
        Kind::Word => cursor.word() == "_" || flag_named(cursor.word()).is_some(),
        _ => false,
    }
}

fn flag_named(word: &str) -> Option<RegFlags> {
    RegFlags::KEYWORDS.iter().find(|keyword| keyword.0 == word).map(|keyword| keyword.1)
}

impl<'t> Reader<'t> {
    pub(super) fn register_operand(
        &mut self,
        cursor: &mut Cursor<'t>,
        mut flags: RegFlags,
    ) -> Parse<()> {
        let start = cursor.token.span;
        while cursor.token.kind == Kind::Word
            && let Some(flag) = flag_named(cursor.word())
        {
            let span = cursor.bump().span;
            if flags.contains(flag) {
                self.misplaced_flag(span, flag, "says nothing new here");
            }
            flags |= flag;
        }
        let token = cursor.token;
        let reg = match token.kind {
            Kind::VirtualRegister => Reg::Virtual(self.vreg(token)?),
            Kind::PhysicalRegister => self.physical_register(token),
            _ if cursor.word() == "_" => Reg::None,
            _ => return cursor.expected("a register"),
        };
        cursor.bump();
        let mut register = RegOperand { reg, flags, sub: None, tied_def: None };
        let result = self.register_suffixes(cursor, &mut register, token.span);
        let whole = cursor.since(start);
        match (register.is_def(), flags.contains(RegFlags::KILLED), flags.contains(RegFlags::DEAD))
        {
            (true, true, _) => self.misplaced_flag(
                whole,
                RegFlags::KILLED,
                "is for uses; a definition can be `dead`",
            ),
            (false, _, true) => self.misplaced_flag(
                whole,
                RegFlags::DEAD,
                "is for definitions; a use can be `killed`",
            ),
            _ => {}
        }
        self.push_operand(
            OperandKind::Register(register),
            0,
            OperandSpans { whole, token: token.span },
        );
        result
    }

    #[cold]
    fn misplaced_flag(&mut self, span: Span, flag: RegFlags, problem: &str) {
        let keyword = RegFlags::KEYWORDS
            .iter()
            .find(|keyword| keyword.1 == flag)
            .map_or("", |keyword| keyword.0);
        let fault =
            Fault::new(codes::INVALID_REGISTER_FLAG, span, format!("`{keyword}` {problem}"));
        self.add(fault.fix(Remedy::RemoveFlag(self.function.operands.next_idx(), keyword)));
    }

    /// `.sub`, `:class`, and `(type)` or `(tied-def N)`.
    fn register_suffixes(
        &mut self,
        cursor: &mut Cursor<'t>,
        register: &mut RegOperand,
        token: Span,
    ) -> Parse<()> {
        let vreg = register.vreg();
        let only_virtual = |cursor: &Cursor<'_>, what: &str| match vreg {
            Some(vreg) => Ok(vreg),
            None => error(cursor.since(token), format!("only a virtual register can have {what}")),
        };
        if cursor.eat(b'.') {
            let name = cursor.expect_kind(Kind::Word, "a sub-register index")?.span;
            only_virtual(cursor, "a sub-register index")?;
            register.sub = self.sub_index(name);
        }
        if cursor.eat(b':') {
            let name = cursor.expect_kind(Kind::Word, "a class, a bank or `_`")?.span;
            self.constrain(only_virtual(cursor, "a class or bank")?, name);
        }
        if !cursor.eat(b'(') {
            if let Some(vreg) =
                vreg.filter(|&vreg| register.is_def() && self.function.vregs[vreg].is_generic())
            {
                self.missing_type(vreg, cursor.since(token));
            }
            return Ok(());
        }
        if !register.is_def() && cursor.eat_word("tied-def") {
            register.tied_def = Some(cursor.unsigned("an operand index")?);
            return cursor.expect(b')');
        }
        let start = cursor.token.span;
        let ty = self.low_level_type(cursor)?;
        let span = cursor.since(start);
        cursor.expect(b')')?;
        match vreg {
            Some(vreg) => self.give_type(vreg, ty, span),
            None if register.is_def() => _ = only_virtual(cursor, "a type")?,
            None => {
                // llc takes the register's number for a virtual one's, with any result.
                let fault = Fault::new(
                    codes::CONFLICTING_TYPE,
                    span,
                    "only a virtual register can have a type; this one corrupts llc's memory",
                );
                self.add(fault.with_severity(Severity::Warning));
            }
        }
        Ok(())
    }

    #[cold]
    fn missing_type(&mut self, vreg: VReg, span: Span) {
        self.untyped.insert(vreg);
        let message = format!(
            "`{}` is generic, so its definition needs a type such as `(s32)`",
            self.function.vreg_name(vreg)
        );
        let remedy =
            Remedy::AddType(self.function.operands.next_idx(), self.function.vregs[vreg].ty);
        self.add(Fault::new(codes::MISSING_TYPE, span, message).fix(remedy));
    }

    pub(super) fn low_level_type(&mut self, cursor: &mut Cursor<'t>) -> Parse<Llt> {
        let start = cursor.token.span;
        let mut ty = cursor.low_level_type()?;
        match ty.scalar {
            Scalar::Bits => {}
            Scalar::Pointer(space) => {
                ty.scalar_bits =
                    self.env().layout.as_ref().map_or(0, |layout| layout.pointer_bits(space))
            }
            kind => {
                self.require(Change::ExtendedTypes, cursor.since(start));
                // The other targets read `i32` and `f32` as `s32`.
                let keeps_kinds =
                    matches!(self.env().target.name(), "AArch64" | "AMDGPU" | "WebAssembly");
                if !keeps_kinds && kind != Scalar::Float(FloatFormat::Brain) {
                    ty.scalar = Scalar::Bits;
                    self.function.has_merged_type_kinds = true;
                }
            }
        }
        Ok(ty)
    }

    fn give_type(&mut self, vreg: VReg, ty: Llt, span: Span) {
        let register = &mut self.function.vregs[vreg];
        let first = &mut self.registers.first_written[vreg].ty;
        match register.ty {
            None => (register.ty, *first) = (Some(ty), span),
            Some(earlier) if earlier.matches(ty) => register.ty = Some(ty),
            Some(earlier) => {
                let first = *first;
                register.has_conflict = true;
                let message = format!(
                    "`{}` is `{ty}` here, but `{earlier}` earlier",
                    self.function.vreg_name(vreg)
                );
                self.add(
                    Fault::new(codes::CONFLICTING_TYPE, span, message)
                        .see(first, format!("`{earlier}` is written here")),
                );
            }
        }
    }

    /// Gives `vreg` the class or bank named at `span`.
    pub(super) fn constrain(&mut self, vreg: VReg, span: Span) {
        let name = &self.text[span];
        let first = self.registers.first_written[vreg].class;
        if !first.is_empty() && &self.text[first] == name {
            return;
        }
        let target = self.env().target;
        let constraint = match name {
            "_" => Some(Constraint::Generic),
            _ => target
                .class(name)
                .map(Constraint::Class)
                .or_else(|| target.bank(name).map(Constraint::Bank)),
        };
        let Some(constraint) = constraint else {
            if self.function.vregs[vreg].constraint == Constraint::Unknown {
                self.function.vregs[vreg].has_conflict = true;
            }
            if self.env().knows_target() {
                let classes = target.classes().map(|class| target.class_name(class));
                let banks = target.banks().map(|bank| target.bank_name(bank));
                self.unknown_to_target(
                    codes::UNKNOWN_CLASS,
                    span,
                    "class or bank",
                    classes.chain(banks),
                );
            }
            return;
        };
        if first.is_empty() {
            self.function.vregs[vreg].constraint = constraint;
            self.registers.first_written[vreg].class = span;
            return;
        }
        self.function.vregs[vreg].has_conflict = true;
        let message = format!(
            "`{}` is `{name}` here, but {} earlier",
            self.function.vreg_name(vreg),
            self.quote(first)
        );
        self.add(
            Fault::new(codes::CONFLICTING_CLASS, span, message)
                .see(first, format!("{} is written here", self.quote(first))),
        );
    }

    pub(super) fn sub_index(&mut self, name: Span) -> Option<SubIndex> {
        let target = self.env().target;
        let index = target.sub_index(&self.text[name]);
        if index.is_none() {
            let names = target.sub_indices().map(|index| target.sub_index_name(index));
            self.unknown_to_target(codes::UNKNOWN_SUB_REGISTER, name, "sub-register index", names);
        }
        index
    }

    pub(super) fn physical_register(&mut self, token: Token) -> Reg {
        let target = self.env().target;
        match target.register(&self.text[token.payload()]) {
            Some(PhysReg::NONE) => Reg::None,
            Some(register) => Reg::Physical(register),
            None if &self.text[token.span] == "$noreg" => Reg::None,
            None if token.payload().is_empty() => {
                let message = "expected a register's name after `$`; llc takes this for `$noreg`";
                self.add_once(
                    "$",
                    Fault::new(codes::SYNTAX_ERROR, token.span, message)
                        .with_severity(Severity::Warning),
                );
                Reg::None
            }
            None => {
                if self.env().knows_target() {
                    let names = target.registers().map(|register| target.register_name(register));
                    self.unknown_to_target(
                        codes::UNKNOWN_REGISTER,
                        token.payload(),
                        "register",
                        names.chain(["noreg"]),
                    );
                }
                Reg::Unknown
            }
        }
    }

    /// A register in a place where LLVM keeps an `MCRegister`. `$noreg` gives [`PhysReg::NONE`].
    pub(super) fn physical_register_only(
        &mut self,
        cursor: &mut Cursor<'t>,
    ) -> Parse<Option<PhysReg>> {
        if cursor.token.kind == Kind::VirtualRegister {
            let span = cursor.bump().span;
            let message = format!(
                "{} is a virtual register, but only a physical one can stand here",
                self.quote(span)
            );
            self.report(codes::VIRTUAL_REGISTER_AS_PHYSICAL, span, message);
            return Ok(None);
        }
        Ok(
            match self.physical_register(
                cursor.expect_kind(Kind::PhysicalRegister, "a physical register")?,
            ) {
                Reg::Physical(register) => Some(register),
                Reg::None => Some(PhysReg::NONE),
                _ => None,
            },
        )
    }

    pub(super) fn vreg(&mut self, token: Token) -> Parse<VReg> {
        let name = &self.text[token.span];
        if name.as_bytes()[1].is_ascii_digit() {
            return match name[1..].parse() {
                Ok(number) => Ok(self.numbered_vreg(number, token.span)),
                Err(_) => error(token.span, "a register's number must fit in 32 bits"),
            };
        }
        let next = self.function.vregs.next_idx();
        Ok(match self.registers.named.entry(name) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                slot.insert(next);
                self.new_vreg(token.span)
            }
        })
    }

    pub(super) fn numbered_vreg(&mut self, number: u32, mention: Span) -> VReg {
        let next = self.function.vregs.next_idx();
        let RegisterNames { small, large, .. } = &mut self.registers;
        let vreg = if (number as usize) < self.text.len() / 8 {
            if small.len() <= number as usize {
                small.resize(number as usize + 1, None);
            }
            *small[number as usize].get_or_insert(next)
        } else {
            *large.entry(number).or_insert(next)
        };
        if vreg == next { self.new_vreg(mention) } else { vreg }
    }

    /// `mention` is its token, or its number under `registers:`.
    fn new_vreg(&mut self, mention: Span) -> VReg {
        self.map.vregs.push(mention);
        self.registers.first_written.push(FirstWritten::default());
        let name = self
            .function
            .keep("%")
            .to(self.function.keep(self.text[mention].trim_start_matches('%')));
        self.function.vregs.push(VirtualRegister {
            name,
            constraint: Constraint::Unknown,
            ty: None,
            is_tainted: false,
            has_conflict: false,
            first_def: None,
            def_count: 0,
        })
    }
}

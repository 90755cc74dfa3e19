//! Register operands, and the class and type that each mention gives a virtual register.

use super::{Reader, codes};
use crate::base::{Severity, Span};
use crate::model::{
    Constraint, Fault, OperandKind, OperandSpans, Reg, RegFlags, RegOperand, Remedy, VReg,
};
use crate::syntax::body::RegisterSyntax;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::{Change, FloatFormat, Llt, Scalar};
use crate::tables::{PhysReg, SubIndex};

impl<'t> Reader<'t> {
    pub(super) fn register_operand(&mut self, syntax: &RegisterSyntax) -> Parse<()> {
        let RegisterSyntax { whole, flags, name: token, tied_def, .. } = *syntax;
        let reg = match token.kind {
            Kind::VirtualRegister => Reg::Virtual(self.vreg(token)?),
            Kind::PhysicalRegister => self.physical_register(token),
            _ => Reg::None,
        };
        let mut register = RegOperand { reg, flags, sub: None, tied_def };
        let result = self.register_suffixes(syntax, &mut register);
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
    pub(super) fn misplaced_flag(&mut self, span: Span, flag: RegFlags, problem: &str) {
        let keyword = RegFlags::KEYWORDS
            .iter()
            .find(|keyword| keyword.1 == flag)
            .map_or("", |keyword| keyword.0);
        let fault =
            Fault::new(codes::INVALID_REGISTER_FLAG, span, format!("`{keyword}` {problem}"));
        self.add(fault.fix(Remedy::RemoveFlag(self.function.operands.next_idx(), keyword)));
    }

    /// `.sub`, `:class` and `(type)`.
    fn register_suffixes(
        &mut self,
        syntax: &RegisterSyntax,
        register: &mut RegOperand,
    ) -> Parse<()> {
        let (vreg, token) = (register.vreg(), syntax.name.span);
        let only_virtual = |last: Span, what: &str| match vreg {
            Some(vreg) => Ok(vreg),
            None => error(token.to(last), format!("only a virtual register can have {what}")),
        };
        if let Some(name) = syntax.sub_register {
            only_virtual(name, "a sub-register index")?;
            register.sub = self.sub_index(name);
        }
        if let Some(name) = syntax.class {
            self.constrain(only_virtual(name, "a class or bank")?, name);
        }
        let ty = syntax.ty.map(|(ty, span)| (self.resolve_type(ty, span), span));
        if !syntax.is_complete {
            return Ok(());
        }
        let Some((ty, span)) = ty else {
            if let Some(vreg) =
                vreg.filter(|&vreg| register.is_def() && self.function.vregs[vreg].is_generic())
            {
                self.missing_type(vreg, token.to(syntax.whole));
            }
            return Ok(());
        };
        match vreg {
            Some(vreg) => self.give_type(vreg, ty, span),
            None if register.is_def()
                || self.env().chosen_release_has(Change::PhysicalRegistersUntyped) =>
            {
                only_virtual(syntax.whole, "a type")?;
            }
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
        if self.function.is_dump {
            return;
        }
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
        let ty = cursor.low_level_type()?;
        Ok(self.resolve_type(ty, cursor.since(start)))
    }

    /// Adds what only the target knows to the type that is written at `span`.
    fn resolve_type(&mut self, mut ty: Llt, span: Span) -> Llt {
        match ty.scalar {
            Scalar::Bits => {}
            Scalar::Pointer(space) => {
                ty.scalar_bits =
                    self.env().layout.as_ref().map_or(0, |layout| layout.pointer_bits(space))
            }
            kind => {
                self.require(Change::ExtendedTypes, span);
                if !self.env().conventions.keeps_type_kinds
                    && kind != Scalar::Float(FloatFormat::Brain)
                {
                    ty.scalar = Scalar::Bits;
                    self.merged_types += 1;
                }
            }
        }
        ty
    }

    fn give_type(&mut self, vreg: VReg, ty: Llt, span: Span) {
        let register = &mut self.function.vregs[vreg];
        let first = &mut self.registers.first_written[vreg].ty;
        match register.ty {
            None => (register.ty, *first) = (Some(ty), span),
            Some(earlier) if earlier == ty => {}
            // The last spelling counts, which a copy of some blocks could not tell.
            Some(earlier) if earlier.matches(ty) => (register.ty, self.trail) = (Some(ty), None),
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
}

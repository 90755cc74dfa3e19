//! The flags of inline asm, as numbers with comments or, since `SymbolicInlineAsm`, as words.

use super::{Reader, codes};
use crate::base::Span;
use crate::model::inline_asm::{EFFECTS, GROUP_KINDS, GroupFlag, MEMORY_CONSTRAINTS};
use crate::model::{Fault, OperandKind, Remedy};
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::Kind;
use crate::syntax::{Change, Versions};

impl<'t> Reader<'t> {
    pub(super) fn inline_asm_operand(
        &mut self,
        cursor: &mut Cursor<'t>,
        index: usize,
    ) -> Parse<OperandKind> {
        let start = cursor.token.span;
        let word = cursor.word();
        let effect =
            |word: &str| EFFECTS.iter().find(|effect| effect.0 == word).map(|effect| effect.1);
        let value = if index == 1 && effect(word).is_some() {
            let mut effects = 0;
            while let Some(bit) = effect(cursor.word()) {
                effects |= bit;
                cursor.bump();
            }
            effects
        } else if let Some(kind) =
            GROUP_KINDS.iter().position(|kind| index > 1 && !word.is_empty() && *kind == word)
        {
            cursor.bump();
            self.symbolic_group(cursor, GroupFlag::single(kind))?.0.into()
        } else {
            let kind = self.operand_kind(cursor)?;
            match kind {
                OperandKind::Immediate(flag) => {
                    self.check_class_comment(GroupFlag(flag as u32), start, cursor.token.span.start)
                }
                OperandKind::Integer { .. } | OperandKind::Mask(_) | OperandKind::CustomMask(_) => {
                    let what = format!("{} in inline asm", self.quote(start));
                    self.require_for(Versions::before(Change::SymbolicInlineAsm), start, &what);
                }
                _ => {}
            }
            return Ok(kind);
        };
        self.require(Change::SymbolicInlineAsm, cursor.since(start));
        Ok(OperandKind::Immediate(value))
    }

    /// Reads what follows the group's kind.
    fn symbolic_group(&mut self, cursor: &mut Cursor<'t>, flag: GroupFlag) -> Parse<GroupFlag> {
        if flag.kind() == "func" {
            return error(
                cursor.previous,
                "llc cannot read `func`; give this group's flag as a number",
            );
        }
        if cursor.eat_word("tiedto") {
            cursor.expect(b':')?;
            let token = cursor.expect_kind(Kind::PhysicalRegister, "a group such as `$0`")?;
            let Ok(group) = self.text[token.payload()].parse::<u32>() else {
                return error(token.span, "expected a group such as `$0`");
            };
            return Ok(flag.with_tied_group(group as u16 & 0x7FFF));
        }
        if !cursor.eat(b':') {
            return match flag.kind() {
                "mem" => error(cursor.previous, "`mem` needs a constraint, as in `mem:m`"),
                _ => Ok(flag),
            };
        }
        let span = cursor.expect_kind(Kind::Word, "a class or a constraint")?.span;
        let (name, target) = (&self.text[span], self.env().target);
        if flag.kind() == "mem" {
            if let Some(number) = MEMORY_CONSTRAINTS.iter().position(|known| *known == name) {
                return Ok(flag.with_memory_constraint(number));
            }
            let known = MEMORY_CONSTRAINTS[1..].join(", ");
            let message = format!("{} is not a memory constraint ({known})", self.quote(span));
            self.report(codes::UNKNOWN_NAME, span, message);
        } else if flag.kind().starts_with("reg") {
            if let Some(class) = target.class(&name.to_ascii_lowercase()) {
                return Ok(flag.with_class_id(class.index()));
            }
            let names = target.classes().map(|class| target.class_original_name(class));
            self.unknown_to_target(codes::UNKNOWN_CLASS, span, "class", names);
        }
        Ok(flag)
    }

    /// llc ignores the comment in `2359306 /* regdef:GR32 */`, and class numbers shift whenever a
    /// target gains a class, so the two drift apart.
    fn check_class_comment(&mut self, flag: GroupFlag, number: Span, next_token: u32) {
        let target = self.env().target;
        let comment =
            self.text[Span { start: number.end, end: next_token }].trim_matches([' ', '/', '*']);
        let Some((kind, name)) = comment.split_once(':').filter(|(kind, _)| *kind == flag.kind())
        else {
            return;
        };
        let Some((named, id)) = target.class(&name.to_ascii_lowercase()).zip(flag.class_id())
        else {
            return;
        };
        if named.index() == id || self.env().version() != self.env().llvm.version() {
            return;
        }
        let meant = match target.class_by_id(id) {
            Some(class) => format!("`{kind}:{}`", target.class_original_name(class)),
            None => "no class".into(),
        };
        let right = GroupFlag(flag.0 & !(0x3FFF << 16)).with_class_id(named.index()).0;
        let message = format!(
            "in LLVM {} this number means {meant}; `{comment}` is {right}",
            self.env().version()
        );
        self.add_harmless(
            Fault::new(codes::INLINE_ASM_CLASS, number, message)
                .fix(Remedy::Guess(right.to_string())),
        );
    }
}

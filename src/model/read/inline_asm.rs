//! The flags of inline asm, as numbers with comments or, since `SymbolicInlineAsm`, as words.

use super::{Reader, codes};
use crate::base::Span;
use crate::model::inline_asm::{EFFECTS, GROUP_KINDS, GroupFlag};
use crate::model::{Fault, OperandKind, Remedy};
use crate::syntax::Change;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::Kind;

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
            GROUP_KINDS.iter().position(|kind| !word.is_empty() && *kind == word)
        {
            cursor.bump();
            self.symbolic_group(cursor, GroupFlag::single(kind))?.0.into()
        } else {
            let kind = self.operand_kind(cursor)?;
            if let OperandKind::Immediate(flag) = kind {
                self.check_class_comment(GroupFlag(flag as u32), start, cursor.token.span.start);
            }
            return Ok(kind);
        };
        self.require(Change::SymbolicInlineAsm, cursor.since(start));
        Ok(OperandKind::Immediate(value))
    }

    fn symbolic_group(&mut self, cursor: &mut Cursor<'t>, mut flag: GroupFlag) -> Parse<GroupFlag> {
        if cursor.eat(b':') {
            let name = cursor.expect_kind(Kind::Word, "a class or a constraint")?.span;
            let target = self.env().target;
            match target.class(&self.text[name].to_ascii_lowercase()) {
                _ if !flag.kind().starts_with("reg") => {}
                Some(class) => flag = flag.with_class_id(class.index()),
                None => {
                    let names = target.classes().map(|class| target.class_original_name(class));
                    self.unknown_to_target(codes::UNKNOWN_CLASS, name, "class", names);
                }
            }
        }
        if cursor.eat_word("tiedto") {
            cursor.expect(b':')?;
            let token = cursor.expect_kind(Kind::PhysicalRegister, "a group such as `$0`")?;
            let Ok(group) = self.text[token.payload()].parse::<u16>() else {
                return error(token.span, "expected a group such as `$0`");
            };
            flag = GroupFlag(flag.0 & 0xFFFF).with_tied_group(group & 0x7FFF);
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
                .fix(Remedy::Respell(right.to_string())),
        );
    }
}

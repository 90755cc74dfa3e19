//! The operand of a `CFI_INSTRUCTION`.

use super::{Reader, codes};
use crate::base::Span;
use crate::syntax::cursor::{Cursor, Parse};
use crate::syntax::lexer::Kind;
use crate::syntax::{Dialect, Versions};

#[derive(Clone, Copy)]
enum Argument {
    Register,
    Offset,
    Unsigned,
    Byte,
    SymbolOrOffset,
}

use Argument::{Byte, Offset, Register, SymbolOrOffset, Unsigned};

/// A directive's name, its arguments, any arguments that may then repeat, and its first version.
type Directive = (&'static str, &'static [Argument], &'static [Argument], u32);

const DIRECTIVES: &[Directive] = &[
    ("offset", &[Register, Offset], &[], 0),
    ("def_cfa_offset", &[Offset], &[], 0),
    ("def_cfa", &[Register, Offset], &[], 0),
    ("def_cfa_register", &[Register], &[], 0),
    ("rel_offset", &[Register, Offset], &[], 0),
    ("adjust_cfa_offset", &[Offset], &[], 0),
    ("same_value", &[Register], &[], 0),
    ("restore", &[Register], &[], 0),
    ("undefined", &[Register], &[], 0),
    ("register", &[Register, Register], &[], 0),
    ("escape", &[Byte], &[Byte], 0),
    ("remember_state", &[], &[], 0),
    ("restore_state", &[], &[], 0),
    ("window_save", &[], &[], 0),
    ("negate_ra_sign_state", &[], &[], 0),
    ("negate_ra_sign_state_with_pc", &[], &[], 20),
    ("llvm_def_aspace_cfa", &[Register, Offset, Unsigned], &[], 0),
    ("llvm_register_pair", &[Register, Register, Unsigned, Register, Unsigned], &[], 23),
    (
        "llvm_vector_registers",
        &[Register, Register, Unsigned, Unsigned],
        &[Register, Unsigned, Unsigned],
        23,
    ),
    ("llvm_vector_offset", &[Register, Unsigned, Register, Unsigned, Offset], &[], 23),
    ("llvm_vector_register_mask", &[Register, Register, Unsigned, Register, Unsigned], &[], 23),
    ("llvm_set_ra_state", &[Unsigned, SymbolOrOffset], &[], 23),
];

pub(crate) fn cfi_directives(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    DIRECTIVES.iter().filter(move |each| each.3 <= dialect.version).map(|each| each.0)
}

impl<'t> Reader<'t> {
    /// Reads the arguments of the directive at `name`, or tells that there is no such directive.
    pub(super) fn cfi(&mut self, name: Span, cursor: &mut Cursor<'t>) -> Parse<bool> {
        let Some(&(_, arguments, repeated, since)) =
            DIRECTIVES.iter().find(|each| each.0 == &self.text[name])
        else {
            return Ok(false);
        };
        self.require(Versions::since(since), name);
        self.cfi_arguments(cursor, arguments)?;
        while !repeated.is_empty() && cursor.eat(b',') {
            self.cfi_arguments(cursor, repeated)?;
        }
        Ok(true)
    }

    fn cfi_arguments(&mut self, cursor: &mut Cursor<'t>, arguments: &[Argument]) -> Parse<()> {
        for (index, argument) in arguments.iter().enumerate() {
            if index > 0 {
                cursor.expect(b',')?;
            }
            match argument {
                Register => self.dwarf_register(cursor)?,
                SymbolOrOffset if cursor.token.kind == Kind::McSymbol => _ = cursor.bump(),
                // LLVM measures a positive literal without a sign bit.
                Offset | SymbolOrOffset if cursor.spelling().starts_with('-') => {
                    _ = cursor.integer::<i32>("a 32-bit offset")?
                }
                Offset | SymbolOrOffset => _ = cursor.integer::<u32>("a 32-bit offset")?,
                Unsigned => _ = cursor.integer::<u64>("an unsigned number")?,
                Byte if cursor.token.kind == Kind::Hex => _ = cursor.any_integer::<u8>("a byte")?,
                Byte => return cursor.expected("a byte such as `0x0f`"),
            }
        }
        Ok(())
    }

    fn dwarf_register(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let register = self.physical_register_only(cursor)?;
        if self.env().knows_subtarget()
            && register.is_some_and(|register| !self.env().subtarget.has_dwarf_number(register))
        {
            let message = format!(
                "{} has no DWARF number, so CFI cannot name it",
                self.quote(cursor.previous)
            );
            self.report(codes::UNKNOWN_REGISTER, cursor.previous, message);
        }
        Ok(())
    }
}

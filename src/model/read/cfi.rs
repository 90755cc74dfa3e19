//! The operand of a `CFI_INSTRUCTION`.

use super::{Reader, codes};
use crate::base::Span;
use crate::syntax::cursor::{Cursor, Parse};
use crate::syntax::lexer::Kind;
use crate::syntax::{Change, Dialect, Versions};

#[derive(Clone, Copy)]
enum Argument {
    Register,
    Offset,
    Unsigned,
    Byte,
    SymbolOrOffset,
}

use Argument::{Byte, Offset, Register, SymbolOrOffset, Unsigned};

/// A directive's name, its arguments, any arguments that may then repeat, and who has it.
type Directive = (&'static str, &'static [Argument], &'static [Argument], Versions);

const VECTOR_REGISTERS: Versions = Versions::since(Change::CfiVectorRegisters);

const DIRECTIVES: &[Directive] = &[
    ("offset", &[Register, Offset], &[], Versions::ALL),
    ("def_cfa_offset", &[Offset], &[], Versions::ALL),
    ("def_cfa", &[Register, Offset], &[], Versions::ALL),
    ("def_cfa_register", &[Register], &[], Versions::ALL),
    ("rel_offset", &[Register, Offset], &[], Versions::ALL),
    ("adjust_cfa_offset", &[Offset], &[], Versions::ALL),
    ("same_value", &[Register], &[], Versions::ALL),
    ("restore", &[Register], &[], Versions::ALL),
    ("undefined", &[Register], &[], Versions::ALL),
    ("register", &[Register, Register], &[], Versions::ALL),
    ("escape", &[Byte], &[Byte], Versions::ALL),
    ("remember_state", &[], &[], Versions::ALL),
    ("restore_state", &[], &[], Versions::ALL),
    ("window_save", &[], &[], Versions::ALL),
    ("negate_ra_sign_state", &[], &[], Versions::ALL),
    ("negate_ra_sign_state_with_pc", &[], &[], Versions::since(Change::CfiSignStateWithPc)),
    ("llvm_def_aspace_cfa", &[Register, Offset, Unsigned], &[], Versions::ALL),
    (
        "llvm_register_pair",
        &[Register, Register, Unsigned, Register, Unsigned],
        &[],
        VECTOR_REGISTERS,
    ),
    (
        "llvm_vector_registers",
        &[Register, Register, Unsigned, Unsigned],
        &[Register, Unsigned, Unsigned],
        VECTOR_REGISTERS,
    ),
    (
        "llvm_vector_offset",
        &[Register, Unsigned, Register, Unsigned, Offset],
        &[],
        VECTOR_REGISTERS,
    ),
    (
        "llvm_vector_register_mask",
        &[Register, Register, Unsigned, Register, Unsigned],
        &[],
        VECTOR_REGISTERS,
    ),
    ("llvm_set_ra_state", &[Unsigned, SymbolOrOffset], &[], Versions::since(Change::CfiSetRaState)),
];

pub(crate) fn cfi_directives(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    DIRECTIVES.iter().filter(move |each| dialect.chosen_release_accepts(each.3)).map(|each| each.0)
}

impl<'t> Reader<'t> {
    /// Reads the arguments of the directive at `name`, or tells that there is no such directive.
    pub(super) fn cfi(&mut self, name: Span, cursor: &mut Cursor<'t>) -> Parse<bool> {
        let Some(&(_, arguments, repeated, versions)) =
            DIRECTIVES.iter().find(|each| each.0 == &self.text[name])
        else {
            return Ok(false);
        };
        self.require_one_of(versions, name);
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
        let env = self.env_with_options();
        if env.knows_subtarget()
            && register.is_some_and(|register| !env.subtarget.has_dwarf_number(register))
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

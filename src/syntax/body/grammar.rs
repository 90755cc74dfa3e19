//! The grammar of an instruction:
//!
//! ```text
//! [register, ... =] [flag ...] OPCODE [operand, ...] [trailer, ...] [:: (memory operand), ...]
//! ```

use super::keywords::{TRAILERS, instr_flag};
use super::{RegFlags, RegisterSyntax, starts_register};
use crate::base::Span;
use crate::syntax::cursor::{Cursor, Parse, error};
use crate::syntax::lexer::Kind;
use crate::syntax::{SyntaxError, Versions};

/// Takes the parts of an instruction in order. A method with a mutable cursor must pass over its
/// part: what is valid inside it depends on the target's tables, which this layer does not have.
pub(crate) trait InstrVisitor<'t> {
    fn register(&mut self, register: &RegisterSyntax) -> Parse<()>;
    fn repeated_register_flag(&mut self, _span: Span, _flag: RegFlags) {}
    fn equals(&mut self, _span: Span) {}
    fn flag(&mut self, span: Span, versions: Versions);
    /// The cursor is after it.
    fn opcode(&mut self, span: Span, cursor: &Cursor<'t>);
    /// An operand that is not a register.
    fn other_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<()>;
    /// The cursor is after the keyword.
    fn trailer(&mut self, keyword: Span, versions: Versions, cursor: &mut Cursor<'t>) -> Parse<()>;
    fn double_colon(&mut self, _span: Span) {}
    fn memory_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<()>;

    /// Parsing stops if the error is handed back, and otherwise goes on with the next part.
    fn error(&mut self, error: Box<SyntaxError>) -> Parse<()> {
        Err(error)
    }

    /// The whole of a malformed def, operand or memory operand, after its error.
    fn skipped(&mut self, _span: Span) {}
}

/// Reads up to the end of the line or a bundle's `{`.
pub(crate) fn instr<'t>(cursor: &mut Cursor<'t>, visitor: &mut impl InstrVisitor<'t>) -> Parse<()> {
    if starts_register(cursor) {
        defs(cursor, visitor)?;
    }
    let opcode = flags_and_opcode(cursor, visitor)?;
    operands(cursor, visitor)?;
    trailers(cursor, visitor)?;
    if cursor.token.kind == Kind::ColonColon {
        visitor.double_colon(cursor.bump().span);
        memory_operands(cursor, visitor, opcode == "BUNDLE")?;
    }
    Ok(())
}

fn defs<'t>(cursor: &mut Cursor<'t>, visitor: &mut impl InstrVisitor<'t>) -> Parse<()> {
    while starts_register(cursor) {
        let start = cursor.token.span;
        let result = register(cursor, visitor, RegFlags::DEF).and_then(|()| {
            if cursor.at(b',') || cursor.at(b'=') { Ok(()) } else { cursor.expect(b'=') }
        });
        if let Err(error) = result {
            visitor.error(error)?;
            cursor.rewind(start.start);
            skip_until(cursor, |cursor, previous| {
                cursor.at(b',') || cursor.at(b'=') || may_be_opcode(cursor, previous)
            });
            visitor.skipped(cursor.since(start));
        }
        if !cursor.eat(b',') {
            break;
        }
    }
    match cursor.expect(b'=') {
        Ok(()) => visitor.equals(cursor.previous),
        Err(error) => visitor.error(error)?,
    }
    Ok(())
}

fn register<'t>(
    cursor: &mut Cursor<'t>,
    visitor: &mut impl InstrVisitor<'t>,
    mut flags: RegFlags,
) -> Parse<()> {
    let start = cursor.token.span;
    while cursor.token.kind == Kind::Word
        && let Some(flag) = RegFlags::named(cursor.word())
    {
        let span = cursor.bump().span;
        if flags.contains(flag) {
            visitor.repeated_register_flag(span, flag);
        }
        flags |= flag;
    }
    let (register, suffixes) = RegisterSyntax::after_flags(cursor, start, flags)?;
    visitor.register(&register)?;
    suffixes
}

/// Returns the opcode, or "" if there is none.
fn flags_and_opcode<'t>(
    cursor: &mut Cursor<'t>,
    visitor: &mut impl InstrVisitor<'t>,
) -> Parse<&'t str> {
    loop {
        let word = cursor.word();
        let token = match cursor.token.kind {
            Kind::BlockLabel => error(cursor.token.span, "a block label must start its line"),
            _ => cursor.expect_kind(Kind::Word, "an opcode"),
        };
        let span = match token {
            Ok(token) => token.span,
            Err(error) => {
                visitor.error(error)?;
                skip_until(cursor, may_be_opcode);
                if cursor.token.kind == Kind::Word {
                    continue;
                }
                return Ok("");
            }
        };
        // Flags are in lower case, so most opcodes need no search.
        let may_be_flag = word.starts_with(|first: char| first.is_ascii_lowercase());
        match may_be_flag.then(|| instr_flag(word)).flatten() {
            Some(versions) => visitor.flag(span, versions),
            None => {
                visitor.opcode(span, cursor);
                return Ok(word);
            }
        }
    }
}

fn operands<'t>(cursor: &mut Cursor<'t>, visitor: &mut impl InstrVisitor<'t>) -> Parse<()> {
    while !ends_operands(cursor) && trailer_index(cursor).is_none() {
        let start = cursor.token.span;
        let mut result = if starts_register(cursor) && !cursor.at_asm_group() {
            register(cursor, visitor, RegFlags::empty())
        } else {
            visitor.other_operand(cursor)
        };
        if result.is_ok() && !ends_operands(cursor) && !cursor.eat(b',') {
            result = cursor.expected("`,` before the next operand");
        }
        if let Err(error) = result {
            recover_at_comma(cursor, visitor, start, error)?;
        }
    }
    Ok(())
}

fn trailers<'t>(cursor: &mut Cursor<'t>, visitor: &mut impl InstrVisitor<'t>) -> Parse<()> {
    let mut previous = None;
    while let Some(index) = trailer_index(cursor) {
        let span = cursor.bump().span;
        let (keyword, versions) = TRAILERS[index];
        if let Some(previous) = previous.replace(index).filter(|&previous| previous >= index) {
            let message = format!("`{keyword}` cannot come after `{}`", TRAILERS[previous].0);
            visitor.error(Box::new(SyntaxError { span, message }))?;
        }
        visitor.trailer(span, versions, cursor)?;
        // No comma belongs after the last keyword, but a misplaced keyword is the clearer fault.
        let mut after_comma = cursor.clone();
        after_comma.eat(b',');
        if index + 1 < TRAILERS.len() || trailer_index(&after_comma).is_some() {
            *cursor = after_comma;
        }
    }
    Ok(())
}

/// Only a `BUNDLE` can have a brace after its memory operands.
fn memory_operands<'t>(
    cursor: &mut Cursor<'t>,
    visitor: &mut impl InstrVisitor<'t>,
    is_bundle: bool,
) -> Parse<()> {
    while !cursor.at_end() {
        let start = cursor.token.span;
        let mut result = visitor.memory_operand(cursor);
        if result.is_ok() && is_bundle && cursor.at(b'{') {
            break;
        }
        if result.is_ok() && !cursor.at_end() && !cursor.eat(b',') {
            result = cursor.expected("`,` before the next memory operand");
        }
        if let Err(error) = result {
            recover_at_comma(cursor, visitor, start, error)?;
            if ends_operands(cursor) {
                break;
            }
        }
    }
    Ok(())
}

#[cold]
fn recover_at_comma<'t>(
    cursor: &mut Cursor<'t>,
    visitor: &mut impl InstrVisitor<'t>,
    start: Span,
    error: Box<SyntaxError>,
) -> Parse<()> {
    visitor.error(error)?;
    cursor.rewind(start.start);
    skip_until(cursor, |cursor, _| cursor.at(b','));
    visitor.skipped(cursor.since(start));
    cursor.eat(b',');
    Ok(())
}

/// Passes tokens until the operands end, or until `stops` holds outside parentheses. It is given
/// the kind of the token before.
pub(crate) fn skip_until(cursor: &mut Cursor<'_>, stops: impl Fn(&Cursor<'_>, Kind) -> bool) {
    let (mut depth, mut previous) = (0u32, Kind::End);
    while !ends_operands(cursor) && (depth > 0 || !stops(cursor, previous)) {
        previous = cursor.bump().kind;
        match previous {
            Kind::Punctuation(b'(') => depth += 1,
            Kind::Punctuation(b')') => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
}

/// A word that is not part of a register.
fn may_be_opcode(cursor: &Cursor<'_>, previous: Kind) -> bool {
    cursor.token.kind == Kind::Word
        && !matches!(previous, Kind::Punctuation(b':' | b'.'))
        && !starts_register(cursor)
}

fn ends_operands(cursor: &Cursor<'_>) -> bool {
    matches!(cursor.token.kind, Kind::End | Kind::ColonColon | Kind::Punctuation(b'{'))
}

pub(super) fn trailer_index(cursor: &Cursor<'_>) -> Option<usize> {
    let word = Some(cursor.word()).filter(|word| !word.is_empty())?;
    TRAILERS.iter().position(|trailer| trailer.0 == word)
}

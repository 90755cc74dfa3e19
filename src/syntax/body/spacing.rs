//! The blanks that llc prints between the tokens of a line.

use super::{BodyLine, InstrSyntax, Statement};
use crate::base::{Span, TextEdit, apply_edits};
use crate::syntax::lexer::{Kind, Token, tokens};

/// The edits that give `line` llc's spacing after its indentation. Nothing if the line is
/// malformed. A gap that holds a `/* comment */` stays as it is.
pub(crate) fn respace(text: &str, line: Span) -> Option<Vec<TextEdit>> {
    let parsed = BodyLine::parse(text, line);
    let all: Vec<_> = tokens(text, line).collect();
    if parsed.error.is_some() || !is_well_formed(&all) {
        return None;
    }
    let mut edits = Vec::new();
    let mut spacer = Spacer { text, statements: &parsed.statements, openers: Vec::new() };
    for &[before, after] in all.array_windows() {
        let gap = Span { start: before.span.end, end: after.span.start };
        let wanted = spacer.gap(before, after);
        let is_blank = text[gap].bytes().all(|byte| byte == b' ' || byte == b'\t');
        if is_blank && text[gap] != *wanted {
            edits.push(TextEdit::replace(gap, wanted));
        }
        spacer.pass(before, after);
    }
    if let Some(&last) = all.last() {
        let rest = Span { start: last.span.end, ..line };
        let blanks = Span {
            start: rest.start + text[rest].trim_end_matches([' ', '\t']).len() as u32,
            ..rest
        };
        let is_llcs =
            &text[rest] == " " && parsed.instrs().any(|it| spacer.is_bare_directive(it, last));
        // Blanks can be a part of a CHECK line's pattern.
        if parsed.comment.is_none() && !blanks.is_empty() && !is_llcs {
            edits.push(TextEdit::delete(blanks));
        }
    }
    (edits.is_empty() || keeps_tokens(text, line, &edits)).then_some(edits)
}

/// The grammar passes over the inside of an operand, so this looks there.
fn is_well_formed(tokens: &[Token]) -> bool {
    let depth = tokens.iter().try_fold(0usize, |depth, token| match token.kind {
        Kind::Unknown | Kind::Unclosed => None,
        Kind::Punctuation(b'(') => Some(depth + 1),
        Kind::Punctuation(b')') => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

/// Closing a gap can join two tokens into one, as in `%stack .0`.
fn keeps_tokens(text: &str, line: Span, edits: &[TextEdit]) -> bool {
    let within = |edit: &TextEdit| {
        let span = Span { start: edit.span.start - line.start, end: edit.span.end - line.start };
        TextEdit::replace(span, &edit.text)
    };
    let new = apply_edits(&text[line], &edits.iter().map(within).collect::<Vec<_>>());
    let words = tokens(&new, Span::new(0, new.len())).map(|token| &new[token.span.range()]);
    words.eq(tokens(text, line).map(|token| &text[token.span]))
}

struct Spacer<'l> {
    text: &'l str,
    /// From the statement that the gap is in.
    statements: &'l [Statement],
    /// The token before each parenthesis that is open.
    openers: Vec<&'l str>,
}

impl<'l> Spacer<'l> {
    fn pass(&mut self, before: Token, token: Token) {
        match token.kind {
            Kind::Punctuation(b'(') => self.openers.push(&self.text[before.span]),
            Kind::Punctuation(b')') => _ = self.openers.pop(),
            _ => {}
        }
        if self.statements.first().is_some_and(|it| span_of(it).end <= token.span.start) {
            self.statements = &self.statements[1..];
        }
    }

    fn gap(&self, before: Token, after: Token) -> &'static str {
        use Kind::{ColonColon, Integer, Punctuation as Mark, Word};
        let as_written = if before.span.end == after.span.start { "" } else { " " };
        let Some(statement) =
            self.statements.first().filter(|it| after.span.start < span_of(it).end)
        else {
            return " ";
        };
        let instr = if let Statement::Instr(instr) = statement { Some(instr) } else { None };
        match (before.kind, after.kind) {
            (Word, Mark(b',')) if instr.is_some_and(|it| self.is_bare_directive(it, before)) => {
                as_written
            }
            (_, Mark(b',' | b')' | b'>' | b':')) | (Mark(b'(' | b'<' | b'.'), _) => "",
            (Kind::VirtualRegister | Kind::PhysicalRegister, Mark(b'.')) => "",
            (Mark(b','), Word) if instr.is_some_and(|it| self.is_wide_gap(it, before, after)) => {
                "  "
            }
            (Mark(b','), _) if self.openers.last() == Some(&"CustomRegMask") => "",
            (Mark(b',' | b'=') | ColonColon, _) | (_, Mark(b'=') | ColonColon) => " ",
            (Mark(b':'), _) if self.is_list_colon(statement, before) => " ",
            // The colon of a metadata field, as in `line: 1`. The others are a register's.
            (Mark(b':'), _) if !self.openers.is_empty() => " ",
            (Mark(b':'), _) => "",
            (_, Mark(b'(')) => self.before_parenthesis(statement, before),
            (Mark(b'+' | b'-'), Integer) | (Mark(b')'), _) | (_, Mark(b'+' | b'-')) => " ",
            _ => as_written,
        }
    }

    fn before_parenthesis(&self, statement: &Statement, before: Token) -> &'static str {
        let is_spaced = match statement {
            Statement::Label(_) => true,
            // As in `(load (s32) from %stack.0)`.
            Statement::Instr(instr) => {
                instr.double_colon.is_some_and(|colon| colon.end <= before.span.start)
                    && before.kind != Kind::MetadataKeyword
                    && &self.text[before.span] != "syncscope"
            }
            _ => false,
        };
        if is_spaced { " " } else { "" }
    }

    fn is_list_colon(&self, statement: &Statement, colon: Token) -> bool {
        let (Statement::Successors(list) | Statement::LiveIns(list)) = statement else {
            return false;
        };
        list.items.first().is_none_or(|first| colon.span.end <= first.start)
    }

    /// One release prints two blanks before `debug-location` and its like. Where there are, they stay.
    fn is_wide_gap(&self, instr: &InstrSyntax, comma: Token, word: Token) -> bool {
        &self.text[Span { start: comma.span.end, end: word.span.start }] == "  "
            && instr.trailers.iter().any(|trailer| trailer.keyword == word.span)
    }

    /// llc prints a blank after a CFI directive, even one with no operands.
    fn is_bare_directive(&self, instr: &InstrSyntax, word: Token) -> bool {
        instr.opcode.is_some_and(|opcode| &self.text[opcode] == "CFI_INSTRUCTION")
            && instr.operands.first().is_some_and(|operand| operand.whole == word.span)
    }
}

fn span_of(statement: &Statement) -> Span {
    match statement {
        Statement::Label(label) => label.whole,
        Statement::Successors(list) | Statement::LiveIns(list) => list.whole,
        Statement::Instr(instr) => instr.whole,
        Statement::OpenBundle(brace) | Statement::CloseBundle(brace) => *brace,
    }
}

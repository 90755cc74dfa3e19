//! How far an instruction has got at the cursor. It reads tokens only, since the line is half typed.

use crate::base::{Span, line_at};
use crate::ide::FunctionView;
use crate::model::{InstrAttributes, RegFlags};
use crate::syntax::lexer::{Kind, Lexer, Token, tokens};
use crate::syntax::yaml::NodeKind;

#[derive(Default)]
pub(super) struct InstrLine<'t> {
    /// All of them, up to the cursor.
    pub tokens: Vec<Token>,
    /// The first word that can be one. On other lines it is `liveins` or `successors`.
    pub opcode: Option<Span>,
    pub has_equals: bool,
    /// The current operand's place among all, definitions included.
    pub index: usize,
    /// Where in `tokens` the current operand starts.
    pub operand_start: usize,
    /// The token before each parenthesis that is still open.
    pub open: Vec<&'t str>,
    /// It is past the `::`.
    pub is_in_memory: bool,
    /// It ends inside a comment or a string.
    pub is_in_text: bool,
}

impl<'t> InstrLine<'t> {
    /// `span` runs from the start of a line to the cursor.
    pub fn read(text: &'t str, span: Span) -> InstrLine<'t> {
        let mut line =
            InstrLine { opcode: InstrLine::opcode_in(text, span), ..InstrLine::default() };
        let mut lexer = Lexer::new(text, span);
        loop {
            let token = lexer.next_token();
            let is_outside = line.open.is_empty();
            match token.kind {
                Kind::End | Kind::Unclosed => {
                    line.is_in_text = token.span.start < span.end;
                    return line;
                }
                Kind::Punctuation(b'(') => {
                    line.open.push(line.tokens.last().map_or("", |last| &text[last.span]))
                }
                Kind::Punctuation(b')') => drop(line.open.pop()),
                Kind::Punctuation(separator @ (b',' | b'=')) if is_outside => {
                    line.has_equals |= separator == b'=';
                    line.index += 1;
                    line.operand_start = line.tokens.len() + 1;
                }
                Kind::ColonColon => line.is_in_memory = true,
                _ if Some(token.span) == line.opcode => line.operand_start = line.tokens.len() + 1,
                _ => {}
            }
            line.tokens.push(token);
        }
    }

    pub fn opcode_in(text: &str, span: Span) -> Option<Span> {
        let (mut depth, mut previous) = (0, Kind::End);
        let is_flag = |word| {
            RegFlags::KEYWORDS.iter().any(|flag| flag.0 == word)
                || InstrAttributes::KEYWORDS.iter().any(|flag| flag.0 == word)
        };
        let opcode = tokens(text, span).find(|token| {
            depth += i32::from(token.kind == Kind::Punctuation(b'('))
                - i32::from(token.kind == Kind::Punctuation(b')'));
            let is_suffix = matches!(
                std::mem::replace(&mut previous, token.kind),
                Kind::Punctuation(b':' | b'.')
            );
            let word = &text[token.span];
            token.kind == Kind::Word && depth <= 0 && !is_suffix && word != "_" && !is_flag(word)
        });
        opcode.map(|token| token.span)
    }

    /// What has been written of the current operand.
    pub fn operand(&self) -> &[Token] {
        &self.tokens[self.operand_start..]
    }
}

/// Whether `offset`, in the function's text, is where a line of its body can be written.
pub(super) fn is_in_body(view: FunctionView<'_>, offset: u32) -> bool {
    let body = view.map.yaml.root().get(view.text, "body");
    let Some(body) = body.filter(|body| matches!(body.kind(), NodeKind::BlockScalar { .. })) else {
        return false;
    };
    let (line, span) = (line_at(view.text, offset), body.span());
    let is_indented = view.text[line].starts_with([' ', '\t']);
    // The body ends with its last text, but may go on after blank lines.
    let continues = line.start < span.end
        || view.text[Span { start: span.end, end: line.start }].trim().is_empty();
    line.start >= span.start && is_indented && continues
}

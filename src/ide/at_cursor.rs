//! What is under the cursor in a function. Hover, navigation, completion and signature help all
//! ask here.

use super::{FunctionView, Snapshot};
use crate::base::{Span, line_at};
use crate::model::{InstrId, MemoryId};
use crate::syntax::body::{BodyLine, InstrSyntax, Statement};
use crate::syntax::lexer::{Kind, Token, tokens};
use crate::syntax::mentions::{Mention, Symbol, mentions_in};
use crate::syntax::yaml::NodeKind;

/// A cursor in a function. Its offset, and every span that it gives, index `view.text`.
#[derive(Clone, Copy)]
pub(super) struct AtCursor<'s> {
    pub view: FunctionView<'s>,
    pub offset: u32,
}

/// A part of an instruction in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InstrPart {
    Opcode,
    /// By its index in the instruction.
    Operand(usize),
    Memory(MemoryId),
}

impl<'s> AtCursor<'s> {
    /// `offset` is in the file.
    pub fn new(snapshot: &'s Snapshot, offset: u32) -> Option<AtCursor<'s>> {
        let view = snapshot.function_at(offset)?;
        Some(AtCursor { view, offset: offset - view.offset })
    }

    /// Whether a line of the body can be written here.
    pub fn is_in_body(self) -> bool {
        let FunctionView { text, map, .. } = self.view;
        if self.view.function.is_dump {
            return map.body.touches(self.offset);
        }
        let body = map.yaml.root().get(text, "body");
        let Some(body) = body.filter(|body| matches!(body.kind(), NodeKind::BlockScalar { .. }))
        else {
            return false;
        };
        let (line, span) = (self.line(), body.span());
        let is_indented = text[line].starts_with([' ', '\t']);
        // The body ends with its last text, but may go on after blank lines.
        let continues = line.start < span.end
            || text[Span { start: span.end, end: line.start }].trim().is_empty();
        line.start >= span.start && is_indented && continues
    }

    pub fn line(self) -> Span {
        line_at(self.view.text, self.offset)
    }

    pub fn instr(self) -> Option<InstrId> {
        self.view.map.instr_at(self.offset)
    }

    /// The token of the body. Between two, it is the one that is not punctuation, or the second.
    pub fn token(self) -> Option<Token> {
        if !self.view.map.body.touches(self.offset) {
            return None;
        }
        // A `/* comment */` may have begun the instruction on an earlier line.
        let whole = self.instr().map(|instr| self.view.map.instrs[instr].whole);
        tokens(self.view.text, whole.unwrap_or(self.line()))
            .filter(|token| token.span.touches(self.offset))
            .max_by_key(|token| !matches!(token.kind, Kind::Punctuation(_) | Kind::ColonColon))
    }

    /// What is named here, in the YAML or the body. On the last part of `%bb.1.loop` that is the
    /// machine block and then the IR block.
    pub fn names(self) -> Vec<Mention<'s>> {
        let mut names = match self.token() {
            Some(Token { kind: Kind::IrConstant, span }) => {
                let inside = Span { start: span.start + 1, end: span.end - 1 };
                mentions_in(self.view.text, inside).collect()
            }
            Some(token) => mentions_in(self.view.text, token.span).collect(),
            None if self.view.map.body.touches(self.offset) && !self.view.function.is_dump => {
                Vec::new()
            }
            None => self.view.mentions(),
        };
        let has_ir = !self.view.function.is_dump;
        names.retain(|name| {
            name.token.touches(self.offset)
                && (has_ir || !matches!(name.symbol, Symbol::IrLocal(_)))
        });
        names
    }

    /// The part of a resolved instruction that holds [`AtCursor::token`].
    pub fn instr_part(self) -> Option<(InstrId, InstrPart)> {
        let FunctionView { map, function, .. } = self.view;
        let (id, token) = (self.instr()?, self.token()?.span);
        let instr = function.instr(id);
        let holds = |span: Span| span.start <= token.start && token.end <= span.end;
        let memory = || instr.memory_ids.iter().find(|&memory| holds(map.memory_operands[memory]));
        let operand = || instr.operand_ids.iter().position(|it| holds(map.operands[it].whole));
        let part = (holds(map.instrs[id].opcode).then_some(InstrPart::Opcode))
            .or_else(|| memory().map(InstrPart::Memory))
            .or_else(|| operand().map(InstrPart::Operand));
        Some((id, part?))
    }

    /// The instruction on the cursor's line as it is written, however unfinished.
    pub fn written_instr(self) -> InstrSyntax {
        let line = BodyLine::parse(self.view.text, self.line());
        let begun = line.instrs().filter(|instr| instr.whole.start <= self.offset).last();
        begun.or(line.instrs().next()).cloned().unwrap_or_default()
    }

    /// The line up to the cursor. Nothing inside a comment or a string.
    pub fn typed_so_far(self) -> Option<TypedSoFar<'s>> {
        let (text, span) = (self.view.text, Span { end: self.offset, ..self.line() });
        let mut line = BodyLine::parse(text, span);
        let tokens: Vec<_> = tokens(text, span).collect();
        if line.comment.is_some() || tokens.iter().any(|token| token.kind == Kind::Unclosed) {
            return None;
        }
        let statement = match line.statements.pop() {
            None | Some(Statement::OpenBundle(_) | Statement::CloseBundle(_)) => {
                Statement::Instr(InstrSyntax::default())
            }
            Some(statement) => statement,
        };
        Some(TypedSoFar { text, tokens, statement })
    }
}

/// The start of a body line.
pub(super) struct TypedSoFar<'t> {
    text: &'t str,
    pub tokens: Vec<Token>,
    /// The last one. On an empty line it is an empty instruction.
    pub statement: Statement,
}

impl<'t> TypedSoFar<'t> {
    /// The index of the operand that is being typed, counting defs, and its tokens so far.
    pub fn operand(&self) -> (usize, &[Token]) {
        let Statement::Instr(instr) = &self.statement else { return (0, &[]) };
        let count = instr.parts().count();
        match instr.parts().last().filter(|last| !last.is_empty() && last.end == instr.whole.end) {
            Some(last) => {
                let start = self.tokens.partition_point(|token| token.span.start < last.start);
                (count - 1, &self.tokens[start..])
            }
            None => (count, &[]),
        }
    }

    /// The token before each parenthesis that is still open.
    pub fn open_parentheses(&self) -> Vec<&'t str> {
        let (mut open, mut previous) = (Vec::new(), "");
        for token in &self.tokens {
            match token.kind {
                Kind::Punctuation(b'(') => open.push(previous),
                Kind::Punctuation(b')') => _ = open.pop(),
                _ => {}
            }
            previous = &self.text[token.span];
        }
        open
    }
}

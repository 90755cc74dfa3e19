//! A body line as spans, with nothing resolved.

use super::RegisterSyntax;
use super::grammar::{self, InstrVisitor, skip_until, trailer_index};
use crate::base::Span;
use crate::syntax::cursor::{Cursor, Parse};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::{SyntaxError, Versions};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BodyLine {
    /// Usually one, but `bb.0: BUNDLE {` has three.
    pub statements: Vec<Statement>,
    /// From the `;` to the end of the line.
    pub comment: Option<Span>,
    /// The first fault in the line's shape. Inside an operand that is not a register, only the
    /// model finds faults.
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Statement {
    Label(LabelSyntax),
    Successors(ListSyntax),
    LiveIns(ListSyntax),
    Instr(InstrSyntax),
    OpenBundle(Span),
    CloseBundle(Span),
}

/// `bb.1.loop (align 16):`
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LabelSyntax {
    pub whole: Span,
    pub name: Token,
    pub attributes: Vec<Span>,
}

/// `successors: %bb.1(0x40000000), %bb.2` or `liveins: $x0`
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ListSyntax {
    pub whole: Span,
    pub items: Vec<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct InstrSyntax {
    /// Without a comment or a bundle's brace.
    pub whole: Span,
    /// Those before the `=`.
    pub defs: Vec<OperandSyntax>,
    pub equals: Option<Span>,
    pub flags: Vec<Span>,
    pub opcode: Option<Span>,
    /// What the commas separate, as written. So a CFI directive may be several, and implicit
    /// operands may come before explicit ones, unlike in the model.
    pub operands: Vec<OperandSyntax>,
    pub trailers: Vec<TrailerSyntax>,
    pub double_colon: Option<Span>,
    /// With their parentheses.
    pub memory_operands: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OperandSyntax {
    pub whole: Span,
    pub register: Option<RegisterSyntax>,
}

/// `debug-location !12`, or another keyword and value after the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TrailerSyntax {
    pub whole: Span,
    pub keyword: Span,
}

impl BodyLine {
    /// `line` is one of [`super::body_lines`], or the start of one.
    pub fn parse(text: &str, line: Span) -> BodyLine {
        let mut parsed = BodyLine::default();
        let cursor = &mut Cursor::new(text, line);
        if cursor.token.kind == Kind::BlockLabel {
            let label = parsed.label(cursor);
            parsed.statements.push(Statement::Label(label));
        }
        while !cursor.at_end() {
            let statement = match cursor.word() {
                "successors" => Statement::Successors(parsed.list(cursor)),
                "liveins" => Statement::LiveIns(parsed.list(cursor)),
                _ if cursor.eat(b'{') => Statement::OpenBundle(cursor.previous),
                _ if cursor.eat(b'}') => Statement::CloseBundle(cursor.previous),
                _ => Statement::Instr(parsed.instr(cursor)),
            };
            parsed.statements.push(statement);
        }
        let rest = Span { start: cursor.token.span.start, ..line };
        parsed.comment = text[rest].starts_with(';').then_some(rest);
        parsed
    }

    pub fn instrs(&self) -> impl Iterator<Item = &InstrSyntax> {
        self.statements.iter().filter_map(|statement| match statement {
            Statement::Instr(instr) => Some(instr),
            _ => None,
        })
    }

    fn label(&mut self, cursor: &mut Cursor<'_>) -> LabelSyntax {
        let name = cursor.bump();
        let mut attributes = Vec::new();
        let mut result = Ok(());
        if cursor.eat(b'(') {
            attributes = items(cursor, |cursor| cursor.at(b')'));
            result = cursor.expect(b')');
        }
        self.skip_line_if_wrong(result.and_then(|()| cursor.expect(b':')), cursor);
        LabelSyntax { whole: cursor.since(name.span), name, attributes }
    }

    fn list(&mut self, cursor: &mut Cursor<'_>) -> ListSyntax {
        let keyword = cursor.bump().span;
        let colon = cursor.expect(b':');
        let items = items(cursor, |_| false);
        self.skip_line_if_wrong(colon.and_then(|()| cursor.expect_end()), cursor);
        ListSyntax { whole: cursor.since(keyword), items }
    }

    fn instr(&mut self, cursor: &mut Cursor<'_>) -> InstrSyntax {
        let start = cursor.token.span;
        let mut builder = Builder { instr: InstrSyntax::default(), error: &mut self.error };
        let result = grammar::instr(cursor, &mut builder);
        let instr = builder.instr;
        if !cursor.at(b'{') {
            self.skip_line_if_wrong(result.and_then(|()| cursor.expect_end()), cursor);
        }
        InstrSyntax { whole: cursor.since(start), ..instr }
    }

    fn skip_line_if_wrong(&mut self, result: Parse<()>, cursor: &mut Cursor<'_>) {
        if let Err(error) = result {
            self.error.get_or_insert(*error);
            cursor.skip_line();
        }
    }
}

/// What commas separate, up to the end of the line or to where `ends` holds.
fn items(cursor: &mut Cursor<'_>, ends: impl Fn(&Cursor<'_>) -> bool) -> Vec<Span> {
    let mut items = Vec::new();
    loop {
        let start = cursor.token.span;
        skip_until(cursor, |cursor, _| cursor.at(b',') || ends(cursor));
        items.extend(Some(cursor.since(start)).filter(|item| !item.is_empty()));
        if !cursor.eat(b',') {
            return items;
        }
    }
}

impl InstrSyntax {
    /// The first instruction in `span`, such as an instruction's span in the source map.
    pub fn parse(text: &str, span: Span) -> InstrSyntax {
        let mut statements = BodyLine::parse(text, span).statements.into_iter();
        let first = statements.find_map(|statement| match statement {
            Statement::Instr(instr) => Some(instr),
            _ => None,
        });
        first.unwrap_or_default()
    }

    /// Its register operands in the order written, defs included.
    pub fn registers(&self) -> impl Iterator<Item = &RegisterSyntax> {
        self.defs.iter().chain(&self.operands).filter_map(|operand| operand.register.as_ref())
    }

    /// Each def, operand, trailer and memory operand, in the order written.
    pub fn parts(&self) -> impl Iterator<Item = Span> {
        (self.defs.iter().chain(&self.operands).map(|operand| operand.whole))
            .chain(self.trailers.iter().map(|trailer| trailer.whole))
            .chain(self.memory_operands.iter().copied())
    }
}

struct Builder<'e> {
    instr: InstrSyntax,
    error: &'e mut Option<SyntaxError>,
}

impl Builder<'_> {
    fn current_operands(&mut self) -> &mut Vec<OperandSyntax> {
        if self.instr.opcode.is_some() { &mut self.instr.operands } else { &mut self.instr.defs }
    }
}

impl<'t> InstrVisitor<'t> for Builder<'_> {
    fn register(&mut self, register: &RegisterSyntax) -> Parse<()> {
        let operand = OperandSyntax { whole: register.whole, register: Some(*register) };
        self.current_operands().push(operand);
        Ok(())
    }

    fn equals(&mut self, span: Span) {
        self.instr.equals = Some(span);
    }

    fn flag(&mut self, span: Span, _: Versions) {
        self.instr.flags.push(span);
    }

    fn opcode(&mut self, span: Span, _: &Cursor<'t>) {
        self.instr.opcode = Some(span);
    }

    fn other_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        if cursor.at(b',') {
            return cursor.expected("an operand");
        }
        let start = cursor.token.span;
        skip_until(cursor, |cursor, _| cursor.at(b','));
        self.instr.operands.push(OperandSyntax { whole: cursor.since(start), register: None });
        Ok(())
    }

    fn trailer(&mut self, keyword: Span, _: Versions, cursor: &mut Cursor<'t>) -> Parse<()> {
        skip_until(cursor, |cursor, _| cursor.at(b',') || trailer_index(cursor).is_some());
        self.instr.trailers.push(TrailerSyntax { whole: cursor.since(keyword), keyword });
        Ok(())
    }

    fn double_colon(&mut self, span: Span) {
        self.instr.double_colon = Some(span);
    }

    fn memory_operand(&mut self, cursor: &mut Cursor<'t>) -> Parse<()> {
        let start = cursor.token.span;
        cursor.parenthesized(|cursor| {
            skip_until(cursor, |cursor, _| cursor.at(b')'));
            Ok(())
        })?;
        self.instr.memory_operands.push(cursor.since(start));
        Ok(())
    }

    fn error(&mut self, error: Box<SyntaxError>) -> Parse<()> {
        self.error.get_or_insert(*error);
        Ok(())
    }

    /// The start of the part may have been taken already, as `%0` is in `%0:`.
    fn skipped(&mut self, whole: Span) {
        if self.instr.double_colon.is_some() {
            self.instr.memory_operands.pop_if(|last| last.start == whole.start);
            return self.instr.memory_operands.push(whole);
        }
        let operands = self.current_operands();
        let start = operands.pop_if(|last| last.whole.start == whole.start);
        operands.push(OperandSyntax { whole, register: start.and_then(|start| start.register) });
    }
}

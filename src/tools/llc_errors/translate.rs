//! Puts llc's reports in the file's own places and names. llc renumbers blocks and virtual
//! registers while loading, but keeps every instruction in its place.

use rustc_hash::FxHashMap;

use super::outline::{self, Function};
use super::reports::ParserReport;
use crate::base::Span;
use crate::syntax::lines;
use crate::syntax::log::VerifierReport;

pub(crate) struct Fault<'f> {
    pub span: Span,
    pub message: String,
    pub function: Option<&'f Function>,
    /// llc named a line or an instruction, not just a block, a function or the file.
    pub is_exact: bool,
}

/// `part` is the piece of `text` that llc was given.
pub(super) fn parser_fault<'f>(
    report: &ParserReport,
    text: &str,
    part: Span,
    functions: &'f [Function],
) -> Fault<'f> {
    let message = match report.message {
        "" => "this cannot be parsed".to_owned(),
        message => message.to_owned(),
    };
    if let Some(span) = report.position.and_then(|position| word_at(text, part, position)) {
        let function = functions.iter().rfind(|function| function.span.touches(span.start));
        return Fault { span, message, function, is_exact: true };
    }
    let function = functions.iter().find(|function| {
        message.contains(&format!("function '{}'", function.name))
            || message.starts_with(&format!("{} ", function.name))
    });
    let span = function.map_or_else(|| first_line(text, part), |function| function.heading);
    Fault { span, message, function, is_exact: false }
}

pub(crate) fn first_line(text: &str, part: Span) -> Span {
    lines(text, part).next().map_or(Span::empty_at(part.start), |line| line.content_span())
}

fn word_at(text: &str, part: Span, (line, column): (usize, usize)) -> Option<Span> {
    let line = lines(text, part).nth(line.checked_sub(1)?)?;
    let end = line.content_span().end as usize;
    let start =
        text.floor_char_boundary(line.start.saturating_add(column.saturating_sub(1)).min(end));
    let len = text[start..end].find([' ', ',', ':', '(', ')']).unwrap_or(end - start);
    Some(Span::new(start, start + len))
}

/// One function as the file has it and as llc listed it.
pub(super) struct Translation<'a, 'f> {
    text: &'a str,
    function: &'f Function,
    /// For each block and instruction in llc's words, the places that read so.
    places: FxHashMap<(usize, &'a str), Vec<Span>>,
    /// For each of llc's names, its first mention in the file.
    names: FxHashMap<&'a str, Span>,
    /// How often each report has come, so that a repeat goes to the next such instruction.
    seen: FxHashMap<(usize, &'a str, &'a str, Option<usize>), usize>,
}

impl<'a, 'f> Translation<'a, 'f> {
    pub fn new(text: &'a str, function: &'f Function, listing: &[Vec<&'a str>]) -> Self {
        let mut places: FxHashMap<_, Vec<Span>> = FxHashMap::default();
        let mut names = FxHashMap::default();
        for (index, (block, listed)) in function.blocks.iter().zip(listing).enumerate() {
            for (&span, &listed) in block.instructions.iter().zip(listed) {
                let opcode = |instruction| outline::opcode_and_operands(instruction).0;
                if opcode(&text[span]) != opcode(listed) {
                    break;
                }
                places.entry((index, listed)).or_default().push(span);
                for (theirs, ours) in outline::names(listed).zip(outline::names(&text[span])) {
                    names.entry(theirs).or_insert(Span::of(ours, text));
                }
            }
        }
        Translation { text, function, places, names, seen: FxHashMap::default() }
    }

    pub fn fault(&mut self, report: &VerifierReport<'a>) -> Fault<'f> {
        let (function, text) = (self.function, self.text);
        let by_opcode = || function.instruction_like(report.instruction?, text);
        let exact = self.instruction(report).or_else(by_opcode).map(|span| {
            let (opcode, operands) = outline::opcode_and_operands(&self.text[span]);
            let operand = report.operand.and_then(|index| operands.get(index));
            Span::of(operand.unwrap_or(&opcode), self.text)
        });
        let span = exact
            .or_else(|| self.names.get(report.register?).copied())
            .or_else(|| Some(self.function.blocks.get(report.block?)?.label))
            .unwrap_or(self.function.heading);
        let details = report.details.iter().chain(&report.register).map(|part| self.renamed(part));
        let message = details.fold(report.message.to_owned(), |all, part| format!("{all}; {part}"));
        Fault { span, message, function: Some(self.function), is_exact: exact.is_some() }
    }

    fn instruction(&mut self, report: &VerifierReport<'a>) -> Option<Span> {
        let (block, instruction) = (report.block?, report.instruction?);
        let places = self.places.get(&(block, instruction))?;
        let seen =
            self.seen.entry((block, instruction, report.message, report.operand)).or_default();
        *seen += 1;
        places.get(*seen - 1).or(places.last()).copied()
    }

    fn renamed(&self, sentence: &str) -> String {
        let mut result = String::new();
        let mut copied = 0;
        for name in outline::names(sentence) {
            let span = Span::of(name, sentence).range();
            result += &sentence[copied..span.start];
            result += &self.own_name(name).unwrap_or_else(|| name.to_owned());
            copied = span.end;
        }
        result + &sentence[copied..]
    }

    fn own_name(&self, name: &str) -> Option<String> {
        let Some(index) = name.strip_prefix("%bb.") else {
            return Some(self.text[*self.names.get(name)?].to_owned());
        };
        let label = &self.text[self.function.blocks.get(index.parse::<usize>().ok()?)?.label];
        Some(format!("%{}", label.split([' ', ':', '(']).next()?))
    }
}

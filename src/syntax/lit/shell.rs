//! The part of the shell's grammar that RUN lines use: words, pipes, lists and redirections. No
//! crate for shell words gives positions.

use std::ops::Range;

use super::mapped::Mapped;
use crate::base::Span;
use crate::syntax::SyntaxError;

/// A command line. If it has an error, the pipelines are what could be read all the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shell {
    pub pipelines: Vec<Pipeline>,
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pipeline {
    pub runs: Runs,
    /// At least one.
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runs {
    /// It is the first, or follows `;`.
    Always,
    /// It follows `&&`.
    AfterSuccess,
    /// It follows `||`.
    AfterFailure,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Command {
    /// At least one.
    pub words: Vec<Word>,
    /// They apply in this order.
    pub redirections: Vec<Redirection>,
    /// The end of its last word or redirection.
    pub(super) end: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Redirection {
    /// `< path`
    Read(Word),
    /// `> path`, `2> path` or `>> path`. `&> path` is a `Write` and then a `Duplicate`.
    Write { stream: Stream, path: Word, appends: bool },
    /// `2>&1` makes `Error` a duplicate of `Output`.
    Duplicate { stream: Stream, of: Stream },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Output,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Word {
    /// As written, quotes included.
    pub span: Span,
    /// A shell would expand it: it has a variable, a command in backticks or a file pattern.
    pub needs_shell: bool,
    unquoted: Mapped,
}

impl Word {
    /// Without its quotes. Substitutions such as `%s` are still in it.
    pub fn text(&self) -> &str {
        &self.unquoted.text
    }

    /// Where `piece`, which must be a slice of [`Word::text`], was written.
    pub fn span_of(&self, piece: &str) -> Span {
        match self.text() {
            "" => self.span,
            text => self.unquoted.span(Span::of(piece, text).range()),
        }
    }
}

pub(super) fn parse(line: &Mapped) -> Shell {
    let mut parser = Parser { line, at: 0, error: None };
    let (mut pipelines, mut commands) = (Vec::new(), Vec::new());
    let (mut runs, mut awaiting) = (Runs::Always, None);
    loop {
        let command = parser.command();
        let start = parser.at;
        let operator =
            ["||", "&&", "|", ";", "&"].into_iter().find(|operator| parser.eat(operator));
        let place = start..parser.at;
        if !command.words.is_empty() {
            commands.push(command);
        } else if let Some(place) = awaiting.or(operator.map(|_| place.clone())) {
            parser.fail(place, "a command is missing beside this");
        }
        if operator == Some("&") {
            parser.fail(place.clone(), "lit cannot run a command in the background");
        }
        if operator != Some("|") && !commands.is_empty() {
            pipelines.push(Pipeline { runs, commands: std::mem::take(&mut commands) });
        }
        (runs, awaiting) = match operator {
            None => return Shell { pipelines, error: parser.error },
            Some("|") => (runs, Some(place)),
            Some("&&") => (Runs::AfterSuccess, Some(place)),
            Some("||") => (Runs::AfterFailure, Some(place)),
            Some(_) => (Runs::Always, None),
        };
    }
}

struct Parser<'l> {
    line: &'l Mapped,
    at: usize,
    error: Option<SyntaxError>,
}

impl<'l> Parser<'l> {
    fn rest(&self) -> &'l str {
        &self.line.text[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn skip_blanks(&mut self) {
        let rest = self.rest().trim_start();
        self.at = self.line.text.len() - if rest.starts_with('#') { 0 } else { rest.len() };
    }

    fn fail(&mut self, place: Range<usize>, message: &str) {
        let span = self.line.span(place);
        self.error.get_or_insert_with(|| SyntaxError { span, message: message.into() });
    }

    fn command(&mut self) -> Command {
        let mut command = Command { words: Vec::with_capacity(8), ..Command::default() };
        loop {
            self.skip_blanks();
            if !self.redirection(&mut command.redirections) {
                let Some(word) = self.word() else { return command };
                command.words.push(word);
            }
            command.end = self.line.span(self.at..self.at).end;
        }
    }

    /// Tells whether one was next.
    fn redirection(&mut self, redirections: &mut Vec<Redirection>) -> bool {
        const OPERATORS: [&str; 14] = [
            "2>&1", "1>&2", ">&2", "&>>", "&>", ">&", "2>>", "2>", "1>>", "1>", ">>", ">", "0<",
            "<",
        ];
        let start = self.at;
        if !self.rest().starts_with(['0', '1', '2', '&', '<', '>']) {
            return false;
        }
        let Some(operator) = OPERATORS.into_iter().find(|operator| self.eat(operator)) else {
            return false;
        };
        let joined = Redirection::Duplicate { stream: Stream::Error, of: Stream::Output };
        match operator {
            "2>&1" => redirections.push(joined),
            "1>&2" | ">&2" => {
                redirections
                    .push(Redirection::Duplicate { stream: Stream::Output, of: Stream::Error });
            }
            _ => {
                let place = start..self.at;
                self.skip_blanks();
                let Some(path) = self.word() else {
                    self.fail(place, "expected a file name after this");
                    return true;
                };
                let stream = if operator.starts_with('2') { Stream::Error } else { Stream::Output };
                redirections.push(match operator.ends_with('<') {
                    true => Redirection::Read(path),
                    false => Redirection::Write { stream, path, appends: operator.ends_with(">>") },
                });
                redirections.extend(operator.contains('&').then_some(joined));
            }
        }
        true
    }

    fn word(&mut self) -> Option<Word> {
        let start = self.at;
        let mut unquoted = Mapped::default();
        let mut needs_shell = self.rest().starts_with(['(', '~']);
        let mut quote = None;
        while let Some(mut next) = self.rest().chars().next() {
            let ends_word = next.is_whitespace() || matches!(next, '|' | '&' | ';' | '<' | '>');
            if quote.is_none() && ends_word {
                break;
            }
            let plain = self.rest().bytes().take_while(|&byte| is_plain(byte)).count();
            if plain > 0 {
                unquoted.push(self.line, self.at..self.at + plain);
                self.at += plain;
                continue;
            }
            self.at += next.len_utf8();
            let following = self.rest().chars().next();
            match (quote, next, following) {
                (None, '\'' | '"', _) => {
                    quote = Some((next, self.at - 1));
                    continue;
                }
                (Some((open, _)), ..) if next == open => {
                    quote = None;
                    continue;
                }
                (Some(('\'', _)), ..) => {}
                (None, '\\', Some(escaped))
                | (_, '\\', Some(escaped @ ('"' | '\\' | '$' | '`'))) => {
                    next = escaped;
                    self.at += next.len_utf8();
                }
                (_, '`', _) => needs_shell = true,
                (_, '$', Some(name)) => {
                    needs_shell |= name.is_alphanumeric() || "_({?".contains(name)
                }
                // No file's name starts like an option, so `-pass-remarks=.*` stays as it is.
                (None, '*' | '?', _) => needs_shell |= !unquoted.text.starts_with('-'),
                _ => {}
            }
            unquoted.push(self.line, self.at - next.len_utf8()..self.at);
        }
        if let Some((_, open)) = quote {
            self.fail(open..open + 1, "this quote is never closed");
        }
        (self.at > start).then(|| Word {
            span: self.line.span(start..self.at),
            needs_shell,
            unquoted,
        })
    }
}

/// Whether it stands for itself anywhere in a word. Others may too.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'=' | b'_' | b'%' | b'.' | b',' | b'+')
}

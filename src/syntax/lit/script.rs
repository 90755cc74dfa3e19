//! The directives that lit reads. It finds them anywhere in a line, whatever the comment syntax.

use memchr::memmem;

use super::llc::on_one_line;
use super::mapped::Mapped;
use super::{Condition, Shell, conditionals, shell};
use crate::base::{Sorting, Span, line_ends};
use crate::syntax::{Line, SyntaxError, quoted};

/// No more than this is read, before or after `DEFINE:`s are expanded. No real test comes near it.
const MOST_BYTES: usize = 256 << 10;
const MOST_RUN_LINES: usize = 1000;
const MOST_DEFINITIONS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Script {
    pub run_lines: Vec<RunLine>,
    /// The test runs only if all of these hold.
    pub requires: Vec<Condition>,
    /// It does not run if any of these holds.
    pub unsupported: Vec<Condition>,
    /// It is expected to fail if any of these holds.
    pub xfail: Vec<Condition>,
    /// lit refuses a test that has any.
    pub errors: Vec<SyntaxError>,
    /// Where reading stopped, in a script too long to read.
    pub unread: Option<Span>,
}

/// A `RUN:` with its continuations, and with the `DEFINE:`s above it expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunLine {
    /// From the start of the command to the end of its last continuation.
    pub span: Span,
    command: Mapped,
}

impl RunLine {
    /// As it is written, on one line.
    pub fn written(&self, text: &str) -> String {
        on_one_line(&text[self.span])
    }

    /// Its commands, with the `%if` branches that `decide` chooses. It is an error if `decide`
    /// cannot tell.
    pub fn resolve(
        &self,
        mut decide: impl FnMut(&Condition) -> Option<bool>,
    ) -> Result<Shell, SyntaxError> {
        if !self.command.text.contains("%if ") {
            return Ok(shell::parse(&self.command));
        }
        Ok(shell::parse(&conditionals::resolve(&self.command, &mut decide)?))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Run,
    Define,
    Requires,
    Unsupported,
    Xfail,
    End,
}

/// `DEFINE:` finds `REDEFINE:` too. They are read alike, since the name that one redefines may come
/// from lit's configuration.
const KEYWORDS: [(&str, Keyword); 6] = [
    ("RUN:", Keyword::Run),
    ("DEFINE:", Keyword::Define),
    ("REQUIRES:", Keyword::Requires),
    ("UNSUPPORTED:", Keyword::Unsupported),
    ("XFAIL:", Keyword::Xfail),
    ("END.", Keyword::End),
];

/// A directive, joined with its continuations.
struct Statement {
    keyword: Keyword,
    span: Span,
    argument: Mapped,
}

impl Script {
    pub fn parse(text: &str) -> Script {
        let mut script = Script::default();
        let mut definitions = Definitions::default();
        let mut room = MOST_BYTES;
        for Statement { keyword, span, mut argument } in statements(text, &mut script.unread) {
            if argument.text.ends_with('\\') {
                argument.pop();
                let message = "no directive of the same kind continues the line after this `\\`";
                let span = Span { start: span.end - 1, ..span };
                script.errors.push(SyntaxError { span, message: message.into() });
            }
            let conditions = match keyword {
                Keyword::Run => {
                    let has_room = script.run_lines.len() < MOST_RUN_LINES;
                    let Some(command) = definitions.expand(argument, room).filter(|_| has_room)
                    else {
                        script.unread = Some(span);
                        break;
                    };
                    room -= command.text.len();
                    script.run_lines.push(RunLine { span, command });
                    continue;
                }
                Keyword::Define => {
                    script.errors.extend(definitions.add(&argument, span).err());
                    continue;
                }
                Keyword::Requires => &mut script.requires,
                Keyword::Unsupported => &mut script.unsupported,
                Keyword::Xfail => &mut script.xfail,
                Keyword::End => continue,
            };
            for item in argument.text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
                match Condition::parse(item, argument.span(Span::of(item, &argument.text).range()))
                {
                    Ok(condition) => conditions.push(condition),
                    Err(error) => script.errors.push(error),
                }
            }
        }
        script
    }
}

/// Where the last of the words that lit looks for starts.
pub(crate) fn last_keyword(text: &str) -> Option<usize> {
    KEYWORDS.iter().filter_map(|(word, _)| memmem::find_iter(text.as_bytes(), word).last()).max()
}

fn statements(text: &str, unread: &mut Option<Span>) -> Vec<Statement> {
    let mut found: Vec<_> = KEYWORDS
        .iter()
        .flat_map(|&(word, keyword)| {
            let starts = memmem::find_iter(text.as_bytes(), word).take(MOST_BYTES);
            starts.map(move |start| (start + word.len(), keyword))
        })
        .collect();
    found.order_by_key(|&(end, _)| end);
    let mut statements = Vec::<Statement>::new();
    let (mut next_line, mut bytes) = (0, 0);
    let mut line_numbers = LineNumbers { text, offset: 0, line: 1 };
    for (start, keyword) in found {
        if start < next_line {
            continue;
        }
        let line = Line::at(text, start);
        next_line = line.next;
        let written = text[start..line.content_span().end as usize].trim_end();
        let span = Span::of(written.trim_start(), text);
        bytes += written.len() + 1;
        if bytes > MOST_BYTES {
            *unread = Some(span);
            break;
        }
        if keyword == Keyword::End {
            if written.is_empty() {
                break;
            }
            continue;
        }
        let argument = line_numbers.substitute(written);
        // RUN and DEFINE lines form one list, and each kind of condition another.
        let is_command = |keyword| matches!(keyword, Keyword::Run | Keyword::Define);
        let mut recent = statements.iter_mut().rev().take(KEYWORDS.len());
        let previous = recent.find(|each| {
            each.keyword == keyword || (is_command(each.keyword) && is_command(keyword))
        });
        match previous.filter(|each| each.keyword == keyword && each.argument.text.ends_with('\\'))
        {
            Some(previous) => {
                previous.argument.pop();
                if keyword == Keyword::Define {
                    previous.argument.push_generated(" ", previous.span.end - 1);
                }
                previous.argument.append(&argument);
                previous.span = previous.span.to(span);
            }
            None => statements.push(Statement { keyword, span, argument }),
        }
    }
    statements
}

/// Replaces `%(line)`, `%(line+1)` and `%(line-1)`. Lines are counted only as far as one is used.
struct LineNumbers<'t> {
    text: &'t str,
    offset: usize,
    line: usize,
}

impl LineNumbers<'_> {
    fn substitute(&mut self, mut rest: &str) -> Mapped {
        if !rest.contains("%(line") {
            return Mapped::of(rest, self.text);
        }
        let mut result = Mapped::default();
        while let Some((before, after)) = rest.split_once("%(line")
            && let Some((step, after)) = after.split_once(')')
            && let Ok(step) = match &*step.replace(' ', "") {
                "" => Ok(0),
                step => step.parse::<i32>(),
            }
        {
            let at = Span::of(before, self.text).end;
            self.line += line_ends(&self.text[self.offset..at as usize]);
            self.offset = at as usize;
            result.append(&Mapped::of(before, self.text));
            result.push_generated(&(self.line as i64 + i64::from(step)).to_string(), at);
            rest = after;
        }
        result.append(&Mapped::of(rest, self.text));
        result
    }
}

/// Names such as `%{flags}` with their values, oldest first.
#[derive(Default)]
struct Definitions(Vec<(String, Mapped)>);

impl Definitions {
    fn add(&mut self, argument: &Mapped, span: Span) -> Result<(), SyntaxError> {
        let error = |message| SyntaxError { span, message };
        let (name, value) = argument
            .text
            .split_once('=')
            .ok_or_else(|| error("expected `%{name} = value`".into()))?;
        let (name, value) = (name.trim(), argument.slice(value.trim()));
        let inner = name.strip_prefix("%{").and_then(|rest| rest.strip_suffix('}'));
        if !inner.is_some_and(|inner| {
            inner.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
                && inner.chars().all(|next| next.is_ascii_alphanumeric() || "-_:".contains(next))
        }) {
            return Err(error(format!("{} is not a name such as `%{{flags}}`", quoted(name))));
        }
        if let Some((_, old)) = self.0.iter_mut().find(|(known, _)| known == name) {
            *old = value;
        } else if self.0.len() < MOST_DEFINITIONS {
            self.0.push((name.into(), value));
        }
        Ok(())
    }

    /// Newest first and once each, as in lit, so a value can use only the names defined before it.
    /// Gives nothing if the result would be longer than `room`.
    fn expand(&self, mut command: Mapped, room: usize) -> Option<Mapped> {
        for (name, value) in self.0.iter().rev() {
            if !command.text.contains(name) {
                continue;
            }
            let (mut expanded, mut copied) = (Mapped::default(), 0);
            for (at, _) in command.text.match_indices(name) {
                let percents = command.text[..at].bytes().rev().take_while(|&byte| byte == b'%');
                if percents.count() % 2 == 0 {
                    expanded.push(&command, copied..at);
                    expanded.append(value);
                    copied = at + name.len();
                }
                if expanded.text.len() > room {
                    return None;
                }
            }
            expanded.push(&command, copied..command.text.len());
            command = expanded;
        }
        (command.text.len() <= room).then_some(command)
    }
}

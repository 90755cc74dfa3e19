//! FileCheck's directives, as FileCheck finds them, and the variables in their patterns.

use memchr::{memchr_iter, memchr2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Plain,
    Next,
    Same,
    Not,
    Dag,
    Label,
    Empty,
    Count,
}

/// `COUNT` has a number after it, as in `CHECK-COUNT-2`.
pub(crate) const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
    ("EMPTY", Kind::Empty),
];

/// Its strings are slices of the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Check<'t> {
    pub prefix: &'t str,
    pub kind: Kind,
    /// The rest of the line after the colon.
    pub pattern: &'t str,
    /// It has `{LITERAL}`, so its pattern has no variables.
    pub is_literal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variable<'t> {
    /// With the `$` of a global one.
    pub name: &'t str,
    pub is_definition: bool,
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte != b'$' && crate::syntax::lexer::is_register_byte(byte)
}

/// The prefix and kind of a directive's name, such as `GFX9-NEXT`.
pub(crate) fn split_name(name: &str) -> (&str, Kind) {
    let suffixed = name.bytes().rposition(|byte| byte == b'-').and_then(|dash| {
        let (prefix, suffix) = (&name[..dash], &name[dash + 1..]);
        match SUFFIXES.iter().find(|(known, _)| *known == suffix) {
            Some(&(_, kind)) => Some((prefix, kind)),
            None => Some((prefix.strip_suffix("-COUNT")?, Kind::Count))
                .filter(|_| suffix.parse::<u32>().is_ok()),
        }
    });
    suffixed.unwrap_or((name, Kind::Plain))
}

impl<'t> Check<'t> {
    /// The first directive on `line` whose prefix `is_prefix` accepts. It may stand anywhere.
    pub fn find(line: &'t str, is_prefix: impl Fn(&str) -> bool) -> Option<Check<'t>> {
        memchr_iter(b':', line.as_bytes()).find_map(|colon| {
            let without_modifier = line[..colon].strip_suffix("{LITERAL}");
            let before = without_modifier.unwrap_or(&line[..colon]);
            let length = before.bytes().rev().take_while(|&byte| is_name_byte(byte)).count();
            let name = &before[before.len() - length..];
            let (prefix, kind) = match split_name(name) {
                (prefix, kind) if is_prefix(prefix) => (prefix, kind),
                (_, kind) if kind != Kind::Plain && is_prefix(name) => (name, Kind::Plain),
                _ => return None,
            };
            let is_literal = without_modifier.is_some();
            Some(Check { prefix, kind, pattern: &line[colon + 1..], is_literal })
        })
    }

    /// Calls `visit` on each variable, in the order in which FileCheck reads them.
    pub fn visit_variables(self, mut visit: impl FnMut(Variable<'t>)) {
        let mut rest = if self.is_literal { "" } else { self.pattern };
        while let Some(at) = memchr2(b'[', b'{', rest.as_bytes()) {
            rest = &rest[at..];
            if let Some(regex) = rest.strip_prefix("{{") {
                let end = regex.as_bytes().array_windows().position(|pair| pair == b"}}");
                rest = end.map_or("", |end| &regex[end + "}}".len()..]);
            } else if let Some(block) = rest.strip_prefix("[[").filter(|it| !it.starts_with('[')) {
                let length = variable_length(block);
                let Some(end) = end_of_block(block, length) else { return };
                match block[..end].strip_prefix('#') {
                    Some(numeric) => visit_numeric(numeric, &mut visit),
                    None => {
                        let (name, after) = block[..end].split_at(length);
                        if !name.is_empty() && (after.is_empty() || after.starts_with(':')) {
                            visit(Variable { name, is_definition: !after.is_empty() });
                        }
                    }
                }
                rest = &block[end + "]]".len()..];
            } else {
                rest = &rest[1..];
            }
        }
    }
}

/// Where the `]]` is, from `at` on and past any brackets of a regular expression.
fn end_of_block(block: &str, mut at: usize) -> Option<usize> {
    // LLVM's script for updating tests defines every register so.
    const USUAL: &str = ":%[0-9]+";
    at += if block[at..].starts_with(USUAL) { USUAL.len() } else { 0 };
    let (bytes, mut depth) = (block.as_bytes(), 0usize);
    loop {
        match *bytes.get(at)? {
            b']' if depth == 0 => return (bytes.get(at + 1) == Some(&b']')).then_some(at),
            b']' => depth -= 1,
            b'[' => depth += 1,
            b'\\' => at += 1,
            _ => {}
        }
        at += 1;
    }
}

/// The length of the variable's name that `text` starts with, or 0.
pub(crate) fn variable_length(text: &str) -> usize {
    let name = text.strip_prefix('$').unwrap_or(text);
    let length = name.bytes().take_while(|&byte| byte != b'-' && is_name_byte(byte)).count();
    let is_name = length > 0 && !name.as_bytes()[0].is_ascii_digit();
    if is_name { text.len() - name.len() + length } else { 0 }
}

/// `block` is `%format, NAME: expression`, where each part may be missing.
fn visit_numeric<'t>(block: &'t str, visit: &mut impl FnMut(Variable<'t>)) {
    let block = match block.trim_start().starts_with('%') {
        true => block.split_once(',').map_or("", |(_, rest)| rest),
        false => block,
    };
    let (defined, expression) = block.split_once(':').unwrap_or(("", block));
    let is_separator = |next: char| !(next.is_ascii_alphanumeric() || "_$@".contains(next));
    let is_name = |word: &&str| !word.is_empty() && variable_length(word) == word.len();
    for name in expression.split(is_separator).filter(is_name) {
        let after = &expression[crate::base::Span::of(name, expression).end as usize..];
        let is_function = after.trim_start().starts_with('(');
        if !is_function {
            visit(Variable { name, is_definition: false });
        }
    }
    if let Some(name) = Some(defined.trim()).filter(is_name) {
        visit(Variable { name, is_definition: true });
    }
}

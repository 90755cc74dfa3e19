//! The places in the IR module that spell a type. The types stay text until one is needed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Span;
use crate::syntax::ir::Module;
use crate::syntax::ir::lexer::{Kind, Token, tokens};
use crate::syntax::lexer::unquote;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct IrSummary {
    /// The body of each `%name = type`.
    pub(super) named_types: FxHashMap<String, String>,
    /// The text of each global variable, from its type on.
    pub(super) globals: FxHashMap<String, String>,
    /// The first element of each numbered tuple.
    pub(super) metadata: FxHashMap<u32, String>,
    pub(super) functions: FxHashMap<String, IrBody>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct IrBody {
    pub block_count: usize,
    /// The calls to `llvm.spv.assign.type` and `llvm.spv.assign.ptr.type`, in order.
    pub assignments: Vec<Assignment>,
    /// The instructions whose results are assigned a type, in order.
    pub values: Vec<IrValue>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Assignment {
    /// The first argument, with its type, if it is `null`, `undef` or `poison`.
    pub constant: Option<String>,
    /// It starts with the type.
    pub text: String,
    /// If there is one, the value points to that type.
    pub address_space: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct IrValue {
    pub block: usize,
    /// Its opcode, or the intrinsic that it calls.
    pub operation: String,
    /// An index into the assignments.
    pub assignment: usize,
    /// It is unused, or repeats a constant, so llc may have dropped it.
    pub is_redundant: bool,
}

impl IrSummary {
    pub fn new(text: &str, module: &Module) -> IrSummary {
        let mut summary = IrSummary::default();
        let mut outside = 0;
        for (name, span) in &module.function_spans {
            summary.read_definitions(text.get(outside..span.start as usize).unwrap_or_default());
            summary.functions.insert(name.clone(), read_body(&text[*span]));
            outside = span.end as usize;
        }
        summary.read_definitions(&text[outside..]);
        summary
    }

    fn read_definitions(&mut self, text: &str) {
        let all: Vec<_> = tokens(text).collect();
        let is_start = |token: &Token| {
            token.starts_line && matches!(token.kind, Kind::Local | Kind::Global | Kind::Metadata)
        };
        for line in all.chunk_by(|_, next| !next.starts_line) {
            let [first, equals, rest @ ..] = line else { continue };
            if !is_start(first) || equals.kind != Kind::Punctuation(b'=') {
                continue;
            }
            let name = unquote(&text[first.name()]).into_owned();
            let after = |words: &[&str]| {
                let at = rest.iter().position(|token| words.contains(&&text[token.span]))?;
                Some(text[span_of(&rest[at + 1..])?].to_owned())
            };
            match first.kind {
                Kind::Local => self.named_types.extend(Some(name).zip(after(&["type"]))),
                Kind::Global => self.globals.extend(Some(name).zip(after(&["global", "constant"]))),
                _ => self.metadata.extend(name.parse().ok().zip(after(&["{"]))),
            }
        }
    }
}

/// An intrinsic's name without the types that it is overloaded on.
pub(super) fn without_overloads(name: &str) -> &str {
    let is_type = |part: &str| {
        let digits = part.trim_start_matches(['a', 'b', 'f', 'i', 'p', 'v']);
        digits.starts_with(|letter: char| letter.is_ascii_digit())
            || ["tspirv", "s_", "sl_"].iter().any(|prefix| part.starts_with(prefix))
    };
    let mut dots = name.match_indices('.').map(|(at, _)| at);
    &name[..dots.find(|at| is_type(&name[at + 1..])).unwrap_or(name.len())]
}

fn read_body(text: &str) -> IrBody {
    let all: Vec<_> = tokens(text).collect();
    let mut body = IrBody::default();
    let mut definitions = Vec::new();
    // llc works backwards, so a value's first assignment is the one that stays.
    let mut assigned = FxHashMap::default();
    let (mut used, mut constants, mut repeats) =
        (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
    for line in all.chunk_by(|_, next| !next.starts_line).skip(1) {
        let (result, rest) = match line {
            [label, ..] if label.kind == Kind::Label => {
                body.block_count += 1;
                continue;
            }
            [result, equals, rest @ ..] if equals.kind == Kind::Punctuation(b'=') => {
                (Some(&text[result.span]), rest)
            }
            _ => (None, line),
        };
        body.block_count = body.block_count.max(1);
        let Some((operation, arguments)) = operation(text, rest) else { continue };
        let value = arguments.first().and_then(|first| first.last()).map(|last| &text[last.span]);
        match (operation, value) {
            ("llvm.spv.assign.type" | "llvm.spv.assign.ptr.type", Some(value)) => {
                assigned.entry(value).or_insert(body.assignments.len());
                body.assignments.push(assignment(text, value, &arguments));
            }
            ("llvm.spv.assign.name" | "llvm.spv.assign.decoration", _) => {}
            _ => {
                let locals = rest.iter().filter(|token| token.kind == Kind::Local);
                used.extend(locals.map(|token| &text[token.span]));
            }
        }
        if let ("llvm.spv.track.constant", Some(value), Some(result)) = (operation, value, result) {
            let constant = arguments.get(1).and_then(|constant| span_of(constant));
            if !constants.insert(constant.map(|span| &text[span])) {
                repeats.insert(value);
            }
            // The call vanishes, leaving its type to the constant.
            let tracked =
                definitions.iter_mut().rev().take(8).find(|(name, _, _, _)| *name == value);
            if let Some((_, typed_as, _, _)) = tracked {
                *typed_as = result;
            }
        }
        definitions.extend(result.map(|name| (name, name, body.block_count - 1, operation)));
    }
    let values = definitions.into_iter().filter_map(|(name, typed_as, block, operation)| {
        let assignment = *assigned.get(typed_as).or(assigned.get(name))?;
        let is_redundant = !used.contains(name) || repeats.contains(name);
        Some(IrValue { block, operation: operation.into(), assignment, is_redundant })
    });
    body.values = values.collect();
    body
}

/// An instruction's opcode; or for a call, its callee and arguments.
fn operation<'t>(text: &'t str, line: &'t [Token]) -> Option<(&'t str, Vec<&'t [Token]>)> {
    let opcode = &text[line.first()?.span];
    if !matches!(opcode, "call" | "tail" | "musttail" | "notail") {
        return Some((opcode, Vec::new()));
    }
    let callee = line.iter().position(|token| token.kind == Kind::Global);
    let Some(callee) = callee else { return Some(("call", Vec::new())) };
    let (mut arguments, mut start, mut depth) = (Vec::new(), callee + 2, 0);
    for (at, token) in line.iter().enumerate().skip(start) {
        match token.kind {
            Kind::Punctuation(b',' | b')') if depth == 0 => {
                arguments.push(&line[start..at]);
                start = at + 1;
                if token.kind == Kind::Punctuation(b')') {
                    break;
                }
            }
            Kind::Punctuation(b'(' | b'[' | b'{' | b'<') => depth += 1,
            Kind::Punctuation(b')' | b']' | b'}' | b'>') => depth -= 1,
            _ => {}
        }
    }
    Some((without_overloads(text[line[callee].name()].trim_matches('"')), arguments))
}

fn assignment(text: &str, value: &str, arguments: &[&[Token]]) -> Assignment {
    let from = |argument: usize, token: usize| {
        Some(&text[span_of(arguments.get(argument)?.get(token..)?)?])
    };
    Assignment {
        constant: from(0, 0)
            .filter(|_| matches!(value, "null" | "undef" | "poison"))
            .map(Into::into),
        text: from(1, 1).unwrap_or_default().into(),
        address_space: from(2, 1).and_then(|number| number.parse().ok()),
    }
}

fn span_of(tokens: &[Token]) -> Option<Span> {
    Some(tokens.first()?.span.to(tokens.last()?.span))
}

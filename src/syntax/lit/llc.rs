//! A call of llc on a RUN line: what it reads, and with which options.

use super::shell::Word;
use crate::base::Span;

/// Each function looks through the options, so no more are read. No real test comes near it.
pub(super) const MOST_ARGUMENTS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LlcCall {
    /// From `llc` to its last argument, or the whole RUN line if a `DEFINE:` supplies either.
    pub span: Span,
    /// The word `llc`. Calls share it if it stands in a `DEFINE:`, or before an `%if`.
    pub program: Span,
    /// Which of the file's RUN lines it is on, counting from 0. Each choice of `%if` branches
    /// makes a call of its own.
    pub run_line: usize,
    pub input: Input,
    /// It stands after `not`, or the whole test is expected to fail.
    pub expects_failure: bool,
    /// It is a call of llvm-reduce, which loads MIR as llc does.
    pub is_reducer: bool,
    pub options: Vec<LlcOption>,
    /// llc may get more than `options` shows, as through a substitution from lit's configuration.
    pub has_unknown_options: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// `%s`, or a copy of it.
    ThisFile,
    /// `%s` after `sed`, `grep` or the like.
    Filtered,
    /// Parts that `split-file` cut out, by name: one, or several that `cat` joined.
    Parts(Vec<String>),
    /// Another llc's output, or some other file.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LlcOption {
    /// Without dashes.
    pub name: String,
    /// Empty for a plain switch.
    pub value: String,
    /// Its value, or else its name.
    pub span: Span,
}

impl LlcOption {
    /// Whether the value is written out in one place, so that an edit can replace it.
    pub fn is_verbatim(&self) -> bool {
        self.span.len() as usize == self.value.len()
    }
}

impl LlcCall {
    /// llc takes the last of an option that is given twice.
    pub fn option(&self, name: &str) -> Option<&LlcOption> {
        self.options.iter().rfind(|option| option.name == name)
    }
}

/// The text of a command on one line, without the `RUN:` and `\` that continue it.
pub(crate) fn on_one_line(written: &str) -> String {
    let parts = written.lines().enumerate().filter_map(|(index, part)| {
        let part = if index == 0 { part } else { part.split_once("RUN:")?.1 };
        Some(part.trim().trim_end_matches('\\').trim_end())
    });
    parts.collect::<Vec<_>>().join(" ")
}

/// Options of llc and llvm-reduce whose value may be the next word.
const TAKE_A_VALUE: &[&str] = &[
    "o",
    "x",
    "p",
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "target-abi",
    "run-pass",
    "passes",
    "start-before",
    "start-after",
    "stop-before",
    "stop-after",
    "filetype",
    "debug-only",
    "frame-pointer",
    "relocation-model",
    "code-model",
    "float-abi",
    "regalloc",
    "exception-model",
    "test",
    "test-arg",
];

/// The options among `arguments`, and the words that are left.
pub(super) fn options(arguments: &[Word]) -> (Vec<LlcOption>, Vec<&Word>) {
    let mut words = arguments.iter().take(MOST_ARGUMENTS);
    let (mut options, mut operands) = (Vec::with_capacity(words.len()), Vec::new());
    while let Some(word) = words.next() {
        let name = word.text().trim_start_matches('-');
        if name.len() == word.text().len() || name.is_empty() {
            operands.push(word);
            continue;
        }
        let (name, value, span) = match name.split_once('=') {
            Some((name, value)) => (name, value, word.span_of(value)),
            None => match TAKE_A_VALUE.contains(&name).then(|| words.next()).flatten() {
                Some(next) => (name, next.text(), next.span_of(next.text())),
                None => (name, "", word.span),
            },
        };
        options.push(LlcOption { name: name.into(), value: value.into(), span });
    }
    (options, operands)
}

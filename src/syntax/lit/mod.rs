//! What makes a file a lit test: its RUN lines and its CHECK lines. They are only read here.
//!
//! A [`Script`] is what lit finds in the file. Each of its [`RunLine`]s resolves to a [`Shell`]
//! command line, once its `%if` conditions are decided. [`RunLines`] follows the file through those
//! commands, to the calls of llc and FileCheck that read it.

pub(crate) mod check;
mod condition;
mod conditionals;
mod directive;
mod file_check;
mod flow;
mod llc;
mod mapped;
pub(crate) mod prefixes;
mod run_lines;
mod script;
mod sed;
pub(crate) mod shell;
mod substitutions;
#[cfg(test)]
mod tests;

pub(crate) use condition::Condition;
pub(crate) use directive::{Directive, checks};
pub(crate) use file_check::FileCheckCall;
pub(crate) use llc::{Input, LlcCall, LlcOption, on_one_line};
pub(crate) use run_lines::{RunLines, parse};
pub(crate) use script::{RunLine, Script, last_keyword};
pub(crate) use shell::Shell;
pub(crate) use substitutions::Paths;

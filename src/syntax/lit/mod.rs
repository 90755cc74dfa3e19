//! What makes a file a lit test: its RUN lines and its CHECK lines. They are only read here.

mod directive;
mod llc_calls;
mod sed;
mod shell;

pub(crate) use directive::{Directive, checks};
pub(crate) use llc_calls::{LlcCall, LlcOption, RunLines, parse};

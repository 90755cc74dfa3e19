//! The product's features, as plain data in and out. Offsets count bytes of the file's text.

pub(crate) mod actions;
mod at_cursor;
pub(crate) mod cfg;
mod check_lines;
pub(crate) mod completion;
mod diagnostics;
pub(crate) mod encoded;
#[cfg(any(test, fuzzing))]
pub(crate) mod every_request;
pub(crate) mod folding;
mod formatting;
mod fresh_registers;
mod host;
mod hover;
mod inlay_hints;
pub(crate) mod inspect;
mod llc_inputs;
mod logs;
pub(crate) mod navigation;
mod parallel;
pub(crate) mod pipeline;
pub(crate) mod semantic_tokens;
pub(crate) mod signature_help;
mod snapshot;
pub(crate) mod symbols;
mod target_info;
#[cfg(test)]
mod tests;

pub(crate) use actions::code_actions;
pub(crate) use diagnostics::{diagnostics, first_diagnostics, has_unknown_names};
pub(crate) use formatting::format;
pub(crate) use host::{FileId, Host, MAX_FILE_BYTES};
pub(crate) use hover::hover;
pub(crate) use inlay_hints::{InlayHint, InlayOptions, OperandNames, inlay_hints};
pub(crate) use llc_inputs::{LlcInput, llc_inputs};
pub(crate) use snapshot::{FunctionView, ModuleView, Snapshot};
pub(crate) use target_info::target_info;

pub(crate) use crate::db::Settings;

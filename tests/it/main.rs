//! Tests that drive the `mir-lsp` binary. They share one executable, to save link time.
//!
//! Those that need llc or an editor are ignored by default: run them with `-- --ignored`.

mod support;

mod banks;
mod clean_ups;
mod cli;
mod code_actions;
mod differential;
mod editors;
mod edits;
mod fixtures;
mod hover;
mod import;
mod inspect;
mod large_functions;
mod layers;
mod liveness;
mod logs;
mod lowering;
mod navigation;
mod operands;
mod pages;
mod protocol;
mod quick_fixes;
mod releases;
mod running;
mod second_opinion;
mod spirv;
mod target_rules;
mod uniformity;

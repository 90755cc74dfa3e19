//! Tests of all features together, and what each feature's own tests share.

mod check_variables;
mod half_typed;
mod incremental;
mod limits;

use super::{Host, Settings, Snapshot};
use crate::tables::import::Catalog;

/// A file with one function, whose body is `body` and whose other keys are `header`.
pub(super) fn function(triple: &str, header: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    format!("# RUN: llc -mtriple={triple} %s\n---\nname: f\n{header}body: |\n  bb.0:\n{body}")
}

pub(super) fn snapshot(text: &str) -> Snapshot {
    let mut host = Host::with_catalog(Catalog::default());
    let file = host.open(None, text.into(), Settings::default());
    host.snapshot(file)
}

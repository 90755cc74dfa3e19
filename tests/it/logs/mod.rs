//! llc's logs as documents, and the pipeline view.

mod against_llc;
mod document;
mod pipeline;

/// Three dumps of one function, in the words of llc's `-print-after-all`.
const LOG: &str = include_str!("../../../fixtures/logs/three-passes.log");

/// As a CI system with timestamps and colours would keep it.
fn from_ci(log: &str) -> String {
    let line = |(number, line)| format!("2026-01-05T10:{number:02}:07Z \x1b[36m{line}\x1b[0m\r\n");
    log.lines().enumerate().map(line).collect()
}

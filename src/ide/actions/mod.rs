//! Code actions. Each has a file or folder, which serves both the editor and `mir-lsp fix`.
//!
//! To add one, write a file that opens with an example and submits a [`Provider`], and list its
//! module here. `examples.rs` runs the example as a test.

mod assign_types;
mod compact_registers;
mod fold_phis;
mod lower_copies;
mod quick_fixes;
mod simplify;

// What the actions share.
mod action;
pub(super) mod entries;
#[cfg(test)]
mod examples;
mod line_references;
mod lines;
mod numbering;

pub(crate) use action::{Action, ActionKind, Outcome, Refusal};

use super::{FileId, FunctionView, Host, Snapshot};
use crate::base::{Severity, Span, apply_edits};
use crate::db;
use crate::model::OperandId;
use crate::syntax::body::RegisterSyntax;

/// The actions for a cursor or selection. Editors ask at every move of the cursor, so those about
/// a whole function or file are offered only if the user `is_asking`.
pub(crate) fn code_actions(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    Provider::all().iter().flat_map(|each| (each.offer)(snapshot, range, is_asking)).collect()
}

/// One sort of action: what it offers the editor, and what `mir-lsp fix` does to a whole file.
pub(crate) struct Provider {
    /// The name of its module, with dashes.
    pub name: &'static str,
    /// Lower ranks come first in the editor's menu.
    rank: u8,
    offer: fn(&Snapshot, Span, bool) -> Vec<Action>,
    apply: fn(&Snapshot) -> Outcome,
}

inventory::collect!(Provider);

impl Provider {
    /// In the order of the editor's menu.
    pub fn all() -> Vec<&'static Provider> {
        let mut providers: Vec<_> = inventory::iter::<Provider>.into_iter().collect();
        providers.sort_by_key(|provider| (provider.rank, provider.name));
        providers
    }

    pub fn named(name: &str) -> Option<&'static Provider> {
        inventory::iter::<Provider>.into_iter().find(|provider| provider.name == name)
    }

    /// Applies the action again and again until the file's text stays the same, since one edit can
    /// make way for another. Returns the places in the new text that it left alone, and why.
    pub fn run(&self, host: &mut Host, file: FileId) -> Vec<Refusal> {
        const MOST_ROUNDS: usize = 100;
        for _ in 0..MOST_ROUNDS {
            let snapshot = host.snapshot(file);
            let Outcome { edits, mut declined } = (self.apply)(&snapshot).checked(snapshot.text());
            let text = apply_edits(snapshot.text(), &edits);
            if text == snapshot.text() {
                declined.sort();
                declined.dedup();
                return declined;
            }
            // The host waits for live snapshots before it changes a file.
            drop(snapshot);
            host.set_text(file, text);
        }
        vec![(Span::default(), format!("the text was still changing after {MOST_ROUNDS} rounds"))]
    }
}

/// Whether some of a function's text could not be read, so that rewriting it could lose something.
fn has_reading_errors(view: FunctionView<'_>) -> bool {
    db::reading(view.db, view.unit).faults.iter().any(|fault| fault.severity == Severity::Error)
}

/// The parts of a register operand, as written.
fn register_syntax(view: FunctionView<'_>, operand: OperandId) -> Option<RegisterSyntax> {
    RegisterSyntax::parse(view.text, view.map.operands.get(operand)?.whole)
}

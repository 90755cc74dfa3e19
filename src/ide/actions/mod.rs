//! Code actions. Each has a file or folder, which serves both the editor and `mir-lsp fix`.
//!
//! To add one, write a file that opens with an example and submits a [`Provider`], and list its
//! module here. `examples.rs` runs the example as a test.

mod assign_types;
mod compact_registers;
mod encode_immediates;
mod fold_phis;
mod lower_copies;
mod quick_fixes;
mod recompute_liveness;
mod remove_unreachable_blocks;
mod simplify;
mod split_block;
mod split_edge;
mod strip_ir;

// What the actions share.
mod action;
mod block_edits;
mod block_lists;
pub(super) mod entries;
#[cfg(test)]
mod examples;
mod line_references;
mod lines;
mod numbering;
mod repeat;
mod test_file;

pub(crate) use action::{Action, ActionKind, Outcome, Refusal};

use self::test_file::TestFile;
use super::{FileId, FunctionView, Host, Snapshot};
use crate::base::{Severity, Sorting, Span};
use crate::db;
use crate::model::{BlockId, Function, OperandId};
use crate::syntax::body::RegisterSyntax;
use crate::tables::InstrFlags;

/// The actions for a cursor or selection. Editors ask at every move of the cursor, so those about
/// a whole function or file are offered only if the user `is_asking`.
pub(crate) fn code_actions(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    if snapshot.log().is_some() {
        return Vec::new();
    }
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
        providers.order_by_key(|provider| (provider.rank, provider.name));
        providers
    }

    pub fn named(name: &str) -> Option<&'static Provider> {
        inventory::iter::<Provider>.into_iter().find(|provider| provider.name == name)
    }

    /// Applies the action to the whole file, until the text stays the same. Returns the places in
    /// the new text that it left alone, and why.
    pub fn run(&self, host: &mut Host, file: FileId) -> Vec<Refusal> {
        repeat::in_place(host, file, self.apply)
    }

    /// What `run` would do.
    pub fn on_file(&self, snapshot: &Snapshot) -> Outcome {
        repeat::as_edits(snapshot, self.apply)
    }

    /// What the first of its entries in the menu for `range` does.
    pub fn at(&self, snapshot: &Snapshot, range: Span) -> Outcome {
        let actions = (self.offer)(snapshot, range, true);
        // A guess for one place is applied only by someone who has read its title.
        let is_meant = |action: &&Action| !action.is_guess || action.is_on_whole_file();
        match actions.iter().filter(|action| action.kind != ActionKind::FixAll).find(is_meant) {
            Some(action) => action.build(snapshot),
            None => {
                let reason = match actions.iter().find(|action| action.is_guess) {
                    Some(guess) => format!("there is only a guess: {}", guess.title),
                    None => format!("`{}` does not apply here", self.name),
                };
                Err((range, reason)).into()
            }
        }
    }
}

fn branches_indirectly(function: &Function, block: BlockId) -> bool {
    function.instrs_in(block).any(|instr| instr.is(InstrFlags::INDIRECT_BRANCH))
}

/// Whether some of a function's text could not be read, so that rewriting it could lose something.
fn has_reading_errors(view: FunctionView<'_>) -> bool {
    db::reading(view.db, view.unit).faults.iter().any(|fault| fault.severity == Severity::Error)
}

/// The parts of a register operand, as written.
fn register_syntax(view: FunctionView<'_>, operand: OperandId) -> Option<RegisterSyntax> {
    RegisterSyntax::parse(view.text, view.map.operands.get(operand)?.whole)
}

//! Code actions. Each has a file, which serves both the editor and `mir-lsp fix`.

mod assign_types;
mod compact_registers;
mod fold_phis;
mod lower_copies;
mod quick_fixes;
mod simplify;

use super::Snapshot;
use crate::base::{Code, Span, TextEdit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// Or why it does not apply.
    pub edits: Result<Vec<TextEdit>, String>,
    /// The diagnostic that it mends.
    pub fixes: Option<(&'static Code, Span)>,
    /// It is a fix that keeps the meaning.
    pub is_preferred: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActionKind {
    QuickFix,
    Rewrite,
    Source,
}

/// What an action does to a whole file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub edits: Vec<TextEdit>,
    /// The places that it left alone, and why.
    pub declined: Vec<(Span, String)>,
}

/// The actions for a cursor or selection. Editors ask at every move of the cursor, so those that
/// work through a whole function or file are offered only if the user `is_asking`.
pub(crate) fn code_actions(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    let offers = [
        quick_fixes::offer,
        lower_copies::offer,
        fold_phis::offer,
        assign_types::offer,
        compact_registers::offer,
        simplify::offer,
    ];
    offers.into_iter().flat_map(|offer| offer(snapshot, range, is_asking)).collect()
}

//! Code actions. Each has a file, which serves both the editor and `mir-lsp fix`.

mod assign_types;
mod compact_registers;
pub(super) mod entries;
mod fold_phis;
mod line_references;
mod lines;
mod lower_copies;
mod numbering;
mod quick_fixes;
mod simplify;

use super::{FileId, FunctionView, Host, Snapshot};
use crate::base::{Code, Severity, Span, TextEdit, apply_edits};
use crate::db;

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

impl Action {
    fn rewrite(title: impl Into<String>, edits: Result<Vec<TextEdit>, String>) -> Action {
        let kind = ActionKind::Rewrite;
        Action { title: title.into(), kind, edits, fixes: None, is_preferred: false }
    }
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
    let guard = |action: Action| {
        let guard = |edits| guarded(snapshot.text(), edits).map_err(|(_, reason)| reason);
        Action { edits: action.edits.and_then(guard), ..action }
    };
    let offers = Provider::ALL.iter().flat_map(|each| (each.offer)(snapshot, range, is_asking));
    offers.map(guard).collect()
}

/// One sort of action: what it offers the editor, and what `mir-lsp fix` does to a whole file.
#[derive(Clone, Copy)]
pub(crate) struct Provider {
    pub name: &'static str,
    offer: fn(&Snapshot, Span, bool) -> Vec<Action>,
    apply: fn(&Snapshot) -> Outcome,
}

impl Provider {
    /// In the order of the editor's menu.
    pub const ALL: [Provider; 6] = [
        Provider { name: "quick-fixes", offer: quick_fixes::offer, apply: quick_fixes::apply },
        Provider { name: "lower-copies", offer: lower_copies::offer, apply: lower_copies::apply },
        Provider { name: "fold-phis", offer: fold_phis::offer, apply: fold_phis::apply },
        Provider { name: "assign-types", offer: assign_types::offer, apply: assign_types::apply },
        Provider {
            name: "compact-registers",
            offer: compact_registers::offer,
            apply: compact_registers::apply,
        },
        Provider { name: "simplify", offer: simplify::offer, apply: simplify::apply },
    ];

    /// Applies the action again and again until the file's text stays the same, since one edit can
    /// make way for another. Returns the places in the new text that it left alone, and why.
    pub fn run(self, host: &mut Host, file: FileId) -> Vec<(Span, String)> {
        const MOST_ROUNDS: usize = 100;
        for _ in 0..MOST_ROUNDS {
            let snapshot = host.snapshot(file);
            let Outcome { edits, mut declined } = (self.apply)(&snapshot);
            let edits = guarded(snapshot.text(), edits).unwrap_or_else(|refusal| {
                declined.push(refusal);
                Vec::new()
            });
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

/// Makes any action's edits safe to apply: in order, apart, and true to each `@LINE`.
fn guarded(text: &str, mut edits: Vec<TextEdit>) -> Result<Vec<TextEdit>, (Span, String)> {
    edits.sort_by_key(|edit| edit.span);
    if let Some([_, second]) = edits.array_windows().find(|[a, b]| a.span.end > b.span.start) {
        return Err((second.span, "two of the action's edits overlap".into()));
    }
    line_references::keep(text, edits)
}

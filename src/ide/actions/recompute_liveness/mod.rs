//! Rewrites `liveins:`, `killed` and `dead` to agree with what the instructions read and define.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 %s
//!  ---
//!  name: f
//!  tracksRegLiveness: true
//!  body: |
//!    bb.0:
//!      liveins: $x10, $x11
//! -    $x12 = ADD killed $x10, $x11
//! +    $x12 = ADD $x10, killed $x11
//!    bb.1:
//! -    liveins: $x11
//! -    $x10 = ADD $x10, $x12
//! -    PseudoRET implicit $x10
//! +    liveins: $x10, $x12
//! +    $x10 = ADD killed $x10, killed $x12
//! +    PseudoRET implicit killed $x10
//! ```

mod flags;
mod live_ins;

use super::{Action, ActionKind, Outcome, Provider, Refusal, has_reading_errors};
use crate::analysis::liveness::Unknown;
use crate::base::{Span, TextEdit};
use crate::db;
use crate::ide::{FunctionView, Snapshot};

inventory::submit!(Provider { name: "recompute-liveness", rank: 35, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    let Some(view) = snapshot.function_at(range.start).filter(|_| is_asking) else {
        return Vec::new();
    };
    let function = Action::in_function("Recompute this function's liveness", view, recompute);
    let file = snapshot.functions().nth(1).map(|_| {
        Action::deferred("Recompute the liveness in this file", apply).of_kind(ActionKind::Source)
    });
    [function].into_iter().chain(file).collect()
}

fn apply(snapshot: &Snapshot) -> Outcome {
    snapshot.functions().map(recompute).collect()
}

fn recompute(view: FunctionView<'_>) -> Outcome {
    edits(view).into()
}

fn edits(view: FunctionView<'_>) -> Result<Vec<TextEdit>, Refusal> {
    let refusal = |why: &Unknown| (view.map.name.shifted(view.offset), why.reason().to_owned());
    let liveness = db::liveness(view.db, view.unit).as_ref().map_err(refusal)?;
    if has_reading_errors(view) {
        return Err(refusal(&Unknown::Unreadable));
    }
    let mut edits = Vec::new();
    for block in view.function.blocks.indices() {
        edits.extend(live_ins::edits(view, liveness, block)?);
        edits.extend(flags::edits(view, liveness, block));
    }
    Ok(edits.into_iter().map(|edit| edit.shifted(view.offset)).collect())
}

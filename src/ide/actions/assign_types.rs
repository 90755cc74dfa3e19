use super::{Action, Outcome};
use crate::base::Span;
use crate::ide::Snapshot;

pub(super) fn offer(_snapshot: &Snapshot, _range: Span, _is_asking: bool) -> Vec<Action> {
    Vec::new()
}

pub(super) fn apply(_snapshot: &Snapshot) -> Outcome {
    Outcome::default()
}

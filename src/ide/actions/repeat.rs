//! Applies an action again and again until the text stays the same, since one edit can make way
//! for another.

use std::time::Duration;

use similar::{DiffTag, TextDiff};

use super::{Outcome, Refusal};
use crate::base::{Sorting, Span, TextEdit, apply_edits};
use crate::ide::{FileId, Host, Snapshot};

/// Changes the file. Returns the places in the new text that were left alone, and why.
pub(super) fn in_place(
    host: &mut Host,
    file: FileId,
    apply: fn(&Snapshot) -> Outcome,
) -> Vec<Refusal> {
    const MOST_ROUNDS: usize = 100;
    for _ in 0..MOST_ROUNDS {
        let snapshot = host.snapshot(file);
        let Outcome { edits, mut declined } = apply(&snapshot).checked(&snapshot);
        let text = apply_edits(snapshot.text(), &edits);
        if text == snapshot.text() {
            declined.order();
            declined.dedup();
            return declined;
        }
        // The host waits for live snapshots before it changes a file.
        drop(snapshot);
        host.set_text(file, text);
    }
    vec![(Span::default(), format!("the text was still changing after {MOST_ROUNDS} rounds"))]
}

/// The same as one set of edits, for an editor.
pub(super) fn as_edits(snapshot: &Snapshot, apply: fn(&Snapshot) -> Outcome) -> Outcome {
    let first = apply(snapshot).checked(snapshot);
    if first.edits.is_empty() {
        return first;
    }
    let after_first = apply_edits(snapshot.text(), &first.edits);
    let (mut host, file) = Host::with_copy(snapshot, after_first.clone());
    in_place(&mut host, file, apply);
    match host.snapshot(file).text() {
        last if last == after_first => first,
        last => Outcome { edits: changed_lines(snapshot.text(), last), ..first },
    }
}

fn changed_lines(old: &str, new: &str) -> Vec<TextEdit> {
    // Past the time limit the edits are still right, only larger.
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let mut edits = Vec::new();
    let mut offset = 0;
    for (tag, removed, added) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
        let start = offset;
        offset += diff.old_slices()[removed].iter().map(|line| line.len()).sum::<usize>();
        if tag != DiffTag::Equal {
            let text = diff.new_slices()[added].concat();
            edits.push(TextEdit::replace(Span::new(start, offset), text));
        }
    }
    edits
}

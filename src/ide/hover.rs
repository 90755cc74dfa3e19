use super::Snapshot;
use crate::base::Span;

pub(crate) struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub(crate) fn hover(_snapshot: &Snapshot, _offset: u32) -> Option<Hover> {
    None
}

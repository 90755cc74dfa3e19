use super::Snapshot;
use crate::base::Span;

/// Which kinds of hint are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InlayOptions {
    pub banks: bool,
    pub spirv_types: bool,
    pub divergence: bool,
    pub decoded_numbers: bool,
    pub operand_names: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InlayHint {
    pub offset: u32,
    pub label: String,
    /// Plain text.
    pub tooltip: Option<String>,
    /// It names the operand that follows it, rather than adding to what precedes it.
    pub is_before: bool,
}

pub(crate) fn inlay_hints(
    _snapshot: &Snapshot,
    _range: Span,
    _options: InlayOptions,
) -> Vec<InlayHint> {
    Vec::new()
}

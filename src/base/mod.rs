//! Plain data that every layer shares. Nothing here knows MIR.

mod code;
mod diagnostic;
mod edit;
mod id_range;
mod line_index;
mod overlay;
mod panic;
pub(crate) mod settings;
mod sorting;
mod span;
mod spelling;
mod wording;

pub(crate) use code::{Code, declare_codes};
pub(crate) use diagnostic::{Diagnostic, Severity};
pub(crate) use edit::{TextEdit, apply_edits, changed_part};
pub(crate) use id_range::IdRange;
pub(crate) use line_index::{LineIndex, line_at, line_ends};
pub(crate) use overlay::Overlay;
pub(crate) use panic::panic_message;
pub(crate) use sorting::Sorting;
pub(crate) use span::Span;
pub(crate) use spelling::{LONGEST_NAME, Slip, SpellingIndex, Suggestion, did_you_mean, nearest};
pub(crate) use wording::counted;

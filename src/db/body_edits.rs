//! Makes typing in a function's body cost the same in a file of any size.
//!
//! Such an edit cannot change how the file splits, so it goes into an [`Overlay`] and the split text
//! stays as it was. That text is a durable input: salsa trusts what was found in it without visiting
//! it again. Each edited function becomes a second [`FunctionText`], which takes the place of the
//! first in the lists that others see. Any other edit replaces the text and empties the overlay.

use memchr::memmem;

use super::{Db, File, FunctionText, Section, sections};
use crate::base::{Overlay, Sorting, Span, TextEdit};
use crate::syntax::{documents, lit, log};

/// Every offset is moved past each of the edits, so they must stay few.
const MOST_EDITS: usize = 64;
/// The limits on a file are checked only when it is split, so the overlay must stay small.
const LONGEST_EDIT: usize = 64 << 10;

/// The file's overlay with one more edit, unless the file must be split again.
pub(crate) fn overlay_with(db: &dyn Db, file: File, span: Span, text: &str) -> Option<Overlay> {
    let (base, mut overlay) = (file.split_text(db), file.overlay(db).clone());
    let first_editable = first_editable_offset(db, file)?;
    let edit = overlay.restate(base, span, text);
    let function = function_around(db, file, &edit)?.1;
    let whole = function.split_span(db);
    let is_inside = first_editable < edit.span.start
        && edit.span.end < whole.end
        && memmem::find(base[Span { end: edit.span.start, ..whole }].as_bytes(), b"\nbody:")
            .is_some();
    let is_small = edit.text.len() <= LONGEST_EDIT && overlay.edits().len() < MOST_EDITS;
    if !(is_inside && is_small && stays_in_body(&base[edit.span]) && stays_in_body(&edit.text)) {
        return None;
    }
    overlay.add(edit);
    // The name can follow the body.
    (documents::function_name(&overlay.apply(base, whole)) == *function.name(db)).then_some(overlay)
}

/// Whether these lines start no document or key, and say nothing about the file as a whole.
fn stays_in_body(lines: &str) -> bool {
    lines.split(['\n', '\r']).all(|line| line.is_empty() || line.starts_with(' '))
        && lit::last_keyword(lines).is_none()
        && !log::has_marker(lines)
}

/// Nothing that lit reads comes after this, so an edit there moves none of it. There is none in a
/// file that is in parts, or that could become a log.
#[salsa::tracked(returns(copy))]
fn first_editable_offset(db: &dyn Db, file: File) -> Option<u32> {
    let text = file.split_text(db);
    let is_whole = matches!(sections(db, file), [only] if only.part(db).is_none());
    (is_whole && !log::has_marker(text)).then(|| lit::last_keyword(text).unwrap_or(0) as u32)
}

/// The last function that starts before the edit, and its index.
fn function_around<'db>(
    db: &'db dyn Db,
    file: File,
    edit: &TextEdit,
) -> Option<(usize, FunctionText<'db>)> {
    let functions = sections(db, file).first()?.split_functions(db);
    let after = functions.partition_point(|it| it.split_offset(db) <= edit.span.start);
    after.checked_sub(1).map(|index| (index, functions[index]))
}

/// The functions that the overlay changes, each with its index.
#[salsa::tracked(returns(deref))]
pub(super) fn edited_functions(db: &dyn Db, file: File) -> Vec<(usize, FunctionText<'_>)> {
    let overlay = file.overlay(db);
    let mut edited: Vec<_> =
        overlay.edits().iter().filter_map(|edit| function_around(db, file, edit)).collect();
    edited.dedup();
    for (_, function) in &mut edited {
        let text = overlay.apply(file.split_text(db), function.split_span(db));
        let (name, offset) = (function.name(db).clone(), function.split_offset(db));
        *function = FunctionText::new(db, file, name, function.duplicate(db), false, text, offset);
    }
    edited
}

/// `items`, with each of `edited` in place of the one at its index.
pub(super) fn replaced<T: Copy>(
    items: &[T],
    edited: impl IntoIterator<Item = (usize, T)>,
) -> Vec<T> {
    let mut items = items.to_vec();
    edited.into_iter().for_each(|(index, item)| items[index] = item);
    items
}

/// The indices that are in either list, in order.
pub(super) fn merged(indices: &[usize], more: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut all: Vec<_> = indices.iter().copied().chain(more).collect();
    all.order();
    all.dedup();
    all
}

impl File {
    pub fn has_overlay(self, db: &dyn Db) -> bool {
        !self.overlay(db).edits().is_empty()
    }

    /// The text as it is now. After an edit this copies the file, so diagnostics do without it.
    pub fn text(self, db: &dyn Db) -> &str {
        if self.has_overlay(db) { edited_text(db, self) } else { self.split_text(db) }
    }
}

#[salsa::tracked(returns(deref), no_eq)]
fn edited_text(db: &dyn Db, file: File) -> String {
    let base = file.split_text(db);
    file.overlay(db).apply(base, Span::new(0, base.len()))
}

impl<'db> Section<'db> {
    pub fn span(self, db: &'db dyn Db) -> Span {
        let span = self.split_span(db);
        Span { end: self.file(db).overlay(db).moved(span.end), ..span }
    }

    pub fn functions(self, db: &'db dyn Db) -> &'db [FunctionText<'db>] {
        match self.file(db).has_overlay(db) {
            true => current_functions(db, self),
            false => self.split_functions(db),
        }
    }
}

#[salsa::tracked(returns(deref))]
fn current_functions<'db>(db: &'db dyn Db, section: Section<'db>) -> Vec<FunctionText<'db>> {
    replaced(section.split_functions(db), edited_functions(db, section.file(db)).iter().copied())
}

impl<'db> FunctionText<'db> {
    pub fn offset(self, db: &'db dyn Db) -> u32 {
        self.file(db).overlay(db).moved(self.split_offset(db))
    }

    /// Only for a function as it was split.
    fn split_span(self, db: &'db dyn Db) -> Span {
        Span::new(0, self.text(db).len()).shifted(self.split_offset(db))
    }
}

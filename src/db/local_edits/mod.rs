//! Makes typing cost the same in a file of any size.
//!
//! An edit goes into an [`Overlay`], and the split text stays as it was. That text is a durable
//! input: salsa trusts what was found in it without visiting it again. Only the documents around
//! each edit are split again, and their functions take the place of the old ones in the lists that
//! others see. An edit whose effects reach further replaces the text and empties the overlay.

mod module;
mod patches;
mod splices;
mod users;

pub(crate) use self::module::current_module;
pub(super) use self::module::{
    changed_ir_function, current_module_text, edited_globals, edited_parts, module_edits,
};
pub(super) use self::patches::patches;
pub(super) use self::splices::{Splice, merged, spliced, spliced_indices};
use super::{Db, File, FunctionText, Section, sections};
use crate::base::{Overlay, Span};
use crate::syntax::{documents, lit, log};

/// Every offset is moved past each of the edits, so they must stay few.
const MOST_EDITS: usize = 64;
/// The limits on a file are checked only when it is split, so the overlay must stay small.
const LONGEST_EDIT: usize = 64 << 10;

/// The file's overlay with one more edit, unless the file must be split again. Once it is set, ask
/// [`has_only_local_edits`].
pub(crate) fn overlay_with(db: &dyn Db, file: File, span: Span, text: &str) -> Option<Overlay> {
    let (base, mut overlay) = (file.split_text(db), file.overlay(db).clone());
    let first_editable = first_editable_offset(db, file)?;
    let edit = overlay.restate(base, span, text);
    let is_small = edit.text.len() <= LONGEST_EDIT && overlay.edits().len() < MOST_EDITS;
    let concerns_whole_file =
        |lines: &str| lit::last_keyword(lines).is_some() || log::has_marker(lines);
    if !is_small || edit.span.start <= first_editable || concerns_whole_file(&edit.text) {
        return None;
    }
    overlay.add(edit);
    Some(overlay)
}

/// If not, the queries give wrong results until the overlay is emptied.
pub(crate) fn has_only_local_edits(db: &dyn Db, file: File) -> bool {
    patches::find(db, file).is_some()
}

/// Nothing that lit reads comes after this, so an edit there moves none of it. There is none in a
/// file that is in parts, or that could become a log.
#[salsa::tracked(returns(copy))]
fn first_editable_offset(db: &dyn Db, file: File) -> Option<u32> {
    let text = file.split_text(db);
    let [only] = sections(db, file) else { return None };
    let is_plain = !super::run_lines(db, file).splits_file
        && !only.split_functions(db).is_empty()
        && !log::has_marker(text);
    is_plain.then(|| lit::last_keyword(text).unwrap_or(0) as u32)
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

    pub fn module_offset(self, db: &'db dyn Db) -> u32 {
        // Moving the offset itself would count text typed on an empty first line as being before it.
        let offset = self.split_module_offset(db);
        offset.checked_sub(1).map_or(0, |before| self.file(db).overlay(db).moved(before) + 1)
    }

    pub fn functions(self, db: &'db dyn Db) -> &'db [FunctionText<'db>] {
        match self.file(db).has_overlay(db) {
            true => current_functions(db, self),
            false => self.split_functions(db),
        }
    }

    /// Whether its last line is `...` or `---`, with no line end.
    pub fn ends_in_marker(self, db: &'db dyn Db) -> bool {
        let (file, span) = (self.file(db), self.span(db));
        let (line, text) = file.overlay(db).line_at(file.split_text(db), span.end);
        line.start > span.start && line.end == span.end && documents::is_bare_marker(text)
    }
}

#[salsa::tracked(returns(deref))]
fn current_functions<'db>(db: &'db dyn Db, section: Section<'db>) -> Vec<FunctionText<'db>> {
    let splices = patches(db, section.file(db)).iter().map(|patch| &patch.functions);
    spliced(section.split_functions(db), splices)
}

impl<'db> FunctionText<'db> {
    pub fn offset(self, db: &'db dyn Db) -> u32 {
        let patch = self.file(db).overlay(db).moved(self.split_offset(db));
        patch + self.offset_in_patch(db).unwrap_or(0)
    }
}

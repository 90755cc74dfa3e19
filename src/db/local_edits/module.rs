//! Edits in the IR module. One is local if it concerns only a few machine functions.

use std::sync::Arc;

use crate::base::{Overlay, Span};
use crate::db::{Db, Section, ir_module};
use crate::syntax::documents;
use crate::syntax::ir::{self, ChangedSymbols, Difference, Globals, IrFunction, Module, Part};

/// The edits that lie within the module's lines. Their spans are those of the split text.
#[salsa::tracked]
pub(in crate::db) fn module_edits<'db>(db: &'db dyn Db, section: Section<'db>) -> Overlay {
    let module = module_span(db, section);
    let is_inside = |edit: Span| module.start <= edit.start && edit.end < module.end;
    section.file(db).overlay(db).only(is_inside)
}

fn module_span<'db>(db: &'db dyn Db, section: Section<'db>) -> Span {
    let len = section.module_text(db).as_ref().map_or(0, String::len);
    Span::new(0, len).shifted(section.split_module_offset(db))
}

/// The module's text as it is now.
pub(in crate::db) fn current_module_text<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<&'db str> {
    match module_edits(db, section).edits() {
        [] => section.module_text(db).as_deref(),
        _ => Some(edited_module_text(db, section)),
    }
}

/// The same, with its summary. After an edit this reads all of the module.
pub(crate) fn current_module<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<(&'db str, &'db Module)> {
    let module = match module_edits(db, section).edits() {
        [] => ir_module(db, section).as_ref()?,
        _ => edited_module(db, section),
    };
    Some((current_module_text(db, section)?, module))
}

#[salsa::tracked(returns(deref), no_eq)]
fn edited_module_text<'db>(db: &'db dyn Db, section: Section<'db>) -> String {
    module_edits(db, section).apply(section.file(db).split_text(db), module_span(db, section))
}

#[salsa::tracked(no_eq)]
fn edited_module<'db>(db: &'db dyn Db, section: Section<'db>) -> Module {
    ir::parse(edited_module_text(db, section))
}

/// What has become of the IR function with this name, if it is not as it was split.
pub(in crate::db) fn changed_ir_function<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    name: &str,
) -> Option<&'db Option<Arc<IrFunction>>> {
    difference(db, section)?.functions.get(name)
}

/// The globals as they are now, if they are not as they were split.
#[salsa::tracked(returns(as_ref), no_eq)]
pub(in crate::db) fn edited_globals<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<Arc<Globals>> {
    let changed = changed_symbols(db, section)?;
    Some(Arc::new(changed.applied_to(&ir_module(db, section).as_ref()?.globals)))
}

/// It spares the globals a copy at each edit that changes no name.
#[salsa::tracked(returns(as_ref))]
fn changed_symbols<'db>(db: &'db dyn Db, section: Section<'db>) -> Option<ChangedSymbols> {
    Some(difference(db, section)?.symbols.clone()).filter(|symbols| !symbols.is_empty())
}

/// Nothing if the edits concern every function.
#[salsa::tracked(returns(as_ref))]
pub(super) fn difference<'db>(db: &'db dyn Db, section: Section<'db>) -> Option<Difference> {
    let edits = module_edits(db, section).edits();
    if edits.is_empty() {
        return Some(Difference::default());
    }
    // Any other line could end the module.
    let is_indented = |line: &str| line.is_empty() || line.starts_with(' ');
    if !edits.iter().flat_map(|edit| edit.text.split(['\n', '\r'])).all(is_indented)
        || !keeps_first_indent(db, section, edits[0].span)
    {
        return None;
    }
    let (base, old) = (section.file(db).split_text(db), ir_module(db, section).as_ref()?);
    let add = |so_far: Difference, (part, text): &(Part, String)| {
        so_far.with_part(old, part, &base[part.span], text)
    };
    let of_parts = edited_parts(db, section).iter().try_fold(Difference::default(), add);
    of_parts.or_else(|| Difference::between(old, edited_module(db, section)))
}

/// The first line says how far the rest are indented.
fn keeps_first_indent<'db>(db: &'db dyn Db, section: Section<'db>, first_edit: Span) -> bool {
    let (base, module) = (section.file(db).split_text(db), module_span(db, section));
    documents::first_indent(&base[Span { end: first_edit.start, ..module }]).is_some()
        || documents::first_indent(&base[module])
            == documents::first_indent(edited_module_text(db, section))
}

/// The definitions around each edit, with their text as it is now.
pub(in crate::db) fn edited_parts<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Vec<(Part, String)> {
    let Some(module) = ir_module(db, section) else { return Vec::new() };
    let (base, edits) = (section.file(db).split_text(db), module_edits(db, section));
    let with_text = |part: Part| {
        let text = edits.apply(base, part.span);
        (part, text)
    };
    module
        .parts_around(module_span(db, section), edits.edits())
        .into_iter()
        .map(with_text)
        .collect()
}

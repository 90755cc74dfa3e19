//! Edits in the IR module. One is local if it changes only what a few functions say of themselves.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Overlay, Span, line_at};
use crate::db::{Db, Section, ir_module};
use crate::syntax::documents;
use crate::syntax::ir::{self, IrFunction, Module};

/// Each is read and checked again at once, on one core.
const MOST_CHANGED_FUNCTIONS: usize = 64;

type IrFunctions = FxHashMap<String, Arc<IrFunction>>;

/// The edits that lie within the module's lines. Their spans are those of the split text.
#[salsa::tracked]
pub(in crate::db) fn module_edits<'db>(db: &'db dyn Db, section: Section<'db>) -> Overlay {
    let module = module_span(db, section);
    let is_inside = |edit: Span| module.start <= edit.start && edit.end < module.end;
    section.file(db).overlay(db).only(is_inside)
}

fn module_span<'db>(db: &'db dyn Db, section: Section<'db>) -> Span {
    let len = section.module_text(db).as_ref().map_or(0, String::len);
    Span::new(0, len).shifted(section.module_offset(db))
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

/// The IR function as it is now, if that is not as it was split.
pub(in crate::db) fn changed_ir_function<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    name: &str,
) -> Option<&'db Arc<IrFunction>> {
    changed_ir_functions(db, section).as_ref()?.get(name)
}

/// Nothing if the edits change more than that.
#[salsa::tracked]
pub(super) fn changed_ir_functions<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<IrFunctions> {
    let edits = module_edits(db, section).edits();
    if edits.is_empty() {
        return Some(IrFunctions::default());
    }
    // Any other line could end the module.
    let is_indented = |line: &str| line.is_empty() || line.starts_with(' ');
    if !edits.iter().flat_map(|edit| edit.text.split(['\n', '\r'])).all(is_indented)
        || !keeps_first_indent(db, section, edits[0].span)
    {
        return None;
    }
    let old = ir_module(db, section).as_ref()?;
    let mut changed: IrFunctions = match edited_bodies(db, section) {
        Some(bodies) => bodies.iter().map(|it| (it.name.clone(), it.function.clone())).collect(),
        None => {
            let new = edited_module(db, section);
            new.has_names_of(old).then(|| new.functions.clone())?
        }
    };
    changed.retain(|name, function| old.functions.get(name) != Some(function));
    (changed.len() <= MOST_CHANGED_FUNCTIONS).then_some(changed)
}

/// The first line says how far the rest are indented.
fn keeps_first_indent<'db>(db: &'db dyn Db, section: Section<'db>, first_edit: Span) -> bool {
    let (base, module) = (section.file(db).split_text(db), module_span(db, section));
    documents::first_indent(&base[Span { end: first_edit.start, ..module }]).is_some()
        || documents::first_indent(&base[module])
            == documents::first_indent(edited_module_text(db, section))
}

/// An IR function whose body was edited, as it is now.
#[derive(PartialEq, Eq)]
pub(in crate::db) struct EditedBody {
    name: String,
    function: Arc<IrFunction>,
    /// From the start of its first line to its closing brace.
    pub text: String,
}

/// Reads just the edited functions, if every edit lies within a body and leaves it closed.
#[salsa::tracked]
pub(in crate::db) fn edited_bodies<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<Vec<EditedBody>> {
    let (base, edits) = (section.file(db).split_text(db), module_edits(db, section));
    let module = ir_module(db, section).as_ref()?;
    let (offset, spans) = (section.module_offset(db), &module.function_spans);
    let mut bodies = Vec::new();
    for edit in edits.edits().iter().filter(|_| !module.globals.is_incomplete) {
        let after = spans.partition_point(|(_, span)| span.start + offset < edit.span.start);
        let (name, span) = &spans[after.checked_sub(1)?];
        let span = span.shifted(offset);
        let has_opened =
            base[Span { end: edit.span.start, ..span }].lines().next()?.trim_end().ends_with('{');
        if !has_opened || edit.span.end >= span.end {
            return None;
        }
        let line = line_at(base, span.start);
        let text = edits.apply(base, line.to(span));
        let (old, new) = (ir::parse_alone(&base[span])?, ir::parse_alone(text.trim_start())?);
        // Its header also rests on the module's attribute groups and flags.
        let whole = module.functions.get(name).filter(|whole| whole.has_locals_of(&old))?;
        let IrFunction { named, unnamed, .. } = new;
        let function = Arc::new(IrFunction { named, unnamed, ..IrFunction::clone(whole) });
        bodies.push(EditedBody { name: name.clone(), function, text });
    }
    (!bodies.is_empty()).then_some(bodies)
}

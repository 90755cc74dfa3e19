//! Splits the documents around each edit again.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::module::module_edits;
use super::users::affected_functions;
use super::{Splice, merged};
use crate::base::{Span, TextEdit};
use crate::db::limits::MAX_NAME_BYTES;
use crate::db::{Db, File, FunctionText, Section, sections};
use crate::syntax::named_symbols::has_bare_names;
use crate::syntax::{Line, documents, lines};

/// What has become of the text from one `---` to another.
#[derive(PartialEq, Eq, salsa::SalsaValue)]
pub(in crate::db) struct Patch<'db> {
    /// In the split text.
    pub span: Span,
    pub functions: Splice<FunctionText<'db>>,
    /// The text after each new function, up to the next.
    pub gaps: Vec<String>,
}

/// In the order of the text.
pub(in crate::db) fn patches(db: &dyn Db, file: File) -> &[Patch<'_>] {
    let found = file.has_overlay(db).then(|| find(db, file).as_deref());
    found.flatten().unwrap_or_default()
}

/// Nothing if the effects of some edit reach further.
#[salsa::tracked]
pub(super) fn find(db: &dyn Db, file: File) -> Option<Vec<Patch<'_>>> {
    let section = sections(db, file)[0];
    let mut ranges = Vec::new();
    for index in affected_functions(db, section)? {
        let start = section.split_functions(db)[index].split_offset(db);
        ranges.push(functions_around(db, section, Span::empty_at(start + 1))?);
    }
    for edit in file.overlay(db).edits() {
        if !module_edits(db, section).edits().contains(edit)
            && !is_in_opening_comments(db, section, edit)
        {
            ranges.push(functions_around(db, section, edit.span)?);
        }
    }
    let mut new_names = FxHashSet::default();
    merged(ranges).into_iter().map(|range| patch(db, section, range, &mut new_names)).collect()
}

/// Whether it has only comments, and replaces some of those that come before all the documents.
/// Blank lines alone do not count, since they are in no passage.
fn is_in_opening_comments<'db>(db: &'db dyn Db, section: Section<'db>, edit: &TextEdit) -> bool {
    let is_all_comments = |text| lines(text, Span::new(0, text.len())).all(Line::is_yaml_trivia);
    let before = &section.file(db).split_text(db)[..edit.span.end as usize];
    edit.span.end < section.split_functions(db)[0].split_offset(db)
        && is_all_comments(&edit.text)
        && is_all_comments(before)
        && before.contains('#')
}

/// From the last function whose `---` is before `span`, up to the first whose `---` is after it.
fn functions_around<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    span: Span,
) -> Option<Range<usize>> {
    let functions = section.split_functions(db);
    let has_marker = |function: &FunctionText<'db>| documents::is_marker(function.text(db), "---");
    let before = functions.partition_point(|it| it.split_offset(db) < span.start);
    let after = functions.partition_point(|it| it.split_offset(db) <= span.end);
    let end =
        functions[after..].iter().position(has_marker).map_or(functions.len(), |it| after + it);
    Some(functions[..before].iter().rposition(has_marker)?..end)
}

fn patch<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    replaced: Range<usize>,
    new_names: &mut FxHashSet<String>,
) -> Option<Patch<'db>> {
    let (file, all) = (section.file(db), section.split_functions(db));
    let end = all.get(replaced.end).map_or(section.split_span(db).end, |it| it.split_offset(db));
    let span = Span { start: all[replaced.start].split_offset(db), end };
    let text = &*file.overlay(db).apply(file.split_text(db), span);
    let found = documents::split(text, Span::new(0, text.len()));
    let is_mir = section.has_module(db) || documents::looks_like_mir(text, &found);
    if found.module.is_some() || found.functions.first()?.start > 0 || !is_mir {
        return None;
    }

    let names: Vec<_> =
        found.functions.iter().map(|&it| documents::function_name(&text[it])).collect();
    let old = &all[replaced.clone()];
    let has_same_names = names.iter().eq(old.iter().map(|function| function.name(db)));
    if !has_same_names && !may_rename(db, section, old, &names, new_names) {
        return None;
    }
    let (mut new, mut gaps) = (Vec::new(), Vec::new());
    for (index, (name, &own)) in names.into_iter().zip(&found.functions).enumerate() {
        let duplicate = if has_same_names { old[index].duplicate(db) } else { 0 };
        let (body, offset) = (text[own].to_owned(), Some(own.start));
        new.push(FunctionText::new(db, file, name, duplicate, false, body, span.start, offset));
        let next = found.functions.get(index + 1).map_or(text.len(), |next| next.start as usize);
        gaps.push(text[own.end as usize..next].to_owned());
    }
    Some(Patch { span, functions: Splice { replaced, new }, gaps })
}

/// Whether no other function would notice if `old` gave way to functions with these names.
fn may_rename<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    old: &[FunctionText<'db>],
    names: &[Option<String>],
    new_names: &mut FxHashSet<String>,
) -> bool {
    let count = |name: &String| indices_by_name(db, section).get(name).map_or(0, Vec::len);
    let old: Vec<_> = old.iter().filter_map(|function| function.name(db).as_ref()).collect();
    let is_free = |name: &String| {
        name.len() <= MAX_NAME_BYTES
            && (count(name) == 0 || old.contains(&name))
            && new_names.insert(name.clone())
    };
    // Without a module, the functions are the globals.
    let file = section.file(db);
    let are_names_used = || {
        split_text_may_name_global(db, file)
            || file.overlay(db).edits().iter().any(|edit| may_name_global(&edit.text))
    };
    old.iter().all(|&name| count(name) == 1)
        && names.iter().flatten().all(is_free)
        && (section.has_module(db) || !are_names_used())
}

#[salsa::tracked]
pub(super) fn indices_by_name<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> FxHashMap<String, Vec<usize>> {
    let mut indices = FxHashMap::<_, Vec<_>>::default();
    for (index, function) in section.split_functions(db).iter().enumerate() {
        if let Some(name) = function.name(db) {
            indices.entry(name.clone()).or_default().push(index);
        }
    }
    indices
}

#[salsa::tracked(returns(copy))]
fn split_text_may_name_global(db: &dyn Db, file: File) -> bool {
    may_name_global(file.split_text(db))
}

fn may_name_global(text: &str) -> bool {
    text.contains('@') || has_bare_names(text)
}

//! The faults that belong to no one function. None of these queries reads a function's text or
//! offset.

use std::borrow::Cow;

use super::local_edits::{
    current_module_text, edited_parts, module_edits, patches, spliced_indices,
};
use super::rest_of_file::{globals, globals_for};
use super::{
    Configuration, Db, File, FunctionText, MAX_DIAGNOSTICS, Section, calls, configurations,
    environment, ir_module, run_lines, setup_for, setups,
};
use crate::base::Span;
use crate::checks::{file, run_line};
use crate::model::Fault;
use crate::model::read::stray_line_faults;
use crate::syntax::Dialect;
use crate::targets;

/// What keeps lit from running the test. Their spans are those of the file.
#[salsa::tracked(returns(deref))]
pub(crate) fn script_faults(db: &dyn Db, file: File) -> Vec<Fault> {
    run_lines(db, file).errors.iter().take(MAX_DIAGNOSTICS).map(file::malformed_run_line).collect()
}

/// Each has the places in [`calls`] of those that it holds for, and spans of the file.
#[salsa::tracked(returns(deref))]
pub(crate) fn run_line_faults<'db>(
    db: &'db dyn Db,
    configuration: Configuration<'db>,
) -> Vec<(Vec<usize>, Fault)> {
    let (section, env) = (configuration.section(db), environment(db, setup_for(db, configuration)));
    let (calls, own) = (calls(db, section), configuration.calls(db));
    let mut faults = Vec::new();
    for &index in own.iter().take(MAX_DIAGNOSTICS) {
        let found = run_line::check(calls[index], env, |target| &targets::of(target).checks);
        faults.extend(found.into_iter().map(|fault| (vec![index], fault)));
    }
    if env.knows_target() || section.split_functions(db).is_empty() {
        return faults;
    }
    let file = section.file(db);
    let is_known = |triple: &str| file.catalog(db).knows_triple(triple);
    let is_set = file.settings(db).triple.is_some();
    let named = own.iter().take(MAX_DIAGNOSTICS).filter(|_| !is_set);
    let named: Vec<_> =
        named.filter_map(|&index| Some((index, file::target_option(calls[index])?))).collect();
    for &(index, option) in &named {
        let written = Some((&*option.value, option.span)).filter(|_| option.is_verbatim());
        faults.push((vec![index], file::unknown_target(env, written, is_known)));
    }
    if named.is_empty() {
        let written = (!is_set).then(|| triple_in_module(db, section)).flatten();
        faults.push((own.to_vec(), file::unknown_target(env, written, is_known)));
    }
    faults
}

fn triple_in_module<'db>(db: &'db dyn Db, section: Section<'db>) -> Option<(&'db str, Span)> {
    let (text, triple) =
        (current_module_text(db, section)?, ir_module(db, section).as_ref()?.triple.as_deref()?);
    let start = text.find(&format!("\"{triple}\"")).filter(|_| !triple.is_empty())? + 1;
    Some((triple, Span::new(start, start + triple.len()).shifted(section.module_offset(db))))
}

/// Their spans are within the module's text.
pub(crate) fn module_faults<'db>(db: &'db dyn Db, section: Section<'db>) -> &'db [Fault] {
    if !section.has_module(db) {
        return &[];
    }
    match module_edits(db, section).edits() {
        [] => faults_in_split_module(db, section),
        _ => faults_in_edited_module(db, section),
    }
}

#[salsa::tracked(returns(deref))]
fn faults_in_split_module<'db>(db: &'db dyn Db, section: Section<'db>) -> Vec<Fault> {
    faults_in_ir(db, section, section.module_text(db).as_deref().unwrap_or_default())
}

#[salsa::tracked(returns(deref))]
fn faults_in_edited_module<'db>(db: &'db dyn Db, section: Section<'db>) -> Vec<Fault> {
    let is_clean = |text: &str| faults_in_ir(db, section, text).is_empty();
    if faults_in_split_module(db, section).is_empty()
        && edited_parts(db, section).iter().all(|(_, text)| is_clean(text))
    {
        return Vec::new();
    }
    faults_in_ir(db, section, current_module_text(db, section).unwrap_or_default())
}

/// `text` is the section's module, or whole lines of it.
fn faults_in_ir<'db>(db: &'db dyn Db, section: Section<'db>, text: &str) -> Vec<Fault> {
    let mut faults: Vec<_> =
        stray_line_faults(text, Span::new(0, text.len()), section.module_indent(db)).collect();
    let too_old = file::module_for_older_release(text, newest_dialect(db, section));
    faults.extend(file::unreadable_types(text).chain(too_old).take(MAX_DIAGNOSTICS));
    faults
}

/// The pinned release, or else the newest. Only functions take part in choosing among the others.
pub(crate) fn newest_dialect<'db>(db: &'db dyn Db, section: Section<'db>) -> Dialect {
    environment(db, setups(db, configurations(db, section)[0])[0]).dialect
}

/// A function must be the only one of its name, and the module, if there is one, must have it.
/// Each fault comes with its function's place in the section, in order.
pub(crate) fn naming_faults<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Vec<(usize, Cow<'db, Fault>)> {
    let (indices, faults) = naming_faults_when_split(db, section);
    let patches = patches(db, section.file(db)).iter().map(|patch| &patch.functions);
    let fault_of = |(index, earlier)| match earlier {
        Some(earlier) => {
            Some((index, Cow::Borrowed(&faults[indices.binary_search(&earlier).ok()?])))
        }
        None => Some((
            index,
            Cow::Owned(naming_fault(db, section, section.functions(db)[index], true)?),
        )),
    };
    spliced_indices(indices, patches).into_iter().filter_map(fault_of).collect()
}

#[salsa::tracked]
fn naming_faults_when_split<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> (Vec<usize>, Vec<Fault>) {
    let (mut indices, mut faults) = (Vec::new(), Vec::new());
    for (index, &function) in section.split_functions(db).iter().enumerate() {
        if let Some(fault) = naming_fault(db, section, function, faults.len() <= MAX_DIAGNOSTICS) {
            indices.push(index);
            faults.push(fault);
        }
    }
    (indices, faults)
}

fn naming_fault<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    function: FunctionText<'db>,
    suggests: bool,
) -> Option<Fault> {
    let name = function.name(db).as_ref()?;
    match function.duplicate(db) {
        earlier if name.is_empty() && (earlier as usize) < unnamed_count(db, section) => None,
        0 if !section.has_module(db) => None,
        0 => file::missing_from_module(name, globals_for(db, section, function), suggests),
        _ => Some(file::repeated_name(name)),
    }
}

#[salsa::tracked(returns(copy))]
fn unnamed_count<'db>(db: &'db dyn Db, section: Section<'db>) -> usize {
    file::unnamed_function_count(globals(db, section), newest_dialect(db, section))
}

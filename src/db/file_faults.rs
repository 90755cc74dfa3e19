//! The faults that belong to no one function. None of these queries reads a function's text or
//! offset, so an edit in a body reruns none of them.

use rustc_hash::FxHashMap;

use super::split::globals;
use super::{Db, MAX_DIAGNOSTICS, Section, Setup, chosen_call, environment, run_lines};
use crate::base::Span;
use crate::checks::{file, run_line};
use crate::model::Fault;
use crate::model::read::stray_line_faults;
use crate::targets;

/// Their spans are those of the file.
#[salsa::tracked(returns(deref))]
pub(crate) fn run_line_faults<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<Fault> {
    let (section, env) = (setup.section(db), environment(db, setup));
    let calls = run_lines(db, section.file(db)).calls_for(section.part(db).as_deref());
    let check = |call| run_line::check(call, env, |target| &targets::of(target).checks);
    let mut faults: Vec<_> = calls.into_iter().flat_map(check).collect();
    if !section.functions(db).is_empty() {
        faults.extend(file::unknown_target(env, chosen_call(db, section).map(|(_, call)| call)));
    }
    faults
}

/// Their spans are within the module's text.
#[salsa::tracked(returns(deref))]
pub(crate) fn module_faults<'db>(db: &'db dyn Db, section: Section<'db>) -> Vec<Fault> {
    let Some(text) = section.module_text(db) else { return Vec::new() };
    stray_line_faults(text, Span::new(0, text.len()), section.module_indent(db)).collect()
}

/// A function must be the only one of its name, and the module, if there is one, must have it.
/// The key is its place among the section's functions.
#[salsa::tracked]
pub(crate) fn naming_faults<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> FxHashMap<usize, Fault> {
    let mut faults = FxHashMap::default();
    let globals = globals(db, section);
    for (index, function) in section.functions(db).iter().enumerate() {
        let Some(name) = function.name(db) else { continue };
        let fault = match function.duplicate(db) {
            0 => file::missing_from_module(name, globals, faults.len() <= MAX_DIAGNOSTICS),
            _ => Some(file::repeated_name(name)),
        };
        faults.extend(fault.map(|fault| (index, fault)));
    }
    faults
}

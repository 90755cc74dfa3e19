//! Definition, references and rename, across a function's YAML, its body and the IR module, and among
//! the variables of CHECK lines.

mod check_variables;
pub(super) mod checked_names;
mod ir_names;
mod last_writes;
mod occurrences;
mod rename;
mod tablegen;

pub(crate) use occurrences::Role;
pub(crate) use tablegen::record_at;

use self::check_variables::Variable;
use super::Snapshot;
use crate::base::{Span, TextEdit};
use crate::syntax::mentions::Symbol;

/// Where the thing at `offset` is defined. A register that is written several times, or a
/// function that has both IR and machine code, has several places.
pub(crate) fn definition(snapshot: &Snapshot, offset: u32) -> Vec<Span> {
    if let Some(variable) = Variable::at(snapshot, offset) {
        return variable.definitions();
    }
    let Some(subject) = occurrences::at(snapshot, offset) else { return Vec::new() };
    if let Symbol::PhysicalRegister(name) = subject.entity.symbol {
        return match snapshot.function_at(offset) {
            Some(view) if subject.role == Role::Read => last_writes::find(view, name, offset),
            _ => vec![subject.token],
        };
    }
    let all = occurrences::of(snapshot, &subject.entity, offset);
    let with_role = |role| all.iter().filter(move |each| each.role == role).map(|each| each.token);
    let mut places: Vec<_> = with_role(Role::Write).collect();
    if places.is_empty() {
        places.extend(with_role(Role::Declaration));
    }
    // From a function's IR the user wants its machine code, and the other way round.
    if places.len() > 1 && subject.role == Role::Declaration {
        places.retain(|&place| place != subject.token);
    }
    places
}

/// Every mention of the thing at `offset`, in order. A physical register's aliases count.
pub(crate) fn references(snapshot: &Snapshot, offset: u32) -> Vec<(Span, Role)> {
    if let Some(variable) = Variable::at(snapshot, offset) {
        return variable.references();
    }
    let Some(subject) = occurrences::at(snapshot, offset) else { return Vec::new() };
    let all = occurrences::of(snapshot, &subject.entity, offset);
    all.into_iter().map(|each| (each.token, each.role)).collect()
}

/// The text that a rename at `offset` replaces, or why there can be none.
pub(crate) fn prepare_rename(snapshot: &Snapshot, offset: u32) -> Result<Span, String> {
    match Variable::at(snapshot, offset) {
        Some(variable) => Ok(variable.name),
        None => rename::prepare_rename(snapshot, offset),
    }
}

pub(crate) fn rename(
    snapshot: &Snapshot,
    offset: u32,
    new_name: &str,
) -> Result<Vec<TextEdit>, String> {
    match Variable::at(snapshot, offset) {
        Some(variable) => variable.rename(new_name),
        None => rename::rename(snapshot, offset, new_name).map(|renaming| renaming.edits),
    }
}

/// What the user must know before that rename is made.
pub(crate) fn rename_warning(snapshot: &Snapshot, offset: u32, new_name: &str) -> Option<String> {
    rename::rename(snapshot, offset, new_name).ok()?.warning
}

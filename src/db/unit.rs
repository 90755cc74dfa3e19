//! The queries on one function that everything else builds on.

use std::sync::{Arc, Mutex, PoisonError};

use super::local_edits::{Splice, changed_ir_function, patches, spliced, spliced_indices};
use super::rest_of_file::FileContext;
use super::version_choice::lender;
use super::{Db, FunctionText, Setup, environment, ir_module};
use crate::analysis::liveness::{Liveness, Unknown};
use crate::analysis::loops::Loops;
use crate::analysis::{Cfg, Dominators, Uses};
use crate::model::Function;
use crate::model::read::{self, Earlier, Reading, Scope};
use crate::syntax::ir::IrFunction;
use crate::targets::{self, Backend};

#[salsa::tracked]
pub(crate) struct Unit<'db> {
    #[returns(copy)]
    pub source: FunctionText<'db>,
    #[returns(copy)]
    pub setup: Setup<'db>,
    /// The same function under the setup's [`lender`].
    #[returns(copy)]
    pub(super) lender: Option<Unit<'db>>,
}

/// In the order of the text.
pub(crate) fn units<'db>(db: &'db dyn Db, setup: Setup<'db>) -> &'db [Unit<'db>] {
    let has_overlay = setup.section(db).file(db).has_overlay(db);
    if has_overlay { current_units(db, setup) } else { split_units(db, setup) }
}

#[salsa::tracked(returns(deref))]
pub(super) fn split_units<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<Unit<'db>> {
    let functions = setup.section(db).split_functions(db);
    let lent = lender(db, setup).map(|lender| split_units(db, lender));
    let unit = |(index, &source)| Unit::new(db, source, setup, lent.map(|units| units[index]));
    functions.iter().enumerate().map(unit).collect()
}

#[salsa::tracked(returns(deref))]
fn current_units<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<Unit<'db>> {
    let lent = lender(db, setup).map(|lender| current_units(db, lender));
    let patches = patches(db, setup.section(db).file(db)).iter().map(|patch| &patch.functions);
    let mut indices = spliced_indices(&[], patches.clone()).into_iter().map(|(index, _)| index);
    let mut splices = Vec::new();
    for Splice { replaced, new } in patches {
        let unit = |(&source, index): (_, usize)| {
            Unit::new(db, source, setup, lent.map(|units| units[index]))
        };
        let new = new.iter().zip(&mut indices).map(unit).collect();
        splices.push(Splice { replaced: replaced.clone(), new });
    }
    spliced(split_units(db, setup), &splices)
}

pub(super) fn ir_function<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<Arc<IrFunction>> {
    match unit.setup(db).section(db).has_module(db) {
        true => namesake_in_module(db, unit).clone(),
        false => (!unit.source(db).is_dump(db)).then(IrFunction::placeholder),
    }
}

#[salsa::tracked]
fn namesake_in_module<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<Arc<IrFunction>> {
    let (section, source) = (unit.setup(db).section(db), unit.source(db));
    let module = ir_module(db, section).as_ref()?;
    let name = source.name(db).as_ref().filter(|_| !module.globals.is_incomplete)?;
    let changed = source.offset_in_patch(db).and_then(|_| changed_ir_function(db, section, name));
    changed.map_or(module.functions.get(name), Option::as_ref).cloned()
}

/// The unit's lender, and its function under this unit's RUN line, if it reads the same under both.
pub(super) fn borrow<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Option<(Unit<'db>, Function)> {
    let lender = unit.lender(db)?;
    let lent = function(db, lender);
    let env = environment(db, unit.setup(db)).for_function(lent.ir.as_deref());
    Some((lender, lent.under(env)?))
}

/// It holds positions, so nearly any edit changes it, and comparing it would be wasted.
#[salsa::tracked(no_eq)]
pub(crate) fn reading<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Reading {
    if let Some((lender, function)) = borrow(db, unit) {
        let Reading { map, faults, .. } = reading(db, lender);
        return Reading {
            function: Arc::new(function),
            map: Arc::clone(map),
            faults: faults.clone(),
        };
    }
    let ir = ir_function(db, unit);
    let env = environment(db, unit.setup(db)).for_function(ir.as_deref());
    let (text, scope) =
        (unit.source(db).text(db), Scope { env, ir, file: &FileContext { db, unit } });
    if unit.source(db).is_dump(db) {
        return read::read_dump(text, scope);
    }
    if text.len() < LONG_FUNCTION_BYTES {
        return read::read(text, scope);
    }
    let last =
        || last_long_reading(db, unit.setup(db)).lock().unwrap_or_else(PoisonError::into_inner);
    let earlier = last().clone();
    let (reading, next) = read::reread(text, scope, earlier.as_deref());
    if let Some(next) = next {
        *last() = Some(Arc::new(next));
    }
    reading
}

/// Below this, reading all of a function is as fast as anyone can tell. A fuzzer's inputs are short.
pub(super) const LONG_FUNCTION_BYTES: usize = if cfg!(fuzzing) { 256 } else { 32 << 10 };

/// salsa does not show a query its last result, so it is kept here. It saves time and changes nothing.
#[salsa::tracked(no_eq)]
fn last_long_reading<'db>(_db: &'db dyn Db, _setup: Setup<'db>) -> Mutex<Option<Arc<Earlier>>> {
    Mutex::default()
}

/// Depend on this rather than on [`reading`], to be spared edits that only move text.
#[salsa::tracked(returns(deref))]
pub(crate) fn function<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Arc<Function> {
    Arc::clone(&reading(db, unit).function)
}

/// All that is hand-written for the function's target.
pub(crate) fn backend<'db>(db: &'db dyn Db, unit: Unit<'db>) -> &'static Backend {
    targets::of(function(db, unit).env.target)
}

pub(crate) fn cfg<'db>(db: &'db dyn Db, unit: Unit<'db>) -> &'db Cfg {
    Cfg::trivial(function(db, unit)).unwrap_or_else(|| own_cfg(db, unit))
}

#[salsa::tracked]
fn own_cfg<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Cfg {
    Cfg::new(function(db, unit))
}

#[salsa::tracked]
pub(crate) fn dominators<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Dominators {
    Dominators::new(cfg(db, unit), function(db, unit).blocks.len())
}

#[salsa::tracked]
pub(crate) fn uses<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Uses {
    Uses::new(function(db, unit))
}

#[salsa::tracked]
pub(crate) fn loops<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Loops {
    Loops::new(cfg(db, unit), function(db, unit).blocks.len())
}

/// It can be far larger than the function, so the checks that run at each keystroke do without it.
#[salsa::tracked(no_eq)]
pub(crate) fn liveness<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Result<Liveness, Unknown> {
    Liveness::new(function(db, unit), cfg(db, unit), &backend(db, unit).analysis.registers)
}

//! What a function asks of the rest of its file while it is read. It depends on no more than that.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::local_edits::edited_globals;
use super::split::has_many_functions;
use super::{Db, FunctionText, Section, Unit, ir_module, logs};
use crate::model::read::RestOfFile;
use crate::syntax::block_addresses::{self, BlockAddress};
use crate::syntax::ir::{GlobalKind, Globals, Symbol};

pub(super) struct FileContext<'db> {
    pub db: &'db dyn Db,
    pub unit: Unit<'db>,
}

impl<'db> FileContext<'db> {
    fn section(&self) -> Section<'db> {
        self.unit.setup(self.db).section(self.db)
    }
}

impl RestOfFile for FileContext<'_> {
    fn globals(&self) -> &Arc<Globals> {
        globals_for(self.db, self.section(), self.unit.source(self.db))
    }

    fn globals_with(&self, symbol: Symbol) -> &Globals {
        // A few functions are all read again for less than a query on each symbol costs.
        let is_as_split = self.unit.source(self.db).offset_in_patch(self.db).is_none();
        match is_as_split && has_many_functions(self.db, self.section()) {
            true => one_global(self.db, self.section(), symbol),
            false => self.globals(),
        }
    }

    fn is_address_taken(&self, block: &str) -> bool {
        let (taken, name) =
            (taken_blocks(self.db, self.section()), self.unit.source(self.db).name(self.db));
        name.as_ref().and_then(|name| taken.get(name)).is_some_and(|blocks| blocks.contains(block))
    }
}

#[salsa::tracked]
fn one_global<'db>(db: &'db dyn Db, section: Section<'db>, symbol: Symbol) -> Globals {
    globals(db, section).only(&symbol)
}

/// A function that is as it was split names nothing that has changed since.
pub(super) fn globals_for<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
    function: FunctionText<'db>,
) -> &'db Arc<Globals> {
    let edited = function.offset_in_patch(db).and_then(|_| edited_globals(db, section));
    edited.unwrap_or_else(|| globals(db, section))
}

/// As they were split.
#[salsa::tracked]
pub(super) fn globals<'db>(db: &'db dyn Db, section: Section<'db>) -> Arc<Globals> {
    if let Some(module) = ir_module(db, section) {
        return Arc::clone(&module.globals);
    }
    if logs::is_log(db, section.file(db)) {
        return Arc::new(Globals { is_incomplete: true, ..Globals::default() });
    }
    // Without a module, llc makes up an IR function for each machine function.
    let names =
        section.split_functions(db).iter().filter_map(|function| function.name(db).as_deref());
    Arc::new(Globals {
        values: names.map(|name| (name.into(), GlobalKind::Function)).collect(),
        ..Globals::default()
    })
}

/// For each function, the IR blocks whose addresses have been taken by the time that llc verifies
/// it, which is before it reads the next.
#[salsa::tracked]
fn taken_blocks<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> FxHashMap<String, FxHashSet<String>> {
    let mut addresses: Vec<_> =
        ir_module(db, section).iter().flat_map(|module| module.block_addresses.clone()).collect();
    let mut verified = FxHashSet::default();
    for function in section.functions(db) {
        let found = block_addresses::in_function(function.text(db)).into_iter();
        addresses.extend(found.filter(|address| !verified.contains(&address.function)));
        verified.extend(function.name(db));
    }
    let mut taken = FxHashMap::<_, FxHashSet<_>>::default();
    for BlockAddress { function, block } in addresses {
        taken.entry(function).or_default().insert(block);
    }
    taken
}

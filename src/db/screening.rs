//! Tells which functions have no fault at all, as nearly all do. Each is read once, checked under
//! every RUN line that reads it alike, and dropped. Only the others go through the queries that keep
//! their results, which cost more than checking a short function does.

use std::cell::LazyCell;
use std::sync::Arc;

use super::checking::{check, setup_facts};
use super::faults::surviving_panics;
use super::rest_of_file::FileContext;
use super::split::has_many_functions;
use super::unit::{LONG_FUNCTION_BYTES, ir_function, split_units};
use super::version_choice::lender;
use super::{Db, Setup, Unit, checked_configurations, configurations, setups, spirv_types};
use crate::analysis::{Cfg, OwnGraph};
use crate::model::Function;
use crate::model::read::{self, Scope};

/// A bit for each configuration, by its index.
type Configurations = u64;

/// Gives a test of whether the split function with an index is sure to have no fault under `setup`.
pub(super) fn screen<'db>(db: &'db dyn Db, setup: Setup<'db>) -> impl Fn(usize) -> bool {
    let units = split_units(db, lender(db, setup).unwrap_or(setup));
    let own = bit(db, setup);
    move |index| clean_under(db, units[index]) & own != 0
}

fn bit<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Configurations {
    Configurations::checked_shl(1, setup.configuration(db).index(db) as u32).unwrap_or(0)
}

/// The setup, which has no lender, and those that borrow from it.
#[salsa::tracked(returns(deref))]
fn sharers<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<(Setup<'db>, Configurations)> {
    let section = setup.section(db);
    let checked = &configurations(db, section)[..checked_configurations(db, section)];
    let later = checked.iter().skip(setup.configuration(db).index(db) + 1);
    let candidates = later.flat_map(|&configuration| setups(db, configuration)).copied();
    let borrowers = candidates.filter(|other| {
        other.version(db) == setup.version(db) && lender(db, *other) == Some(setup)
    });
    [setup].into_iter().chain(borrowers).map(|each| (each, bit(db, each))).collect()
}

#[salsa::tracked(returns(copy))]
fn clean_under<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Configurations {
    surviving_panics(db, || find_clean(db, unit)).unwrap_or(0)
}

fn find_clean<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Configurations {
    let (source, sharers) = (unit.source(db), sharers(db, unit.setup(db)));
    // The editor will soon ask about one of a few long functions, and reading it twice would show.
    let is_worth_keeping = source.text(db).len() >= LONG_FUNCTION_BYTES
        && !has_many_functions(db, unit.setup(db).section(db));
    if is_worth_keeping || source.is_dump(db) {
        return 0;
    }
    let (ir, file) = (ir_function(db, unit), &FileContext { db, unit });
    let read = |env| {
        let reading = read::read(source.text(db), Scope { env, ir: ir.clone(), file });
        let is_plain = reading.faults.is_empty() && !spirv_types::are_checked_in(&reading.function);
        Some(reading.function).filter(|_| is_plain)
    };
    let (mut clean, mut last) = (0, None::<Arc<Function>>);
    for &(setup, bit) in sharers {
        let facts = setup_facts(db, setup);
        let env = facts.env.for_function(ir.as_deref());
        let lent = last.take().filter(|function| function.reads_alike_under(&env));
        let Some(mut function) = lent.or_else(|| read(Arc::clone(&env))) else { break };
        Arc::make_mut(&mut function).env = env;
        let own_cfg = LazyCell::new(|| Cfg::new(&function));
        let cfg = Cfg::trivial(&function).unwrap_or_else(|| &own_cfg);
        if check(&function, facts, &OwnGraph::new(&function, cfg)).is_empty() {
            clean |= bit;
        }
        last = Some(Arc::clone(&function));
    }
    clean
}

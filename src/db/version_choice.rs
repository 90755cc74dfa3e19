//! Which LLVM a section is read as: by setting, by the enclosing checkout, or else the newest
//! with the fewest errors.

use std::sync::Arc;

use super::table_choice::table_choice;
use super::{
    Configuration, Db, MAX_DIAGNOSTICS, Section, Unit, configurations, function, located_faults,
    maybe_faulty, units,
};
use crate::base::{Severity, Sorting};
use crate::checks::run_line;
use crate::model::Environment;
use crate::syntax::{Dialect, Versions};
use crate::tables::Llvm;
use crate::targets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VersionSource {
    Setting,
    Checkout,
    /// Nothing pins it, so each known version is tried.
    Search,
}

#[salsa::tracked]
pub(crate) struct Setup<'db> {
    #[returns(copy)]
    pub configuration: Configuration<'db>,
    #[returns(copy)]
    pub version: u32,
    #[returns(copy)]
    pub source: VersionSource,
}

impl<'db> Setup<'db> {
    pub fn section(self, db: &'db dyn Db) -> Section<'db> {
        self.configuration(db).section(db)
    }
}

/// The versions to try, newest first. There is at least one.
#[salsa::tracked(returns(deref))]
pub(crate) fn setups<'db>(db: &'db dyn Db, configuration: Configuration<'db>) -> Vec<Setup<'db>> {
    let file = configuration.section(db).file(db);
    let (versions, source) = match (file.settings(db).llvm, file.checkout(db)) {
        (Some(version), _) => (vec![version], VersionSource::Setting),
        (None, Some(checkout)) => (vec![checkout.version()], VersionSource::Checkout),
        (None, None) => (file.catalog(db).versions(), VersionSource::Search),
    };
    versions.into_iter().map(|version| Setup::new(db, configuration, version, source)).collect()
}

#[salsa::tracked]
pub(crate) fn environment<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Arc<Environment> {
    let (version, llvm) = (setup.version(db), table_choice(db, setup).llvm);
    let (request, bundled) = (setup.configuration(db).request(db), Llvm::bundled());
    let tried = (setup.source(db) == VersionSource::Search).then(|| Versions {
        first: bundled[bundled.len() - 1].version(),
        last: bundled[0].version(),
    });
    Arc::new(Environment::new(
        llvm,
        Dialect { version, tried },
        request.choice_for(llvm),
        |target| &targets::of(target).conventions,
    ))
}

/// The earliest setup for the same triple and version, unless that is this one. Most functions read
/// the same under both, so they are read only once.
pub(super) fn lender<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Option<Setup<'db>> {
    let index = Some(setup.configuration(db).index(db)).filter(|&index| index > 0)?;
    let earlier = &configurations(db, setup.section(db))[..index];
    let mut candidates =
        earlier.iter().flat_map(|&configuration| setups(db, configuration)).copied();
    candidates.find(|&other| {
        other.version(db) == setup.version(db)
            && environment(db, other).reads_like(environment(db, setup))
    })
}

/// The setup that hovers and edits follow.
pub(crate) fn chosen_setup<'db>(db: &'db dyn Db, section: Section<'db>) -> Setup<'db> {
    setup_for(db, configurations(db, section)[0])
}

/// Newest first, with two exceptions. A later configuration starts with the version that suited the
/// first, and a version that has the RUN line's passes comes before one that lacks them.
pub(crate) fn likeliest_setups<'db>(
    db: &'db dyn Db,
    configuration: Configuration<'db>,
) -> Vec<Setup<'db>> {
    let mut all = setups(db, configuration).to_vec();
    if all.len() == 1 {
        return all;
    }
    if configuration.index(db) > 0 {
        let suited = chosen_setup(db, configuration.section(db)).version(db);
        all.order_by_key(|setup| setup.version(db) != suited);
    }
    if let Some(place) =
        all.iter().position(|&setup| run_line::has_all_passes(environment(db, setup)))
    {
        all[..=place].rotate_right(1);
    }
    all
}

/// The likeliest setup with the fewest errors.
pub(crate) fn setup_for<'db>(db: &'db dyn Db, configuration: Configuration<'db>) -> Setup<'db> {
    match *setups(db, configuration) {
        [only] => only,
        _ => best_of_several(db, configuration),
    }
}

#[salsa::tracked(returns(copy))]
fn best_of_several<'db>(db: &'db dyn Db, configuration: Configuration<'db>) -> Setup<'db> {
    let all = likeliest_setups(db, configuration);
    let is_own = |setup| environment(db, setup).llvm.version() == setup.version(db);
    let knows_target = |setup| environment(db, setup).knows_target();
    // Even without a target, releases differ in their syntax and generic opcodes.
    let needs_target = all.iter().any(|&setup| is_own(setup) && knows_target(setup));
    let mut usable = all
        .iter()
        .copied()
        .filter(|&setup| is_own(setup) && (!needs_target || knows_target(setup)));
    let Some(mut best) = usable.next() else { return all[0] };
    // A version that lacks the CPU has fewer errors only because its rules are then silent.
    let knows_subtarget = |setup| environment(db, setup).knows_subtarget();
    let is_known = knows_subtarget(best);
    let mut usable = usable.filter(|&setup| !is_known || knows_subtarget(setup));
    let mut errors = error_counts(db, best);
    while !errors.is_empty()
        && let Some(other) = usable.next()
    {
        // While the user types, one function has errors. Only if this version reads that one
        // better is it worth reading all the rest again.
        let others = units(db, other);
        if errors.iter().any(|&(index, count)| error_count(db, others[index]) < count) {
            let other_errors = error_counts(db, other);
            if total(&other_errors) < total(&errors) {
                (best, errors) = (other, other_errors);
            }
        }
    }
    best
}

/// Fewer is better. Broken headers count first, since one silences checks that could find many errors.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct ErrorCount {
    broken_headers: usize,
    errors: usize,
}

fn total(counts: &[(usize, ErrorCount)]) -> ErrorCount {
    ErrorCount {
        broken_headers: counts.iter().map(|(_, count)| count.broken_headers).sum(),
        errors: counts.iter().map(|(_, count)| count.errors).sum(),
    }
}

/// The index and count of each function with errors, until there are more than can be shown.
fn error_counts<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<(usize, ErrorCount)> {
    let mut total = 0;
    let counts = maybe_faulty(db, setup).into_iter().map_while(|index| {
        let count = (total <= MAX_DIAGNOSTICS).then(|| error_count(db, units(db, setup)[index]))?;
        total += count.errors;
        Some((index, count))
    });
    counts.filter(|(_, count)| count.errors > 0).collect()
}

fn error_count<'db>(db: &'db dyn Db, unit: Unit<'db>) -> ErrorCount {
    let faults = located_faults(db, unit).iter();
    let errors = faults.filter(|each| each.fault.severity == Severity::Error).count();
    let is_broken = errors > 0 && !function(db, unit).header_is_resolved;
    ErrorCount { broken_headers: is_broken.into(), errors }
}

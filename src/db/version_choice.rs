//! Which LLVM a section is read as: by setting, by the enclosing checkout, or else the newest
//! with the fewest errors.

use std::sync::Arc;

use super::{Db, MAX_DIAGNOSTICS, Section, Unit, located_faults, target_request, units};
use crate::base::Severity;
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
    pub section: Section<'db>,
    #[returns(copy)]
    pub version: u32,
    #[returns(copy)]
    pub source: VersionSource,
}

/// The versions to try, newest first. There is at least one.
#[salsa::tracked(returns(deref))]
pub(crate) fn setups<'db>(db: &'db dyn Db, section: Section<'db>) -> Vec<Setup<'db>> {
    let file = section.file(db);
    let (versions, source) = match (file.settings(db).llvm, file.checkout(db)) {
        (Some(version), _) => (vec![version], VersionSource::Setting),
        (None, Some(checkout)) => (vec![checkout.version()], VersionSource::Checkout),
        (None, None) => (file.catalog(db).versions(), VersionSource::Search),
    };
    versions.into_iter().map(|version| Setup::new(db, section, version, source)).collect()
}

#[salsa::tracked]
pub(crate) fn environment<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Arc<Environment> {
    let (version, section) = (setup.version(db), setup.section(db));
    let file = section.file(db);
    let (catalog, request) = (file.catalog(db), target_request(db, section));
    let bundled = Llvm::bundled();
    let checkout = file.checkout(db).as_ref().filter(|checkout| checkout.version() == version);
    let nearest_bundled = bundled
        .iter()
        .copied()
        .min_by_key(|llvm| llvm.version().abs_diff(version))
        .unwrap_or(bundled[0]);
    // An import often has few targets.
    let has_target =
        |llvm: &Llvm| llvm.target_for_triple(&request.choice_for(*llvm).triple).is_some();
    let candidates = || {
        checkout
            .and_then(|checkout| catalog.for_checkout(checkout))
            .into_iter()
            .chain(catalog.of_version(version))
    };
    let llvm = candidates()
        .chain([nearest_bundled])
        .find(has_target)
        .or_else(|| candidates().next())
        .unwrap_or(nearest_bundled);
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

/// The newest setup with the fewest errors.
#[salsa::tracked(returns(copy))]
pub(crate) fn chosen_setup<'db>(db: &'db dyn Db, section: Section<'db>) -> Setup<'db> {
    let all = setups(db, section);
    if let [only] = all {
        return *only;
    }
    let mut usable = all.iter().copied().filter(|&setup| {
        let env = environment(db, setup);
        env.llvm.version() == env.version() && env.knows_target()
    });
    let Some(mut best) = usable.next() else { return all[0] };
    // A version that lacks the CPU has fewer errors only because its rules are then silent.
    let knows_subtarget = |setup| environment(db, setup).knows_subtarget();
    let is_known = knows_subtarget(best);
    let mut usable = usable.filter(|&setup| !is_known || knows_subtarget(setup));
    let mut errors = error_counts(db, best);
    while errors.iter().any(|&count| count > 0)
        && let Some(other) = usable.next()
    {
        // While the user types, one function has errors. Only if this version reads that one
        // better is it worth reading all the rest again.
        let mut pairs = errors.iter().zip(units(db, other));
        if pairs.any(|(&count, &unit)| count > 0 && error_count(db, unit) < count) {
            let other_errors = error_counts(db, other);
            if other_errors.iter().sum::<usize>() < errors.iter().sum::<usize>() {
                (best, errors) = (other, other_errors);
            }
        }
    }
    best
}

/// Of each function in turn, until there are more than can be shown.
fn error_counts<'db>(db: &'db dyn Db, setup: Setup<'db>) -> Vec<usize> {
    let mut total = 0;
    let counts = units(db, setup).iter().map_while(|&unit| {
        (total <= MAX_DIAGNOSTICS).then(|| error_count(db, unit)).inspect(|count| total += count)
    });
    counts.collect()
}

fn error_count<'db>(db: &'db dyn Db, unit: Unit<'db>) -> usize {
    located_faults(db, unit).iter().filter(|each| each.fault.severity == Severity::Error).count()
}

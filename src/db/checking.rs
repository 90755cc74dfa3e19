//! Runs the checks on a function.

use std::sync::Arc;

use super::unit::borrow;
use super::{Db, Setup, Unit, cfg, dominators, environment, function, loops, spirv_types};
use crate::analysis::loops::Loops;
use crate::analysis::{Cfg, Dominators, Graph};
use crate::base::Sorting;
use crate::checks::{self, EnvironmentFacts};
use crate::model::read::MOST_FAULTS;
use crate::model::{Environment, Fault, Function};
use crate::targets;

#[derive(PartialEq, Eq)]
pub(super) struct Checked {
    pub faults: Vec<Fault>,
    /// The function was not read for this unit, but borrowed from its lender.
    pub is_borrowed: bool,
}

#[salsa::tracked]
pub(super) fn checked<'db>(db: &'db dyn Db, unit: Unit<'db>) -> Checked {
    // A borrowed function is not kept, since little else asks about a later RUN line.
    let borrowed = borrow(db, unit);
    let (owner, function) = match &borrowed {
        Some((lender, function)) => (*lender, function),
        None => (unit, function(db, unit)),
    };
    let mut faults =
        check(function, setup_facts(db, unit.setup(db)), &UnitGraph { db, unit: owner });
    faults.extend(spirv_types::faults(db, unit, function));
    if faults.len() > MOST_FAULTS {
        faults.order_by_key(|fault| fault.severity);
        faults.truncate(MOST_FAULTS);
        faults.shrink_to_fit();
    }
    Checked { faults, is_borrowed: borrowed.is_some() }
}

/// The graph that hovers and actions use too.
struct UnitGraph<'db> {
    db: &'db dyn Db,
    unit: Unit<'db>,
}

impl Graph for UnitGraph<'_> {
    fn cfg(&self) -> &Cfg {
        cfg(self.db, self.unit)
    }

    fn dominators(&self) -> &Dominators {
        dominators(self.db, self.unit)
    }

    fn loops(&self) -> &Loops {
        loops(self.db, self.unit)
    }
}

/// All the checks that need nothing from the database.
pub(super) fn check(function: &Function, setup: &SetupFacts, graph: &dyn Graph) -> Vec<Fault> {
    let backend = targets::of(function.env.target);
    let own_facts =
        (function.env != setup.env).then(|| EnvironmentFacts::new(&function.env, &backend.checks));
    let inputs = checks::Inputs {
        analysis: &backend.analysis,
        checks: &backend.checks,
        facts: own_facts.as_ref().unwrap_or(&setup.facts),
    };
    let mut faults = checks::check(function, inputs, graph);
    faults.extend(checks::banks::check(function, inputs.checks));
    faults.extend(checks::single_value_phis::check(function, graph.cfg()));
    faults
}

/// They hold for the functions that have no CPU or features of their own.
pub(super) struct SetupFacts {
    pub env: Arc<Environment>,
    facts: EnvironmentFacts,
}

#[salsa::tracked(no_eq)]
pub(super) fn setup_facts<'db>(db: &'db dyn Db, setup: Setup<'db>) -> SetupFacts {
    let env = Arc::clone(environment(db, setup));
    SetupFacts { facts: EnvironmentFacts::new(&env, &targets::of(env.target).checks), env }
}

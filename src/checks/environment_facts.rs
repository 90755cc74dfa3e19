//! What the checks need to know of an environment. Working it out takes longer than checking a
//! small function, so the functions that share an environment share this too.

use super::copies::pipeline::{self, Reached};
use super::{TargetChecks, Verifier};
use crate::model::Environment;
use crate::tables::Section;

pub(crate) struct EnvironmentFacts {
    pub(super) verifier: Option<Box<dyn Verifier>>,
    /// A pass on the RUN line that needs registers to be allocated, with no allocator before it.
    pub(super) needs_allocation: Option<Reached>,
}

impl EnvironmentFacts {
    pub fn new(env: &Environment, checks: &TargetChecks) -> EnvironmentFacts {
        // Without that section, no operand has a class and no feature is on.
        let verifier = checks.verifier.filter(|_| env.target.knows(Section::Subtargets));
        EnvironmentFacts {
            verifier: verifier.map(|new| new(env)),
            needs_allocation: pipeline::needs_allocation(env, checks),
        }
    }
}

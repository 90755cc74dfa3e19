//! SPARC.

use super::Backend;
use crate::checks::TargetChecks;

pub(super) const BACKEND: Backend = Backend {
    checks: TargetChecks { isel_pass: "sparc-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

//! Lanai.

use super::Backend;
use crate::checks::TargetChecks;

pub(super) const BACKEND: Backend = Backend {
    checks: TargetChecks { isel_pass: "lanai-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

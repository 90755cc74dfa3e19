//! MSP430.

use super::Backend;
use crate::checks::TargetChecks;

pub(super) const BACKEND: Backend = Backend {
    checks: TargetChecks { isel_pass: "msp430-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

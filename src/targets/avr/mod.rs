//! AVR.

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::checks::TargetChecks;
use crate::model::Conventions;

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions { stack_ids: &["noalloc", "avr-align"], ..Conventions::DEFAULT },
    analysis: TargetAnalysis::DEFAULT,
    checks: TargetChecks { isel_pass: "avr-isel", ..TargetChecks::DEFAULT },
};

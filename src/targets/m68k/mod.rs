//! Motorola 68000.

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::checks::TargetChecks;
use crate::model::Conventions;

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions { indexes_pc_relative_addresses: true, ..Conventions::DEFAULT },
    analysis: TargetAnalysis::DEFAULT,
    checks: TargetChecks { isel_pass: "m68k-isel", ..TargetChecks::DEFAULT },
};

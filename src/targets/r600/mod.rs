//! The instruction set of AMD's GPUs before GCN.

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::checks::TargetChecks;
use crate::model::Conventions;

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        stack_grows_up: true,
        lane_index_bits: Some(32),
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis::DEFAULT,
    checks: TargetChecks { isel_pass: "amdgpu-isel", ..TargetChecks::DEFAULT },
};

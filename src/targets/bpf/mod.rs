//! BPF.

mod copies;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::checks::TargetChecks;

pub(super) const BACKEND: Backend = Backend {
    analysis: TargetAnalysis {
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "bpf-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

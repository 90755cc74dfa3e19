//! BPF.

use super::Backend;
use crate::checks::TargetChecks;

pub(super) const BACKEND: Backend = Backend {
    checks: TargetChecks { isel_pass: "bpf-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

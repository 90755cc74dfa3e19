//! VE, the vector engine of NEC's SX-Aurora.

mod addresses;
mod copies;
mod operands;
mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::checks::TargetChecks;
use crate::model::Conventions;

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions { may_use_setjmp_exceptions: true, ..Conventions::DEFAULT },
    analysis: TargetAnalysis {
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        operands: operands::RULES,
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|env| Box::new(verifier::Ve::new(env))),
        isel_pass: "ve-isel",
        ..TargetChecks::DEFAULT
    },
};

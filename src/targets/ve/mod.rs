//! VE, the vector engine of NEC's SX-Aurora.

mod addresses;
mod copies;
mod operands;
mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{BranchShapes, Role};
use crate::analysis::reserved::RegisterRules;
use crate::checks::TargetChecks;
use crate::model::{Conventions, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions { may_use_setjmp_exceptions: true, ..Conventions::DEFAULT },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            jump: |_| Some(("BRCFLa_t", "")),
            ..BranchShapes::new(branch_role)
        }),
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        registers: RegisterRules {
            callee_saved_masks: |_| Some(&["csr"]),
            ..RegisterRules::DEFAULT
        },
        operands: operands::RULES,
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|env| Box::new(verifier::Ve::new(env))),
        isel_pass: "ve-isel",
        ..TargetChecks::DEFAULT
    },
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    let name = instr.name.trim_end_matches("_t").trim_end_matches("_nt");
    match name.strip_prefix("BRCF")?.split_at_checked(1)? {
        ("L", "a") => Some(Role::Jump),
        (_, "rr" | "ir") => Some(Role::Conditional),
        _ => None,
    }
}

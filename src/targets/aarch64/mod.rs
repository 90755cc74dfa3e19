//! AArch64.

mod banks;
mod copies;
mod operands;
mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::banks::BankRules;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::checks::banks::check_unit;
use crate::model::{Conventions, Function, Instr};
use crate::syntax::Change;
use crate::syntax::schema::{Field, U64, flag, optional};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        function_info: FUNCTION_INFO,
        stack_ids: &["noalloc", "scalable-vector", "scalable-predicate-vector"],
        keeps_type_kinds: true,
        lane_index_bits: Some(64),
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            jump: |_| Some(("B", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: REGISTERS,
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        banks: Some(BankRules { choose: banks::choose, by_uniformity: None }),
        operands: operands::RULES,
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|env| Box::new(verifier::AArch64::new(env))),
        wrong_bank: |instr| check_unit(instr, "gpr", banks::unit),
        isel_pass: "aarch64-isel",
        passes_needing_allocation: &["shrink-wrap", "postmisched", "post-RA-sched"],
        ..TargetChecks::DEFAULT
    },
};

const FUNCTION_INFO: &[Field] = &[
    flag("hasRedZone"),
    optional("stackSizeSVE", U64)
        .since(Change::Aarch64SveStackSize)
        .before(Change::Aarch64SplitSveStack),
    optional("stackSizeZPR", U64).since(Change::Aarch64SplitSveStack),
    optional("stackSizePPR", U64).since(Change::Aarch64SplitSveStack),
    flag("hasStackFrame").since(Change::Aarch64FrameKeys),
    flag("hasStreamingModeChanges").since(Change::Aarch64FrameKeys),
];

const REGISTERS: RegisterRules = RegisterRules {
    // The platform decides whether it is reserved.
    doubted: |function, _| if function.env.knows_subtarget() { vec![] } else { vec!["x18"] },
    frame_pointers: FramePointers::Usual { base_pointers: &["x19"] },
    callee_saved_masks,
    pressure_classes: &["gpr64", "fpr128"],
    ..RegisterRules::DEFAULT
};

fn callee_saved_masks(function: &Function) -> Option<&'static [&'static str]> {
    let has = |feature| function.env.subtarget.has_feature(feature);
    if has("sve") || has("sme") {
        Some(&["csr_aarch64_aapcs", "csr_aarch64_sve_aapcs"])
    } else {
        Some(&["csr_aarch64_aapcs"])
    }
}

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    match instr.name {
        "B" => Some(Role::Jump),
        "Bcc" | "CBZW" | "CBZX" | "CBNZW" | "CBNZX" | "TBZW" | "TBZX" | "TBNZW" | "TBNZX"
        | "CBWPri" | "CBXPri" | "CBWPrr" | "CBXPrr" | "CBBAssertExt" | "CBHAssertExt" => {
            Some(Role::Conditional)
        }
        _ => None,
    }
}

//! PowerPC.

mod copies;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Function, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions::DEFAULT,
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            jump: |_| Some(("B", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: REGISTERS,
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        isel_pass: "ppc-isel",
        passes_needing_allocation: &["shrink-wrap", "postmisched"],
        ..TargetChecks::DEFAULT
    },
};

const REGISTERS: RegisterRules = RegisterRules {
    doubted,
    frame_pointers: FramePointers::Usual { base_pointers: &["r30"] },
    unrelated_to_frame: &["r2"],
    callee_saved_masks: |_| {
        Some(&["csr_ppc64_r2_altivec", "csr_svr432_altivec", "csr_svr432_spe", "csr_aix32_altivec"])
    },
    ..RegisterRules::DEFAULT
};

/// A call to `setjmp` needs the frame pointer, and position-independent code moves the base pointer.
/// llc fixes the reserved registers before it reads what would make it reserve the TOC pointer.
fn doubted(function: &Function, _has_simple_frame: bool) -> Vec<&str> {
    if function.is_dump {
        vec!["r29", "r30", "r31", "r2"]
    } else if function.all_instrs().any(Instr::is_inline_asm)
        || function.env.may_have_option("relocation-model")
    {
        vec!["r29", "r30", "r31"]
    } else {
        vec!["r31"]
    }
}

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    Role::by_name(instr.name, &["B"], &["BCC", "BC", "BCn", "BDNZ", "BDNZ8", "BDZ", "BDZ8"])
}

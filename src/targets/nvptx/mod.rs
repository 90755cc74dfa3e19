//! NVPTX, which never allocates registers.

mod copies;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::{CopyRules, VirtualCopies};
use crate::analysis::exits::{BranchShapes, Role};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        may_resize_pointers: |env| env.may_have_option("nvptx-short-ptr"),
        address_spaces: &["generic", "global", "", "shared", "constant", "local"],
        stack_grows_up: true,
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            jump: |_| Some(("GOTO", "")),
            ..BranchShapes::new(branch_role)
        }),
        copies: CopyRules {
            virtual_copies: Some(VirtualCopies::Moved {
                opcode: copies::move_for,
                moves_physical: false,
            }),
            ..CopyRules::DEFAULT
        },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "nvptx-isel", ..TargetChecks::DEFAULT },
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    Role::by_name(instr.name, &["GOTO"], &["CBranch"])
}

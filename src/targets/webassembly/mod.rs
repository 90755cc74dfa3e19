//! WebAssembly, which never allocates registers.

mod copies;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::{CopyRules, VirtualCopies};
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Instr};
use crate::syntax::Change;
use crate::syntax::schema::{Field, Shape, flag, optional};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        function_info: FUNCTION_INFO,
        stack_ids: &["noalloc", "wasm-local"],
        keeps_type_kinds: true,
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            is_opaque: |function, _| {
                function.target_info("isCFGStackified").any(|value| value != "false")
            },
            after_jump: AfterJump::Anything,
            jump: |_| Some(("BR", ", implicit-def $arguments")),
            ..BranchShapes::new(branch_role)
        }),
        copies: CopyRules {
            virtual_copies: Some(VirtualCopies::Moved {
                opcode: copies::move_for,
                moves_physical: true,
            }),
            ..CopyRules::DEFAULT
        },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "wasm-isel", ..TargetChecks::DEFAULT },
};

const FUNCTION_INFO: &[Field] = &[
    optional("params", Shape::Sequence(&Shape::Text)),
    optional("results", Shape::Sequence(&Shape::Text)),
    flag("isCFGStackified"),
    optional("wasmEHFuncInfo", Shape::Anything).before(Change::WasmEhInfoKeyGone),
];

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    Role::by_name(instr.name, &["BR"], &["BR_IF", "BR_UNLESS"])
}

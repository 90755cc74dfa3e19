//! Hexagon.

mod copies;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{BranchShapes, Role};
use crate::analysis::reserved::RegisterRules;
use crate::checks::TargetChecks;
use crate::model::{Conventions, GenericOpcode, Instr};
use crate::syntax::Change;
use crate::syntax::schema::{Field, REGISTER, optional};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        function_info: FUNCTION_INFO,
        cannot_read_custom_values: true,
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            is_opaque: |function, block| {
                function.instrs_in(block).any(|instr| instr.generic == GenericOpcode::EH_LABEL)
            },
            looks_into_bundles: true,
            jump: |_| Some(("J2_jump", ", implicit-def $pc")),
            ..BranchShapes::new(branch_role)
        }),
        registers: REGISTERS,
        copies: CopyRules {
            expand: Some(copies::expand),
            expands_every_copy: true,
            needs_rest_of_block: |subtarget| subtarget.has_feature("hvx"),
            ..CopyRules::DEFAULT
        },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "hexagon-isel", ..TargetChecks::DEFAULT },
};

const FUNCTION_INFO: &[Field] =
    &[optional("stackAlignBaseReg", REGISTER).since(Change::HexagonAlignBaseKey)];

const REGISTERS: RegisterRules = RegisterRules {
    reserving_keys: &["stackAlignBaseReg"],
    callee_saved_masks: |function| (!function.frame.may_need_pointer).then_some(&["hexagoncsr"]),
    ..RegisterRules::DEFAULT
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    match instr.name {
        _ if instr.bundle().nth(1).is_some() => None,
        "J2_jump" => Some(Role::Jump),
        "J2_jumpt" | "J2_jumpf" | "J2_jumptpt" | "J2_jumpfpt" | "J2_jumptnew" | "J2_jumpfnew"
        | "J2_jumptnewpt" | "J2_jumpfnewpt" | "ENDLOOP0" | "ENDLOOP1" => Some(Role::Conditional),
        _ => None,
    }
}

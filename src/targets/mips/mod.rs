//! MIPS.

mod copies;
mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Function, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        may_resize_pointers: |env| env.may_have_option("target-abi"),
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::Nothing,
            jump,
            ..BranchShapes::new(branch_role)
        }),
        registers: REGISTERS,
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|env| Box::new(verifier::Mips::new(env))),
        isel_pass: "mips-isel",
        ..TargetChecks::DEFAULT
    },
};

const REGISTERS: RegisterRules = RegisterRules {
    is_unusual: |function| function.ir.as_ref().is_some_and(|ir| ir.attribute("mips16").is_some()),
    frame_pointers: FramePointers::Usual { base_pointers: &["s7"] },
    callee_saved_masks: |_| {
        Some(&["csr_o32", "csr_o32_fp64", "csr_o32_fpxx", "csr_n32", "csr_n64"])
    },
    ..RegisterRules::DEFAULT
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    let name = instr.name.trim_end_matches("64").trim_end_matches("_MMR6");
    let conditionals = &[
        "BEQ", "BNE", "BGTZ", "BGEZ", "BLTZ", "BLEZ", "BC1T", "BC1F", "BEQ_MM", "BNE_MM",
        "BEQZC_MM", "BNEZC_MM", "BEQC", "BNEC", "BLTC", "BGEC", "BLTUC", "BGEUC", "BGTZC", "BLEZC",
        "BGEZC", "BLTZC", "BEQZC", "BNEZC",
    ];
    if ["BeqzRxImm", "BnezRxImm", "Bteqz", "Btnez"].iter().any(|mips16| name.starts_with(mips16)) {
        return Some(Role::Conditional);
    }
    Role::by_name(name, &["B", "J", "B_MM", "J_MM", "BC", "Bimm16", "BimmX16"], conditionals)
}

fn jump(function: &Function) -> Option<(&'static str, &'static str)> {
    let is_compressed =
        ["mips16", "micromips"].iter().any(|it| function.env.subtarget.has_feature(it));
    (!is_compressed).then_some(("B", ", implicit-def $at"))
}

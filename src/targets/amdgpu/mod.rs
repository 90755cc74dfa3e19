//! AMDGPU from GCN on. The older instruction set is the target `r600`.

mod banks;
mod budget;
mod copies;
mod divergence;
mod encoding;
mod function_info;
mod loading;
mod operands;
mod registers;
#[cfg(test)]
mod uniformity_tests;
mod verifier;

pub(super) use self::loading::read_mnemonic;
use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        function_info: function_info::KEYS,
        stack_ids: &["noalloc", "sgpr-spill"],
        has_register_flags: true,
        keeps_type_kinds: true,
        read_mnemonic: Some(read_mnemonic),
        after_loading: loading::narrow_wave32_condition,
        address_spaces: ADDRESS_SPACES,
        stack_grows_up: true,
        lane_index_bits: Some(32),
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::Anything,
            jump: |_| Some(("S_BRANCH", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: registers::RULES,
        copies: CopyRules {
            expand: Some(copies::expand),
            needs_rest_of_block: |subtarget| {
                subtarget.has_feature("mai-insts") && !subtarget.has_feature("gfx90a-insts")
            },
            mended_destinations: &["m0"],
            ..CopyRules::DEFAULT
        },
        banks: Some(banks::RULES),
        divergence: Some(divergence::SOURCES),
        operands: operands::RULES,
    },
    checks: TargetChecks {
        verifier: Some(|env| Box::new(verifier::Amdgpu::new(env))),
        wrong_bank: banks::written::check,
        isel_pass: "amdgpu-isel",
        passes_needing_allocation: &["postmisched"],
        allocation_rounds: 3,
        ..TargetChecks::DEFAULT
    },
};

const ADDRESS_SPACES: &[&str] = &[
    "flat",
    "global",
    "region",
    "local",
    "constant",
    "private",
    "32-bit constant",
    "buffer fat pointer",
    "buffer resource",
];

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    match instr.name {
        "S_BRANCH" => Some(Role::Jump),
        "S_CBRANCH_SCC0" | "S_CBRANCH_SCC1" | "S_CBRANCH_VCCZ" | "S_CBRANCH_VCCNZ"
        | "S_CBRANCH_EXECZ" | "S_CBRANCH_EXECNZ" => Some(Role::Conditional),
        name => name.ends_with("_term").then_some(Role::Ignored),
    }
}

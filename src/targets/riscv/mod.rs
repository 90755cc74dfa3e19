//! RISC-V.

mod banks;
mod copies;
mod operands;
mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::banks::BankRules;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::checks::banks::{check_unit, scalar_unit};
use crate::model::{Conventions, Fault, Function, Instr};
use crate::syntax::ir::IrFunction;
use crate::syntax::schema::{Field, I32, optional};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        function_info: FUNCTION_INFO,
        stack_ids: &["scalable-vector"],
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::Nothing,
            jump: |_| Some(("PseudoBR", "")),
            ..BranchShapes::new(Role::by_flags)
        }),
        registers: REGISTERS,
        copies: CopyRules {
            expand: Some(copies::expand),
            needs_rest_of_block: |_| true,
            ..CopyRules::DEFAULT
        },
        banks: Some(BankRules { choose: banks::choose, by_uniformity: None }),
        operands: operands::RULES,
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|env| Box::new(verifier::RiscV::new(env))),
        wrong_bank,
        isel_pass: "riscv-isel",
        passes_needing_allocation: &["shrink-wrap"],
        allocation_rounds: 2,
        ..TargetChecks::DEFAULT
    },
};

const FUNCTION_INFO: &[Field] =
    &[optional("varArgsFrameIndex", I32), optional("varArgsSaveSize", I32)];

const REGISTERS: RegisterRules = RegisterRules {
    frame_pointers: FramePointers::Usual { base_pointers: &["x9"] },
    may_lower_stack_alignment: has_embedded_abi,
    callee_saved_masks: |_| Some(&["csr_ilp32d_lp64d_v"]),
    pressure_classes: &["gpr", "fpr64", "vr"],
    ..RegisterRules::DEFAULT
};

fn has_embedded_abi(function: &Function, ir: &IrFunction) -> bool {
    function.env.subtarget.has_feature("e")
        || ir.module_flags.target_abi.as_ref().is_some_and(|abi| abi.ends_with('e'))
}

fn wrong_bank(instr: Instr<'_>) -> Option<Fault> {
    let env = &instr.function.env;
    // Zfinx does floating-point arithmetic in the general registers.
    check_unit(instr, "gprb", |instr| scalar_unit(instr, "gprb", "fprb"))
        .filter(|_| env.knows_subtarget() && !env.subtarget.has_feature("zfinx"))
}

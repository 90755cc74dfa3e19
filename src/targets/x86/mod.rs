//! X86, in 32-bit and 64-bit mode.

mod addresses;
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
use crate::model::{Conventions, Fault, Function, Instr, RegFlags};
use crate::syntax::schema::{Field, Shape, optional};
use crate::tables::platform_of;

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions { function_info: FUNCTION_INFO, ..Conventions::DEFAULT },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::JumpOrConditional,
            is_one_condition,
            jump: |_| Some(("JMP_1", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: REGISTERS,
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        banks: Some(BankRules { choose: banks::choose, by_uniformity: None }),
        operands: operands::RULES,
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|env| Box::new(verifier::X86::new(env))),
        wrong_bank,
        isel_pass: "x86-isel",
        passes_needing_allocation: &["shrink-wrap", "break-false-deps"],
        scavenges_registers: false,
        ..TargetChecks::DEFAULT
    },
};

const FUNCTION_INFO: &[Field] =
    &[optional("amxProgModel", Shape::Choice(&["None", "DirectReg", "ManagedRA"]))];

const REGISTERS: RegisterRules = RegisterRules {
    frame_pointers: FramePointers::Usual { base_pointers: &["rbx", "rsi"] },
    callee_saved_masks,
    pressure_classes: &["gr64", "vr128x"],
    ..RegisterRules::DEFAULT
};

fn callee_saved_masks(function: &Function) -> Option<&'static [&'static str]> {
    let env = &function.env;
    let is_windows = platform_of(&env.choice.triple) == "windows";
    if is_windows && env.subtarget.has_feature("egpr") {
        Some(&["csr_win64_apx", "csr_64ehret"])
    } else if function.frame.may_need_pointer {
        Some(&["csr_32", "csr_win64", "csr_64ehret", "csr_32ehret"])
    } else if env.layout.as_ref()?.pointer_bits(0) == 32 {
        Some(&["csr_32", "csr_64"])
    } else if is_windows {
        Some(&["csr_win64"])
    } else {
        Some(&["csr_64"])
    }
}

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    match instr.name {
        "JCC_1" if instr.registers().any(|(_, flags)| flags.has(RegFlags::UNDEF)) => None,
        "JCC_1" if !instr.imm(1).is_some_and(|condition| (0..16).contains(&condition)) => None,
        name => Role::by_name(name, &["JMP_1"], &["JCC_1"]),
    }
}

/// "Not equal or parity" is how X86 branches on unordered floats.
fn is_one_condition(first: Instr<'_>, second: Instr<'_>) -> bool {
    const NOT_EQUAL: Option<i64> = Some(5);
    const PARITY: Option<i64> = Some(10);
    first.imm(1) == second.imm(1)
        || matches!((first.imm(1), second.imm(1)), (NOT_EQUAL, PARITY) | (PARITY, NOT_EQUAL))
}

fn wrong_bank(instr: Instr<'_>) -> Option<Fault> {
    check_unit(instr, "gpr", |instr| scalar_unit(instr, "gpr", "vecr"))
        .filter(|_| instr.function.env.subtarget.has_feature("sse2"))
}

//! ARM and Thumb.

mod copies;
mod operands;
mod verifier;

pub(super) use self::operands::shared;
use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Function, Instr, TargetChoice};
use crate::syntax::schema::{Field, flag};
use crate::tables::platform_of;

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        function_info: FUNCTION_INFO,
        may_use_setjmp_exceptions: true,
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            looks_into_bundles: true,
            after_jump: AfterJump::Anything,
            jump,
            ..BranchShapes::new(branch_role)
        }),
        registers: REGISTERS,
        copies: CopyRules {
            expand: Some(copies::expand),
            needs_rest_of_block: copies::lacks_low_move,
            overrides: copies::may_widen_needless_copy,
            ..CopyRules::DEFAULT
        },
        operands: operands::RULES,
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|_| Box::new(verifier::Arm)),
        isel_pass: "arm-isel",
        passes_needing_allocation: &["shrink-wrap", "post-RA-sched", "break-false-deps"],
        ..TargetChecks::DEFAULT
    },
};

const FUNCTION_INFO: &[Field] = &[flag("isLRSpilled")];

const REGISTERS: RegisterRules = RegisterRules {
    doubted,
    frame_pointers: FramePointers::Usual { base_pointers: &["r6"] },
    // The fast instruction selector needs it.
    frame_pointer_options: &["O", "O0", "fast-isel", "optnone"],
    may_lower_stack_alignment: |function, _| is_apple(&function.env.choice.triple),
    callee_saved_masks: |_| Some(&["csr_aapcs"]),
    ordinary_conventions: &["arm_aapcscc", "arm_aapcs_vfpcc"],
    ..RegisterRules::DEFAULT
};

/// The platform decides whether these are reserved. On Apple's, the triple's architecture, the CPU
/// and the features all have a say in `$r9`, and the tables have not seen every mix.
fn doubted(function: &Function, _has_simple_frame: bool) -> Vec<&str> {
    let TargetChoice { triple, cpu, features, .. } = &function.env.choice;
    if !function.env.knows_subtarget() || features.contains("frame-chain") {
        vec!["r7", "r9", "r11"]
    } else if is_apple(triple) && !(cpu.is_empty() && features.is_empty()) {
        vec!["r9"]
    } else {
        Vec::new()
    }
}

fn is_apple(triple: &str) -> bool {
    triple.contains("apple") || matches!(platform_of(triple), "darwin" | "macho")
}

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    const ALWAYS: i64 = 14;
    match instr.name {
        "t2B" | "tB" if instr.imm(1) != Some(ALWAYS) => None,
        name => Role::by_name(name, &["B", "tB", "t2B"], &["Bcc", "tBcc", "t2Bcc"]),
    }
}

fn jump(function: &Function) -> Option<(&'static str, &'static str)> {
    const ALWAYS: &str = ", 14 /* CC::al */, $noreg";
    let has = |feature| function.env.subtarget.has_feature(feature);
    function.env.knows_subtarget().then(|| match (has("thumb-mode"), has("thumb2")) {
        (false, _) => ("B", ""),
        (true, false) => ("tB", ALWAYS),
        (true, true) => ("t2B", ALWAYS),
    })
}

//! MIPS.

mod copies;
mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Environment, Function, Instr};
use crate::tables::Reserved;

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
    doubted: |function, _| {
        if is_global_pointer_known(&function.env) { vec![] } else { vec!["gp", "gp_64"] }
    },
    is_unusual,
    frame_pointers: FramePointers::Usual { base_pointers: &["s7"] },
    callee_saved_masks: |_| {
        Some(&["csr_o32", "csr_o32_fp64", "csr_o32_fpxx", "csr_n32", "csr_n64"])
    },
    ..RegisterRules::DEFAULT
};

/// The tables were made with each triple's own ABI, so they lack the 32-bit CPUs of a 64-bit one.
fn is_unusual(function: &Function) -> bool {
    let env = &function.env;
    let has_attribute = |name| function.ir.as_ref().is_some_and(|ir| ir.attribute(name).is_some());
    has_attribute("mips16")
        || (has_attribute("nomips16") && env.subtarget.has_feature("mips16"))
        || (env.llc_option("target-abi") == Some("o32") && env.choice.triple.contains("64"))
}

/// Whether the tables are right about `$gp`. It is reserved without ABI calls, which the N64 ABI
/// has only in position-independent code, and the tables know neither that nor the chosen ABI.
fn is_global_pointer_known(env: &Environment) -> bool {
    let subtarget = &env.subtarget;
    let is_n64 = match env.llc_option("target-abi") {
        Some(abi) => abi.starts_with("n64"),
        None => env.choice.triple.contains("64") && !env.choice.triple.contains("abin32"),
    };
    let is_position_independent = env.llc_option("relocation-model") == Some("pic");
    let is_reserved = subtarget.has_feature("noabicalls")
        || (is_n64 && !is_position_independent && !subtarget.has_feature("sym32"));
    let expected = if is_reserved { Reserved::Always } else { Reserved::Never };
    env.knows_subtarget()
        && env.target.register("gp").is_some_and(|gp| subtarget.is_reserved(gp) == expected)
}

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

//! The registers that a function reserves and saves. Its frame pointer is named in
//! `machineFunctionInfo`, and its other reservations follow from its [`Budget`].

use super::budget::Budget;
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::model::Function;

pub(super) const RULES: RegisterRules = RegisterRules {
    reserving_keys: &[
        "scratchRSrcReg",
        "frameOffsetReg",
        "stackPtrOffsetReg",
        "sgprForEXECCopy",
        "longBranchReservedReg",
        "wwmReservedRegs",
    ],
    doubted,
    // A key that names a register may be among those that could not be read.
    is_unusual: |function| !function.header_is_resolved,
    frame_pointers: FramePointers::Named,
    limit: Some(|function| {
        let budget = Budget::of(function);
        Box::new(move |register, usual| budget.may_change(register, usual))
    }),
    callee_saved_masks,
    pressure_classes: &["sreg_32", "vgpr_32", "agpr_32"],
    ..RegisterRules::DEFAULT
};

fn doubted(function: &Function, has_simple_frame: bool) -> Vec<&str> {
    let base_pointer = (!has_simple_frame).then_some("sgpr34");
    let named = |key| function.target_info(key).filter_map(|name| name.strip_prefix('$'));
    // A register that is named takes the place of the usual one.
    let replaced = [
        ("vgprForAGPRCopy", "vgpr255"),
        ("stackPtrOffsetReg", "sp_reg"),
        ("frameOffsetReg", "fp_reg"),
        ("scratchRSrcReg", "private_rsrc_reg"),
    ];
    let replaced = replaced.into_iter().filter(|&(key, usual)| named(key).any(|it| it != usual));
    named("vgprForAGPRCopy").chain(replaced.map(|(_, usual)| usual)).chain(base_pointer).collect()
}

fn callee_saved_masks(function: &Function) -> Option<&'static [&'static str]> {
    let keywords = &function.ir.as_ref()?.keywords;
    match keywords.iter().find_map(|word| word.strip_prefix("amdgpu_")) {
        None if keywords.iter().any(|word| word == "spir_kernel") => Some(&[]),
        None => Some(&["csr_amdgpu_gfx90ainsts"]),
        // A kernel or a shader has no caller.
        Some("kernel" | "vs" | "gs" | "ps" | "cs" | "hs" | "es" | "ls") => Some(&[]),
        Some(_) => None,
    }
}

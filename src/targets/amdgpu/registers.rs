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
    let for_copies = function.target_info("vgprForAGPRCopy");
    for_copies.filter_map(|name| name.strip_prefix('$')).chain(base_pointer).collect()
}

fn callee_saved_masks(function: &Function) -> Option<&'static [&'static str]> {
    let is_special = function.ir.as_ref()?.keywords.iter().any(|word| word.starts_with("amdgpu_"));
    (!is_special).then_some(&["csr_amdgpu_gfx90ainsts"])
}

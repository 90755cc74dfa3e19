//! The keys under `machineFunctionInfo`. LLVM's headers do not show them, and it prints only
//! those that are set, so they cannot come from the tables.

use super::Shape::{Choice, Map, Sequence, Text};
use super::{Field, I32, REGISTER, Reference, Shape, U32, U64, flag, optional};
use crate::syntax::Change;

/// The keys of the backend with this name. Most have none.
pub(crate) fn target_info(backend: &str) -> &'static [Field] {
    match backend {
        "AArch64" => AARCH64,
        "AMDGPU" => AMDGPU,
        "ARM" => ARM,
        "Hexagon" => HEXAGON,
        "RISCV" => RISCV,
        "WebAssembly" => WEBASSEMBLY,
        "X86" => X86,
        _ => &[],
    }
}

const AARCH64: &[Field] = &[
    flag("hasRedZone"),
    optional("stackSizeSVE", U64)
        .since(Change::Aarch64SveStackSize)
        .before(Change::Aarch64SplitSveStack),
    optional("stackSizeZPR", U64).since(Change::Aarch64SplitSveStack),
    optional("stackSizePPR", U64).since(Change::Aarch64SplitSveStack),
    flag("hasStackFrame").since(Change::Aarch64FrameKeys),
    flag("hasStreamingModeChanges").since(Change::Aarch64FrameKeys),
];

const ARM: &[Field] = &[flag("isLRSpilled")];

const HEXAGON: &[Field] =
    &[optional("stackAlignBaseReg", REGISTER).since(Change::HexagonAlignBaseKey)];

const RISCV: &[Field] = &[optional("varArgsFrameIndex", I32), optional("varArgsSaveSize", I32)];

const WEBASSEMBLY: &[Field] = &[
    optional("params", Sequence(&Text)),
    optional("results", Sequence(&Text)),
    flag("isCFGStackified"),
    optional("wasmEHFuncInfo", Shape::Anything).before(Change::WasmEhInfoKeyGone),
];

const X86: &[Field] = &[optional("amxProgModel", Choice(&["None", "DirectReg", "ManagedRA"]))];

const fn register_of(class: &'static str, placeholder: &'static str) -> Shape {
    Shape::Reference(Reference::RegisterOfClass { class, placeholder })
}

const AMDGPU: &[Field] = &[
    optional("explicitKernArgSize", U64),
    optional("maxKernArgAlign", Shape::Alignment { may_be_zero: false }),
    optional("ldsSize", U32),
    optional("gdsSize", U32),
    optional("dynLDSAlign", Shape::Alignment { may_be_zero: false }),
    flag("isEntryFunction"),
    flag("isChainFunction"),
    flag("noSignedZerosFPMath").before(Change::AmdgpuNoSignedZerosKeyGone),
    flag("memoryBound"),
    flag("waveLimiter"),
    flag("hasSpilledSGPRs"),
    flag("hasSpilledVGPRs"),
    optional("numWaveDispatchSGPRs", U32).since(Change::AmdgpuDispatchKeys),
    optional("numWaveDispatchVGPRs", U32).since(Change::AmdgpuDispatchKeys),
    optional("scratchRSrcReg", register_of("sgpr_128", "private_rsrc_reg")),
    optional("frameOffsetReg", register_of("sgpr_32", "fp_reg")),
    optional("stackPtrOffsetReg", register_of("sgpr_32", "sp_reg")),
    optional("bytesInStackArgArea", U32),
    flag("returnsVoid"),
    optional("argumentInfo", Map(AMDGPU_ARGUMENTS)),
    optional("psInputAddr", U32),
    optional("psInputEnable", U32),
    optional("maxMemoryClusterDWords", U32).since(Change::AmdgpuWholeWaveKeys),
    optional("mode", Map(AMDGPU_MODE)),
    optional("highBitsOf32BitAddress", U32),
    optional("occupancy", U32),
    optional("spillPhysVGPRs", Sequence(&REGISTER)).since(Change::AmdgpuWholeWaveKeys),
    optional("wwmReservedRegs", Sequence(&REGISTER)),
    optional("scavengeFI", Shape::Reference(Reference::FrameIndex)),
    optional("vgprForAGPRCopy", REGISTER),
    optional("sgprForEXECCopy", REGISTER),
    optional("longBranchReservedReg", REGISTER),
    flag("hasInitWholeWave").since(Change::AmdgpuWholeWaveKeys),
    optional("dynamicVGPRBlockSize", U32).since(Change::AmdgpuDynamicVgprKeys),
    optional("scratchReservedForDynamicVGPRs", U32).since(Change::AmdgpuDynamicVgprKeys),
    optional("numKernargPreloadSGPRs", U32).since(Change::AmdgpuDispatchKeys),
    flag("isWholeWaveFunction").since(Change::AmdgpuDispatchKeys),
    optional("minNumAGPRs", U32).since(Change::AmdgpuMinAgprsKey),
];

const AMDGPU_MODE: &[Field] = &[
    flag("ieee"),
    flag("dx10-clamp"),
    flag("fp32-input-denormals"),
    flag("fp32-output-denormals"),
    flag("fp64-fp16-input-denormals"),
    flag("fp64-fp16-output-denormals"),
];

/// An argument is in a register or at a stack offset.
const fn argument(register: Shape) -> [Field; 3] {
    [optional("reg", register), optional("offset", U32), optional("mask", U32)]
}

const IN_SGPR: Shape = Map(&argument(register_of("sgpr_32", "")));
const IN_SGPR_PAIR: Shape = Map(&argument(register_of("sreg_64", "")));
const IN_VGPR: Shape = Map(&argument(register_of("vgpr_32", "")));

const AMDGPU_ARGUMENTS: &[Field] = &[
    optional("privateSegmentBuffer", Map(&argument(register_of("sgpr_128", "")))),
    optional("dispatchPtr", IN_SGPR_PAIR),
    optional("queuePtr", IN_SGPR_PAIR),
    optional("kernargSegmentPtr", IN_SGPR_PAIR),
    optional("dispatchID", IN_SGPR_PAIR),
    optional("flatScratchInit", IN_SGPR_PAIR),
    optional("privateSegmentSize", IN_SGPR),
    optional("firstKernArgPreloadReg", IN_SGPR).since(Change::AmdgpuDispatchKeys),
    optional("workGroupIDX", IN_SGPR),
    optional("workGroupIDY", IN_SGPR),
    optional("workGroupIDZ", IN_SGPR),
    optional("workGroupInfo", IN_SGPR),
    optional("LDSKernelId", IN_SGPR),
    optional("privateSegmentWaveByteOffset", IN_SGPR),
    optional("implicitArgPtr", IN_SGPR_PAIR),
    optional("implicitBufferPtr", IN_SGPR_PAIR),
    optional("workItemIDX", IN_VGPR),
    optional("workItemIDY", IN_VGPR),
    optional("workItemIDZ", IN_VGPR),
];

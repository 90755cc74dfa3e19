//! The keys under `machineFunctionInfo` (`SIMachineFunctionInfo`).

use crate::syntax::Change;
use crate::syntax::schema::Shape::{Map, Sequence};
use crate::syntax::schema::{Field, REGISTER, Reference, Shape, U32, U64, flag, optional};

const fn register_of(class: &'static str, placeholder: &'static str) -> Shape {
    Shape::Reference(Reference::RegisterOfClass { class, placeholder })
}

pub(super) const KEYS: &[Field] = &[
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
    optional("argumentInfo", Map(ARGUMENTS)),
    optional("psInputAddr", U32),
    optional("psInputEnable", U32),
    optional("maxMemoryClusterDWords", U32).since(Change::AmdgpuWholeWaveKeys),
    optional("mode", Map(MODE)),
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

const MODE: &[Field] = &[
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

const ARGUMENTS: &[Field] = &[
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

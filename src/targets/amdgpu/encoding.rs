//! The families of AMDGPU instructions.

use crate::model::Instr;

bitflags::bitflags! {
    /// The bits of TSFlags that are the same in every supported release.
    #[derive(Clone, Copy)]
    pub(super) struct Encoding: u64 {
        const SALU = 1;
        const VALU = 1 << 1;
        const SOP2 = 1 << 3;
        const SOPC = 1 << 4;
        const SOPK = 1 << 5;
        const VOP1 = 1 << 7;
        const VOP2 = 1 << 8;
        const VOPC = 1 << 9;
        const VOP3 = 1 << 10;
        const SDWA = 1 << 14;
        const DPP = 1 << 15;
        const MUBUF = 1 << 17;
        const MTBUF = 1 << 18;
        const SMEM = 1 << 19;
        const MIMG = 1 << 20;
        const VIMAGE = 1 << 21;
        const VSAMPLE = 1 << 22;
        const FLAT = 1 << 24;
        const DS = 1 << 25;
        const GATHER4 = 1 << 37;
        /// With or without a result.
        const ATOMIC = 0b11 << 57;
        const NEVER_UNIFORM = 1 << 61;
    }
}

impl Encoding {
    pub const IMAGE: Encoding = Encoding::MIMG.union(Encoding::VIMAGE).union(Encoding::VSAMPLE);
    pub const BUFFER: Encoding = Encoding::MUBUF.union(Encoding::MTBUF);
    pub const MEMORY: Encoding =
        Encoding::BUFFER.union(Encoding::SMEM).union(Encoding::FLAT).union(Encoding::DS);

    pub fn of(instr: Instr<'_>) -> Encoding {
        Encoding::from_bits_truncate(instr.desc().map_or(0, |desc| desc.ts_flags()))
    }
}

//! The features that the rules ask about, looked up once for each environment.

use crate::model::Environment;
use crate::syntax::Change;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(super) struct Features: u32 {
        const GFX8 = 1;
        const GFX90A = 1 << 1;
        const GFX10_OR_LATER = 1 << 2;
        const GFX12_OR_LATER = 1 << 3;
        const GFX1250 = 1 << 4;
        const ALIGNED_TUPLES = 1 << 5;
        const HALF_INSTRUCTIONS = 1 << 6;
        const INLINE_INVERSE_2PI = 1 << 7;
        const VOP3_LITERAL = 1 << 8;
        const SDWA = 1 << 9;
        const SDWA_SCALAR = 1 << 10;
        const SDWA_OMOD = 1 << 11;
        const SDWA_COMPARE_CLAMP = 1 << 12;
        const DPP_64_BIT = 1 << 13;
        const FLAT_OFFSETS = 1 << 14;
        const GDS = 1 << 15;
        const UNPACKED_D16 = 1 << 16;
        const A16 = 1 << 17;
        const R128_IS_A16 = 1 << 18;
        const G16 = 1 << 19;
        const PARTIAL_NSA = 1 << 20;
        const GFX13_OR_LATER = 1 << 21;
        const LITERALS_OF_64_BITS = 1 << 22;
        const DPP_WAVE_SHIFTS = 1 << 23;
        const DPP_ROW_BROADCASTS = 1 << 24;
        const DPP_SCALAR_SOURCE = 1 << 25;
    }
}

const NAMES: &[(&str, Features)] = &[
    ("volcanic-islands", Features::GFX8),
    ("gfx90a-insts", Features::GFX90A),
    ("gfx10-insts", Features::GFX10_OR_LATER),
    ("gfx12-insts", Features::GFX12_OR_LATER),
    ("gfx13-insts", Features::GFX13_OR_LATER),
    ("gfx1250-insts", Features::GFX1250),
    ("vgpr-align2", Features::ALIGNED_TUPLES),
    ("16-bit-insts", Features::HALF_INSTRUCTIONS),
    ("inv-2pi-inline-imm", Features::INLINE_INVERSE_2PI),
    ("vop3-literal", Features::VOP3_LITERAL),
    ("sdwa", Features::SDWA),
    ("sdwa-scalar", Features::SDWA_SCALAR),
    ("sdwa-omod", Features::SDWA_OMOD),
    ("sdwa-out-mods-vopc", Features::SDWA_COMPARE_CLAMP),
    ("dpp-64bit", Features::DPP_64_BIT),
    ("dpp-wavefront-shifts", Features::DPP_WAVE_SHIFTS),
    ("dpp-row-bcast", Features::DPP_ROW_BROADCASTS),
    ("dpp-src1-sgpr", Features::DPP_SCALAR_SOURCE),
    ("64-bit-literals", Features::LITERALS_OF_64_BITS),
    ("flat-inst-offsets", Features::FLAT_OFFSETS),
    ("gds", Features::GDS),
    ("unpacked-d16-vmem", Features::UNPACKED_D16),
    ("a16", Features::A16),
    ("r128-a16", Features::R128_IS_A16),
    ("g16", Features::G16),
    ("partial-nsa-encoding", Features::PARTIAL_NSA),
];

impl Features {
    pub fn of(env: &Environment) -> Features {
        let present = NAMES.iter().filter(|(name, _)| env.subtarget.has_feature(name));
        let mut features: Features = present.map(|&(_, feature)| feature).collect();
        if !env.tables_release().has(Change::AmdgpuAlignmentFeature)
            && features.intersects(Features::GFX90A | Features::GFX1250)
        {
            features |= Features::ALIGNED_TUPLES;
        }
        if !env.tables_release().has(Change::AmdgpuDppFeatures) {
            let is_old = !features.contains(Features::GFX10_OR_LATER);
            features.set(Features::DPP_WAVE_SHIFTS | Features::DPP_ROW_BROADCASTS, is_old);
            features |= Features::DPP_SCALAR_SOURCE;
        }
        features
    }
}

/// The CPU, as a message names it.
pub(in crate::targets::amdgpu) fn cpu(env: &Environment) -> &str {
    if env.choice.cpu.is_empty() { "the default CPU" } else { &env.choice.cpu }
}

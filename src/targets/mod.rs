//! All that is hand-written for a target, in a folder for each.
//!
//! `model`, `analysis` and `checks` each declare what they ask of a target, with neutral defaults.
//! A folder's `mod.rs` gives its answers as one [`Backend`], and [`of`] finds that by name. A target
//! without a folder is still checked against its tables.

mod aarch64;
mod amdgpu;
mod arm;
mod avr;
#[cfg(test)]
mod bank_tests;
mod bpf;
mod hexagon;
mod lanai;
mod loongarch;
mod m68k;
mod mips;
mod msp430;
mod nvptx;
mod powerpc;
mod r600;
mod riscv;
mod sparc;
pub(crate) mod spirv;
mod systemz;
mod ve;
mod webassembly;
mod x86;
mod xcore;

use crate::analysis::TargetAnalysis;
use crate::checks::TargetChecks;
use crate::model::Conventions;
use crate::tables::Target;

pub(crate) struct Backend {
    pub conventions: Conventions,
    pub analysis: TargetAnalysis,
    pub checks: TargetChecks,
}

impl Backend {
    const DEFAULT: Backend = Backend {
        conventions: Conventions::DEFAULT,
        analysis: TargetAnalysis::DEFAULT,
        checks: TargetChecks::DEFAULT,
    };

    /// While the target is unknown, syntax that some target reads is no error.
    const UNKNOWN: Backend = Backend {
        conventions: Conventions {
            read_mnemonic: Some(amdgpu::read_mnemonic),
            ..Conventions::DEFAULT
        },
        ..Backend::DEFAULT
    };
}

pub(crate) fn of(target: Target) -> &'static Backend {
    match target.name() {
        "AArch64" => &aarch64::BACKEND,
        "AMDGPU" => &amdgpu::BACKEND,
        "ARM" => &arm::BACKEND,
        "AVR" => &avr::BACKEND,
        "BPF" => &bpf::BACKEND,
        "Hexagon" => &hexagon::BACKEND,
        "Lanai" => &lanai::BACKEND,
        "LoongArch" => &loongarch::BACKEND,
        "M68k" => &m68k::BACKEND,
        "Mips" => &mips::BACKEND,
        "MSP430" => &msp430::BACKEND,
        "NVPTX" => &nvptx::BACKEND,
        "PowerPC" => &powerpc::BACKEND,
        "R600" => &r600::BACKEND,
        "RISCV" => &riscv::BACKEND,
        "Sparc" => &sparc::BACKEND,
        "SPIRV" => &spirv::BACKEND,
        "SystemZ" => &systemz::BACKEND,
        "VE" => &ve::BACKEND,
        "WebAssembly" => &webassembly::BACKEND,
        "X86" => &x86::BACKEND,
        "XCore" => &xcore::BACKEND,
        _ if target.is_generic() => &Backend::UNKNOWN,
        _ => &Backend::DEFAULT,
    }
}

//! What each target turns a `COPY` into: LLVM's `copyPhysReg`, as plain data in and out.

pub(crate) mod nvptx;
pub(crate) mod webassembly;

use super::tables::Target;

/// Why a copy has no expansion. The text is a clause that can follow a colon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// llc has none either: it stops, crashes or emits a wrong instruction.
    Impossible(&'static str),
    /// llc may have one, but we cannot tell which.
    Unknown(&'static str),
}

/// Whether the target's copies are still between virtual registers when they are lowered.
pub(crate) fn keeps_virtual_registers(target: Target) -> bool {
    matches!(target.name(), "NVPTX" | "SPIRV" | "WebAssembly")
}

//! What each target turns a `COPY` into: LLVM's `copyPhysReg`, as plain data in and out.
//!
//! An expansion is exactly that of the LLVM version and subtarget, or there is none. Copies that
//! are dead, undefined or from a register to itself never get this far.

mod aarch64;
mod amdgpu;
mod amdgpu_agpr;
mod instruction;
mod nvptx;
mod request;
mod riscv;
mod riscv_vector;
mod ve;
mod webassembly;
mod x86;

pub(crate) use instruction::{Flags, Instruction, Operand};
pub(crate) use request::{Machine, PhysicalCopy, Surroundings};

use super::{Opcode, PhysReg, RegClass, Subtarget, Target};
use crate::syntax::{Change, Release};
use request::Request;

/// Why a copy has no expansion, in a clause that can follow a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// llc has none either: it stops, crashes or emits a wrong instruction.
    Impossible(&'static str),
    /// llc may cope, but we cannot tell how.
    Unknown(&'static str),
}

const NO_INSTRUCTION: Refusal = Refusal::Impossible("no instruction moves between such registers");
const DIFFERENT_WIDTHS: Refusal = Refusal::Impossible("their widths differ");

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expansion {
    pub moves: Vec<Instruction>,
    /// The operands that must lose their `killed`, because a move now reads the register: each as
    /// an index into [`Surroundings::before`] and one into that instruction's operands.
    pub revived: Vec<(usize, usize)>,
}

/// Whether the target's copies are still between virtual registers when they are lowered.
pub(crate) fn keeps_virtual_registers(target: Target) -> bool {
    matches!(target.name(), "NVPTX" | "SPIRV" | "WebAssembly")
}

/// Whether the target does something of its own with a copy that would be a `KILL` or vanish.
pub(crate) fn overrides_trivial_copies(target: Target, has_implicit_operands: bool) -> bool {
    target.name() == "Hexagon" || (target.name() == "ARM" && has_implicit_operands)
}

/// The move between virtual registers of these classes.
pub(crate) fn virtual_move(
    subtarget: &Subtarget,
    release: Release,
    dest: RegClass,
    source: RegClass,
) -> Result<Opcode, Refusal> {
    match subtarget.name() {
        "NVPTX" => nvptx::move_for(subtarget, release, dest, source),
        "WebAssembly" => webassembly::move_for(subtarget, dest, source),
        _ => Err(Refusal::Unknown("this target has no move between virtual registers")),
    }
}

/// The class by which a target that keeps virtual registers copies one of its few physical ones.
pub(crate) fn class_of_physical(target: Target, register: PhysReg) -> Option<RegClass> {
    target.minimal_class(register).filter(|_| target.name() == "WebAssembly")
}

/// Whether an expansion on this target can depend on the instructions around the copy.
pub(crate) fn needs_surroundings(subtarget: &Subtarget) -> bool {
    match subtarget.name() {
        "AMDGPU" => subtarget.has_feature("mai-insts") && !subtarget.has_feature("gfx90a-insts"),
        name => name == "RISCV",
    }
}

pub(crate) fn expand(
    machine: &Machine<'_>,
    copy: PhysicalCopy<'_>,
    surroundings: Option<&Surroundings<'_>>,
) -> Result<Expansion, Refusal> {
    let expand = match machine.subtarget.name() {
        // These change with nearly every release.
        "AArch64" | "AMDGPU" | "RISCV"
            if !machine.release.has(Change::EarliestKnownCopies)
                || machine.release.has(Change::UnknownCopies) =>
        {
            return Err(Refusal::Unknown("this target's moves are known only for LLVM 21 and 22"));
        }
        "AArch64" => aarch64::expand,
        "AMDGPU" => amdgpu::expand,
        "RISCV" => riscv::expand,
        "VE" => ve::expand,
        "X86" => x86::expand,
        _ => return Err(Refusal::Unknown("this target's moves are not known")),
    };
    let mut request = Request::new(machine, copy, surroundings);
    expand(&mut request, copy.dest, copy.source)?;
    request.finish()
}

//! What the checks ask of a target, where the tables cannot say it. `docs/target-rules.md` lists
//! each target's rules.

use super::Verdict;
use crate::base::{Code, declare_codes};
use crate::model::{Environment, Fault, Instr};
use crate::tables::RegClass;

declare_codes! {
    CONSTANT_BUS: Error = "constant-bus";
    IMMEDIATE_OUT_OF_RANGE: Error = "immediate-out-of-range";
    REGISTER_ALIGNMENT: Error = "register-alignment";
    TARGET_RULE: Error = "target-rule";
}

pub(super) const RESTING_ON_TABLES: &[&Code] =
    &[CONSTANT_BUS, IMMEDIATE_OUT_OF_RANGE, REGISTER_ALIGNMENT, TARGET_RULE];

pub(crate) struct TargetChecks {
    pub verifier: Option<NewVerifier>,
    /// Finds a written bank that instruction selection cannot honour in a generic instruction.
    pub wrong_bank: fn(Instr<'_>) -> Option<Fault>,
    /// The pass with which it selects instructions, or the one after it if that has no name.
    pub isel_pass: &'static str,
    /// The passes that crash on a virtual copy or miscompile it here, though not on every target.
    pub passes_needing_allocation: &'static [&'static str],
    /// `prologepilog` finds registers for the virtual ones that live within one block.
    pub scavenges_registers: bool,
    /// Registers are allocated in this many rounds, each with its own `virtregrewriter`.
    pub allocation_rounds: usize,
}

type NewVerifier = fn(&Environment) -> Box<dyn Verifier>;

impl TargetChecks {
    pub const DEFAULT: TargetChecks = TargetChecks {
        verifier: None,
        wrong_bank: |_| None,
        isel_pass: "finalize-isel",
        passes_needing_allocation: &[],
        scavenges_registers: true,
        allocation_rounds: 1,
    };
}

/// What a target adds to the machine verifier, set up for one environment.
pub(crate) trait Verifier: Send + Sync {
    /// `verifyInstruction`, and the target's warnings. Like LLVM, it stops at the first fault. The
    /// instruction is resolved and has at least the operands that its opcode declares, but they
    /// may be of any kind.
    fn check(&self, instr: Instr<'_>) -> Verdict;

    /// Corrects the tables' class for an operand, where it depends on more than the subtarget.
    fn adjust_class(&self, _instr: Instr<'_>, _index: usize, class: RegClass) -> Option<RegClass> {
        Some(class)
    }
}

//! SPIR-V, which never allocates registers. Its types are a feature of their own, with queries and
//! an action, so those use this module directly.

pub(crate) mod types;
pub(crate) mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::{CopyRules, VirtualCopies};
use crate::analysis::operands::{Decoded, OperandRules};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Function, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions {
        lane_index_bits: Some(32),
        registers_are_ids: true,
        ..Conventions::DEFAULT
    },
    analysis: TargetAnalysis {
        copies: CopyRules { virtual_copies: Some(VirtualCopies::Merged), ..CopyRules::DEFAULT },
        operands: OperandRules { decode, ..OperandRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks::DEFAULT,
};

pub(crate) fn applies_to(function: &Function) -> bool {
    function.env.target.name() == "SPIRV"
}

fn decode(instr: Instr<'_>) -> Vec<Decoded> {
    let decoded = types::decoded_operands(instr).into_iter();
    decoded
        .map(|(operands, text)| Decoded { operands, what: "Meaning", text, is_obvious: false })
        .collect()
}

//! What the analyses ask of a target. Where it has no answer, they stay silent.

use super::banks::BankRules;
use super::copies::CopyRules;
use super::decoding::Decoded;
use super::exits::BranchShapes;
use super::reserved::RegisterRules;
use super::uniformity::Divergence;
use crate::model::Instr;

pub(crate) struct TargetAnalysis {
    pub branches: Option<BranchShapes>,
    pub registers: RegisterRules,
    pub copies: CopyRules,
    pub banks: Option<BankRules>,
    pub divergence: Option<Divergence>,
    /// Puts into words the numbers of a resolved instruction.
    pub decode: fn(Instr<'_>) -> Vec<Decoded>,
}

impl TargetAnalysis {
    pub const DEFAULT: TargetAnalysis = TargetAnalysis {
        branches: None,
        registers: RegisterRules::DEFAULT,
        copies: CopyRules::DEFAULT,
        banks: None,
        divergence: None,
        decode: |_| Vec::new(),
    };
}

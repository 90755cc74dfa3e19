//! What the analyses ask of a target. Where it has no answer, they stay silent.

use super::banks::BankRules;
use super::copies::CopyRules;
use super::exits::BranchShapes;
use super::operands::OperandRules;
use super::reserved::RegisterRules;
use super::uniformity::Divergence;

pub(crate) struct TargetAnalysis {
    pub branches: Option<BranchShapes>,
    pub registers: RegisterRules,
    pub copies: CopyRules,
    pub banks: Option<BankRules>,
    pub divergence: Option<Divergence>,
    pub operands: OperandRules,
}

impl TargetAnalysis {
    pub const DEFAULT: TargetAnalysis = TargetAnalysis {
        branches: None,
        registers: RegisterRules::DEFAULT,
        copies: CopyRules::DEFAULT,
        banks: None,
        divergence: None,
        operands: OperandRules::DEFAULT,
    };
}

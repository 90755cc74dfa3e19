//! Side tables over a resolved function. They describe it and judge nothing.

pub(crate) mod banks;
mod cfg;
pub(crate) mod constants;
pub(crate) mod copies;
mod dominators;
pub(crate) mod exits;
mod graph;
mod grouped;
pub(crate) mod liveness;
pub(crate) mod loops;
pub(crate) mod operand_types;
pub(crate) mod operands;
pub(crate) mod phis;
pub(crate) mod reserved;
mod target;
pub(crate) mod uniformity;
mod uses;

pub(crate) use cfg::{Cfg, probabilities};
pub(crate) use dominators::Dominators;
pub(crate) use graph::{Graph, OwnGraph};
pub(crate) use grouped::Grouped;
pub(crate) use target::TargetAnalysis;
pub(crate) use uses::Uses;

/// How far a fact about a register can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Basis {
    /// The text says so.
    Written,
    /// It follows from the text.
    Deduced,
    /// It is only likely.
    Guessed,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Basis::Written => "written",
            Basis::Deduced => "deduced",
            Basis::Guessed => "guessed",
        }
    }
}

/// A fact about a register, put into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fact {
    /// Such as `vcc`, `vec<4, f32>` or `divergent`.
    pub value: String,
    pub basis: Basis,
    /// One line in the file's own names, with code in backticks. Empty if the fact is written.
    pub reason: String,
}

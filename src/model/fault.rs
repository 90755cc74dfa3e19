//! Diagnostics before they have positions.

use super::{BlockId, InstrId, MemoryId, OperandId, VReg};
use crate::base::{Code, Severity, Slip, Span, Suggestion};
use crate::syntax::Llt;
use crate::syntax::lexer::Token;
use crate::tables::{Bank, PhysReg, RegClass};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub code: &'static Code,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub related: Vec<(Place, String)>,
    pub remedy: Option<Remedy>,
}

impl Fault {
    pub fn new(code: &'static Code, place: impl Into<Place>, message: impl Into<String>) -> Fault {
        let (place, message) = (place.into(), message.into());
        Fault { code, severity: code.severity, place, message, related: Vec::new(), remedy: None }
    }

    /// Adds a related place. Beyond a screenful they help nobody, and are dropped.
    pub fn see(mut self, place: impl Into<Place>, message: impl Into<String>) -> Fault {
        self.add_related(place, message);
        self
    }

    pub fn add_related(&mut self, place: impl Into<Place>, message: impl Into<String>) {
        const MOST_RELATED: usize = 32;
        if self.related.len() < MOST_RELATED {
            self.related.push((place.into(), message.into()));
        }
    }

    pub fn fix(self, remedy: impl Into<Option<Remedy>>) -> Fault {
        Fault { remedy: remedy.into(), ..self }
    }

    pub fn with_severity(self, severity: Severity) -> Fault {
        Fault { severity, ..self }
    }
}

/// A part of a function, which the source map can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// Only for faults found while reading, which are kept beside the source map.
    Text(Span),
    /// A top-level key, or the function's name if that key is not written.
    Key(&'static str),
    /// Its label.
    Block(BlockId),
    /// An entry of its `successors:`, or its label if they are inferred.
    Successor(BlockId, usize),
    LiveIn(BlockId, usize),
    Opcode(InstrId),
    /// With its flags, class and type.
    Operand(OperandId),
    Memory(MemoryId),
    /// Where it is first mentioned.
    VirtualRegister(VReg),
    /// The RUN line's option of this name. It lies outside the function, so it serves only as a
    /// related place.
    RunOption(&'static str),
}

impl From<Suggestion<'_>> for Remedy {
    fn from(suggestion: Suggestion<'_>) -> Remedy {
        Remedy::Misspelt(suggestion.name.into(), suggestion.slip)
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Place {
        Place::Text(span)
    }
}

impl From<OperandId> for Place {
    fn from(operand: OperandId) -> Place {
        Place::Operand(operand)
    }
}

/// What would mend a fault. The quick fixes turn these facts into edits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// Write this in place of the text at the fault. Nothing else can have been meant.
    Respell(String),
    /// The same, but something else may have been meant, or a test may rely on the old text.
    Guess(String),
    /// The nearest known name to the unknown one at the fault.
    Misspelt(String, Slip),
    /// The fault is on the name in `%bb.1.name` or `%stack.1.name`, which is not this number's.
    /// Either could be the mistake.
    MatchNameAndNumber {
        token: Token,
        declared_name: String,
    },
    /// The fault is on a `#` comment that cuts a body short.
    IndentComment,
    /// The fault is at the end of a file whose last line has no line end.
    EndLine,
    /// The fault is on an entry that this version does not take, with this key. It says nothing if
    /// `is_empty`.
    RemoveKey {
        key: Span,
        is_empty: bool,
    },
    /// Operands such as `implicit-def $eflags`.
    AddImplicitOperands(InstrId, Vec<String>),
    /// A number that the opcode no longer takes, or does not yet.
    RemoveOperand {
        operand: OperandId,
        is_sure: bool,
    },
    /// A number that the opcode takes at `index`, and did not in another release.
    InsertZero {
        instr: InstrId,
        index: usize,
        is_sure: bool,
    },
    AddType(OperandId, Option<Llt>),
    AddClass(VReg),
    SetBank(VReg, Bank),
    AddMemoryOperand(InstrId),
    AddLiveIn(BlockId, PhysReg),
    AddSuccessor {
        from: BlockId,
        to: BlockId,
    },
    RemoveSuccessor(BlockId, usize),
    TrackLiveness,
    /// Declare the properties that instruction selection needs a function to start with.
    PrepareForSelection,
    /// A keyword such as `killed`.
    RemoveFlag(OperandId, &'static str),
    /// The operand is the value of a PHI's pair.
    DefinePhiInput(OperandId),
    RemovePhiPair(OperandId),
    /// The fault is on a block of a PHI, and this predecessor has no pair.
    ChangePhiBlock(BlockId),
    AddPhiPair(InstrId, BlockId),
    /// Pass the operand through a register of this class.
    InsertCopy(OperandId, RegClass),
}

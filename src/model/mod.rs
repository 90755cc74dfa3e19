//! A machine function with its names resolved and its positions left out.
//!
//! [`read`] turns a function's text into a [`Function`], a [`SourceMap`] that says where each part
//! was written, and the faults that llc's parser would report. Since a `Function` has no positions,
//! an edit to a comment or to spacing gives an equal one, and nothing built on it reruns.
//!
//! What could not be read is marked, never guessed: see [`Instr::is_resolved`],
//! [`Block::edges_are_known`], [`VirtualRegister::is_tainted`] and [`Function::header_is_resolved`].

mod data_layout;
mod environment;
mod fault;
mod frame;
mod function;
mod generic_opcode;
pub(crate) mod inline_asm;
mod instr;
mod operand;
pub(crate) mod read;
mod source_map;

pub(crate) use data_layout::DataLayout;
pub(crate) use environment::{Environment, TargetChoice};
pub(crate) use fault::{Fault, Place, Remedy};
pub(crate) use frame::{Frame, StackKind, StackObject};
pub(crate) use function::{
    Block, Constraint, Function, Properties, Successor, Text, VirtualRegister,
};
pub(crate) use generic_opcode::GenericOpcode;
pub(crate) use instr::{Instr, InstrAttributes, InstrData};
pub(crate) use operand::{
    MemoryFlags, MemoryOperand, Operand, OperandKind, Ordering, Pointee, Predicate, Reg, RegFlags,
    RegOperand,
};
pub(crate) use source_map::{BlockSpans, InstrSpans, OperandSpans, SourceMap};

use crate::base::define_id;

define_id!(
    /// A block, by its place in the function rather than by the number in its label.
    BlockId
);
define_id!(InstrId);
define_id!(OperandId);
define_id!(MemoryId);
define_id!(
    /// A virtual register, in order of first mention.
    VReg
);
define_id!(
    /// A stack object or a fixed one.
    StackId
);

//! A machine function with its names resolved and its positions left out.
//!
//! [`read`] turns a function's text into a [`Function`], a [`SourceMap`] that says where each part
//! was written, and the faults that llc's parser would report. Since a `Function` has no positions,
//! an edit to a comment or to spacing gives an equal one, and nothing built on it reruns.
//!
//! What could not be read is marked, never guessed: see [`Instr::is_resolved`],
//! [`Block::edges_are_known`], [`VirtualRegister::is_tainted`] and [`Function::header_is_resolved`].

mod conventions;
mod data_layout;
mod environment;
mod fault;
mod frame;
mod function;
mod generic_opcode;
pub(crate) mod inline_asm;
mod instr;
mod operand;
pub(crate) mod other_releases;
pub(crate) mod read;
mod source_map;

pub(crate) use conventions::{Conventions, Mnemonic};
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
    MemoryFlags, MemoryOperand, Operand, OperandKind, Ordering, Pointee, Predicate, Reg, RegOperand,
};
pub(crate) use source_map::{BlockSpans, InstrSpans, OperandSpans, SourceMap};

pub(crate) use crate::syntax::body::RegFlags;

index_vec::define_index_type! {
    /// A block, by its place in the function rather than by the number in its label.
    #[derive(Default)]
    pub(crate) struct BlockId = u32;
}
index_vec::define_index_type! {
    #[derive(Default)]
    pub(crate) struct InstrId = u32;
}
index_vec::define_index_type! {
    #[derive(Default)]
    pub(crate) struct OperandId = u32;
}
index_vec::define_index_type! {
    #[derive(Default)]
    pub(crate) struct MemoryId = u32;
}
index_vec::define_index_type! {
    /// A virtual register, in order of first mention.
    #[derive(Default)]
    pub(crate) struct VReg = u32;
}
index_vec::define_index_type! {
    /// A stack object or a fixed one.
    #[derive(Default)]
    pub(crate) struct StackId = u32;
}

impl BlockId {
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);
}

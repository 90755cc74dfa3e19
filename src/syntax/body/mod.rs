//! The one parser for a line of a function's body.
//!
//! [`grammar`] finds the parts of an instruction and hands each to an [`InstrVisitor`]. There are
//! two visitors. The model's resolves names as the parts arrive, and stops at the first error, as
//! llc does. [`BodyLine::parse`] keeps the span of every part and never fails, so it suits edits
//! and half-typed lines.

pub(crate) mod grammar;
mod keywords;
mod lines;
mod register;
mod spacing;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use grammar::InstrVisitor;
pub(crate) use keywords::{INSTR_FLAGS, RegFlags, UNREADABLE_FLAG, trailers};
pub(crate) use lines::{body_lines, end_of_body_line};
pub(crate) use register::{RegisterSyntax, starts_register};
pub(crate) use spacing::respace;
pub(crate) use tree::{BodyLine, InstrSyntax, Statement};

//! What LLVM knows about each target.

pub(crate) mod copies;
pub(crate) mod import;
pub(crate) mod tables;

//! What LLVM knows about each target.

//! Makes tables from an installed or built LLVM.

mod encode;

//! SPIR-V types.

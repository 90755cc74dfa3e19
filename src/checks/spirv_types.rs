//! spirv_types

//! Copy lowering.

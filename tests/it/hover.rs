//! Hovers.

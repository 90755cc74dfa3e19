//! Uniformity.

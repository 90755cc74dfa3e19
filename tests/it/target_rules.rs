//! Targets' own rules.

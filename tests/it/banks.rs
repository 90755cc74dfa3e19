//! Register banks.

//! The actions that tidy a test.

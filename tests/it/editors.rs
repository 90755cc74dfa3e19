//! Real editors.

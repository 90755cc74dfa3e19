//! Tables for the user's own LLVM: encoding them, storing them, and choosing among them.
//!
//! Nothing here runs a program. `tools::import` compiles and runs the probe.

mod catalog;
pub(crate) mod checkout;
pub(crate) mod encode;
mod probe_source;
pub(crate) mod store;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;

pub(crate) use self::{
    catalog::Catalog,
    checkout::Checkout,
    probe_source::PROBE_SOURCE,
    store::{Import, Staleness},
};

/// An error is a message for the user, which names the cause.
pub(crate) type Result<T> = std::result::Result<T, String>;

pub(crate) fn cannot(verb: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}

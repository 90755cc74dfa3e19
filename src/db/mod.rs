//! The salsa database: one input for each file, and the queries over it.
//!
//! A [`File`] splits into [`Section`]s, nearly always one, and each of those into an IR module and
//! [`FunctionText`]s. Its RUN lines give a section one or more [`Configuration`]s. A [`Setup`] is one
//! of those under one LLVM version, and a [`Unit`] is a function under one setup. Every query on a
//! unit uses positions within its function, so an edit reruns only the queries of the function that
//! it is in, and `local_edits` spares it the split as well.

pub(crate) mod banks;
mod check_lines;
mod checking;
mod configuration;
mod faults;
mod file_faults;
#[cfg(test)]
mod flood_tests;
mod guess;
mod joined_parts;
mod limits;
mod local_edits;
mod logs;
mod rest_of_file;
mod screening;
pub(crate) mod spirv_types;
mod split;
mod table_choice;
mod target_choice;
#[cfg(test)]
mod tests;
pub(crate) mod uniformity;
mod unit;
mod version_choice;

pub(crate) use check_lines::{check_line_faults, findings, passages, prefixes};
pub(crate) use configuration::{Configuration, calls, chosen_call, configurations, target_request};
pub(crate) use faults::{Located, RelatedPlace, fault_counter, located_faults, maybe_faulty};
pub(crate) use file_faults::{
    module_faults, naming_faults, newest_dialect, run_line_faults, script_faults,
};
#[cfg(test)]
pub(crate) use limits::MAX_FUNCTIONS;
pub(crate) use limits::{MAX_DIAGNOSTICS, MAX_FAULTS, SizeLimit, checked_configurations};
pub(crate) use local_edits::{current_module, has_only_local_edits, overlay_with};
pub(crate) use logs::{dump_unit, log};
pub(crate) use split::{FunctionText, Section, ir_module, run_lines, sections};
pub(crate) use table_choice::is_unknown_name;
pub(crate) use target_choice::TargetSource;
pub(crate) use unit::{
    Unit, backend, cfg, dominators, function, liveness, loops, reading, units, uses,
};
pub(crate) use version_choice::{
    Setup, VersionSource, chosen_setup, environment, likeliest_setups, setup_for, setups,
};

use std::sync::Arc;

use crate::base::Overlay;
use crate::tables::import::{Catalog, Checkout};

pub(crate) use salsa::Database as Db;

#[salsa::db]
#[derive(Clone, Default)]
pub(crate) struct Database {
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[cfg(test)]
impl Database {
    pub fn observed(observer: impl Fn(salsa::Event) + Send + Sync + 'static) -> Database {
        Database { storage: salsa::Storage::new(Some(Box::new(observer))) }
    }
}

#[salsa::input]
pub(crate) struct File {
    /// The text without the edits in `overlay`.
    #[returns(deref)]
    pub split_text: Arc<String>,
    #[default]
    pub overlay: Overlay,
    pub settings: Settings,
    /// The llvm-project checkout that it lies in.
    pub checkout: Option<Checkout>,
    pub catalog: Catalog,
}

/// What the user has chosen. Each wins over what the file says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    pub llvm: Option<u32>,
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: Option<String>,
    /// Which of the RUN lines that read the file to follow, counting from 0.
    pub run_line: Option<usize>,
    /// Codes whose warnings and hints are not wanted.
    pub disabled: Vec<String>,
}

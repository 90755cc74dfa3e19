//! Everything that runs another program. It all goes through [`process`].

mod guard;
pub(crate) mod import;
pub(crate) mod llc;
pub(crate) mod llc_errors;
pub(crate) mod parallel;
pub(crate) mod pipeline;
pub(crate) mod process;
pub(crate) mod second_opinion;
pub(crate) mod test;
mod toolbox;
pub(crate) mod update_checks;

pub(crate) use toolbox::{Tool, ToolSettings, Toolbox};

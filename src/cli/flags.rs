//! The options that several subcommands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output;
use crate::base::settings;
use crate::ide::Settings;
use crate::tables::Llvm;
use crate::tables::import::{Catalog, Checkout};
use crate::tools::{ToolSettings, Toolbox};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Target (by default, from the file and its checkout)")]
pub(super) struct TargetFlags {
    /// The major version of LLVM
    #[arg(long, value_name = "N", value_parser = major_version)]
    llvm: Option<u32>,
    /// The target triple, as for llc's -mtriple
    #[arg(long)]
    triple: Option<String>,
    /// The processor, as for llc's -mcpu
    #[arg(long)]
    cpu: Option<String>,
    /// Features to add or remove, as for llc's -mattr
    #[arg(long, allow_hyphen_values = true)]
    features: Option<String>,
}

impl TargetFlags {
    /// Refuses a version that has no tables. An unknown target is an ordinary state, but on the
    /// command line it may be a typing mistake, so it gets a warning.
    pub fn settings(&self) -> Result<Settings, String> {
        let given = |flag: &Option<String>| flag.clone().filter(|value| !value.is_empty());
        let settings = Settings {
            llvm: self.llvm,
            triple: given(&self.triple),
            cpu: given(&self.cpu),
            features: given(&self.features),
            ..Settings::default()
        };
        if let Some(version) = settings.llvm {
            check_version(version)?;
        }
        if let Some(triple) = &settings.triple {
            check_triple(triple);
        }
        Ok(settings)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Your LLVM's tools")]
pub(super) struct ToolFlags {
    /// A folder with llc, FileCheck and the rest; may be repeated. After these come the build
    /// folder of the checkout that you are in, and the PATH
    #[arg(long, value_name = "DIR", value_parser = folder)]
    bin: Vec<PathBuf>,
    /// How long each program may run
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

impl ToolFlags {
    /// To work in a checkout is to trust it. Naming a file in some other one is not.
    pub fn toolbox(&self, file: Option<&Path>) -> Toolbox {
        let (folders, time_limit) = (self.bin.clone(), self.timeout);
        let settings = ToolSettings { folders, folders_option: "`--bin`", llc: None, time_limit };
        Toolbox::new(settings, file, |own| {
            Checkout::enclosing(Path::new(".")).as_ref() == Some(own)
        })
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    std::path::absolute(text).ok().filter(|path| path.is_dir()).ok_or("it is not a folder")
}

fn check_version(version: u32) -> Result<(), String> {
    if Llvm::bundled().iter().any(|llvm| llvm.version() == version) {
        return Ok(());
    }
    let catalog = Catalog::load();
    if catalog.by_version(version).is_some() {
        return Ok(());
    }
    let advice = "`mir-lsp import DIR` makes them from a build folder or install prefix";
    if let Some(newest) = Catalog::stand_in_for_main_branch(version).map(Llvm::version) {
        output::warn(format_args!(
            "LLVM {newest}'s tables stand in for LLVM {version}'s; {advice}"
        ));
        return Ok(());
    }
    let usable = catalog.versions().into_iter().filter(|&known| known != version);
    let usable: Vec<_> = usable.map(|known| known.to_string()).collect();
    let refusal =
        format!("there are no tables for LLVM {version}, only for {}; {advice}", usable.join(", "));
    Err([vec![refusal], catalog.problems()].concat().join("\n"))
}

fn check_triple(triple: &str) {
    let has_target = |llvm: Llvm| llvm.target_for_triple(triple).is_some();
    if !Llvm::bundled().iter().copied().any(has_target)
        && !Catalog::load().newest_first().any(has_target)
    {
        output::warn(format_args!(
            "there are no tables for the triple `{triple}`, so the checks that need a target are \
             off; `mir-lsp import DIR` adds the targets of your own LLVM"
        ));
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse().ok().and_then(settings::timeout).ok_or("expected a positive number")
}

pub(super) fn major_version(text: &str) -> Result<u32, &'static str> {
    settings::major_version(text).ok_or("expected the number of an LLVM release")
}

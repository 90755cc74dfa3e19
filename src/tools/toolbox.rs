//! Finds the user's own LLVM tools.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use super::process::{Cancellation, Limits, Scratch};
use crate::tables::import::Checkout;
use crate::tables::import::checkout::program_in;

const OUTPUT_LIMIT: u64 = 256 << 20;

/// The programs that a file may pick among. None of them starts a program that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Llc,
    FileCheck,
    Count,
    SplitFile,
    Dwarfdump,
    Objdump,
    Readobj,
}

impl Tool {
    pub fn named(name: &str) -> Option<Tool> {
        use Tool::*;
        let all = [Llc, FileCheck, Count, SplitFile, Dwarfdump, Objdump, Readobj];
        all.into_iter().find(|tool| tool.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Tool::Llc => "llc",
            Tool::FileCheck => "FileCheck",
            Tool::Count => "count",
            Tool::SplitFile => "split-file",
            Tool::Dwarfdump => "llvm-dwarfdump",
            Tool::Objdump => "llvm-objdump",
            Tool::Readobj => "llvm-readobj",
        }
    }
}

/// What the user has said about their tools. No file has a say in it.
#[derive(Clone)]
pub(crate) struct ToolSettings {
    /// Absolute paths, searched in order.
    pub folders: Vec<PathBuf>,
    /// How a message tells the user to add to `folders`.
    pub folders_option: &'static str,
    /// Used if no folder has an llc: an absolute path, or a name on the `PATH`.
    pub llc: Option<PathBuf>,
    /// For each process.
    pub time_limit: Duration,
}

/// The tools for one file.
pub(crate) struct Toolbox {
    settings: ToolSettings,
    checkout: Option<Checkout>,
    is_trusted: bool,
    /// Finding it means searching several folders.
    build_folder: OnceLock<Option<PathBuf>>,
}

impl Toolbox {
    /// `is_trusted` says whether the programs that were built in the file's checkout may run.
    pub fn new(
        settings: ToolSettings,
        file: Option<&Path>,
        is_trusted: impl FnOnce(&Checkout) -> bool,
    ) -> Toolbox {
        let checkout = file.and_then(Checkout::enclosing);
        let is_trusted = checkout.as_ref().is_some_and(is_trusted);
        Toolbox { settings, checkout, is_trusted, build_folder: OnceLock::new() }
    }

    /// The tool's absolute path. The error says where it was looked for.
    pub fn find(&self, tool: Tool) -> Result<PathBuf, String> {
        let name = tool.name();
        let chosen_llc = self.settings.llc.as_ref().filter(|_| tool == Tool::Llc);
        (self.settings.folders.iter().find_map(|folder| program_in(folder, name)))
            .or_else(|| on_path(chosen_llc?))
            .or_else(|| program_in(&self.build_folder()?.join("bin"), name))
            .or_else(|| on_path(name.as_ref()))
            .ok_or_else(|| self.not_found(name))
    }

    /// A command that runs `tool` in `scratch`, and keeps its temporary files there.
    pub(super) fn command(&self, tool: Tool, scratch: &Scratch) -> Result<Command, String> {
        let mut command = Command::new(self.find(tool)?);
        command.current_dir(scratch.path()).env("TMPDIR", scratch.path());
        // These would start a symbolizer, use the network, or change the output that we read.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env("LLVM_DISABLE_CRASH_REPORT", "1");
        command.env_remove("DEBUGINFOD_URLS").env_remove("FILECHECK_OPTS");
        Ok(command)
    }

    pub(super) fn limits(&self, cancellation: &Cancellation) -> Limits {
        let cancellation = cancellation.clone();
        Limits { time: self.settings.time_limit, output_bytes: OUTPUT_LIMIT, cancellation }
    }

    pub(super) fn build_folder(&self) -> Option<&Path> {
        let trusted = self.checkout.as_ref().filter(|_| self.is_trusted)?;
        self.build_folder.get_or_init(|| trusted.build_folder()).as_deref()
    }

    fn not_found(&self, name: &str) -> String {
        let folders = self.settings.folders.iter().cloned();
        let folders = folders.chain(self.build_folder().map(|build| build.join("bin")));
        let places: String =
            folders.map(|folder| format!("in {}, or ", folder.display())).collect();
        let passed_over = match &self.checkout {
            Some(checkout) if !self.is_trusted => format!(
                " (the build folder of {} is used only in a trusted workspace)",
                checkout.root().display()
            ),
            _ => String::new(),
        };
        let option = self.settings.folders_option;
        format!("found no {name} {places}on the PATH{passed_over}; name its folder with {option}")
    }
}

/// A relative folder on the `PATH` would let the working folder choose the program.
fn on_path(program: &Path) -> Option<PathBuf> {
    which::which_all_global(program).ok()?.find(|path| path.is_absolute())
}

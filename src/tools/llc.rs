//! The user's llc: running it on a text, and asking what it is.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::process::{self, Cancellation, Finished, Scratch};
use super::{Tool, Toolbox, guard};
use crate::base::settings;
use crate::syntax::quoted;

/// Runs llc in an empty folder, with `text` as its standard input. The options may come from a
/// file: one that would start another program or leave the folder is an error.
pub(crate) fn run(
    toolbox: &Toolbox,
    options: &[String],
    text: &str,
    cancellation: &Cancellation,
) -> Result<Finished, String> {
    guard::check_text(text)?;
    for option in options {
        let refusal = |fault| format!("{} {fault}", quoted(option));
        guard::check_argument(Tool::Llc, option).map_err(refusal)?;
    }
    let scratch =
        Scratch::new().map_err(|error| format!("cannot make a scratch folder: {error}"))?;
    let mut command = toolbox.command(Tool::Llc, &scratch)?;
    process::run(command.args(options), text.as_bytes(), &toolbox.limits(cancellation))
        .map_err(|error| error.about(command.get_program().display()))
}

/// What `llc --version` says. Whatever it does not say is empty.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Identity {
    pub path: PathBuf,
    pub version: String,
    pub has_assertions: bool,
    pub default_triple: String,
    /// The values of `-march`.
    pub architectures: Vec<String>,
}

impl Identity {
    /// llc is asked once, and again whenever it has been rebuilt.
    pub fn of(toolbox: &Toolbox, cancellation: &Cancellation) -> Result<Arc<Identity>, String> {
        type Known = FxHashMap<(PathBuf, Option<SystemTime>), Arc<Identity>>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let path = toolbox.find(Tool::Llc)?;
        let key = (path.clone(), path.metadata().and_then(|file| file.modified()).ok());
        if let Some(identity) = known().get(&key) {
            return Ok(identity.clone());
        }
        let finished = run(toolbox, &["--version".into()], "", cancellation)?;
        let identity = Arc::new(Identity::parse(path, &String::from_utf8_lossy(&finished.stdout)));
        known().insert(key, identity.clone());
        Ok(identity)
    }

    fn parse(path: PathBuf, output: &str) -> Identity {
        let word_after = |label| {
            let word =
                output.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
            word.unwrap_or_default().to_owned()
        };
        let targets = output.split_once("Registered Targets:").unwrap_or_default().1;
        let architectures = targets.lines().filter_map(|line| line.split_once(" - "));
        Identity {
            path,
            version: word_after("LLVM version "),
            has_assertions: output.contains("with assertions"),
            default_triple: word_after("Default target: "),
            architectures: architectures.map(|(name, _)| name.trim().to_owned()).collect(),
        }
    }

    pub fn major_version(&self) -> Option<u32> {
        settings::major_version(&self.version)
    }

    /// The path, with the version if it is known.
    pub fn label(&self) -> String {
        match self.version.as_str() {
            "" => self.path.display().to_string(),
            version => format!("{} (LLVM {version})", self.path.display()),
        }
    }

    /// A sentence for the user, if this llc is not of the version that the file is checked under.
    pub fn version_note(&self, checked_under: u32) -> Option<String> {
        let own = self.major_version().filter(|&own| own != checked_under)?;
        Some(format!("this llc is LLVM {own}, but the file is checked under LLVM {checked_under}"))
    }
}

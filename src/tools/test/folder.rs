//! The scratch folder of one run, which holds all that `%s`, `%S` and `%t` stand for.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::plan::{NULL_FILE, Stage};
use crate::tools::guard::{SOURCE, SOURCE_FOLDER, TEMPORARY};
use crate::tools::process::Scratch;

pub(super) struct Folder {
    pub scratch: Scratch,
    source: String,
    source_folder: String,
    temporary: String,
}

impl Folder {
    /// Saves `text` under the name that `path` has, and copies the inputs of `stages`.
    pub fn new<'s>(
        path: Option<&Path>,
        text: &str,
        stages: impl IntoIterator<Item = &'s Stage>,
    ) -> Result<Folder, String> {
        let fill = || {
            let scratch = Scratch::new()?;
            let name = path.and_then(Path::file_name).map(Path::new);
            // llc knows MIR by its extension.
            let name =
                name.filter(|name| name.extension().is_some()).unwrap_or("test.mir".as_ref());
            let within = |name: &Path| scratch.path().join(name).to_string_lossy().into_owned();
            let (source, source_folder) = (within(name), within("inputs".as_ref()));
            fs::write(&source, text)?;
            fs::write(scratch.path().join(NULL_FILE), "")?;
            for (name, file) in stages.into_iter().flat_map(|stage| &stage.inputs) {
                let copy = Path::new(&source_folder).join(name);
                copy.parent().map(fs::create_dir_all).transpose()?;
                io::copy(&mut fs::File::open(file)?, &mut fs::File::create(copy)?)?;
            }
            Ok(Folder { temporary: format!("{source}.tmp"), scratch, source, source_folder })
        };
        fill().map_err(|error: io::Error| format!("cannot prepare a scratch folder: {error}"))
    }

    /// Puts the real paths in place of the placeholders.
    pub fn expand(&self, argument: &str) -> String {
        let real = |character: char| match &*character.encode_utf8(&mut [0; 4]) {
            SOURCE => self.source.clone(),
            SOURCE_FOLDER => self.source_folder.clone(),
            TEMPORARY => self.temporary.clone(),
            other => other.to_owned(),
        };
        argument.chars().map(real).collect()
    }

    /// The file that a tool running here would open for `argument`.
    pub fn file(&self, argument: &str) -> PathBuf {
        self.scratch.path().join(self.expand(argument))
    }

    /// A tool's output with lit's names in place of the paths, which mean nothing to the user.
    pub fn abbreviate(&self, output: &[u8]) -> String {
        let output = String::from_utf8_lossy(output).replace(&self.temporary, "%t");
        output.replace(&self.source, "%s").replace(&self.source_folder, "%S")
    }
}

//! An open document, and its identity.

use lsp_types::{Range, Url};
use percent_encoding::percent_decode_str;

use super::positions::Text;
use super::testing::TestState;
use crate::base::Diagnostic;
use crate::ide::FileId;
use crate::tools::process::Cancellation;

/// A URI without the differences in how editors spell it. The scheme and query keep a `git:` view
/// of a file apart from the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct DocumentKey(Vec<u8>);

impl DocumentKey {
    pub fn new(uri: &Url) -> DocumentKey {
        let mut key: Vec<u8> = percent_decode_str(uri.as_str()).collect();
        if key.starts_with(b"file:///")
            && let Some([drive, b':']) = key.get_mut(8..10)
        {
            drive.make_ascii_lowercase();
        }
        DocumentKey(key)
    }
}

#[derive(Clone)]
pub(super) struct Document {
    /// As the client spelt it.
    pub uri: Url,
    pub version: i32,
    /// Identifies this text. Unlike the client's version, it never repeats.
    pub edition: u64,
    pub text: Text,
    pub file: FileId,
    /// What the editor last wanted hints or colours for, which is about what it shows.
    pub visible: Option<Range>,
    pub run_line: Option<ChosenRunLine>,
    /// What llc found when this text was saved.
    pub second_opinion: Vec<Diagnostic>,
    /// Cancelled when this text is edited or closed, to stop the tools that are running on it.
    pub superseded: Cancellation,
    pub tests: TestState,
}

/// The RUN line that the user chose to take the target from.
#[derive(Clone, PartialEq)]
pub(super) struct ChosenRunLine {
    pub index: usize,
    /// What `index` counts in, to find the line again after an edit.
    pub commands: Vec<String>,
}

pub(super) fn file_path(uri: &Url) -> Option<std::path::PathBuf> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok())?
}

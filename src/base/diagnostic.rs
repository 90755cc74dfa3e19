use super::{Code, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    /// llc refuses to load the file, or crashes loading it.
    Error,
    /// llc loads the file, but it is wrong.
    Warning,
    /// It could be better, or we cannot tell.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Hint => "hint",
        }
    }
}

/// One fault in a file, ready to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub code: &'static Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// Other places that explain it.
    pub related: Vec<(Span, String)>,
    /// The machine function that it lies in.
    pub function: Option<String>,
    /// An error in a test that expects llc to fail.
    pub expected: bool,
    /// If it holds under only some of the RUN lines that hand the file to llc: which of those,
    /// counting from 1.
    pub run_lines: Option<Vec<u32>>,
}

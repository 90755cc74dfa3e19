//! Where a test's functions are. Code lenses ask after every edit, so no body is read.

use crate::base::Span;
use crate::syntax::{documents, lines};

pub(crate) struct Function {
    pub name: String,
    pub span: Span,
    /// Its `name:` line.
    pub heading: Span,
}

/// Those in the parts for `split-file` are included.
pub(crate) fn functions(text: &str) -> Vec<Function> {
    let function = |span: Span| {
        let name = documents::function_name(&text[span])?;
        let heading = lines(text, span).find(|line| line.content.starts_with("name"))?;
        Some(Function { name, span, heading: heading.content_span() })
    };
    let spans =
        parts(text).into_iter().flat_map(|(_, part)| documents::split(text, part).functions);
    spans.filter_map(function).collect()
}

/// The files that the tools can be given, each with the name that it has in their messages.
pub(super) fn parts(text: &str) -> Vec<(String, Span)> {
    let parts = text.contains("split-file").then(|| documents::split_file_parts(text));
    match parts.filter(|parts| !parts.is_empty()) {
        Some(parts) => parts.into_iter().map(|(name, part)| (format!("%t/{name}"), part)).collect(),
        None => vec![("%s".into(), Span::new(0, text.len()))],
    }
}

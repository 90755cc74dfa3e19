//! Splits a file, so that each later query depends on as little of its text as it can.

use rustc_hash::FxHashMap;

use super::limits::{MAX_FUNCTIONS, MAX_NAME_BYTES, MAX_PARTS, SizeLimit};
use super::{Db, File, joined_parts, logs};
use crate::base::Span;
use crate::syntax::documents;
use crate::syntax::ir::{self, Module};
use crate::syntax::lit::{self, RunLines};

/// What llc reads as one input: the file, or a part of it that `split-file` cuts out.
#[salsa::tracked]
pub(crate) struct Section<'db> {
    #[returns(copy)]
    pub file: File,
    /// Its name, for `split-file`.
    pub part: Option<String>,
    #[tracked]
    #[returns(copy)]
    pub(super) split_span: Span,
    #[tracked]
    #[returns(copy)]
    pub(super) has_module: bool,
    #[tracked]
    pub module_text: Option<String>,
    #[tracked]
    #[returns(copy)]
    pub(super) split_module_offset: u32,
    /// How far the lines of the module must be indented.
    #[tracked]
    #[returns(copy)]
    pub module_indent: usize,
    #[tracked]
    #[returns(deref)]
    pub split_functions: Vec<FunctionText<'db>>,
    /// The limit that the file is over, such as "1000 parts". Its one section is then empty.
    #[tracked]
    pub exceeded_limit: Option<String>,
}

/// One function's YAML document, or a [passage](super::passages) between two.
#[salsa::tracked]
pub(crate) struct FunctionText<'db> {
    #[returns(copy)]
    pub(super) file: File,
    pub name: Option<String>,
    /// How many earlier functions have the same name.
    #[returns(copy)]
    pub duplicate: u32,
    /// It is a dump in a log, with spaces in place of what is not the function's.
    #[returns(copy)]
    pub is_dump: bool,
    #[tracked]
    #[returns(deref)]
    pub text: String,
    #[tracked]
    #[returns(copy)]
    pub(super) split_offset: u32,
    /// If it was made after an edit, `split_offset` is that of the text which was split again.
    #[tracked]
    #[returns(copy)]
    pub(super) offset_in_patch: Option<u32>,
}

#[salsa::tracked]
pub(crate) fn run_lines(db: &dyn Db, file: File) -> RunLines {
    // The RUN lines in a test suite's log are not the log's own.
    lit::parse(if logs::is_log(db, file) { "" } else { file.split_text(db) })
}

/// A file that is not LLVM's MIR has none.
#[salsa::tracked(returns(deref))]
pub(crate) fn sections(db: &dyn Db, file: File) -> Vec<Section<'_>> {
    if let Some(log) = logs::log(db, file) {
        return logs::sections(db, file, log);
    }
    let text = file.split_text(db);
    match parts(text, run_lines(db, file)) {
        Ok(parts) => parts.into_iter().map(|part| section(db, file, part)).collect(),
        Err(limit) => {
            let whole = Span::new(0, text.len());
            vec![Section::new(db, file, None, whole, false, None, 0, 0, Vec::new(), Some(limit))]
        }
    }
}

/// A section, before it is in the database.
struct Part<'t> {
    name: Option<&'t str>,
    span: Span,
    module: Option<Span>,
    functions: Vec<(Option<String>, Span)>,
}

/// The error is the limit that the file is over.
fn parts<'t>(text: &'t str, run_lines: &RunLines) -> Result<Vec<Part<'t>>, String> {
    SizeLimit::FILE.exceeded_by(text).map_or(Ok(()), Err)?;
    let mut spans = Vec::new();
    if run_lines.splits_file {
        spans.extend(
            documents::split_file_parts(text).into_iter().map(|(name, span)| (Some(name), span)),
        );
    }
    if spans.len() > MAX_PARTS {
        return Err(format!("{MAX_PARTS} parts"));
    }
    if spans.is_empty() {
        spans.push((None, Span::new(0, text.len())));
    }
    let (mut parts, mut function_count) = (Vec::new(), 0);
    for &(name, span) in &spans {
        let mut documents = documents::split(text, span);
        if !documents::looks_like_mir(text, &documents) {
            continue;
        }
        if let Some(name) = name {
            joined_parts::adjust(&mut documents, name, &spans, text, run_lines);
        }
        function_count += documents.functions.len();
        if function_count > MAX_FUNCTIONS {
            return Err(format!("{MAX_FUNCTIONS} functions"));
        }
        let too_long = |&span: &Span| SizeLimit::FUNCTION.exceeded_by(&text[span]);
        if let Some(limit) = documents.functions.iter().find_map(too_long) {
            return Err(format!("{limit} in one function"));
        }
        let with_name = |span| match documents::function_name(&text[span]) {
            Some(name) if name.len() > MAX_NAME_BYTES => {
                Err(format!("{MAX_NAME_BYTES} bytes in a function's name"))
            }
            name => Ok((name, span)),
        };
        let functions = documents.functions.into_iter().map(with_name).collect::<Result<_, _>>()?;
        parts.push(Part { name, span, module: documents.module, functions });
    }
    Ok(parts)
}

fn section<'db>(db: &'db dyn Db, file: File, part: Part<'_>) -> Section<'db> {
    let text = file.split_text(db);
    let mut counts = FxHashMap::<_, u32>::default();
    let functions = part.functions.into_iter().map(|(name, span)| {
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        FunctionText::new(
            db,
            file,
            name,
            *count - 1,
            false,
            text[span].to_owned(),
            span.start,
            None,
        )
    });
    let module_text = part.module.map(|span| text[span].to_owned());
    let module_offset = part.module.map_or(0, |span| span.start);
    Section::new(
        db,
        file,
        part.name.map(str::to_owned),
        part.span,
        module_text.is_some(),
        module_text,
        module_offset,
        part.module.map_or(0, |span| documents::module_indent(text, span)),
        functions.collect(),
        None,
    )
}

#[salsa::tracked]
pub(crate) fn ir_module<'db>(db: &'db dyn Db, section: Section<'db>) -> Option<Module> {
    section.module_text(db).as_deref().map(ir::parse)
}

/// Depend on this rather than on the list, to be spared most changes to it.
#[salsa::tracked(returns(copy))]
pub(super) fn has_many_functions<'db>(db: &'db dyn Db, section: Section<'db>) -> bool {
    section.split_functions(db).len() >= 16
}

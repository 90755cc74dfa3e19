//! Faults that no function shows by itself: a directive that lit cannot read, a target that is
//! unknown, a function's name that is repeated or missing from the IR module, and the little that
//! we know llc to refuse in the module or at the end of the file.

use std::sync::Arc;

use crate::base::{Severity, Span, declare_codes, did_you_mean, nearest};
use crate::model::read::codes;
use crate::model::{Environment, Fault, Place, Remedy};
use crate::syntax::ir::{GlobalKind, Globals, typed_pointers, untyped_subprograms};
use crate::syntax::lit::{LlcCall, LlcOption};
use crate::syntax::{Change, Dialect, SyntaxError, Versions, quoted};

declare_codes! {
    MALFORMED_RUN_LINE: Warning = "malformed-run-line";
    MISSPELT_TRIPLE: Warning = "misspelt-triple";
    UNKNOWN_TARGET: Hint = "unknown-target";
}

const FUNCTION_NAME: Place = Place::Key("name");

pub(crate) fn malformed_run_line(error: &SyntaxError) -> Fault {
    Fault::new(
        MALFORMED_RUN_LINE,
        error.span,
        format!("lit cannot run this test: {}", error.message),
    )
}

/// The option that decides the architecture.
pub(crate) fn target_option(call: &LlcCall) -> Option<&LlcOption> {
    call.option("march").or(call.option("mtriple"))
}

/// `written` is the triple or `-march` and its place in the file. Without it, the fault is on the
/// first function's name. `is_known` tells whether any other LLVM has tables for a triple.
pub(crate) fn unknown_target(
    env: &Environment,
    written: Option<(&str, Span)>,
    is_known: impl Fn(&str) -> bool,
) -> Fault {
    let place = written.map_or(FUNCTION_NAME, |(_, span)| span.into());
    let triple = written.map_or(&*env.choice.triple, |(triple, _)| triple);
    if let Some(meant) = env.llvm.nearest_triple(triple).filter(|_| !is_known(triple)) {
        let message = format!(
            "{} names no target, so opcodes, registers and classes are not checked{}",
            quoted(triple),
            did_you_mean(Some(&meant))
        );
        return Fault::new(MISSPELT_TRIPLE, place, message)
            .fix(written.map(|_| Remedy::Guess(meant)));
    }
    let (problem, cure) = match &*env.choice.triple {
        "" => (
            "nothing names a target".into(),
            "give one with `-mtriple` on a RUN line, or in the settings",
        ),
        triple => (
            format!("there are no tables for {}", quoted(triple)),
            "`mir-lsp import` makes them from your LLVM build",
        ),
    };
    let message =
        format!("{problem}, so target opcodes, registers and classes are not checked; {cure}");
    Fault::new(UNKNOWN_TARGET, place, message)
}

/// For the `...` or `---` that ends a section at `end`, with no line end. With nothing pinned it is
/// a warning, since most installed llcs refuse it.
pub(crate) fn unfinished_marker(end: u32, dialect: Dialect) -> Option<Fault> {
    let versions = Versions::since(Change::MarkerCanEndFile);
    let severity = match dialect.tried {
        Some(_) => Severity::Warning,
        None if dialect.chosen_release_accepts(versions) => return None,
        None => Severity::Error,
    };
    let message = format!(
        "this marker needs a line end after it; before LLVM {}, llc refuses the file without one",
        versions.first
    );
    let fault = Fault::new(codes::INVALID_YAML, Span { start: end - 3, end }, message);
    Some(fault.with_severity(severity).fix(Remedy::EndLine))
}

/// What llc prints in a module and then cannot read.
pub(crate) fn unreadable_types(module: &str) -> impl Iterator<Item = Fault> {
    let message = "llc prints `typedptr(T, N)` but cannot read it; write `ptr addrspace(N)`";
    typed_pointers(module).into_iter().map(move |at| Fault::new(codes::SYNTAX_ERROR, at, message))
}

/// What the pinned release refuses in the text of a module, and others accept.
pub(crate) fn module_for_older_release(module: &str, dialect: Dialect) -> Vec<Fault> {
    let versions = Versions::before(Change::SubprogramsNeedTypes);
    if dialect.tried.is_some() || dialect.chosen_release_accepts(versions) {
        return Vec::new();
    }
    let message = dialect.refusal("a `DISubprogram` with no `type`", versions);
    let fault = |span| Fault::new(codes::WRONG_LLVM_VERSION, span, message.clone());
    untyped_subprograms(module).into_iter().map(fault).collect()
}

/// How many machine functions may have an empty name: one for each unnamed IR function.
pub(crate) fn unnamed_function_count(globals: &Globals, dialect: Dialect) -> usize {
    let is_unnamed = |(name, kind): &(&Arc<str>, &GlobalKind)| {
        **kind == GlobalKind::Function && name.bytes().all(|byte| byte.is_ascii_digit())
    };
    match dialect.chosen_release_accepts(Versions::since(Change::UnnamedFunctions)) {
        true => globals.values.iter().filter(is_unnamed).count(),
        false => 0,
    }
}

pub(crate) fn repeated_name(name: &str) -> Fault {
    let message = format!("there is a machine function named {} already", quoted(name));
    Fault::new(codes::DUPLICATE_DEFINITION, FUNCTION_NAME, message)
}

/// Looking for a similar name is slow, so the caller says whether it is worth it.
pub(crate) fn missing_from_module(name: &str, globals: &Globals, suggests: bool) -> Option<Fault> {
    const MOST_CANDIDATES: usize = 1000;
    if globals.values.get(name) == Some(&GlobalKind::Function) || globals.is_incomplete {
        return None;
    }
    let candidates = globals.values.keys().take(MOST_CANDIDATES).map(|name| &**name);
    let advice = did_you_mean(suggests.then(|| nearest(name, candidates)).flatten());
    let message = format!("the IR module has no function named {}{advice}", quoted(name));
    Some(Fault::new(codes::UNDEFINED_IR_NAME, FUNCTION_NAME, message))
}

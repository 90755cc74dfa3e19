//! Whether a file can do without its IR module.

use rustc_hash::FxHashSet;

use crate::base::Span;
use crate::ide::actions::test_file::patterns;
use crate::ide::actions::{Refusal, TestFile, has_reading_errors};
use crate::ide::{FunctionView, ModuleView, Snapshot};
use crate::syntax::ir::lexer::{Kind, tokens};
use crate::syntax::ir::{GlobalKind, IrFunction};

/// Whether the module says no more than the one that llc makes up for a file without one. That has
/// an empty `void ()` function, with no attributes, for each machine function in turn.
pub(super) fn is_like_default(
    snapshot: &Snapshot,
    test: &TestFile,
    module: ModuleView<'_>,
) -> bool {
    const WORDS: [&str; 8] = [
        "source_filename",
        "target",
        "datalayout",
        "triple",
        "define",
        "void",
        "ret",
        "unreachable",
    ];
    let has_only_empty_functions = tokens(module.text).all(|token| match token.kind {
        Kind::Word => WORDS.contains(&&module.text[token.span]),
        Kind::Global | Kind::Label | Kind::String => true,
        Kind::Punctuation(byte) => b"=(){}".contains(&byte),
        _ => false,
    });
    let defined = module.module.function_spans.iter().map(|(name, _)| name);
    let is_plain = |view: FunctionView<'_>| {
        let function = view.function;
        // Passes follow a block to its IR block, and llc prints that block's name.
        let mut blocks = function.blocks.iter().skip(usize::from(!test.has_checks));
        !function.blocks.is_empty()
            && !blocks.any(|block| block.has_ir_block)
            && function.ir.as_ref().is_some_and(|ir| ir.attributes.is_empty())
    };
    // A whole pipeline selects instructions from the IR.
    let skips_ir_passes = snapshot.run_lines().calls.iter().all(|call| {
        ["run-pass", "passes", "start-before", "start-after"]
            .iter()
            .any(|it| call.option(it).is_some())
    });
    has_only_empty_functions
        && skips_ir_passes
        && defined.eq(snapshot.functions().map(|view| &view.function.name))
        && snapshot.functions().all(is_plain)
}

/// Refuses if the test or a function plainly depends on the module, whose first line is `header`.
pub(super) fn check(
    snapshot: &Snapshot,
    test: &TestFile,
    module: ModuleView<'_>,
    header: Span,
) -> Result<(), Refusal> {
    let defines_more = module.module.function_spans.len() > snapshot.functions().count()
        || module.module.globals.values.values().any(|&kind| kind == GlobalKind::Data)
        || module.text.contains("!llvm.");
    if snapshot.sections().len() > 1
        || module.module.globals.is_incomplete
        || snapshot.run_lines().rewrites_file()
    {
        return Err((header, "not all that uses it can be followed".into()));
    }
    if test.has_checks && defines_more {
        return Err((header, "the CHECK lines may rely on its other definitions".into()));
    }
    let functions = module.module.functions.values();
    let locals = functions.flat_map(|function| function.named.keys()).map(|name| &**name).collect();
    if let Some(pattern) = patterns(snapshot).find(|pattern| mentions_ir(pattern, &locals)) {
        return Err((
            Span::of(pattern.trim(), snapshot.text()),
            "this CHECK line refers to it".into(),
        ));
    }
    snapshot.functions().try_for_each(|view| {
        check_function(view, test.has_checks)
            .map_err(|(span, why)| (span.shifted(view.offset), why))
    })
}

fn mentions_ir(pattern: &str, locals: &FxHashSet<&str>) -> bool {
    let is_local = |name: &str| locals.contains(name);
    // Block and object names follow a number in MIR, and `%` in assembly comments.
    let names =
        pattern.split(|each: char| !each.is_ascii_alphanumeric() && !"%._-$".contains(each));
    ["%ir", "@", "!", "define ", "ret void", ".file", "source_filename", "name:"]
        .iter()
        .any(|sign| pattern.contains(sign) && (*sign != "name:" || pattern.contains("id:")))
        || names.filter(|word| word.contains(['%', '.'])).any(|word| {
            is_local(word.trim_start_matches('%'))
                || word.splitn(3, '.').nth(2).is_some_and(is_local)
        })
}

fn check_function(view: FunctionView<'_>, is_checked: bool) -> Result<(), Refusal> {
    const INERT_KEYWORDS: [&str; 16] = [
        "void",
        "ptr",
        "half",
        "float",
        "double",
        "x",
        "dso_local",
        "noundef",
        "nonnull",
        "signext",
        "zeroext",
        "internal",
        "hidden",
        "fastcc",
        "vscale",
        "addrspace",
    ];
    const INERT_ATTRIBUTES: [&str; 16] = [
        "target-cpu",
        "target-features",
        "local_unnamed_addr",
        "unnamed_addr",
        "norecurse",
        "nosync",
        "nofree",
        "willreturn",
        "mustprogress",
        "nocallback",
        "memory",
        "none",
        "read",
        "write",
        "readwrite",
        "noinline",
    ];
    // These change what some passes emit, which matters once a test checks that.
    const MILD_ATTRIBUTES: [&str; 7] = [
        "nounwind",
        "uwtable",
        "no-trapping-math",
        "stack-protector-buffer-size",
        "min-legal-vector-width",
        "tune-cpu",
        "vscale_range",
    ];
    let refuse = |reason: String| Err((view.map.name, reason));
    let Some(ir): Option<&IrFunction> =
        view.function.ir.as_deref().filter(|_| !has_reading_errors(view))
    else {
        return refuse("this function has errors".into());
    };
    let is_number_or_type = |word: &str| word.trim_start_matches('i').parse::<u32>().is_ok();
    let keywords = ir.keywords.iter().filter(|word| !INERT_KEYWORDS.contains(&word.as_str()));
    let attributes = ir.attributes.iter().map(|attribute| &attribute.0);
    let attributes = attributes.filter(|name| {
        !INERT_ATTRIBUTES.contains(&name.as_str())
            && (is_checked || !MILD_ATTRIBUTES.contains(&name.as_str()))
    });
    match keywords.chain(attributes).find(|word| !is_number_or_type(word)) {
        _ if ir.personality.is_some() || ir.has_debug_info => {
            refuse("this function has a personality or debug info".into())
        }
        Some(word) => refuse(format!("this function is {}", crate::syntax::quoted(word))),
        None => Ok(()),
    }
}

//! Removes the IR module, if all that the functions take from it is names.

use rustc_hash::FxHashSet;

use super::run_line::keep_target;
use crate::base::{Span, TextEdit, line_at};
use crate::ide::actions::{Refusal, has_reading_errors, lines};
use crate::ide::{FunctionView, ModuleView, Snapshot};
use crate::model::{MemoryId, Pointee};
use crate::syntax::body::{BodyLine, Statement};
use crate::syntax::ir::{GlobalKind, IrFunction};
use crate::syntax::lexer::{Kind, Token, tokens};
use crate::syntax::lit::checks;
use crate::syntax::mentions::Symbol;

/// Nothing if there is no module. The names of stack objects are for the caller to remove.
pub(super) fn remove(snapshot: &Snapshot) -> Result<Vec<TextEdit>, Refusal> {
    let Some(module) = snapshot.module_for(0).filter(|_| snapshot.functions().next().is_some())
    else {
        return Ok(Vec::new());
    };
    let text = snapshot.text();
    let header = line_at(text, text[..module.offset as usize].trim_end().len() as u32);
    let is_checked = checks(text).next().is_some();
    let defines_more = module.module.function_spans.len() > snapshot.functions().count()
        || module.module.globals.values.values().any(|&kind| kind == GlobalKind::Data)
        || module.text.contains("!llvm.");
    if snapshot.sections().len() > 1
        || module.module.globals.is_incomplete
        || snapshot.run_lines().rewrites_file()
    {
        return Err((header, "not all that uses it can be followed".into()));
    }
    if is_checked && defines_more {
        return Err((header, "the CHECK lines may rely on its other definitions".into()));
    }
    let functions = module.module.functions.values();
    let locals = functions.flat_map(|function| function.named.keys()).map(|name| &**name).collect();
    if let Some(check) = checks(text).find(|check| mentions_ir(check.argument, &locals)) {
        return Err((Span::of(check.argument.trim(), text), "this CHECK line refers to it".into()));
    }
    let mut edits = keep_target(snapshot, header)?;
    for view in snapshot.functions() {
        let in_file = |(span, reason): Refusal| (span.shifted(view.offset), reason);
        check_function(view, is_checked).map_err(in_file)?;
        edits.extend(
            remove_references(view, module)
                .map_err(in_file)?
                .into_iter()
                .map(|edit| edit.shifted(view.offset)),
        );
    }
    edits.extend(remove_text(text, header, module));
    Ok(edits)
}

fn mentions_ir(pattern: &str, locals: &FxHashSet<&str>) -> bool {
    let is_local = |name: &str| locals.contains(name);
    // Block and object names follow a number in MIR, and `%` in assembly comments.
    let names =
        pattern.split(|each: char| !each.is_ascii_alphanumeric() && !"%._-$".contains(each));
    ["%ir", "@", "!", "define ", "name:"]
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

fn remove_references(
    view: FunctionView<'_>,
    module: ModuleView<'_>,
) -> Result<Vec<TextEdit>, Refusal> {
    let (text, map) = (view.text, view.map);
    let mut edits = Vec::new();
    for memory in map.memory_operands.indices() {
        edits.extend(memory_references(view, module, memory)?);
    }
    for block in map.blocks.iter() {
        let line = Span { start: block.label.start, ..line_at(text, block.label.end) };
        let Some(Statement::Label(label)) =
            BodyLine::parse(text, line).statements.into_iter().next()
        else {
            continue;
        };
        for &attribute in &label.attributes {
            match tokens(text, attribute).position(|token| token.kind == Kind::IrBlock) {
                None => {}
                Some(0) if label.attributes.len() == 1 => edits.push(TextEdit::delete(Span {
                    start: label.name.span.end,
                    end: label.whole.end - 1,
                })),
                Some(0) => edits.push(lines::delete_item(text, attribute)),
                Some(_) => return Err((attribute, "this block's address is taken".into())),
            }
        }
    }
    edits.sort_by_key(|edit| edit.span);
    let mut suffixes = Vec::new();
    for mention in view.mentions().into_iter().filter(|mention| !mention.is_declaration) {
        let at = edits.partition_point(|edit| edit.span.end < mention.token.end);
        let is_removed = edits.get(at).is_some_and(|edit| edit.span.start <= mention.token.start);
        let after_dot = text[..mention.token.start as usize].ends_with('.');
        match mention.symbol {
            _ if is_removed => {}
            Symbol::IrLocal(_) if after_dot && map.body.touches(mention.token.start) => {
                suffixes.push(TextEdit::delete(Span {
                    start: mention.token.start - 1,
                    ..mention.token
                }));
            }
            Symbol::IrLocal(_) if !after_dot && !map.body.touches(mention.token.start) => {}
            Symbol::Global(ref name)
                if name.starts_with("llvm.")
                    && text[..mention.token.start as usize].ends_with("intrinsic(") => {}
            Symbol::Global(_) | Symbol::IrLocal(_) | Symbol::Metadata(_) => {
                return Err((
                    mention.token,
                    format!("{} is in it", crate::syntax::quoted(&text[mention.token])),
                ));
            }
            _ => {}
        }
    }
    let uses_ir_type = |value: crate::syntax::yaml::Node<'_>| text[value.span()].contains('%');
    if let Some(value) = map
        .yaml
        .root()
        .items(text, "constants")
        .filter_map(|entry| entry.get(text, "value"))
        .find(|&value| uses_ir_type(value))
    {
        return Err((value.span(), "this constant's type is in it".into()));
    }
    Ok(edits.into_iter().chain(suffixes).collect())
}

/// Drops `from %ir.p` and aliasing metadata, keeping the offset, alignment and address space.
fn memory_references(
    view: FunctionView<'_>,
    module: ModuleView<'_>,
    id: MemoryId,
) -> Result<Vec<TextEdit>, Refusal> {
    let (text, span, memory) =
        (view.text, view.map.memory_operands[id], &view.function.memory_operands[id]);
    let all: Vec<Token> = tokens(text, span).collect();
    let mut edits = Vec::new();
    for [before, token, after] in all.array_windows() {
        match (token.kind, &text[token.span]) {
            (Kind::MetadataKeyword, "!tbaa" | "!alias.scope" | "!noalias") => {
                edits.push(TextEdit::delete(before.span.to(after.span)))
            }
            (Kind::IrConstant, constant) if constant.contains(['@', '%']) => {
                return Err((token.span, "this constant refers to it".into()));
            }
            (Kind::IrValue, _) if memory.offset != 0 => {
                edits.push(TextEdit::replace(token.span, "unknown-address"))
            }
            (Kind::IrValue, _) => edits.push(TextEdit::delete(Span {
                start: text[..before.span.start as usize].trim_end().len() as u32,
                end: token.span.end,
            })),
            _ => {}
        }
    }
    if matches!(memory.pointee, Pointee::IrValue(_)) && !text[span].contains("addrspace") {
        match memory.address_space {
            Some(0) => {}
            Some(space) => {
                edits.push(TextEdit::insert(span.end - 1, format!(", addrspace {space}")))
            }
            None if module.text.contains("addrspace") => {
                return Err((span, "this access takes its address space from it".into()));
            }
            None => {}
        }
    }
    Ok(edits)
}

/// Deletes the module's document. Comments that somebody wrote in it stay, as YAML comments.
fn remove_text(text: &str, header: Span, module: ModuleView<'_>) -> Vec<TextEdit> {
    const GENERATED: [&str; 3] = ["; ModuleID", "; Function Attrs", "; preds"];
    let mut end = module.offset + module.text.len() as u32;
    if text[end as usize..].starts_with("...") {
        end = line_at(text, end).end;
    }
    let all_lines = crate::syntax::lines(
        text,
        Span { start: header.start + u32::from(text[header].starts_with('\u{feff}')) * 3, end },
    );
    let edits = all_lines.filter(|line| !line.content.starts_with('#')).map(|line| {
        if let Some(comment) = line.content.find('#').filter(|_| line.content.starts_with("---")) {
            let start = line.content_span().start;
            return TextEdit::delete(Span { start, end: start + comment as u32 });
        }
        let code_end = crate::syntax::ir::lexer::tokens(line.content)
            .last()
            .map_or(0, |token| token.span.end as usize);
        let comment = line.content[code_end..].trim_start();
        if !comment.starts_with(';') || GENERATED.iter().any(|start| comment.starts_with(start)) {
            let whole = lines::delete_lines(text, line.content_span()).span;
            return TextEdit::delete(Span { start: line.start as u32, ..whole });
        }
        TextEdit::replace(
            Span { start: line.start as u32, end: Span::of(comment, text).start + 1 },
            "#",
        )
    });
    edits.collect()
}

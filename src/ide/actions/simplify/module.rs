//! Removes the IR module and the names that the functions take from it, or else the lines of it
//! that llc does not read.

use super::run_line::keep_target;
use super::{Scope, module_use};
use crate::base::{Sorting, Span, TextEdit, line_at};
use crate::ide::actions::{Refusal, TestFile, lines};
use crate::ide::{FunctionView, ModuleView, Snapshot};
use crate::model::{MemoryId, Pointee};
use crate::syntax::body::{BodyLine, Statement};
use crate::syntax::lexer::{Kind, Token, tokens};
use crate::syntax::mentions::Symbol;

/// The comments that llc prints in a module.
const GENERATED: [&str; 3] = ["; ModuleID", "; Function Attrs", "; preds"];

/// Nothing if there is no module. The names of stack objects are for the caller to remove.
pub(super) fn remove(
    snapshot: &Snapshot,
    test: &TestFile,
    scope: Scope,
) -> Result<Vec<TextEdit>, Refusal> {
    let Some(module) = snapshot.module_for(0).filter(|_| snapshot.functions().next().is_some())
    else {
        return Ok(Vec::new());
    };
    let text = snapshot.text();
    let header = line_at(text, text[..module.offset as usize].trim_end().len() as u32);
    module_use::check(snapshot, test, module, header)?;
    let mut edits = keep_target(snapshot, header)?;
    for view in snapshot.functions() {
        let in_file = |(span, reason): Refusal| (span.shifted(view.offset), reason);
        let references = remove_references(view, module).map_err(in_file)?;
        edits.extend(references.into_iter().map(|edit| edit.shifted(view.offset)));
    }
    if scope == Scope::Unread && !module_use::is_like_default(snapshot, test, module) {
        return Err((header, "passes may read it; `strip-ir` removes it anyway".into()));
    }
    edits.extend(remove_text(text, header, module));
    Ok(edits)
}

/// Removes llc's own comments and blank lines, and the data layout, which llc replaces by the target's.
pub(super) fn remove_unread_lines(snapshot: &Snapshot) -> Vec<TextEdit> {
    let (text, run_lines) = (snapshot.text(), snapshot.run_lines());
    let Some(module) = snapshot.module_for(0).filter(|_| !run_lines.rewrites_file()) else {
        return Vec::new();
    };
    let llc_calls = run_lines.calls.iter().filter(|call| !call.is_reducer).count();
    let is_only_for_llc = llc_calls == run_lines.calls.len() && llc_calls >= run_lines.count;
    let is_layout = |line: &str| {
        let value = line
            .strip_prefix("target datalayout = \"")
            .and_then(|it| it.trim_end().strip_suffix('"'));
        value.is_some_and(|value| !value.contains('"'))
    };
    let is_printed_by_llc = module.text.trim_start().starts_with(GENERATED[0]);
    let is_unread = |line: &str| {
        GENERATED.iter().any(|start| line.starts_with(start))
            || (is_only_for_llc && is_layout(line))
            || (is_printed_by_llc && line.is_empty())
    };
    let all = crate::syntax::lines(text, Span::new(0, module.text.len()).shifted(module.offset));
    let (unread, mut kept): (Vec<_>, Vec<_>) = all.partition(|line| is_unread(line.content));
    kept.retain(|line| !line.content.is_empty());
    // The first line that is left sets the indentation of the YAML block.
    if kept.first().is_none_or(|first| kept.iter().any(|line| line.indent < first.indent)) {
        return Vec::new();
    }
    unread.iter().map(|line| lines::delete_lines(text, line.content_span())).collect()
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
    edits.order_by_key(|edit| edit.span);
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

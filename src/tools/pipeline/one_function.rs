//! Cuts llc's MIR down to one function.

use crate::base::{Sorting, Span, TextEdit, apply_edits, line_at};
use crate::syntax::ir::lexer::{Kind, tokens};
use crate::syntax::lexer::unquote;
use crate::syntax::{documents, ir};

/// The others become declarations if they are still referred to, and are otherwise removed. llc
/// would run the pass on an empty machine function for each definition that stayed.
pub(super) fn keep_only(mir: &str, name: &str) -> String {
    let documents = documents::split(mir, Span::new(0, mir.len()));
    let is_other = |&&span: &&Span| documents::function_name(&mir[span]).as_deref() != Some(name);
    let mut edits: Vec<_> =
        documents.functions.iter().filter(is_other).map(|&span| TextEdit::delete(span)).collect();
    let module = documents.module.unwrap_or_default();
    let definitions = ir::parse(&mir[module]).function_spans;
    let others: Vec<_> = (definitions.iter().filter(|(other, _)| other != name))
        .map(|(other, span)| (other, span.shifted(module.start)))
        .filter(|&(_, span)| mir[span].starts_with("define"))
        .collect();
    let document_edits = edits.len();
    edits.extend(others.iter().map(|&(_, span)| TextEdit::delete(with_comment_above(mir, span))));
    let apply = |mut edits: Vec<TextEdit>| {
        edits.order_by_key(|edit| edit.span);
        apply_edits(mir, &edits)
    };
    let rest = apply(edits.clone());
    let globals = tokens(&rest).filter(|token| token.kind == Kind::Global);
    let mentioned: rustc_hash::FxHashSet<_> =
        globals.map(|token| unquote(&rest[token.name().range()])).collect();
    for (edit, (other, span)) in edits[document_edits..].iter_mut().zip(others) {
        if mentioned.contains(other.as_str()) {
            *edit = TextEdit::replace(span, declaration(&mir[span]));
        }
    }
    apply(edits)
}

/// A definition's lines, with the `; Function Attrs:` line and the blank line before them.
fn with_comment_above(mir: &str, definition: Span) -> Span {
    let mut start = line_at(mir, definition.start).start;
    while let Some(above) = start.checked_sub(1).map(|end| line_at(mir, end))
        && (mir[above].trim().is_empty() || mir[above].trim_start().starts_with("; Function Attrs"))
    {
        start = above.start;
    }
    Span { start: start.saturating_sub(1), end: definition.end }
}

/// Up to the end of the arguments, without a linkage that only a definition can have.
fn declaration(definition: &str) -> String {
    const LINKAGES: [&str; 7] = [
        "private",
        "internal",
        "available_externally",
        "linkonce",
        "linkonce_odr",
        "weak",
        "weak_odr",
    ];
    let mut depth = 0;
    let mut arguments = tokens(definition).skip_while(|token| token.kind != Kind::Global).skip(1);
    let close = arguments.find(|token| {
        depth +=
            i32::from(&definition[token.span] == "(") - i32::from(&definition[token.span] == ")");
        depth == 0
    });
    let header = definition[..close.map_or(definition.len(), |it| it.span.end as usize)]
        .trim_start_matches("define ");
    let rest =
        header.split_once(' ').filter(|(first, _)| LINKAGES.contains(first)).map(|(_, rest)| rest);
    format!("declare {}", rest.unwrap_or(header))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_functions_are_declared_or_removed() {
        let module = "--- |\n  ; ModuleID\n  \n  ; Function Attrs: nounwind\n  define void @unused() #0 {\n    ret void\n  }\n  \n  \
                      define internal i32 @callee(ptr byval(i8) %p) #0 {\n    ret i32 0\n  }\n  \n  \
                      define void @f() {\n    ret void\n  }\n...\n";
        let function =
            |name| format!("---\nname: {name}\nbody: |\n  bb.0:\n    CALL @callee\n...\n");
        let mir =
            [module.to_owned(), function("unused"), function("callee"), function("f")].concat();
        let expected = "--- |\n  ; ModuleID\n  \n  declare i32 @callee(ptr byval(i8) %p)\n  \n  \
                        define void @f() {\n    ret void\n  }\n...\n";
        assert_eq!(keep_only(&mir, "f"), expected.to_owned() + &function("f"));
    }
}

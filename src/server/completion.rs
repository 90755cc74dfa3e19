//! Completion and signature help, in the protocol's terms.

use lsp_types::*;

use super::worker::View;
use crate::base::Span;
use crate::ide::completion::{self, Item, ItemKind};
use crate::ide::signature_help;

pub(super) fn completions(view: &View, offset: u32) -> Option<CompletionResponse> {
    let completions = completion::completions(&view.snapshot, offset)?;
    let range = view.range(completions.span);
    let convert = |(rank, item): (usize, Item)| {
        let snippet = item.snippet.filter(|_| view.support.snippets);
        let plain = item.encoding.map_or_else(|| item.label.clone(), |number| number.to_string());
        CompletionItem {
            kind: Some(kind(item.kind)),
            detail: item.detail,
            sort_text: Some(format!("{rank:03}")),
            insert_text_format: snippet.is_some().then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(range, snippet.unwrap_or(plain)).into()),
            label: item.label,
            ..Default::default()
        }
    };
    let is_usable = |item: &Item| view.support.snippets || item.kind != ItemKind::Skeleton;
    let items = completions.items.into_iter().filter(is_usable).enumerate().map(convert).collect();
    Some(CompletionList { is_incomplete: completions.is_incomplete, items }.into())
}

fn kind(kind: ItemKind) -> CompletionItemKind {
    match kind {
        ItemKind::Opcode => CompletionItemKind::OPERATOR,
        ItemKind::VirtualRegister => CompletionItemKind::VARIABLE,
        ItemKind::PhysicalRegister => CompletionItemKind::ENUM_MEMBER,
        ItemKind::RegisterClass => CompletionItemKind::CLASS,
        ItemKind::Type => CompletionItemKind::TYPE_PARAMETER,
        ItemKind::Block => CompletionItemKind::MODULE,
        ItemKind::Object => CompletionItemKind::STRUCT,
        ItemKind::Global => CompletionItemKind::FUNCTION,
        ItemKind::Keyword => CompletionItemKind::KEYWORD,
        ItemKind::Key => CompletionItemKind::PROPERTY,
        ItemKind::Value => CompletionItemKind::VALUE,
        ItemKind::Skeleton => CompletionItemKind::SNIPPET,
    }
}

pub(super) fn signature_help(view: &View, offset: u32) -> Option<SignatureHelp> {
    let help = signature_help::signature_help(&view.snapshot, offset);
    let (signature, active) = help.filter(|(signature, _)| !signature.operands.is_empty())?;
    let parameter = |&span: &Span| ParameterInformation {
        // A target's names are ASCII, so bytes count the same as any encoding's units.
        label: match view.support.parameter_offsets {
            true => ParameterLabel::LabelOffsets([span.start, span.end]),
            false => ParameterLabel::Simple(signature.label[span.range()].to_owned()),
        },
        documentation: None,
    };
    let parameters: Vec<_> = signature.operands.iter().map(parameter).collect();
    // Left out, it would default to the first.
    let active_parameter = Some(active.unwrap_or(parameters.len()) as u32);
    let information = SignatureInformation {
        label: signature.label,
        documentation: None,
        parameters: Some(parameters),
        active_parameter,
    };
    Some(SignatureHelp {
        signatures: vec![information],
        active_signature: Some(0),
        active_parameter,
    })
}

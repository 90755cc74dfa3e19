//! Diagnostics, hovers and inlay hints, in the protocol's terms.

use lsp_types::*;

use super::answer_size::{MAX_ITEMS, Room};
use super::document::Document;
use super::plain_text;
use super::worker::View;
use crate::base::{self, Severity, Span};
use crate::ide;

impl View<'_> {
    pub fn range(&self, span: Span) -> Range {
        self.document.text.range(span)
    }

    pub fn location(&self, span: Span) -> Location {
        Location::new(self.document.uri.clone(), self.range(span))
    }

    pub fn workspace_edit(
        &self,
        edits: Vec<base::TextEdit>,
        room: &mut Room,
    ) -> Result<WorkspaceEdit, String> {
        room.reserve(edits.len(), "edits")?;
        let uri = self.document.uri.clone();
        let edits = edits.into_iter().map(|edit| TextEdit::new(self.range(edit.span), edit.text));
        if !self.support.versioned_edits {
            return Ok(WorkspaceEdit::new([(uri, edits.collect())].into()));
        }
        let edit = TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier::new(uri, self.document.version),
            edits: edits.map(OneOf::Left).collect(),
        };
        let document_changes = Some(DocumentChanges::Edits(vec![edit]));
        Ok(WorkspaceEdit { document_changes, ..Default::default() })
    }
}

pub(super) fn diagnostics(view: &View) -> Vec<Diagnostic> {
    let ours = ide::diagnostics(&view.snapshot);
    let all = ours.into_iter().chain(view.document.second_opinion.iter().cloned());
    let failures = view.document.tests.diagnostics.iter().cloned();
    all.map(|each| diagnostic(view.document, each)).chain(failures).collect()
}

pub(super) fn first_diagnostics(view: &View, visible: Range) -> Vec<Diagnostic> {
    let found = ide::first_diagnostics(&view.snapshot, view.document.text.span(visible));
    found.into_iter().map(|each| diagnostic(view.document, each)).collect()
}

pub(super) fn diagnostic(document: &Document, diagnostic: base::Diagnostic) -> Diagnostic {
    let related: Vec<_> = (diagnostic.related.into_iter())
        .map(|(span, message)| DiagnosticRelatedInformation {
            location: Location::new(document.uri.clone(), document.text.range(span)),
            message,
        })
        .collect();
    Diagnostic {
        range: document.text.range(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error if diagnostic.expected => DiagnosticSeverity::INFORMATION,
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(diagnostic.code.name.to_owned())),
        source: Some(env!("CARGO_PKG_NAME").to_owned()),
        message: diagnostic.message,
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    }
}

pub(super) fn hover(view: &View, offset: u32) -> Option<Hover> {
    let hover = ide::hover(&view.snapshot, offset)?;
    let (kind, value) = if view.support.markdown_hovers {
        (MarkupKind::Markdown, hover.markdown)
    } else {
        (MarkupKind::PlainText, plain_text::from_markdown(&hover.markdown))
    };
    let contents = HoverContents::Markup(MarkupContent { kind, value });
    Some(Hover { contents, range: Some(view.range(hover.span)) })
}

pub(super) fn inlay_hints(view: &View, range: Range, options: ide::InlayOptions) -> Vec<InlayHint> {
    let text = &view.document.text;
    let hints = ide::inlay_hints(&view.snapshot, text.span(range), options);
    let convert = |hint: ide::InlayHint| InlayHint {
        position: text.position(hint.offset),
        label: hint.label.into(),
        tooltip: hint.tooltip.map(InlayHintTooltip::String),
        kind: Some(if hint.is_before { InlayHintKind::PARAMETER } else { InlayHintKind::TYPE }),
        text_edits: None,
        padding_left: Some(!hint.is_before),
        padding_right: Some(hint.is_before),
        data: None,
    };
    hints.into_iter().take(MAX_ITEMS).map(convert).collect()
}

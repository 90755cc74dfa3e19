use super::Span;

/// Replaces `span` with `text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TextEdit {
    pub span: Span,
    pub text: String,
}

impl TextEdit {
    pub fn replace(span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit { span, text: text.into() }
    }

    pub fn insert(offset: u32, text: impl Into<String>) -> TextEdit {
        TextEdit::replace(Span::empty_at(offset), text)
    }

    pub fn delete(span: Span) -> TextEdit {
        TextEdit::replace(span, "")
    }

    pub fn shifted(self, by: u32) -> TextEdit {
        TextEdit { span: self.span.shifted(by), ..self }
    }
}

/// Applies edits that do not overlap. Insertions at one offset keep their order.
pub(crate) fn apply_edits(text: &str, edits: &[TextEdit]) -> String {
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start as usize]);
        result.push_str(&edit.text);
        copied = edit.span.end as usize;
    }
    result + &text[copied..]
}

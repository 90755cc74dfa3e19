use super::{Sorting, Span};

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
    edits.order_by_key(|edit| edit.span);
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let mut result = String::with_capacity(text.len() + added);
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start as usize]);
        result.push_str(&edit.text);
        copied = edit.span.end as usize;
    }
    result + &text[copied..]
}

/// The part of `old` between the bytes that it starts with and ends with as `new` does.
pub(crate) fn changed_part(old: &str, new: &str) -> Span {
    // Whole chunks compare far faster than bytes do.
    const CHUNK: usize = 256;
    fn equal_count<T: PartialEq>(
        one: impl Iterator<Item = T>,
        other: impl Iterator<Item = T>,
    ) -> usize {
        one.zip(other).take_while(|(one, other)| one == other).count()
    }
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let mut start = CHUNK * equal_count(old.chunks_exact(CHUNK), new.chunks_exact(CHUNK));
    start += equal_count(old[start..].iter(), new[start..].iter());
    let (old, new) = (&old[start..], &new[start..]);
    let mut kept = CHUNK * equal_count(old.rchunks_exact(CHUNK), new.rchunks_exact(CHUNK));
    kept += equal_count(old.iter().rev().skip(kept), new.iter().rev().skip(kept));
    Span::new(start, start + old.len() - kept)
}

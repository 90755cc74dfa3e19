//! A few changed lines laid over a long text, which is neither copied nor searched.

use super::{Span, TextEdit, apply_edits, line_at};

/// Each edit replaces whole lines of the base, without the last line end. They are in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Overlay(Vec<TextEdit>);

/// Whole lines: where they are in the base, where they start now, and what they are now.
struct Lines<'t> {
    in_base: Span,
    start: u32,
    text: &'t str,
}

impl Overlay {
    /// Their spans are those of the base.
    pub fn edits(&self) -> &[TextEdit] {
        &self.0
    }

    /// Those of its edits whose spans `is_wanted` accepts.
    pub fn only(&self, is_wanted: impl Fn(Span) -> bool) -> Overlay {
        Overlay(self.0.iter().filter(|edit| is_wanted(edit.span)).cloned().collect())
    }

    /// Where an offset of the base is now. It must not be inside an edit.
    pub fn moved(&self, offset: u32) -> u32 {
        let earlier = self.0.iter().take_while(|edit| edit.span.end <= offset);
        earlier.fold(offset, |offset, edit| offset + edit.text.len() as u32 - edit.span.len())
    }

    /// What has become of the part of the base at `span`.
    pub fn apply(&self, base: &str, span: Span) -> String {
        let inside = self
            .0
            .iter()
            .filter(|edit| span.touches(edit.span.start) && span.touches(edit.span.end));
        let relative = |edit: &TextEdit| {
            let own = Span { start: edit.span.start - span.start, end: edit.span.end - span.start };
            TextEdit::replace(own, &edit.text)
        };
        apply_edits(&base[span], &inside.map(relative).collect::<Vec<_>>())
    }

    /// The line that is now around `offset`, and its text.
    pub fn line_at<'t>(&'t self, base: &'t str, offset: u32) -> (Span, &'t str) {
        let Lines { start, text, .. } = self.lines_at(base, offset);
        let line = line_at(text, offset - start);
        (line.shifted(start), &text[line])
    }

    /// Restates an edit of the text as it is now as one of whole lines of the base, for [`Self::add`].
    pub fn restate(&self, base: &str, span: Span, text: &str) -> TextEdit {
        let (first, last) = (self.lines_at(base, span.start), self.lines_at(base, span.end));
        let in_base = first.in_base.to(last.in_base);
        let mut lines = self.apply(base, in_base);
        lines.replace_range(
            (span.start - first.start) as usize..(span.end - first.start) as usize,
            text,
        );
        TextEdit::replace(in_base, lines)
    }

    /// It takes the place of the edits that it covers.
    pub fn add(&mut self, edit: TextEdit) {
        self.0.retain(|earlier| !edit.span.meets(earlier.span));
        let place = self.0.partition_point(|earlier| earlier.span < edit.span);
        self.0.insert(place, edit);
    }

    /// The edit that is now around `offset`, or else the line of the base that is.
    fn lines_at<'t>(&'t self, base: &'t str, offset: u32) -> Lines<'t> {
        // The end of the last edit before `offset`, in the base and now.
        let (mut base_end, mut end) = (0, 0);
        for edit in &self.0 {
            let start = end + (edit.span.start - base_end);
            if offset < start {
                break;
            }
            (base_end, end) = (edit.span.end, start + edit.text.len() as u32);
            if offset <= end {
                return Lines { in_base: edit.span, start, text: &edit.text };
            }
        }
        let in_base = line_at(base, base_end + (offset - end));
        Lines { in_base, start: end + (in_base.start - base_end), text: &base[in_base] }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_reads_like_the_edited_text(
            base in "[ab\r\n]{0,30}",
            edits in prop::collection::vec((any::<Index>(), 0..4usize, "[c\r\n]{0,3}"), 1..8),
        ) {
            let (mut overlay, mut text) = (Overlay::default(), base.clone());
            for (at, removed, typed) in edits {
                let start = at.index(text.len() + 1);
                let span = Span::new(start, text.len().min(start + removed));
                overlay.add(overlay.restate(&base, span, &typed));
                text.replace_range(span.range(), &typed);
                prop_assert_eq!(&overlay.apply(&base, Span::new(0, base.len())), &text);
                prop_assert_eq!(overlay.moved(base.len() as u32), text.len() as u32);
                for offset in 0..=text.len() as u32 {
                    let line = line_at(&text, offset);
                    prop_assert_eq!(overlay.line_at(&base, offset), (line, &text[line.range()]));
                }
            }
        }
    }
}

use crate::base::Span;

/// One line, without its line end.
#[derive(Clone, Copy)]
pub(crate) struct Line<'t> {
    pub start: usize,
    /// How many spaces it begins with. A tab is not indentation in YAML.
    pub indent: usize,
    /// What follows the indentation.
    pub content: &'t str,
    /// Where the next line starts.
    pub next: usize,
}

impl<'t> Line<'t> {
    #[inline]
    pub fn at(text: &'t str, start: usize) -> Line<'t> {
        let bytes = &text.as_bytes()[start..];
        let indent = bytes.iter().take_while(|&&byte| byte == b' ').count();
        let len = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        let line_end = match bytes[len..] {
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        let content = &text[start + indent..start + len];
        Line { start, indent, content, next: start + len + line_end }
    }

    pub fn content_span(self) -> Span {
        let start = self.start + self.indent;
        Span::new(start, start + self.content.len())
    }

    /// Whether YAML sees nothing on it.
    pub fn is_yaml_trivia(self) -> bool {
        matches!(self.content.bytes().find(|byte| !matches!(byte, b' ' | b'\t')), None | Some(b'#'))
    }
}

/// Where the line starts, if it has only spaces before `offset`.
pub(crate) fn start_of_indentation(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches(' ');
    (before.is_empty() || before.ends_with(['\n', '\r'])).then_some(before.len())
}

/// The lines of `text` within `span`.
pub(crate) fn lines(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> {
    let text = &text[..span.end as usize];
    let mut start = span.start as usize;
    std::iter::from_fn(move || {
        (start < text.len()).then(|| {
            let line = Line::at(text, start);
            start = line.next;
            line
        })
    })
}

use crate::base::Span;

/// How many bytes come before the first that `is_wanted` accepts. This compiles to a few vector
/// instructions in place, which within one line beats a call of `memchr`.
#[inline]
pub(crate) fn length_before(bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> usize {
    const LANES: usize = 16;
    let (chunks, rest) = bytes.as_chunks::<LANES>();
    for (index, chunk) in chunks.iter().enumerate() {
        let found =
            u128::from_le_bytes(chunk.map(|byte| if is_wanted(byte) { u8::MAX } else { 0 }));
        if found != 0 {
            return index * LANES + found.trailing_zeros() as usize / 8;
        }
    }
    chunks.len() * LANES + rest.iter().take_while(|&&byte| !is_wanted(byte)).count()
}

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
        let indent = length_before(bytes, |byte| byte != b' ');
        let len = length_before(bytes, |byte| byte == b'\n' || byte == b'\r');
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

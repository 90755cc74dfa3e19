//! What stands around llc's own text on a line: a CI system's prefix, and colour codes.

/// Text further into a line than this is not taken to have a prefix.
pub(super) const LONGEST: usize = 400;

const ESCAPE: u8 = 0x1b;

/// What follows the prefix on `line`, or nothing if the line lacks it. `example` is the prefix of
/// another line. Its numbers, and the spaces that pad them, may differ: they are usually the time.
pub(super) fn strip<'t>(example: &str, line: &'t str) -> Option<&'t str> {
    let run =
        |bytes: &[u8], belongs: fn(&u8) -> bool| bytes.iter().copied().take_while(belongs).count();
    let is_space = |byte: &u8| *byte == b' ';
    let (mut example, mut rest) = (example.as_bytes(), line.as_bytes());
    loop {
        (example, rest) = (&example[colours_len(example)..], &rest[colours_len(rest)..]);
        let (wanted, found) = match (example.first(), rest.first()) {
            // The end of a blank line's prefix may have been trimmed.
            (None, _) | (_, None) => return line.get(line.len() - rest.len()..),
            (Some(b'0'..=b'9'), Some(b'0'..=b'9')) => {
                (run(example, u8::is_ascii_digit), run(rest, u8::is_ascii_digit))
            }
            (Some(wanted), Some(found)) if wanted == found => (1, 1),
            (Some(b' '), Some(b'0'..=b'9')) => (run(example, is_space), 0),
            (Some(b'0'..=b'9'), Some(b' ')) => (0, run(rest, is_space)),
            _ => return None,
        };
        (example, rest) = (&example[wanted..], &rest[found..]);
    }
}

/// The length of the colour codes that `bytes` starts with.
pub(super) fn colours_len(bytes: &[u8]) -> usize {
    let mut len = 0;
    while let [ESCAPE, b'[', rest @ ..] = &bytes[len..] {
        let arguments = rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
        len +=
            2 + arguments + usize::from(rest.get(arguments).is_some_and(u8::is_ascii_alphabetic));
    }
    len
}

/// Without the blanks and colour codes at its end.
pub(super) fn trim_end(mut line: &str) -> &str {
    loop {
        line = line.trim_ascii_end();
        match memchr::memrchr(ESCAPE, line.as_bytes()) {
            Some(at) if at + colours_len(&line.as_bytes()[at..]) == line.len() => {
                line = &line[..at]
            }
            _ => return line,
        }
    }
}

pub(super) fn blank_colours(bytes: &mut [u8]) {
    let mut at = 0;
    while let Some(distance) = memchr::memchr(ESCAPE, &bytes[at..]) {
        at += distance;
        let len = colours_len(&bytes[at..]).max(1);
        bytes[at..at + len].fill(b' ');
    }
}

//! Splits the client's bytes into JSON messages, and finds its footing again after a broken one.
//!
//! JSON cannot hold a raw `Content-Length: 12` line, since its strings escape line ends. So such a
//! line always starts a message, even where a wrong length says that it cannot.

use std::io::{BufRead, Read};

use serde_json::Value;

/// The largest file, with room for its escapes.
const MAX_MESSAGE_BYTES: u64 = 160 << 20;
/// An object takes a hundred times its text once parsed.
const MAX_VALUES: usize = 1_000_000;
const LENGTH_HEADER: &[u8] = b"content-length:";
/// Enough of a line's end to hold a header.
const TAIL_BYTES: usize = 128;

#[derive(Debug, PartialEq)]
pub(super) enum BrokenFrame {
    /// With the limit that it is over.
    TooLarge(String),
    Malformed(String),
}

pub(super) struct Frames<Input> {
    input: Input,
    /// The end of a broken message, which may be the start of the next.
    carried: Vec<u8>,
}

impl<Input: BufRead> Iterator for Frames<Input> {
    type Item = Result<Value, BrokenFrame>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.read_headers()? {
            Ok(length) if length > MAX_MESSAGE_BYTES => {
                Err(BrokenFrame::TooLarge(format!("{} MiB", MAX_MESSAGE_BYTES >> 20)))
            }
            Ok(length) => self.read_body(length)?,
            Err(broken) => Err(broken),
        })
    }
}

impl<Input: BufRead> Frames<Input> {
    pub fn new(input: Input) -> Self {
        Frames { input, carried: Vec::new() }
    }

    fn read_headers(&mut self) -> Option<Result<u64, BrokenFrame>> {
        let mut length = None;
        loop {
            let line = self.read_line_tail()?;
            if let Some(value) = length_header(&line) {
                length = Some(value.parse().map_err(|_| {
                    BrokenFrame::Malformed(format!("`{value}` is not a valid Content-Length"))
                }));
            } else if line.trim_ascii().is_empty() && length.is_some() {
                return length;
            }
        }
    }

    /// Only the end of a line is kept, so skipping a huge message takes no memory.
    fn read_line_tail(&mut self) -> Option<Vec<u8>> {
        let mut line = std::mem::take(&mut self.carried);
        while !line.ends_with(b"\n") {
            self.read_line_part(&mut line, 1 << 16)?;
            line.drain(..line.len().saturating_sub(TAIL_BYTES));
        }
        Some(line)
    }

    fn read_line_part(&mut self, acc: &mut Vec<u8>, most: u64) -> Option<()> {
        let count = self.input.by_ref().take(most).read_until(b'\n', acc).ok()?;
        (count > 0).then_some(())
    }

    fn read_body(&mut self, length: u64) -> Option<Result<Value, BrokenFrame>> {
        // The length may be a lie, but memory that is never written costs nothing.
        let mut body = Vec::with_capacity(length as usize);
        while (body.len() as u64) < length {
            let missing = length - body.len() as u64;
            self.read_line_part(&mut body, missing)?;
            if body.ends_with(b"\n")
                && length_header(last_line(&body)).is_some_and(|value| value.parse::<u64>().is_ok())
            {
                break;
            }
        }
        let most_values =
            || b",[{".map(|byte| memchr::memchr_iter(byte, &body).count()).iter().sum::<usize>();
        if body.len() > MAX_VALUES && most_values() > MAX_VALUES && value_count(&body) > MAX_VALUES
        {
            return Some(Err(BrokenFrame::TooLarge(format!("{MAX_VALUES} values"))));
        }
        let parsed = serde_json::from_slice(&body)
            .or_else(|_| serde_json::from_str(&replace_broken_characters(&body)));
        Some(parsed.map_err(|error| {
            self.carried = last_line(&body).to_vec();
            BrokenFrame::Malformed(format!("the message is not JSON: {error}"))
        }))
    }
}

/// About how many values the arrays and objects of `json` hold.
fn value_count(json: &[u8]) -> usize {
    let (mut count, mut is_in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

fn last_line(bytes: &[u8]) -> &[u8] {
    let tail = &bytes[bytes.len().saturating_sub(TAIL_BYTES)..];
    let before_end = tail.strip_suffix(b"\n").unwrap_or(tail);
    &tail[memchr::memrchr(b'\n', before_end).map_or(0, |at| at + 1)..]
}

/// The value of the header, which may follow the remains of an earlier message.
fn length_header(line: &[u8]) -> Option<&str> {
    let start = line
        .windows(LENGTH_HEADER.len())
        .rposition(|window| window.eq_ignore_ascii_case(LENGTH_HEADER))?;
    std::str::from_utf8(line[start + LENGTH_HEADER.len()..].trim_ascii()).ok()
}

/// Editors send what their buffers hold, so invalid UTF-8 and lone surrogates become U+FFFD.
fn replace_broken_characters(json: &[u8]) -> String {
    let json = String::from_utf8_lossy(json);
    let code_unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut result = String::with_capacity(json.len());
    let mut rest = &*json;
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        result.push_str(before);
        let (length, replacement) = match code_unit(escape) {
            Some(0xD800..0xDC00) if matches!(code_unit(&escape[6..]), Some(0xDC00..0xE000)) => {
                (12, None)
            }
            Some(0xD800..0xE000) => (6, Some("\u{fffd}")),
            _ if escape.starts_with("\\\\") => (2, None),
            _ => (1, None),
        };
        result.push_str(replacement.unwrap_or(&escape[..length]));
        rest = &escape[length..];
    }
    result + rest
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn any_wrong_length_costs_only_its_own_message() {
        for length in (0..60).filter(|&length| length != 7) {
            let input =
                format!("Content-Length: {length}\r\n\r\n[1,2,3]Content-Length: 4\r\n\r\ntrue");
            let frames: Vec<_> = Frames::new(input.as_bytes()).collect();
            assert!(matches!(frames[..], [Err(_), Ok(Value::Bool(true))]), "{length}: {frames:?}");
        }
    }

    #[test]
    fn too_many_values_are_refused_but_commas_in_a_text_are_not_values() {
        let list = "0,".repeat(MAX_VALUES);
        let read = |body: String| {
            let input = format!("Content-Length: {}\r\n\r\n{body}", body.len());
            Frames::new(input.as_bytes()).next().unwrap()
        };
        assert!(matches!(read(format!("[{list}0]")), Err(BrokenFrame::TooLarge(_))));
        assert!(read(format!("[\"\\\"{list}\"]")).is_ok());
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mended =
            replace_broken_characters(br#""\ud83d\ude00 \ud83d \ude00 \\ud83d \ud83d\u0041""#);
        let value: Value = serde_json::from_str(&mended).unwrap();
        assert_eq!(value, json!("😀 \u{fffd} \u{fffd} \\ud83d \u{fffd}A"));
    }
}

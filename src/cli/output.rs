//! Writes to the terminal: never panicking on a closed pipe, and never letting a file's control
//! characters through.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;

use super::input::stray_byte;

/// The exit status for bad usage and unreadable input.
pub(super) const TROUBLE: u8 = 2;

/// Says why the command cannot go on, and gives the status for that.
pub(super) fn fail(message: impl Display) -> ExitCode {
    say("error", message);
    ExitCode::from(TROUBLE)
}

pub(super) fn warn(message: impl Display) {
    say("warning", message);
}

fn say(level: &str, message: impl Display) {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    // With standard error gone too, there is nobody left to tell.
    _ = io::stderr().write_all(format!("{level}: {}\n", lines.join("\n")).as_bytes());
}

/// Writes a command's whole result to standard output, and gives the status for that.
pub(super) fn print(bytes: impl AsRef<[u8]>) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => write_failure(&error).unwrap_or(ExitCode::SUCCESS),
    }
}

/// Reports a failed write, unless the reader, such as `head`, has merely seen enough.
pub(super) fn write_failure(error: &io::Error) -> Option<ExitCode> {
    (error.kind() != io::ErrorKind::BrokenPipe)
        .then(|| fail(format_args!("cannot write the output: {error}")))
}

/// One line of text from a file, character for character, made safe to show.
pub(super) fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let show = |character| match character {
        '\t' => character,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or(' '),
        _ if steers_terminal(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(as_latin_1).map(show).collect()
}

/// Appends `value` as one line of JSON.
pub(super) fn push_json_line(acc: &mut String, value: &impl Serialize) {
    let json = serde_json::to_string(value).expect("plain data serialises");
    for character in json.chars().map(as_latin_1) {
        match steers_terminal(character) {
            true => _ = write!(acc, "\\u{:04x}", u32::from(character)),
            false => acc.push(character),
        }
    }
    acc.push('\n');
}

fn as_latin_1(character: char) -> char {
    stray_byte(character).map_or(character, char::from)
}

/// Control characters, and those that break lines or change the direction of text.
fn steers_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

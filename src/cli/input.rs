//! Reads files as people save them, in a way that can give back the very same bytes.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::ide::{FileId, Host, MAX_FILE_BYTES, Settings, Snapshot};
use crate::syntax::log::{LOG_ADVICE, MAX_LOG_BYTES, is_log};

/// The text of one file, or of standard input.
pub(super) struct Input {
    /// How messages refer to it.
    pub name: String,
    /// None for standard input.
    pub path: Option<PathBuf>,
    pub text: String,
    pub encoding: Encoding,
}

impl Input {
    /// Reads `path`, or standard input for `-`. The error is a whole message.
    pub fn read(path: &Path) -> Result<Input, String> {
        let path = (path != Path::new("-")).then(|| path.to_owned());
        let name = path.as_ref().map_or("<stdin>".into(), |path| path.to_string_lossy().into());
        let bytes = match &path {
            Some(path) => read_file(path),
            None => read_within_limit(io::stdin().lock(), 0),
        };
        match bytes.and_then(decode) {
            Ok((text, encoding)) => Ok(Input { name, path, text, encoding }),
            Err(error) => Err(format!("cannot read {name}: {error}")),
        }
    }

    /// Opens a copy of the text in a host of its own, for a command that looks at one file.
    /// The error says which limit the file is over.
    pub fn open(&self, settings: Settings) -> Result<(Host, FileId), String> {
        let mut host = Host::new();
        let file = host.open(self.path.as_deref(), self.text.clone(), settings);
        let refusal = host.snapshot(file).refusal();
        refusal.map_or(Ok((host, file)), |reason| Err(format!("{}: {reason}", self.name)))
    }

    /// The same, for a command that does not edit it.
    pub fn snapshot(&self, settings: Settings) -> Result<Snapshot, String> {
        self.open(settings).map(|(host, file)| host.snapshot(file))
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    read_within_limit(file, metadata.len())
}

/// Pipes and devices have no size to go by, so the limit also holds while reading.
fn read_within_limit(mut reader: impl Read, expected_len: u64) -> io::Result<Vec<u8>> {
    let too_large = |limit: usize, advice: &str| {
        Err(io::Error::other(format!("it is over the limit of {} MiB{advice}", limit >> 20)))
    };
    let mut bytes = Vec::with_capacity(expected_len.min(MAX_FILE_BYTES as u64) as usize + 1);
    reader.by_ref().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() <= MAX_FILE_BYTES {
        return Ok(bytes);
    }
    if !is_log(&bytes) {
        return too_large(MAX_FILE_BYTES, "");
    }
    if expected_len <= MAX_LOG_BYTES as u64 {
        bytes.reserve_exact((expected_len as usize + 1).saturating_sub(bytes.len()));
        reader.take((MAX_LOG_BYTES - MAX_FILE_BYTES) as u64).read_to_end(&mut bytes)?;
    }
    if expected_len.max(bytes.len() as u64) > MAX_LOG_BYTES as u64 {
        return too_large(MAX_LOG_BYTES, &format!(" for a log; {LOG_ADVICE}"));
    }
    Ok(bytes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    /// Some bytes are not UTF-8, as in a Latin-1 comment. Each became one private-use character.
    StrayBytes,
}

impl Encoding {
    /// The bytes to save for `text`, which is the text that was read or an edit of it.
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        if self == Encoding::Utf8 {
            return text.as_bytes().into();
        }
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            match stray_byte(character) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        bytes.into()
    }
}

/// The 256 private-use characters from here on stand for bytes.
const FIRST_STAND_IN: u32 = 0x10_FE00;

/// The byte that `character` stands for, if it stands for one.
pub(super) fn stray_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(FIRST_STAND_IN)?).ok()
}

fn stand_in(byte: u8) -> char {
    char::from_u32(FIRST_STAND_IN + u32::from(byte)).expect("the stand-ins are characters")
}

fn decode(bytes: Vec<u8>) -> io::Result<(String, Encoding)> {
    if let Some(name) = wide_encoding(&bytes) {
        let message = format!("it is in {name}, which llc cannot read either; save it as UTF-8");
        return Err(io::Error::other(message));
    }
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return Ok((text, Encoding::Utf8)),
        Err(error) => error.into_bytes(),
    };
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match stray_byte(character) {
                // The file's own private-use character must not be saved as one byte.
                Some(_) => text.extend(character.encode_utf8(&mut [0; 4]).bytes().map(stand_in)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    Ok((text, Encoding::StrayBytes))
}

/// MIR begins with ASCII, so the zero bytes tell even where there is no byte-order mark.
fn wide_encoding(bytes: &[u8]) -> Option<&'static str> {
    let is_zero: Vec<_> = bytes.iter().take(4).map(|&byte| byte == 0).collect();
    match (bytes, &is_zero[..]) {
        ([0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..], _) => Some("UTF-32"),
        (_, [false, true, true, true] | [true, true, true, false]) => Some("UTF-32"),
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) => Some("UTF-16"),
        (_, [false, true, false, true] | [true, false, true, false]) => Some("UTF-16"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stray_bytes_are_one_character_each_and_survive_an_edit() {
        let own_stand_in = stand_in(b'x').to_string();
        let bytes = [b"# caf\xe9 \xf0\x9f ", "é😀".as_bytes(), own_stand_in.as_bytes()].concat();
        let (text, encoding) = decode(bytes.clone()).unwrap();
        assert_eq!(text.chars().position(|character| character == 'é'), Some(10));
        assert_eq!(encoding.encode(&format!("{text}ü")), [&bytes, "ü".as_bytes()].concat());
    }

    #[test]
    fn an_endless_input_stops_at_the_limit() {
        let error = read_within_limit(io::repeat(b'#'), 0).unwrap_err();
        assert!(error.to_string().contains("over the limit"), "{error}");
    }
}

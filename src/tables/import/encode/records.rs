//! Reads the probe's output: one record a line, a tag and then words.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::Result;

/// Records by tag, each kind in the order printed.
pub(super) struct Records<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> Records<'a> {
    pub fn new(output: &'a str) -> Self {
        let mut records: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for line in output.lines() {
            let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
            records.entry(tag).or_default().push(rest);
        }
        Records(records)
    }

    pub fn all(&self, tag: &str) -> impl Iterator<Item = Record<'a>> + use<'_, 'a> {
        self.0.get(tag).into_iter().flatten().map(|rest| Record(rest))
    }

    /// The first word of each record with this tag.
    pub fn names(&self, tag: &str) -> Result<Vec<String>> {
        self.all(tag).map(|mut record| record.next()).collect()
    }
}

/// The words of a record that have not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Record<'a>(pub &'a str);

impl<'a> Record<'a> {
    pub fn word(&mut self) -> &'a str {
        let (word, rest) = self.0.split_once(' ').unwrap_or((self.0, ""));
        self.0 = rest;
        word
    }

    pub fn next<T: FromStr>(&mut self) -> Result<T> {
        parse(self.word())
    }

    /// The words up to the next `|`, or the end.
    pub fn list<T: FromStr>(&mut self) -> Result<Vec<T>> {
        let (list, rest) = self.0.split_once('|').unwrap_or((self.0, ""));
        self.0 = rest;
        list.split_ascii_whitespace().map(parse).collect()
    }
}

fn parse<T: FromStr>(word: &str) -> Result<T> {
    word.parse().map_err(|_| format!("`{word}` does not fit the table format"))
}

/// For a count or row that the format keeps in 16 bits.
pub(super) fn narrow(number: impl TryInto<u16>) -> Result<u16> {
    let narrowed = number.try_into().ok().filter(|&number| number != u16::MAX);
    narrowed.ok_or_else(|| "a list is too long for the table format".into())
}

//! How a backend's instruction printer writes numbers.

use super::schema::Vocabularies;
use super::{InstrDesc, Subtarget, Target};

/// What the operands that print alike share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    /// It means something only within one target's tables.
    pub id: u16,
    pub position: Position,
    /// The number is printed multiplied by this. 0 if it is printed in another way.
    pub scale: i64,
    switches: &'static [u8],
}

/// Where a number stands in the assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Other,
    /// In an address.
    Offset,
    /// In an address, where it counts whole scalable vectors.
    VectorOffset,
    Lane,
}

/// One bit of an operand whose bits are printed separately.
#[derive(Clone, Copy)]
pub(crate) struct Switch {
    pub bit: i64,
    /// What is printed if only this bit is set. A `_` stands for the operand that it changes.
    pub text: &'static str,
    pub is_usually_on: bool,
}

impl Switch {
    pub fn is_usual_in(self, bits: i64) -> bool {
        (bits & self.bit != 0) == self.is_usually_on
    }
}

impl Format {
    /// The bits that print something, from the lowest. `probe/switches.h` explains the words.
    pub fn switches(self) -> impl Iterator<Item = Switch> {
        let words = str::from_utf8(self.switches).unwrap_or_default();
        let words = words.split_ascii_whitespace().enumerate().take(32);
        words.filter(|&(_, word)| word != ".").map(|(place, word)| Switch {
            bit: 1 << place,
            text: word.trim_start_matches('!'),
            is_usually_on: word.starts_with('!'),
        })
    }
}

impl InstrDesc {
    /// Nothing for a register, a predicate, or an operand of most pseudos.
    pub fn operand_format(self, index: usize) -> Option<Format> {
        let row = *self.instrs.opcode_formats.get(self.opcode.index())?;
        let id = *self.instrs.operand_formats.row(row.into()).get(index)?;
        let &[position, scale] = self.instrs.formats.get(usize::from(id))?;
        let position = match position {
            1 => Position::Offset,
            2 => Position::VectorOffset,
            3 => Position::Lane,
            _ => Position::Other,
        };
        Some(Format {
            id,
            position,
            scale: scale.into(),
            switches: self.instrs.format_switches.row(id.into()),
        })
    }
}

/// The words for the values of one kind of operand, such as a system register.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary {
    all: &'static Vocabularies,
    entries: &'static [[u16; 3]],
}

impl Target {
    /// `probe/spellings.h` lists the names. One that the tables lack is empty.
    pub fn vocabulary(self, name: &str) -> Vocabulary {
        let all = &self.0.vocabularies;
        Vocabulary { all, entries: all.names.find(name).map_or(&[], |row| all.entries.row(row)) }
    }
}

impl Vocabulary {
    /// The numbers that have a word on some subtarget.
    pub fn numbers(self) -> impl Iterator<Item = i64> {
        self.entries.chunk_by(|one, next| one[0] == next[0]).map(|entries| entries[0][0].into())
    }

    pub fn word(self, number: i64, cpu: &str, subtarget: &Subtarget) -> Option<&'static str> {
        let text = |row: u16| self.all.texts.text(row.into());
        let holds = |condition: &str| match condition.strip_prefix('+') {
            Some(feature) => subtarget.has_feature(feature),
            None => condition == "*" || condition == cpu,
        };
        let first = self.entries.partition_point(|entry| i64::from(entry[0]) < number);
        let mut own =
            self.entries[first..].iter().take_while(|entry| i64::from(entry[0]) == number);
        Some(text(own.find(|entry| holds(text(entry[1])))?[2])).filter(|word| !word.is_empty())
    }
}

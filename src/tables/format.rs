//! The building blocks of a tables file, each with its reader and its writer.
//!
//! A column is an array of little-endian numbers, or a record of columns. A record starts with the
//! count and the extents of its parts. A part that is absent reads as empty, so appending a field
//! to a record keeps older files readable.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use zerocopy::{FromBytes, Immutable, IntoBytes};

const MAGIC: &[u8; 8] = b"MIRLSP\0T";
/// Changes only when older files can no longer be read as they are.
pub(crate) const FORMAT_VERSION: u32 = 1;
const HEADER_SIZE: usize = 24;

/// Something that is used in place, and built as a `Draft`.
pub(crate) trait Column: Copy {
    type Draft: Default;
    fn read(bytes: &'static [u8]) -> Option<Self>;
    fn write(draft: &Self::Draft) -> Vec<u8>;
}

pub(crate) trait Plain:
    FromBytes + IntoBytes + Immutable + Copy + Eq + Hash + 'static
{
}
impl<T: FromBytes + IntoBytes + Immutable + Copy + Eq + Hash + 'static> Plain for T {}

impl<T: Plain> Column for &'static [T] {
    type Draft = Vec<T>;

    fn read(bytes: &'static [u8]) -> Option<Self> {
        if bytes.is_empty() { Some(&[]) } else { <[T]>::ref_from_bytes(bytes).ok() }
    }

    fn write(draft: &Vec<T>) -> Vec<u8> {
        draft.as_bytes().to_vec()
    }
}

/// Declares a record of columns and its draft. Add fields at the end only, and remove none: a
/// column keeps its place even if only the derived comparison still reads it.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident, $draft:ident { $($(#[$field_doc:meta])* $field:ident: $column:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) struct $name {
            $($(#[$field_doc])* pub $field: $column,)*
        }

        #[derive(Default)]
        pub(crate) struct $draft {
            $(pub $field: <$column as Column>::Draft,)*
        }

        impl Column for $name {
            type Draft = $draft;

            fn read(bytes: &'static [u8]) -> Option<Self> {
                let mut parts = Parts::read(bytes)?;
                Some($name { $($field: parts.next_column()?,)* })
            }

            fn write(draft: &$draft) -> Vec<u8> {
                Parts::join(&[$(<$column>::write(&draft.$field)),*])
            }
        }
    };
}
pub(super) use record;

/// A sequence of byte strings, each aligned to 8 bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Parts {
    bytes: &'static [u8],
    extents: &'static [[u32; 2]],
}

impl Parts {
    pub fn len(self) -> usize {
        self.extents.len()
    }

    pub fn column<C: Column>(self, index: usize) -> Option<C> {
        let [start, end] = self.extents.get(index).copied().unwrap_or_default();
        C::read(self.bytes.get(start as usize..end as usize)?)
    }

    pub fn next_column<C: Column>(&mut self) -> Option<C> {
        let column = self.column(0);
        self.extents = self.extents.get(1..).unwrap_or_default();
        column
    }

    pub fn join(parts: &[Vec<u8>]) -> Vec<u8> {
        let mut bytes = vec![0; 8 + 8 * parts.len()];
        bytes[..4].copy_from_slice((parts.len() as u32).as_bytes());
        for (index, part) in parts.iter().enumerate() {
            let extent = [bytes.len() as u32, (bytes.len() + part.len()) as u32];
            bytes[8 + 8 * index..][..8].copy_from_slice(extent.as_bytes());
            bytes.extend(part);
            bytes.resize(bytes.len().next_multiple_of(8), 0);
        }
        bytes
    }
}

impl Column for Parts {
    type Draft = Vec<Vec<u8>>;

    fn read(bytes: &'static [u8]) -> Option<Self> {
        let Some(count) = bytes.first_chunk() else {
            return bytes.is_empty().then_some(Parts { bytes, extents: &[] });
        };
        let size = (u32::from_le_bytes(*count) as usize).checked_mul(8)?;
        Some(Parts { bytes, extents: Column::read(bytes.get(8..)?.get(..size)?)? })
    }

    fn write(draft: &Self::Draft) -> Vec<u8> {
        Parts::join(draft)
    }
}

/// Numbered lists. A row that does not exist is empty.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lists<T: 'static> {
    ends: &'static [u32],
    items: &'static [T],
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn row(&self, row: usize) -> &'static [T] {
        if row >= self.ends.len() {
            return &[];
        }
        let start = if row == 0 { 0 } else { self.ends[row - 1] };
        &self.items[start as usize..self.ends[row] as usize]
    }
}

impl Lists<u8> {
    pub fn text(&self, row: usize) -> &'static str {
        text(self.row(row))
    }
}

pub(crate) fn text(bytes: &'static [u8]) -> &'static str {
    std::str::from_utf8(bytes).unwrap_or_default()
}

pub(crate) struct ListsDraft<T> {
    ends: Vec<u32>,
    items: Vec<T>,
    rows: FxHashMap<Vec<T>, u32>,
}

impl<T> Default for ListsDraft<T> {
    fn default() -> Self {
        ListsDraft { ends: Vec::new(), items: Vec::new(), rows: FxHashMap::default() }
    }
}

impl<T: Plain> ListsDraft<T> {
    pub fn push(&mut self, list: &[T]) -> u32 {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
        self.ends.len() as u32 - 1
    }

    pub fn row_len(&self, row: u32) -> usize {
        let start = row.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        (self.ends[row as usize] - start) as usize
    }

    /// Like `push`, but equal lists share a row.
    pub fn intern(&mut self, list: &[T]) -> u32 {
        self.rows.get(list).copied().unwrap_or_else(|| {
            let row = self.push(list);
            self.rows.insert(list.to_vec(), row);
            row
        })
    }
}

impl<T: Plain> Column for Lists<T> {
    type Draft = ListsDraft<T>;

    fn read(bytes: &'static [u8]) -> Option<Self> {
        let parts = Parts::read(bytes)?;
        Some(Lists { ends: parts.column(0)?, items: parts.column(1)? })
    }

    fn write(draft: &ListsDraft<T>) -> Vec<u8> {
        Parts::join(&[draft.ends.as_bytes().to_vec(), draft.items.as_bytes().to_vec()])
    }
}

/// Numbered names with a hash index. Of equal names the first is found; empty ones never are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Names {
    names: Lists<u8>,
    /// Open addressing. A slot holds 0, or the name's number plus 1 above 8 bits of its hash.
    slots: &'static [u32],
}

impl Names {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn name(&self, index: usize) -> &'static str {
        self.names.text(index)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'static str> + Clone + use<> {
        let names = *self;
        (0..names.len()).map(move |index| names.name(index))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let (mut position, tag) = first_slot(name, self.slots.len());
        loop {
            let slot = *self.slots.get(position)?;
            let index = (slot as usize >> 8).checked_sub(1)?;
            if slot as u8 == tag && self.names.row(index) == name.as_bytes() {
                return Some(index);
            }
            position += 1;
        }
    }
}

/// Collisions move right and never wrap: the table ends with spare slots instead.
fn first_slot(name: &str, slots: usize) -> (usize, u8) {
    let hash = hash(name.as_bytes());
    ((((hash >> 32) * (slots - slots / 8) as u64) >> 32) as usize, hash as u8)
}

impl Column for Names {
    type Draft = Vec<String>;

    fn read(bytes: &'static [u8]) -> Option<Self> {
        let parts = Parts::read(bytes)?;
        Some(Names { names: parts.column(0)?, slots: parts.column(1)? })
    }

    fn write(draft: &Vec<String>) -> Vec<u8> {
        let mut names = ListsDraft::default();
        for name in draft {
            names.push(name.as_bytes());
        }
        let mut size = draft.len() * 3 / 2;
        let slots = loop {
            match hash_index(draft, size) {
                Some(slots) => break slots,
                None => size += size / 16 + 1,
            }
        };
        Parts::join(&[Lists::write(&names), slots.as_bytes().to_vec()])
    }
}

fn hash_index(names: &[String], size: usize) -> Option<Vec<u32>> {
    let mut slots = vec![0; size];
    let mut seen = FxHashSet::default();
    for (number, name) in
        (1..).zip(names).filter(|(_, name)| !name.is_empty() && seen.insert(*name))
    {
        let (position, tag) = first_slot(name, size);
        *slots[position..].iter_mut().find(|slot| **slot == 0)? = number << 8 | u32::from(tag);
    }
    Some(slots)
}

/// A set of small numbers: a bitmap from its first non-zero word on, after that word's position.
#[derive(Clone, Copy, Default)]
pub(crate) struct Set(pub &'static [u32]);

impl Set {
    pub fn encode(members: &[u16]) -> Vec<u32> {
        let first = members.iter().min().map_or(0, |&member| usize::from(member) / 32);
        let last = members.iter().max().map_or(0, |&member| usize::from(member) / 32);
        let mut words = vec![0; last - first + 2];
        words[0] = first as u32;
        for &member in members {
            words[usize::from(member) / 32 - first + 1] |= 1 << (member % 32);
        }
        words
    }

    pub fn contains(self, member: u16) -> bool {
        let [first, words @ ..] = self.0 else { return false };
        let position = (usize::from(member) / 32).wrapping_sub(*first as usize);
        position < words.len() && words[position] >> (member % 32) & 1 == 1
    }

    /// In ascending order.
    pub fn iter(self) -> impl Iterator<Item = u16> + Clone {
        let first = self.0.first().copied().unwrap_or(0);
        (first..).zip(self.0.iter().skip(1)).flat_map(|(position, &word)| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
                .map(move |rest| (position * 32 + rest.trailing_zeros()) as u16)
        })
    }
}

/// A sparse two-dimensional table: sorted entries of row, column and value.
pub(crate) type Sparse = &'static [[u16; 3]];

pub(crate) fn lookup(table: Sparse, row: u16, column: u16) -> Option<u16> {
    let found = table.binary_search_by_key(&(row, column), |entry| (entry[0], entry[1]));
    Some(table[found.ok()?][2])
}

/// Part of the format, so it cannot come from a crate that is free to change its results.
fn hash(bytes: &[u8]) -> u64 {
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let mut state = mix(0x243f_6a88_85a3_08d3, bytes.len() as u64);
    let Some(last) = bytes.last_chunk() else {
        return mix(state, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    };
    for word in bytes[..bytes.len() - 1].as_chunks().0 {
        state = mix(state, u64::from_le_bytes(*word));
    }
    mix(state, u64::from_le_bytes(*last))
}

/// Puts the magic number, the format version and a checksum before `body`.
pub(crate) fn seal(body: &[u8]) -> Vec<u8> {
    [MAGIC, u64::from(FORMAT_VERSION).as_bytes(), hash(body).as_bytes(), body].concat()
}

/// What follows the header, unchecked.
pub(crate) fn body(file: &[u8]) -> &[u8] {
    file.get(HEADER_SIZE..).unwrap_or_default()
}

/// Checks a file from disk, or says what is wrong with it.
pub(crate) fn verify(file: &[u8]) -> Result<(), String> {
    let ([magic, version, checksum, ..], _) = file.as_chunks::<8>() else {
        return Err("it is cut short".into());
    };
    let version = u64::from_le_bytes(*version);
    if magic != MAGIC {
        Err("it is not a tables file".into())
    } else if version != u64::from(FORMAT_VERSION) {
        Err(format!("it has format {version}, and this mir-lsp reads format {FORMAT_VERSION}"))
    } else if u64::from_le_bytes(*checksum) != hash(body(file)) {
        Err("its checksum does not match".into())
    } else {
        Ok(())
    }
}

/// Memory for a file's contents, aligned and never freed.
pub(crate) fn leak_buffer(size: usize) -> &'static mut [u8] {
    &mut vec![0u64; size.div_ceil(8)].leak().as_mut_bytes()[..size]
}

pub(crate) fn leak(bytes: &[u8]) -> &'static [u8] {
    let copy = leak_buffer(bytes.len());
    copy.copy_from_slice(bytes);
    copy
}

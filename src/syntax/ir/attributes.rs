//! Joins each function's own attributes with those of the groups that it names.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A name and a value, which is empty for a plain attribute.
pub(super) type Attribute = (String, String);

/// What a function's header says.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Written<'t> {
    pub own: Vec<Attribute>,
    pub groups: Vec<&'t str>,
}

/// Every search of a function's attributes is linear. Real ones take a few kilobytes at most.
const MOST_BYTES_PER_FUNCTION: usize = 32 << 10;

/// What each `attributes #N` defines, and the size of that.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Groups(FxHashMap<String, (Vec<Attribute>, usize)>);

impl Groups {
    pub fn define(&mut self, name: &str, attributes: Vec<Attribute>) {
        let bytes = size(&attributes);
        self.0.insert(name.into(), (attributes, bytes));
    }
}

pub(super) struct Joiner<'t> {
    groups: &'t Groups,
    /// Most functions have the same header as another, and share its list.
    joined: FxHashMap<Written<'t>, Arc<[Attribute]>>,
    /// Keeps the copies of groups in proportion to the module's text.
    bytes_left: usize,
}

impl<'t> Joiner<'t> {
    pub fn new(groups: &'t Groups, module_len: usize) -> Joiner<'t> {
        let bytes_left = 8 * (module_len + MOST_BYTES_PER_FUNCTION);
        Joiner { groups, joined: FxHashMap::default(), bytes_left }
    }

    /// Nothing if there are too many to keep.
    pub fn join(&mut self, written: Written<'t>) -> Option<Arc<[Attribute]>> {
        if let Some(joined) = self.joined.get(&written) {
            return Some(Arc::clone(joined));
        }
        let groups = || written.groups.iter().filter_map(|&name| self.groups.0.get(name));
        let bytes = groups().fold(size(&written.own), |sum, group| sum.saturating_add(group.1));
        if bytes > MOST_BYTES_PER_FUNCTION {
            return None;
        }
        self.bytes_left = self.bytes_left.checked_sub(bytes)?;
        let joined: Arc<[_]> =
            written.own.iter().chain(groups().flat_map(|group| &group.0)).cloned().collect();
        self.joined.insert(written, Arc::clone(&joined));
        Some(joined)
    }
}

fn size(attributes: &[Attribute]) -> usize {
    attributes.iter().map(|(name, value)| size_of::<Attribute>() + name.len() + value.len()).sum()
}

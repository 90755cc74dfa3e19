//! Answers whether the LLVM release that a file is read as has a [`Change`].

use super::Change;

/// An LLVM release, by its major version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Release(pub u32);

impl Release {
    pub fn has(self, change: Change) -> bool {
        self.0 >= change.first_release()
    }
}

/// The LLVM versions that have some piece of syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Versions {
    pub first: u32,
    pub last: u32,
}

impl Versions {
    pub const ALL: Versions = Versions { first: 0, last: u32::MAX };

    pub const fn since(change: Change) -> Versions {
        Versions { first: change.first_release(), ..Versions::ALL }
    }

    pub const fn before(change: Change) -> Versions {
        Versions { last: change.first_release() - 1, ..Versions::ALL }
    }
}

/// The release that a file is read as, and whether the user pinned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub version: u32,
    /// With no version pinned, the versions that have tables are tried in turn, and syntax
    /// that only a version without tables has is no error. This is the range that has tables.
    pub tried: Option<Versions>,
}

impl Dialect {
    /// What to offer or write: the release that the file is read as accepts it.
    pub fn chosen_release_accepts(self, versions: Versions) -> bool {
        (versions.first..=versions.last).contains(&self.version)
    }

    /// What not to report: the chosen release accepts it or, with nothing pinned, a release that
    /// is never tried does.
    pub fn some_release_accepts(self, versions: Versions) -> bool {
        self.chosen_release_accepts(versions)
            || self
                .tried
                .is_some_and(|tried| versions.first > tried.last || versions.last < tried.first)
    }

    /// The message for `what`, which `versions` accept and the chosen release does not.
    pub fn refusal(self, what: &str, versions: Versions) -> String {
        let version = self.version;
        if version < versions.first {
            format!(
                "{what} needs LLVM {} or later, but this file is read as LLVM {version}",
                versions.first
            )
        } else {
            format!(
                "{what} was last accepted by LLVM {}, but this file is read as LLVM {version}",
                versions.last
            )
        }
    }
}

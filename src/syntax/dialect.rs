//! Which spellings of MIR are accepted. They change from one LLVM version to the next.

/// The LLVM versions that have some piece of syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Versions {
    pub first: u32,
    pub last: u32,
}

impl Versions {
    pub const ALL: Versions = Versions { first: 0, last: u32::MAX };

    pub const fn since(first: u32) -> Versions {
        Versions { first, ..Versions::ALL }
    }

    pub const fn until(last: u32) -> Versions {
        Versions { last, ..Versions::ALL }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub version: u32,
    /// With no version pinned, the versions that have tables are tried in turn, and each must
    /// stand in for those that have none. This is the range that has them.
    pub tried: Option<Versions>,
}

impl Dialect {
    pub fn accepts(self, versions: Versions) -> bool {
        (versions.first..=versions.last).contains(&self.version)
            || self
                .tried
                .is_some_and(|tried| versions.first > tried.last || versions.last < tried.first)
    }

    /// Why this dialect lacks `what`.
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

//! The words that give an instruction its shape: flags, and the keywords after its operands.

use bitflags::bitflags;

use crate::syntax::{Change, Dialect, Versions};

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct RegFlags: u16 {
        const DEF = 1;
        const IMPLICIT = 1 << 1;
        const KILLED = 1 << 2;
        const DEAD = 1 << 3;
        const UNDEF = 1 << 4;
        const INTERNAL = 1 << 5;
        const EARLY_CLOBBER = 1 << 6;
        const DEBUG = 1 << 7;
        const RENAMABLE = 1 << 8;
    }
}

impl RegFlags {
    pub const KEYWORDS: [(&str, RegFlags); 10] = [
        ("implicit", RegFlags::IMPLICIT),
        ("implicit-def", RegFlags::IMPLICIT.union(RegFlags::DEF)),
        ("def", RegFlags::DEF),
        ("internal", RegFlags::INTERNAL),
        ("dead", RegFlags::DEAD),
        ("killed", RegFlags::KILLED),
        ("undef", RegFlags::UNDEF),
        ("early-clobber", RegFlags::EARLY_CLOBBER),
        ("renamable", RegFlags::RENAMABLE),
        ("debug-use", RegFlags::DEBUG),
    ];

    pub(super) fn named(word: &str) -> Option<RegFlags> {
        RegFlags::KEYWORDS.iter().find(|keyword| keyword.0 == word).map(|keyword| keyword.1)
    }
}

/// The words that may stand before an opcode.
pub(crate) const INSTR_FLAGS: [(&str, Versions); 22] = [
    ("frame-setup", Versions::ALL),
    ("frame-destroy", Versions::ALL),
    ("noconvergent", Versions::ALL),
    ("nofpexcept", Versions::ALL),
    ("nnan", Versions::ALL),
    ("ninf", Versions::ALL),
    ("nsz", Versions::ALL),
    ("arcp", Versions::ALL),
    ("contract", Versions::ALL),
    ("afn", Versions::ALL),
    ("reassoc", Versions::ALL),
    ("nuw", Versions::ALL),
    ("nsw", Versions::ALL),
    ("exact", Versions::ALL),
    ("unpredictable", Versions::ALL),
    ("nneg", Versions::ALL),
    ("disjoint", Versions::ALL),
    ("nusw", Versions::since(Change::NuswAndSamesignFlags)),
    ("samesign", Versions::since(Change::NuswAndSamesignFlags)),
    ("inbounds", Versions::since(Change::InboundsFlag)),
    ("lr-split", Versions::since(Change::LrSplitFlag)),
    ("nonnull", Versions::since(Change::NonnullFlag)),
];

/// Every llc prints this flag, and none reads it.
pub(crate) const UNREADABLE_FLAG: &str = "nomerge";

/// Which releases have `word` as a flag, if it is one.
pub(super) fn instr_flag(word: &str) -> Option<Versions> {
    let readable = INSTR_FLAGS.iter().find(|flag| flag.0 == word).map(|flag| flag.1);
    readable.or((word == UNREADABLE_FLAG).then_some(Versions::ALL))
}

/// The keywords that may follow the operands, in the order that they must have.
pub(super) const TRAILERS: [(&str, Versions); 9] = [
    ("pre-instr-symbol", Versions::ALL),
    ("post-instr-symbol", Versions::ALL),
    ("heap-alloc-marker", Versions::ALL),
    ("pcsections", Versions::ALL),
    ("mmra", Versions::since(Change::MmraMetadata)),
    ("cfi-type", Versions::ALL),
    ("deactivation-symbol", Versions::since(Change::DeactivationSymbols)),
    ("debug-instr-number", Versions::ALL),
    ("debug-location", Versions::ALL),
];

pub(crate) fn trailers(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    TRAILERS.iter().filter(move |each| dialect.chosen_release_accepts(each.1)).map(|each| each.0)
}

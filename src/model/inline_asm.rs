//! The numbers among an `INLINEASM`'s operands.

use super::Instr;

/// The bits of operand 1, by name. `attdialect` is the absence of `inteldialect`.
pub(crate) const EFFECTS: [(&str, i64); 8] = [
    ("sideeffect", 1),
    ("mayload", MAY_LOAD),
    ("maystore", MAY_STORE),
    ("isconvergent", CONVERGENT),
    ("alignstack", 2),
    ("unwind", 64),
    ("inteldialect", 4),
    ("attdialect", 0),
];
pub(crate) const MAY_LOAD: i64 = 8;
pub(crate) const MAY_STORE: i64 = 16;
pub(crate) const CONVERGENT: i64 = 32;

/// The kinds of group, indexed by their number.
pub(crate) const GROUP_KINDS: [&str; 8] =
    ["", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "func"];

/// The constraints of a `mem` group, indexed by their number.
pub(crate) const MEMORY_CONSTRAINTS: [&str; 29] = [
    "", "es", "i", "k", "m", "o", "v", "A", "Q", "R", "S", "T", "Um", "Un", "Uq", "Us", "Ut", "Uv",
    "Uy", "X", "Z", "ZB", "ZC", "Zy", "p", "ZQ", "ZR", "ZS", "ZT",
];

/// The number that opens each group of operands.
#[derive(Clone, Copy)]
pub(crate) struct GroupFlag(pub u32);

impl GroupFlag {
    const TIED: u32 = 1 << 31;

    /// A group of one operand.
    pub fn single(kind: usize) -> GroupFlag {
        GroupFlag(kind as u32 | 1 << 3)
    }

    pub fn with_operand_count(self, count: u32) -> GroupFlag {
        GroupFlag(self.0 & !0xFFF8 | (count & 0x1FFF) << 3)
    }

    pub fn with_class_id(self, id: usize) -> GroupFlag {
        GroupFlag(self.0 | (id as u32 + 1) << 16)
    }

    pub fn with_memory_constraint(self, number: usize) -> GroupFlag {
        GroupFlag(self.0 | (number as u32) << 16)
    }

    pub fn with_tied_group(self, group: u16) -> GroupFlag {
        GroupFlag(self.0 | GroupFlag::TIED | u32::from(group) << 16)
    }

    pub fn kind(self) -> &'static str {
        GROUP_KINDS[self.0 as usize & 7]
    }

    pub fn operand_count(self) -> usize {
        (self.0 as usize & 0xFFFF) >> 3
    }

    /// The earlier group that this one must share its registers with.
    pub fn tied_group(self) -> Option<usize> {
        (self.0 & GroupFlag::TIED != 0).then_some((self.0 & !GroupFlag::TIED) as usize >> 16)
    }

    /// The number of the class that its registers must be in.
    pub fn class_id(self) -> Option<usize> {
        let has_class = self.kind().starts_with("reg") && self.tied_group().is_none();
        (self.0 as usize >> 16 & 0x3FFF).checked_sub(1).filter(|_| has_class)
    }
}

/// Each group's flag, with its operand index.
pub(crate) fn groups(instr: Instr<'_>) -> impl Iterator<Item = (usize, GroupFlag)> + Clone {
    let group = move |index: usize| Some((index, GroupFlag(instr.imm(index)? as u32)));
    std::iter::successors(group(2), move |&(index, flag)| group(index + 1 + flag.operand_count()))
}

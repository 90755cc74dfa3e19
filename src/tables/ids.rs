//! The integer ids of a target's entities. They equal LLVM's own numbers.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

macro_rules! table_ids {
    ($($(#[$doc:meta])* $name:ident($int:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
        #[repr(transparent)]
        pub(crate) struct $name(pub(in crate::tables) $int);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl index_vec::Idx for $name {
            fn from_usize(index: usize) -> Self {
                $name(index as $int)
            }

            fn index(self) -> usize {
                $name::index(self)
            }
        }
    )*};
}

table_ids! {
    Opcode(u32);
    PhysReg(u16);
    /// The smallest piece of a register that can be live on its own.
    RegUnit(u16);
    /// Its index is the number that inline-asm flags use.
    RegClass(u16);
    Bank(u16);
    /// A sub-register index. They count from 1.
    SubIndex(u16);
    /// A named register mask.
    Mask(u16);
}

impl PhysReg {
    /// `$noreg`.
    pub const NONE: PhysReg = PhysReg(0);
}

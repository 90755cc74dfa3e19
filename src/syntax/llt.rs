//! Low-level types, such as `s32`, `p1`, `f64` and `<vscale x 4 x i8>`.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatFormat {
    Ieee,
    Brain,
}

/// A type, or a vector's element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    /// `sN`: bits that may be an integer or a float.
    Bits,
    Integer,
    Float(FloatFormat),
    /// A pointer into this address space.
    Pointer(u32),
}

/// `==` compares spellings; [`Llt::matches`] is what LLVM's rules mean by the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Llt {
    pub scalar: Scalar,
    /// The width of one element. It is 0 for a token, and for a pointer on an unknown target.
    pub scalar_bits: u32,
    /// 0 unless this is a vector.
    pub lanes: u16,
    pub scalable: bool,
}

impl Llt {
    pub const fn bits_of(width: u32) -> Llt {
        Llt { scalar: Scalar::Bits, scalar_bits: width, lanes: 0, scalable: false }
    }

    pub fn is_vector(self) -> bool {
        self.lanes != 0
    }

    pub fn is_pointer(self) -> bool {
        !self.is_vector() && self.holds_pointers()
    }

    /// Neither a vector nor a pointer.
    pub fn is_scalar(self) -> bool {
        !self.is_vector() && !self.holds_pointers()
    }

    /// A pointer, or a vector of them.
    pub fn holds_pointers(self) -> bool {
        self.address_space().is_some()
    }

    pub fn address_space(self) -> Option<u32> {
        match self.scalar {
            Scalar::Pointer(space) => Some(space),
            _ => None,
        }
    }

    /// The element of a vector; any other type is its own.
    pub fn element(self) -> Llt {
        Llt { lanes: 0, scalable: false, ..self }
    }

    /// The whole width, or the least one if the type is scalable.
    pub fn bits(self) -> u64 {
        u64::from(self.scalar_bits) * u64::from(self.lanes.max(1))
    }

    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8)
    }

    pub fn has_known_size(self) -> bool {
        self.scalar_bits != 0 || !self.holds_pointers()
    }

    /// Whether both are scalars, or vectors with the same lanes.
    pub fn has_shape_of(self, other: Llt) -> bool {
        (self.lanes, self.scalable) == (other.lanes, other.scalable)
    }

    /// Like `==`, except that `sN` stands for any integer or float of its width.
    pub fn matches(self, other: Llt) -> bool {
        let same_kind = self.scalar == other.scalar
            || (!self.holds_pointers() && other.scalar == Scalar::Bits)
            || (!other.holds_pointers() && self.scalar == Scalar::Bits);
        same_kind && self.scalar_bits == other.scalar_bits && self.has_shape_of(other)
    }
}

impl fmt::Display for Llt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            let vscale = if self.scalable { "vscale x " } else { "" };
            return write!(formatter, "<{vscale}{} x {}>", self.lanes, self.element());
        }
        let prefix = match self.scalar {
            Scalar::Pointer(space) => return write!(formatter, "p{space}"),
            Scalar::Bits => "s",
            Scalar::Integer => "i",
            Scalar::Float(FloatFormat::Ieee) => "f",
            Scalar::Float(FloatFormat::Brain) => "bf",
        };
        write!(formatter, "{prefix}{}", self.scalar_bits)
    }
}

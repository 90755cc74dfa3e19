//! Numbers for the virtual registers that an edit adds.

use std::ops::Range;

use crate::model::{Function, VReg};

/// The numbers above those of the `taken` registers. It is empty if they leave no room.
pub(super) fn unused_numbers(function: &Function, taken: impl Iterator<Item = VReg>) -> Range<u32> {
    let numbers = taken.filter_map(|vreg| function.vreg_name(vreg).get(1..)?.parse::<u32>().ok());
    numbers.max().map_or(0, |highest| highest.saturating_add(1))..i32::MAX as u32
}

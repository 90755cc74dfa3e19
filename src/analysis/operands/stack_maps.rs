//! The operands of `STACKMAP`, `PATCHPOINT` and `STATEPOINT`, whose places depend on the counts
//! before them (`StackMaps`).

use super::{Decoded, Description};
use crate::model::{GenericOpcode as Op, Instr, OperandKind};

pub(super) fn describe(instr: Instr<'_>, description: &mut Description) {
    let first = instr.def_count();
    let mut walk = Walk { instr, description, next: first };
    // It stops early at the end of the operands, or at one that is not what its place calls for.
    _ = match instr.generic {
        Op::STACKMAP => walk.skip(2).locations("live_value", usize::MAX),
        Op::PATCHPOINT => (walk.skip(5).arguments(first + 3))
            .and_then(|()| walk.locations("live_value", usize::MAX)),
        Op::STATEPOINT => walk.skip(4).arguments(first + 2).and_then(|()| walk.statepoint()),
        _ => None,
    };
}

struct Walk<'d, 'f> {
    instr: Instr<'f>,
    description: &'d mut Description,
    next: usize,
}

impl Walk<'_, '_> {
    fn skip(&mut self, count: usize) -> &mut Self {
        self.next += count;
        self
    }

    fn take(&mut self, name: &'static str) -> Option<()> {
        let is_value = |kind: &_| {
            !matches!(
                kind,
                OperandKind::Mask(_) | OperandKind::CustomMask(_) | OperandKind::LiveOut(_)
            )
        };
        self.instr.kind(self.next).filter(is_value)?;
        *self.description.names.get_mut(self.next)? = Some(name);
        self.next += 1;
        Some(())
    }

    /// The call's arguments, whose count is at this index.
    fn arguments(&mut self, count: usize) -> Option<()> {
        (0..self.instr.imm(count)?).try_for_each(|_| self.take("arg"))
    }

    fn statepoint(&mut self) -> Option<()> {
        self.constant("cc")?;
        self.constant("flags")?;
        for (count, name) in
            [("num_deopt_args", "deopt_arg"), ("num_gc_ptrs", "gc_ptr"), ("num_allocas", "alloca")]
        {
            let count = self.constant(count)?;
            self.locations(name, count.try_into().ok()?)?;
        }
        (0..self.constant("num_gc_map_entries")?).try_for_each(|_| {
            self.take("base_index")?;
            self.take("derived_index")
        })
    }

    fn constant(&mut self, name: &'static str) -> Option<i64> {
        const CONSTANT: i64 = 2;
        self.instr.imm(self.next).filter(|&kind| kind == CONSTANT)?;
        self.locations(name, 1)?;
        self.instr.imm(self.next - 1)
    }

    /// A location is a register or a stack object alone, or a number for its kind and then its parts.
    fn locations(&mut self, name: &'static str, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| {
            let (kind, parts): (_, &[_]) = match self.instr.imm(self.next) {
                None => return self.take(name),
                Some(0) => ("direct", &[name, "offset"]),
                Some(1) => ("indirect", &["size", name, "offset"]),
                Some(2) => ("constant", &[name]),
                Some(_) => return None,
            };
            let decoded = Decoded::one(self.next, "Kind of location", kind);
            self.description.meanings.push(Decoded { is_obvious: kind == "constant", ..decoded });
            self.take("location_kind")?;
            parts.iter().try_for_each(|part| self.take(part))
        })
    }
}

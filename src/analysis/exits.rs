//! How a block ends, for the endings that each target's `analyzeBranch` understands. The verifier
//! compares only those with the successors.

use smallvec::SmallVec;

use crate::model::{BlockId, Function, Instr, OperandId};
use crate::tables::InstrFlags;

/// A block that ends in neither kind of branch falls through, or does not return.
#[derive(Clone, Copy, Default)]
pub(crate) struct Exit {
    pub conditional: Option<Branch>,
    pub jump: Option<Branch>,
}

#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub operand: OperandId,
    pub target: BlockId,
}

#[derive(Clone, Copy)]
pub(crate) enum Role {
    Jump,
    Conditional,
    /// A terminator that does not branch. It cannot come straight after a conditional branch.
    Ignored,
}

/// The endings that a target's `analyzeBranch` understands.
pub(crate) struct BranchShapes {
    /// Nothing for a terminator that it gives up on.
    pub role: fn(Instr<'_>) -> Option<Role>,
    /// Whether it gives up on the block, however that ends.
    pub is_opaque: fn(&Function, BlockId) -> bool,
    /// It looks inside a bundle, where other targets see only the head.
    pub looks_into_bundles: bool,
    pub after_jump: AfterJump,
    /// Whether two conditional branches to one block test a single condition.
    pub is_one_condition: fn(Instr<'_>, Instr<'_>) -> bool,
    /// The opcode of the branch that `insertBranch` writes, and the operands after its block.
    pub jump: fn(&Function) -> Option<(&'static str, &'static str)>,
}

/// What a target accepts after an unconditional branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AfterJump {
    Nothing,
    Jump,
    /// Reading backwards, it keeps a later condition but takes the jump's target.
    JumpOrConditional,
    /// It stops at the first jump.
    Anything,
}

impl BranchShapes {
    pub const fn new(role: fn(Instr<'_>) -> Option<Role>) -> BranchShapes {
        BranchShapes {
            role,
            is_opaque: |_, _| false,
            looks_into_bundles: false,
            after_jump: AfterJump::Jump,
            is_one_condition: |_, _| false,
            jump: |_| None,
        }
    }
}

/// Nothing if LLVM cannot analyse the ending, or we do not know that it can.
pub(crate) fn analyze(function: &Function, block: BlockId, shapes: &BranchShapes) -> Option<Exit> {
    if (shapes.is_opaque)(function, block) {
        return None;
    }
    let mut branches = SmallVec::<[(Role, Branch, Instr<'_>); 3]>::new();
    let mut following = None;
    for instr in function.bundles_in(block).rev() {
        if !instr.bundle().all(Instr::is_resolved) || branches.len() > 3 {
            return None;
        }
        if !instr.bundle_is(InstrFlags::TERMINATOR) {
            break;
        }
        if shapes.looks_into_bundles
            && instr.bundle().skip(1).any(|inner| inner.is(InstrFlags::TERMINATOR))
        {
            return None;
        }
        let role = (shapes.role)(instr)?;
        match (role, following.replace(role)) {
            (Role::Ignored, _) => continue,
            (Role::Conditional, Some(Role::Ignored)) => return None,
            _ => {}
        }
        let mut operands = instr.operand_ids.iter().zip(instr.operands());
        let branch =
            operands.find_map(|(operand, data)| Some(Branch { operand, target: data.block()? }))?;
        branches.insert(0, (role, branch, instr));
    }
    let after_jump = shapes.after_jump;
    let (conditional, jump) = match branches[..] {
        [] => (None, None),
        [(Role::Jump, jump, _)] => (None, Some(jump)),
        [(Role::Jump, jump, _), ..] if after_jump == AfterJump::Anything => (None, Some(jump)),
        [(Role::Jump, jump, _), (Role::Jump, ..)] if after_jump != AfterJump::Nothing => {
            (None, Some(jump))
        }
        [(Role::Jump, jump, _), (Role::Conditional, ..)]
            if after_jump == AfterJump::JumpOrConditional =>
        {
            (Some(jump), None)
        }
        [(Role::Conditional, taken, _)] => (Some(taken), None),
        [(Role::Conditional, taken, _), (Role::Jump, jump, _)] => (Some(taken), Some(jump)),
        [(Role::Conditional, taken, first), (Role::Conditional, again, second), ref rest @ ..]
            if taken.target == again.target && (shapes.is_one_condition)(first, second) =>
        {
            match *rest {
                [] => (Some(taken), None),
                [(Role::Jump, jump, _)] => (Some(taken), Some(jump)),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(Exit { conditional, jump })
}

impl Role {
    pub fn by_name(name: &str, jumps: &[&str], conditionals: &[&str]) -> Option<Role> {
        if jumps.contains(&name) {
            Some(Role::Jump)
        } else {
            conditionals.contains(&name).then_some(Role::Conditional)
        }
    }

    pub fn by_flags(instr: Instr<'_>) -> Option<Role> {
        let is_direct = instr.is(InstrFlags::BRANCH)
            && !instr.is(InstrFlags::INDIRECT_BRANCH | InstrFlags::PRE_ISEL_OPCODE);
        is_direct.then_some(if instr.is(InstrFlags::BARRIER) {
            Role::Jump
        } else {
            Role::Conditional
        })
    }
}

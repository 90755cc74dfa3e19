//! How a block ends, for the endings that each target's `analyzeBranch` understands. The verifier
//! holds only those to their successors.

use smallvec::SmallVec;

use crate::model::{BlockId, Function, Instr, OperandId, RegFlags};
use crate::tables::InstrFlags;

/// A block that ends in neither kind of branch falls through, or does not return.
#[derive(Clone, Copy, Default)]
pub(super) struct Exit {
    pub conditional: Option<Branch>,
    pub jump: Option<Branch>,
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub operand: OperandId,
    pub target: BlockId,
}

#[derive(Clone, Copy)]
enum Role {
    Jump,
    Conditional,
    /// A terminator that does not branch. It cannot come straight after a conditional branch.
    Ignored,
}

/// Nothing if LLVM cannot analyse the ending, or we do not know that it can.
pub(super) fn analyze(function: &Function, block: BlockId) -> Option<Exit> {
    let backend = function.env.target.name();
    let role_of = roles(backend)?;
    let is_opaque = match backend {
        "Hexagon" => function.instrs_in(block).any(|instr| instr.name == "EH_LABEL"),
        "WebAssembly" => function.target_info("isCFGStackified").any(|value| value != "false"),
        _ => false,
    };
    let mut branches = SmallVec::<[(Role, Branch, Instr<'_>); 3]>::new();
    let mut following = None;
    for instr in function.bundles_in(block).rev() {
        if is_opaque || !instr.bundle().all(Instr::is_resolved) || branches.len() > 3 {
            return None;
        }
        if !instr.bundle_is(InstrFlags::TERMINATOR) {
            break;
        }
        // These look inside a bundle, where the others see only its head.
        if matches!(backend, "ARM" | "Hexagon")
            && instr.bundle().skip(1).any(|inner| inner.is(InstrFlags::TERMINATOR))
        {
            return None;
        }
        let role = role_of(instr)?;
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
    // These targets stop at the first jump; the others give up on what follows it.
    let stops_at_jump = matches!(backend, "AMDGPU" | "ARM" | "WebAssembly");
    let accepts_two_jumps = !matches!(backend, "RISCV" | "LoongArch" | "Mips");
    let (conditional, jump) = match branches[..] {
        [] if !is_opaque => (None, None),
        [(Role::Jump, jump, _)] => (None, Some(jump)),
        [(Role::Jump, jump, _), ..] if stops_at_jump => (None, Some(jump)),
        [(Role::Jump, jump, _), (Role::Jump, ..)] if accepts_two_jumps => (None, Some(jump)),
        // Reading backwards, these keep the condition but take the jump's target.
        [(Role::Jump, jump, _), (Role::Conditional, ..)]
            if matches!(backend, "X86" | "SystemZ") =>
        {
            (Some(jump), None)
        }
        [(Role::Conditional, taken, _)] => (Some(taken), None),
        [(Role::Conditional, taken, _), (Role::Jump, jump, _)] => (Some(taken), Some(jump)),
        [(Role::Conditional, taken, first), (Role::Conditional, again, second), ref rest @ ..]
            if backend == "X86"
                && taken.target == again.target
                && is_one_x86_condition(first, second) =>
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

/// "Not equal or parity" is how X86 branches on unordered floats.
fn is_one_x86_condition(first: Instr<'_>, second: Instr<'_>) -> bool {
    const NOT_EQUAL: Option<i64> = Some(5);
    const PARITY: Option<i64> = Some(10);
    first.imm(1) == second.imm(1)
        || matches!((first.imm(1), second.imm(1)), (NOT_EQUAL, PARITY) | (PARITY, NOT_EQUAL))
}

fn roles(backend: &str) -> Option<fn(Instr<'_>) -> Option<Role>> {
    Some(match backend {
        "AArch64" => |instr| {
            by_name(
                instr,
                &["B"],
                &[
                    "Bcc",
                    "CBZW",
                    "CBZX",
                    "CBNZW",
                    "CBNZX",
                    "TBZW",
                    "TBZX",
                    "TBNZW",
                    "TBNZX",
                    "CBWPri",
                    "CBXPri",
                    "CBWPrr",
                    "CBXPrr",
                    "CBBAssertExt",
                    "CBHAssertExt",
                ],
            )
        },
        "AMDGPU" => |instr| match instr.name {
            name if name.ends_with("_term") => Some(Role::Ignored),
            _ => by_name(
                instr,
                &["S_BRANCH"],
                &[
                    "S_CBRANCH_SCC0",
                    "S_CBRANCH_SCC1",
                    "S_CBRANCH_VCCZ",
                    "S_CBRANCH_VCCNZ",
                    "S_CBRANCH_EXECZ",
                    "S_CBRANCH_EXECNZ",
                ],
            ),
        },
        "ARM" => |instr| match instr.name {
            "t2B" | "tB" if instr.imm(1) != Some(ARM_ALWAYS) => None,
            _ => by_name(instr, &["B", "tB", "t2B"], &["Bcc", "tBcc", "t2Bcc"]),
        },
        "Hexagon" => |instr| match instr.bundle().nth(1) {
            None => by_name(
                instr,
                &["J2_jump"],
                &[
                    "J2_jumpt",
                    "J2_jumpf",
                    "J2_jumptpt",
                    "J2_jumpfpt",
                    "J2_jumptnew",
                    "J2_jumpfnew",
                    "J2_jumptnewpt",
                    "J2_jumpfnewpt",
                    "ENDLOOP0",
                    "ENDLOOP1",
                ],
            ),
            Some(_) => None,
        },
        "LoongArch" | "RISCV" => by_flags,
        "Mips" => |instr| {
            let name = instr.name.trim_end_matches("64").trim_end_matches("_MMR6");
            let conditions = [
                "BEQ", "BNE", "BGTZ", "BGEZ", "BLTZ", "BLEZ", "BC1T", "BC1F", "BEQ_MM", "BNE_MM",
                "BEQZC_MM", "BNEZC_MM", "BEQC", "BNEC", "BLTC", "BGEC", "BLTUC", "BGEUC", "BGTZC",
                "BLEZC", "BGEZC", "BLTZC", "BEQZC", "BNEZC",
            ];
            role_among(name, &["B", "J", "B_MM", "J_MM", "BC"], &conditions)
        },
        "PowerPC" => {
            |instr| by_name(instr, &["B"], &["BCC", "BC", "BCn", "BDNZ", "BDNZ8", "BDZ", "BDZ8"])
        }
        "SystemZ" => |instr| match instr.name {
            "BRC" | "BRCL" if instr.imm(1) == Some(15) => None,
            _ => by_name(instr, &["J", "JG"], &["BRC", "BRCL"]),
        },
        "WebAssembly" => |instr| by_name(instr, &["BR"], &["BR_IF", "BR_UNLESS"]),
        "X86" => |instr| match instr.name {
            "JCC_1" if instr.registers().any(|(_, flags)| flags.has(RegFlags::UNDEF)) => None,
            "JCC_1" if !instr.imm(1).is_some_and(|condition| (0..16).contains(&condition)) => None,
            _ => by_name(instr, &["JMP_1"], &["JCC_1"]),
        },
        _ => return None,
    })
}

const ARM_ALWAYS: i64 = 14;

fn by_name(instr: Instr<'_>, jumps: &[&str], conditionals: &[&str]) -> Option<Role> {
    role_among(instr.name, jumps, conditionals)
}

fn role_among(name: &str, jumps: &[&str], conditionals: &[&str]) -> Option<Role> {
    if jumps.contains(&name) {
        Some(Role::Jump)
    } else {
        conditionals.contains(&name).then_some(Role::Conditional)
    }
}

fn by_flags(instr: Instr<'_>) -> Option<Role> {
    let is_direct = instr.is(InstrFlags::BRANCH)
        && !instr.is(InstrFlags::INDIRECT_BRANCH | InstrFlags::PRE_ISEL_OPCODE);
    is_direct.then_some(if instr.is(InstrFlags::BARRIER) { Role::Jump } else { Role::Conditional })
}

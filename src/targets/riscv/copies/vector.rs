//! RISC-V's vector copies: whole registers in the largest aligned groups, or only the elements
//! in use where the source was just computed under the same vector length.

use crate::analysis::copies::{
    Flags, Instruction, NO_INSTRUCTION, Operand, Refusal, Request, def, read, undef,
};
use crate::syntax::Change;
use crate::tables::{InstrFlags, PhysReg};

// Bits of an opcode's `TSFlags`, the same in every bundled release.
const HAS_SEW: u64 = 1 << 12;
const HAS_VL: u64 = 1 << 13;
const HAS_POLICY: u64 = 1 << 14;
const WIDENING_REDUCTION: u64 = 1 << 15;

// Fields of `vtype`.
const LMUL: i64 = 0b111;
const SEW: i64 = 0b111 << 3;
const TAIL_AGNOSTIC: i64 = 1 << 6;

/// A group such as `$v8m2`, or a tuple of groups such as `$v8m2_v10m2`.
#[derive(Clone, Copy)]
struct Group {
    first: u32,
    /// The registers in each field.
    lmul: u32,
    fields: u32,
}

impl Group {
    fn named(name: &str) -> Option<Group> {
        let field = name.split('_').next()?.strip_prefix('v')?;
        let (first, lmul) = field.split_once('m').unwrap_or((field, "1"));
        let fields = name.split('_').count() as u32;
        Some(Group { first: first.parse().ok()?, lmul: lmul.parse().ok()?, fields })
    }
}

pub(super) fn expand(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
) -> Result<(), Refusal> {
    let (Some(to), Some(from)) =
        (Group::named(request.name(dest)), Group::named(request.name(source)))
    else {
        return Err(NO_INSTRUCTION);
    };
    if (to.lmul, to.fields) != (from.lmul, from.fields) {
        return Err(NO_INSTRUCTION);
    }
    let total = to.lmul * to.fields;
    let distance = to.first.abs_diff(from.first);
    let backwards = to.first > from.first && distance < total;
    let mut left = total;
    while left > 0 {
        let start = |size| if backwards { left - size } else { total - left };
        let fits = |&size: &u32| {
            size <= left
                && (!backwards || size <= distance)
                && (to.first + start(size)).is_multiple_of(size)
                && (from.first + start(size)).is_multiple_of(size)
        };
        let size = [8, 4, 2].into_iter().find(fits).unwrap_or(1);
        let register = |group: Group| match (group.first + start(size), size) {
            (number, 1) => request.register(&format!("v{number}")),
            (number, _) => request.register(&format!("v{number}m{size}")),
        };
        let (dest_part, source_part) = (register(to)?, register(from)?);
        let producer = if size == to.lmul { producer(request, size)? } else { None };
        move_group(request, dest_part, source_part, size, producer)?;
        left -= size;
    }
    Ok(())
}

fn move_group(
    request: &mut Request<'_>,
    dest: PhysReg,
    source: PhysReg,
    size: u32,
    producer: Option<&Instruction>,
) -> Result<(), Refusal> {
    let (value, whole_source) = (request.last_read(source), read(request.copy.source).implicit());
    let Some(producer) = producer else {
        return request.emit(&format!("VMV{size}R_V"), &[def(dest), value, whole_source]);
    };
    let unclear = Refusal::Unknown("the operands of the source's definition are not understood");
    let operand = |index: usize| {
        producer.operands.get(index).copied().filter(|&each| each != Operand::Other).ok_or(unclear)
    };
    let desc = request.target.instr(producer.opcode);
    let sew_index = desc.operand_count() - 1 - usize::from(desc.ts_flags() & HAS_POLICY != 0);
    let sew = match operand(sew_index)?.immediate() {
        // Mask instructions have no element width.
        Some(0 | 3) => Operand::Explained(3, "e8"),
        Some(4) => Operand::Explained(4, "e16"),
        Some(5) => Operand::Explained(5, "e32"),
        Some(6) => Operand::Explained(6, "e64"),
        _ => return Err(unclear),
    };
    let splat = format!("PseudoVMV_V_I_M{size}");
    let (opcode, value) = if request.target.opcode_name(producer.opcode) == splat {
        (splat, operand(2)?)
    } else {
        (format!("PseudoVMV_V_V_M{size}"), value)
    };
    let length = match operand(sew_index - 1)? {
        Operand::Immediate(count) if request.machine.release.has(Change::RiscvLengthComment) => {
            Operand::Explained(count, "vl")
        }
        other => other,
    };
    let policy = Operand::Explained(0, "tu, mu");
    let (vl, vtype) = (read(request.register("vl")?), read(request.register("vtype")?));
    let explicit = [def(dest), undef(dest), value, length, sew, policy];
    request
        .emit(&opcode, &[&explicit[..], &[vl.implicit(), vtype.implicit(), whole_source]].concat())
}

/// The instruction that defined the whole source, if it left the tail undefined and its vector
/// length and type still hold at the copy.
fn producer<'a>(request: &Request<'a>, lmul: u32) -> Result<Option<&'a Instruction>, Refusal> {
    let (target, source) = (request.target.target(), request.copy.source);
    // Other releases may lay out their `TSFlags` differently.
    if !request.machine.is_bundled_release
        || request.machine.has_switch("riscv-prefer-whole-register-move")
        || request.expansion.moves.iter().any(|earlier| earlier.modifies(target, source))
    {
        return Ok(None);
    }
    let vl = request.register("vl")?;
    let has_lmul = |vtype: i64| vtype & LMUL == i64::from(lmul.ilog2());
    let (mut found, mut vtype_at_copy) = (None, None);
    for instruction in request.rest_of_block()?.before.iter().rev() {
        let (name, desc) =
            (target.opcode_name(instruction.opcode), target.instr(instruction.opcode));
        let defs = || instruction.operands.iter().filter(|operand| operand.has(Flags::DEF));
        if desc.is(InstrFlags::META) {
            continue;
        }
        if name.starts_with("PseudoVSETVLI") || name == "PseudoVSETIVLI" {
            let vtype = instruction.operands.get(2).and_then(|operand| operand.immediate());
            let vtype = vtype.ok_or(Refusal::Unknown("an earlier `vsetvli` has no type"))?;
            if found.is_some() {
                let keeps_width = vtype_at_copy.is_none_or(|later| later & SEW == vtype & SEW);
                return Ok(
                    found.filter(|_| keeps_width && has_lmul(vtype) && vtype & TAIL_AGNOSTIC != 0)
                );
            }
            if !has_lmul(*vtype_at_copy.get_or_insert(vtype)) || name != "PseudoVSETVLIX0X0" {
                break;
            }
        } else if name.starts_with("INLINEASM")
            || desc.is(InstrFlags::CALL)
            || defs().any(|operand| operand.register() == Some(vl))
        {
            break;
        } else if found.is_none()
            && let Some(written) = defs()
                .find(|operand| !operand.has(Flags::IMPLICIT) && operand.overlaps(target, source))
        {
            let flags = desc.ts_flags() & (HAS_SEW | HAS_VL | WIDENING_REDUCTION);
            if written.register() != Some(source) || flags != HAS_SEW | HAS_VL {
                break;
            }
            found = Some(instruction);
        }
    }
    Ok(None)
}

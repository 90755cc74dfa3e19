//! Copies between physical registers. A block's are lowered in order, since the moves of one can
//! decide those of the next.

use super::{Lowering, Treatment, explain, lines, spelling, treatment};
use crate::analysis::copies::{
    self, Expansion, Flags, Instruction, Machine, Operand, PhysicalCopy, RestOfBlock, machine,
};
use crate::model::{BlockId, Function, Instr, InstrId, OperandKind, Reg, RegFlags};
use crate::tables::PhysReg;

/// Each copy may scan its whole block, so longer blocks are not looked into.
const LONGEST_SCANNED_BLOCK: usize = 2000;
/// The same, counting the moves that its copies have become: one copy can make 64.
const MOST_SCANNED_MOVES: usize = 2 * LONGEST_SCANNED_BLOCK;

pub(super) fn lower(lowering: &mut Lowering<'_>, copies: &[Instr<'_>]) {
    let function = lowering.view.function;
    let machine = machine(function, super::rules(function));
    let reads_block = (machine.rules.needs_rest_of_block)(&machine.subtarget);
    for copies in copies.chunk_by(|a, b| a.block == b.block) {
        let block = Some(copies[0].block)
            .filter(|_| reads_block)
            .and_then(|block| Block::read(function, block));
        let Some(block) = block else {
            for &copy in copies {
                let plan = plan(&machine, copy, None);
                apply_plan(
                    lowering,
                    copy,
                    plan.map(|(treatment, expansion)| (treatment, expansion.moves)),
                );
            }
            continue;
        };
        // Copies before the selection come first in llc, and may change what it emits here.
        let (first, last) = (copies[0].id, copies[copies.len() - 1].id);
        let steps = block.lower(&machine, first, last);
        let has_earlier = block.instrs.iter().any(|instr| instr.name == "COPY" && instr.id < first);
        if has_earlier {
            let in_llc = block.lower(&machine, block.instrs[0].id, last);
            let differs = |(ours, theirs): (&Step<'_>, &Step<'_>)| {
                ours.instr.id >= first && ours.plan != theirs.plan
            };
            if steps.iter().zip(&in_llc).any(differs) {
                let reason = "its moves depend on those of an earlier COPY; lower that one too";
                copies.iter().for_each(|&copy| lowering.decline(copy, reason.into()));
                continue;
            }
        }
        for Step { instr, plan, revived } in steps {
            revived.into_iter().for_each(|index| remove_kill(lowering, instr, index));
            plan.into_iter().for_each(|plan| apply_plan(lowering, instr, plan));
        }
        for &copy in copies.iter().filter(|copy| copy.is_inside_bundle()) {
            treatment(copy).err().into_iter().for_each(|reason| lowering.decline(copy, reason));
        }
    }
}

/// What becomes of a copy, with its moves, or why it is left alone.
type Plan = Result<(Treatment, Vec<Instruction>), String>;

fn plan(
    machine: &Machine<'_>,
    copy: Instr<'_>,
    rest_of_block: Option<&RestOfBlock<'_>>,
) -> Result<(Treatment, Expansion), String> {
    let treatment = treatment(copy)?;
    let operands = operands(copy);
    let (
        Treatment::Expand,
        [Operand::Register(dest, _), Operand::Register(source, flags), implicit @ ..],
    ) = (treatment, &operands[..])
    else {
        return Ok((treatment, Expansion::default()));
    };
    let request = PhysicalCopy {
        dest: *dest,
        source: *source,
        kills_source: flags.contains(Flags::KILLED),
        source_is_renamable: flags.contains(Flags::RENAMABLE),
        implicit,
    };
    let expansion = copies::expand(machine, request, rest_of_block);
    Ok((treatment, expansion.map_err(|refusal| explain(copy, refusal))?))
}

fn apply_plan(lowering: &mut Lowering<'_>, copy: Instr<'_>, plan: Plan) {
    let target = copy.function.env.target;
    match plan {
        Ok((Treatment::TurnIntoKill, _)) => lowering.turn_into_kill(copy),
        Ok((_, moves)) => lowering
            .replace(copy, moves.iter().map(|each| spelling::instruction(target, each)).collect()),
        Err(reason) => lowering.decline(copy, reason),
    }
}

fn remove_kill(lowering: &mut Lowering<'_>, instr: Instr<'_>, index: usize) {
    let (text, operand) = (lowering.view.text, lowering.view.locate(instr.place(index)));
    if let Some(edit) = lines::delete_flag(text, operand, "killed") {
        lowering.edit(edit);
    }
}

/// A block whose every instruction is understood.
struct Block<'f> {
    /// The first of each bundle.
    instrs: Vec<Instr<'f>>,
    /// The same, as the targets see them.
    plain: Vec<Instruction>,
    live_ins: Vec<PhysReg>,
    live_outs: Vec<PhysReg>,
}

/// What lowering does to one instruction of a block.
struct Step<'f> {
    instr: Instr<'f>,
    /// Only for the copies that were asked for.
    plan: Option<Plan>,
    /// The operands that lose their `killed`, if the instruction stays.
    revived: Vec<usize>,
}

impl<'f> Block<'f> {
    fn read(function: &'f Function, id: BlockId) -> Option<Block<'f>> {
        let block = &function.blocks[id];
        let successors = block.successors.iter().map(|successor| &function.blocks[successor.block]);
        let has_custom_mask = |instr: Instr<'_>| {
            instr
                .operands()
                .iter()
                .any(|operand| matches!(operand.kind, OperandKind::CustomMask(_)))
        };
        if block.instrs.len() > LONGEST_SCANNED_BLOCK
            || !block.edges_are_known
            || !block.live_ins_are_known
            || successors.clone().any(|successor| !successor.live_ins_are_known)
            || function.instrs_in(id).any(|instr| !instr.is_resolved() || has_custom_mask(instr))
        {
            return None;
        }
        let instrs: Vec<_> = function.bundles_in(id).collect();
        let plain = |&instr: &Instr<'_>| {
            Some(Instruction { opcode: instr.opcode?, operands: operands(instr) })
        };
        Some(Block {
            plain: instrs.iter().map(plain).collect::<Option<_>>()?,
            live_ins: block.live_ins.to_vec(),
            live_outs: successors
                .flat_map(|successor| successor.live_ins.iter().copied())
                .collect(),
            instrs,
        })
    }

    /// The steps up to `last`, lowering the copies from `first` on.
    fn lower(&self, machine: &Machine<'_>, first: InstrId, last: InstrId) -> Vec<Step<'f>> {
        let mut steps: Vec<Step<'f>> = Vec::new();
        let mut before: Vec<Instruction> = Vec::new();
        // For each of `before`: its step, and its place among that step's moves.
        let mut origins: Vec<(usize, usize)> = Vec::new();
        for (position, &instr) in
            self.instrs.iter().take_while(|instr| instr.id <= last).enumerate()
        {
            let rest_of_block = RestOfBlock {
                before: &before,
                after: &self.plain[position + 1..],
                live_ins: &self.live_ins,
                live_outs: &self.live_outs,
                saves_are_final: instr.function.frame.saves_are_final,
            };
            let is_wanted = instr.name == "COPY" && instr.id >= first;
            let rest_of_block = (before.len() <= MOST_SCANNED_MOVES).then_some(&rest_of_block);
            let plan = is_wanted.then(|| plan(machine, instr, rest_of_block));
            for &(earlier, operand) in plan.iter().flatten().flat_map(|plan| &plan.1.revived) {
                let (step, nth) = origins[earlier];
                steps[step].revive(nth, operand);
            }
            let plan =
                plan.map(|plan| plan.map(|(treatment, expansion)| (treatment, expansion.moves)));
            let mut stays = self.plain[position].clone();
            match &plan {
                Some(Ok((Treatment::Expand | Treatment::Erase, moves))) => {
                    before.extend(moves.iter().cloned())
                }
                Some(Ok((Treatment::TurnIntoKill, _))) => {
                    stays.opcode = machine.subtarget.opcode("KILL").unwrap_or(stays.opcode);
                    before.push(stays);
                }
                _ => before.push(stays),
            }
            origins.extend((0..before.len() - origins.len()).map(|nth| (position, nth)));
            steps.push(Step { instr, plan, revived: Vec::new() });
        }
        steps
    }
}

impl Step<'_> {
    fn revive(&mut self, nth_move: usize, index: usize) {
        if let Some(Ok((Treatment::Expand, moves))) = &mut self.plan {
            let operand = &mut moves[nth_move].operands[index];
            *operand = operand.killed(false);
        } else if !self.revived.contains(&index) {
            self.revived.push(index);
        }
    }
}

fn operands(instr: Instr<'_>) -> Vec<Operand> {
    const FLAGS: [(RegFlags, Flags); 8] = [
        (RegFlags::DEF, Flags::DEF),
        (RegFlags::IMPLICIT, Flags::IMPLICIT),
        (RegFlags::INTERNAL, Flags::INTERNAL),
        (RegFlags::DEAD, Flags::DEAD),
        (RegFlags::KILLED, Flags::KILLED),
        (RegFlags::UNDEF, Flags::UNDEF),
        (RegFlags::EARLY_CLOBBER, Flags::EARLY_CLOBBER),
        (RegFlags::RENAMABLE, Flags::RENAMABLE),
    ];
    let plain = |kind| match kind {
        OperandKind::Register(register) => {
            let flags =
                FLAGS.iter().filter(|pair| register.has(pair.0)).map(|pair| pair.1).collect();
            match register.reg {
                Reg::Physical(register) => Operand::Register(register, flags),
                Reg::None => Operand::Register(PhysReg::NONE, flags),
                Reg::Virtual(_) | Reg::Unknown => Operand::Other,
            }
        }
        OperandKind::Immediate(value) => Operand::Immediate(value),
        OperandKind::Mask(mask) => Operand::Mask(mask),
        _ => Operand::Other,
    };
    instr.operands().iter().map(|operand| plain(operand.kind)).collect()
}

//! gfx908 writes an AGPR only from a VGPR or a constant, so other values take a detour.

use rustc_hash::FxHashSet;

use crate::analysis::copies::{
    Flags, Instruction, Machine, Operand, Refusal, Request, RestOfBlock, def, read,
};
use crate::syntax::Change;
use crate::tables::{PhysReg, RegUnit};

const WRITE: &str = "V_ACCVGPR_WRITE_B32_e64";

const UNKNOWN_BUDGET: Refusal =
    Refusal::Unknown("its temporary VGPR depends on limits of the function that are not known");

/// What all the words of one copy share.
pub(super) struct Detour<'a> {
    rest_of_block: &'a RestOfBlock<'a>,
    /// What is live after the copy, or named by it.
    busy: FxHashSet<RegUnit>,
}

impl<'a> Detour<'a> {
    pub fn new(request: &Request<'a>) -> Result<Detour<'a>, Refusal> {
        let (rest_of_block, target) = (request.rest_of_block()?, request.target.target());
        let mut busy = rest_of_block.live_after(target);
        let named = request
            .copy
            .implicit
            .iter()
            .filter(|operand| operand.has(Flags::DEF) || !operand.has(Flags::UNDEF));
        let for_whole_wave = request.machine.info("wwmReservedRegs");
        let registers = named
            .filter_map(|operand| operand.register())
            .chain(for_whole_wave.filter_map(|name| target.register(name.strip_prefix('$')?)));
        busy.extend(registers.flat_map(|register| target.units(register)));
        Ok(Detour { rest_of_block, busy })
    }

    /// Moves one word, which `source` reads, into `dest`.
    pub fn emit(
        &self,
        request: &mut Request<'_>,
        dest: PhysReg,
        source: Operand,
        whole_dest: Option<Operand>,
        whole_source: Option<Operand>,
    ) -> Result<(), Refusal> {
        let emit = |request: &mut Request<'_>, opcode, operands: &[Option<Operand>]| {
            request.emit(opcode, &operands.iter().flatten().copied().collect::<Vec<_>>())
        };
        let word = source.register().unwrap_or(PhysReg::NONE);
        if let Some(value) = self.earlier_value(request, word)? {
            return emit(request, WRITE, &[Some(def(dest)), Some(value), whole_dest, whole_source]);
        }
        let temporary = self.temporary(request, dest)?;
        let fetch =
            if request.is_in("agpr_32", word) { "V_ACCVGPR_READ_B32_e64" } else { "V_MOV_B32_e32" };
        emit(request, fetch, &[Some(def(temporary)), Some(source), whole_source])?;
        emit(request, WRITE, &[Some(def(dest)), Some(read(temporary).killed(true)), whole_dest])
    }

    /// What `word` was written from, if that is still at hand. It then no longer dies there.
    fn earlier_value(
        &self,
        request: &mut Request<'_>,
        word: PhysReg,
    ) -> Result<Option<Operand>, Refusal> {
        let (target, before) = (request.target.target(), self.rest_of_block.before);
        if target.overlaps(request.copy.dest, request.copy.source) {
            return Ok(None);
        }
        let Some(start) = before.iter().rposition(|each| each.modifies(target, word)) else {
            return Ok(None);
        };
        let Instruction { opcode, operands } = &before[start];
        let value = match (target.opcode_name(*opcode), &operands[..]) {
            (WRITE, [dest, value, ..]) if dest.register() == Some(word) => *value,
            ("SUBREG_TO_REG" | "AV_MOV_B32_IMM_PSEUDO" | "AV_MOV_B64_IMM_PSEUDO", _) => {
                Operand::Other
            }
            _ => return Ok(None),
        };
        if value == Operand::Other {
            return Err(Refusal::Unknown("it depends on how its source's definition is expanded"));
        }
        let Some(register) = value.register() else { return Ok(Some(value)) };
        let mut since = before[start..].iter().chain(&request.expansion.moves);
        if since.any(|each| each.modifies(target, register)) {
            return Ok(None);
        }
        request.expansion.revived.push((start, 1));
        if request.machine.release.has(Change::AmdgpuAgprCopyClearsKills) {
            for (position, instruction) in before.iter().enumerate().skip(start) {
                for (index, operand) in instruction.operands.iter().enumerate() {
                    if operand.has(Flags::KILLED) && operand.overlaps(target, register) {
                        request.expansion.revived.push((position, index));
                    }
                }
            }
        }
        Ok(Some(value.killed(false)))
    }

    /// Neighbouring AGPRs take turns with the reserved VGPR and the first two free ones, which
    /// hides the wait between writing and reading each.
    fn temporary(&self, request: &Request<'_>, dest: PhysReg) -> Result<PhysReg, Refusal> {
        const FIRST_CALLEE_SAVED: u32 = 40;
        let (target, budget) = (request.target, Budget::of(request.machine).ok_or(UNKNOWN_BUDGET)?);
        let vgpr = |number: u32| request.register(&format!("vgpr{number}"));
        let written =
            request.machine.info("vgprForAGPRCopy").find_map(|name| name.strip_prefix('$'));
        let reserved =
            written.map_or_else(|| vgpr(budget.vgprs - 1), |name| request.register(name))?;
        let mut turns = (target.encoding(dest) & 0xff) % 3;
        let mut chosen = reserved;
        for number in 0..budget.vgprs.min(budget.comfortable.unwrap_or(u32::MAX)) {
            if turns == 0 {
                break;
            }
            let register = vgpr(number)?;
            if register == reserved || target.units(register).any(|unit| self.busy.contains(&unit))
            {
                continue;
            }
            if (budget.comfortable.is_none() && number >= vgprs_at(MOST_WAVES))
                || (self.rest_of_block.saves_are_final && number >= FIRST_CALLEE_SAVED)
            {
                return Err(UNKNOWN_BUDGET);
            }
            (chosen, turns) = (register, turns - 1);
        }
        Ok(chosen)
    }
}

// A gfx908 compute unit has four SIMDs, each of which shares 256 VGPRs among its waves.
const LANES: u32 = 64;
const SIMDS: u32 = 4;
const MOST_WAVES: u32 = 10;
const LARGEST_GROUP: u32 = 1024;

fn vgprs_at(waves: u32) -> u32 {
    256 / waves / 4 * 4
}

/// How many VGPRs the function has.
struct Budget {
    vgprs: u32,
    /// How many it can use without lowering its occupancy, if that is known.
    comfortable: Option<u32>,
}

impl Budget {
    fn of(machine: &Machine<'_>) -> Option<Budget> {
        const SHADERS: [&str; 6] = ["vs", "ls", "hs", "es", "gs", "ps"];
        if machine.attribute("amdgpu-lds-size").is_some() {
            return None;
        }
        let range = |name| {
            let value = machine.attribute(name)?;
            let (low, high) = value.split_once(',').unwrap_or((value, "10"));
            Some((low.trim().parse::<u32>().ok()?, high.trim().parse::<u32>().ok()?))
        };
        let mut conventions =
            machine.keywords.iter().filter_map(|word| word.strip_prefix("amdgpu_"));
        let is_shader = conventions.any(|name| SHADERS.contains(&name));
        let (smallest, largest) = range("amdgpu-flat-work-group-size")
            .filter(|&(low, high)| 1 <= low && low <= high && high <= LARGEST_GROUP)
            .unwrap_or((1, if is_shader { LANES } else { LARGEST_GROUP }));
        let group_waves = largest.div_ceil(LANES);
        let needed = group_waves.div_ceil(SIMDS);
        let asked = range("amdgpu-waves-per-eu")
            .filter(|&(low, high)| needed <= low && low <= high && high <= MOST_WAVES);
        // Groups that are never small may cap the occupancy, though not below seven.
        let may_be_capped = smallest > LANES;
        if may_be_capped && asked.is_some_and(|(low, _)| low > 7) {
            return None;
        }
        let mut vgprs = vgprs_at(asked.map_or(needed, |(low, _)| low));
        if let Some(limit) = machine.attribute("amdgpu-num-vgpr") {
            let has_floor = may_be_capped || asked.is_some_and(|(_, high)| high < MOST_WAVES);
            vgprs = vgprs.min(limit.parse().ok().filter(|&limit| limit > 0 && !has_floor)?);
        }
        let is_plain = !may_be_capped && machine.info("ldsSize").all(|size| size == "0");
        Some(Budget {
            vgprs,
            comfortable: is_plain.then(|| vgprs_at(least_occupancy(group_waves))),
        })
    }
}

/// The waves on each SIMD under the least lucky size of group, up to `group_waves` waves.
fn least_occupancy(group_waves: u32) -> u32 {
    const BARRIERS: u32 = 16;
    let slots = SIMDS * MOST_WAVES;
    let groups = |waves: u32| if waves == 1 { slots } else { (slots / waves).min(BARRIERS) };
    let fewest_groups = groups(group_waves);
    if fewest_groups * group_waves == slots {
        return MOST_WAVES;
    }
    let smallest_such = slots.div_ceil(fewest_groups + 1).min(group_waves);
    fewest_groups * smallest_such / SIMDS
}

//! Mips: bit fields and guarded jumps (`MipsInstrInfo::verifyInstruction`).

use crate::analysis::operand_types::declared;
use crate::checks::Verdict;
use crate::checks::verdict::{Values, expected, fail, reject};
use crate::checks::{IMMEDIATE_OUT_OF_RANGE, Verifier};
use crate::model::{Environment, Instr};
use crate::tables::{OperandKind, RegClass};

pub(super) struct Mips {
    /// The RUN line picks an ABI, and with it a pointer width that the tables do not record.
    has_chosen_abi: bool,
}

impl Mips {
    pub fn new(env: &Environment) -> Mips {
        Mips { has_chosen_abi: env.may_have_option("target-abi") }
    }
}

impl Verifier for Mips {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        let between = Values::between;
        let (low, high, narrow) = (between(0, 31), between(32, 63), between(1, 32));
        match instr.name {
            "EXT" | "EXT_MM" | "INS" | "INS_MM" | "DINS" => check_field(instr, low, narrow, narrow),
            "DEXT" => check_field(instr, low, narrow, between(1, 63)),
            "DEXTM" => check_field(instr, low, between(33, 64), between(33, 64)),
            "DINSM" => check_field(instr, low, between(2, 64), between(33, 64)),
            "DEXTU" | "DINSU" => check_field(instr, high, narrow, between(33, 64)),
            "JR"
            | "JR64"
            | "JALR"
            | "JALR64"
            | "JALRPseudo"
            | "PseudoIndirectBranch"
            | "TAILCALLREG" => check_jump(instr),
            _ => Ok(()),
        }
    }

    fn adjust_class(&self, instr: Instr<'_>, index: usize, class: RegClass) -> Option<RegClass> {
        let may_be_pointer = || declared(instr)[index].kind() != OperandKind::Register;
        (!self.has_chosen_abi || !may_be_pointer()).then_some(class)
    }
}

fn check_field(instr: Instr<'_>, positions: Values, sizes: Values, ends: Values) -> Verdict {
    let Some(position) = instr.imm(2) else { return expected(instr, 2, "a bit position") };
    positions.check(instr, 2, "position")?;
    let Some(size) = instr.imm(3) else { return expected(instr, 3, "a number of bits") };
    sizes.check(instr, 3, "size")?;
    let end = position + size;
    if ends.contains(end) {
        return Ok(());
    }
    let message =
        format!("the position plus the size of `{}` must be {ends}, not {end}", instr.name);
    fail(IMMEDIATE_OUT_OF_RANGE, instr.place(3), message)
}

fn check_jump(instr: Instr<'_>) -> Verdict {
    let env = &instr.function.env;
    let has = |feature| env.subtarget.has_feature(feature);
    if env.knows_subtarget() && has("use-indirect-jump-hazard") && has("mips32r2") {
        return reject(instr, "has no hazard barrier, which `+use-indirect-jump-hazard` requires");
    }
    Ok(())
}

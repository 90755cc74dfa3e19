//! RISC-V: immediates and the operands of vector pseudos (`RISCVInstrInfo::verifyInstruction`).

mod types;

use self::types::{ROUNDING_MODES, Type, operand_types};
use crate::analysis::operand_types::{OperandTypes, declared};
use crate::base::Severity;
use crate::checks::Verifier;
use crate::checks::verdict::{Values, expected, fail, reject_operand};
use crate::checks::{IMMEDIATE_OUT_OF_RANGE, Verdict};
use crate::model::{Environment, Instr, OperandKind, Reg};
use crate::syntax::{Change, Release};
use crate::tables::{InstrDesc, PhysReg, RegClass};

pub(super) struct RiscV {
    release: Release,
    types: OperandTypes<Type>,
    flags: Option<VectorFlags>,
    integers: Option<RegClass>,
    frm: Option<PhysReg>,
}

/// The bits of TSFlags that say which operands end a vector pseudo: a rounding mode, the length,
/// the element width and a policy, in that order.
#[derive(Clone, Copy)]
struct VectorFlags {
    width: u64,
    length: u64,
    policy: u64,
    rounding: u64,
    fixed_point: u64,
}

impl VectorFlags {
    /// The bits keep their order but move, so find the first and confirm the rest.
    fn find(env: &Environment) -> Option<VectorFlags> {
        let of = |name| Some(env.target.instr(env.target.opcode(name)?).ts_flags());
        let (extract, add) = (of("PseudoVMV_X_S")?, of("PseudoVADD_VV_M1")?);
        let (float, average) = (of("PseudoVFADD_VV_M1_E32")?, of("PseudoVAADD_VV_M1")?);
        let layouts = (12..=13).map(|first| VectorFlags {
            width: 1 << first,
            length: 2 << first,
            policy: 4 << first,
            rounding: 64 << first,
            fixed_point: 128 << first,
        });
        layouts.into_iter().find(|it| {
            let common = it.width | it.length | it.policy;
            let all = common | it.rounding | it.fixed_point;
            [extract, add, float, average].map(|flags| flags & all)
                == [it.width, common, common | it.rounding, all]
        })
    }
}

/// Whether a vector pseudo's rounding mode is for `vxrm` rather than `frm`, if that is known.
pub(super) fn rounds_fixed_point(env: &Environment, desc: InstrDesc) -> Option<bool> {
    Some(desc.ts_flags() & VectorFlags::find(env)?.fixed_point != 0)
}

impl RiscV {
    pub fn new(env: &Environment) -> RiscV {
        RiscV {
            release: env.tables_release(),
            types: operand_types(env),
            flags: VectorFlags::find(env),
            integers: env.target.class("gpr"),
            frm: env.target.register("frm"),
        }
    }

    fn check_operand(&self, instr: Instr<'_>, index: usize, ty: Type) -> Verdict {
        let (is_number, is_register) = (instr.imm(index).is_some(), instr.reg(index).is_some());
        match ty {
            Type::VectorLength => Values::between(-1, 31).check(instr, index, "vector length"),
            Type::Relocatable(_) if is_register => expected(instr, index, "a number or a symbol"),
            Type::Relocatable(values) => values.check(instr, index, "immediate"),
            _ if is_register
                || (!is_number && self.release.has(Change::RiscvImmediatesAreNumbers)) =>
            {
                expected(instr, index, "a number")
            }
            // LLVM reads only the low 32 bits of a rounding mode.
            Type::Rounding(_) | Type::VectorRounding
                if instr.imm(index).is_some_and(|mode| i32::try_from(mode).is_err()) =>
            {
                Ok(())
            }
            Type::Number(role, values) => values.check(instr, index, role),
            Type::Rounding(values) => values.check(instr, index, "rounding mode"),
            Type::VectorRounding if self.has(instr, |flags| flags.fixed_point) => {
                Values::unsigned(2).check(instr, index, "rounding mode")
            }
            Type::VectorRounding => ROUNDING_MODES.check(instr, index, "rounding mode"),
            Type::TileWidening => Values::OneOf(&[1, 2, 4]).check(instr, index, "tile widening"),
            Type::Vtype(bits) => {
                Values::unsigned(bits).check(instr, index, "vector type")?;
                self.check_vtype_fields(instr, index)
            }
            Type::AnyNumber => Ok(()),
        }
    }

    fn check_vtype_fields(&self, instr: Instr<'_>, index: usize) -> Verdict {
        const ALTERNATE_FORMAT: i64 = 1 << 8;
        let is_verified = self.release.has(Change::RiscvVectorTypesVerified);
        let Some(vtype) = instr.imm(index).filter(|_| is_verified) else { return Ok(()) };
        let problem = match (vtype & 7, vtype >> 3 & 7) {
            (4, _) => "its `vlmul` (bits 0 to 2) is the reserved 4",
            (_, 4..) => "its `vsew` (bits 3 to 5) asks for more than 64 bits",
            (_, 2..) if vtype & ALTERNATE_FORMAT != 0 => {
                "`altfmt` (bit 8) is only for elements of 8 or 16 bits"
            }
            _ => return Ok(()),
        };
        let message = format!("{vtype} is not a vector type: {problem}");
        fail(IMMEDIATE_OUT_OF_RANGE, instr.place(index), message)
    }

    fn has(&self, instr: Instr<'_>, flag: impl Fn(VectorFlags) -> u64) -> bool {
        self.flags.zip(instr.desc()).is_some_and(|(flags, desc)| desc.ts_flags() & flag(flags) != 0)
    }

    fn check_vector(&self, instr: Instr<'_>) -> Verdict {
        let mut indices = (0..declared(instr).len()).rev();
        let mut take = |is_there: bool| is_there.then(|| indices.next()).flatten();
        let policy = take(self.has(instr, |flags| flags.policy));
        let width = take(self.has(instr, |flags| flags.width));
        let length = take(self.has(instr, |flags| flags.length));
        let rounding = take(self.has(instr, |flags| flags.rounding));
        if let Some(index) = length {
            self.check_length(instr, index)?;
        }
        let numbers = [
            (width, "element width (log2)", Values::OneOf(&[0, 3, 4, 5, 6])),
            (policy, "policy", Values::between(0, 3)),
        ];
        for (index, role, values) in numbers {
            match index {
                Some(index) if instr.imm(index).is_none() => expected(instr, index, "a number")?,
                Some(index) => values.check(instr, index, role)?,
                None => {}
            }
        }
        match rounding {
            Some(index) if !self.has(instr, |flags| flags.fixed_point) => {
                self.check_dynamic_rounding(instr, index)
            }
            _ => Ok(()),
        }
    }

    fn check_length(&self, instr: Instr<'_>, index: usize) -> Verdict {
        let function = instr.function;
        let is_valid = match instr.kind(index) {
            Some(OperandKind::Register(register)) => match register.reg {
                Reg::Virtual(vreg) => {
                    let classes = self.integers.zip(function.vregs[vreg].certain_class());
                    classes
                        .is_none_or(|(all, class)| function.env.target.has_subclass_eq(all, class))
                }
                Reg::Physical(physical) => return physical_length(instr, index, physical),
                _ => true,
            },
            kind => matches!(kind, Some(OperandKind::Immediate(_))),
        };
        if is_valid {
            Ok(())
        } else {
            expected(instr, index, "a length, as a number or in a `gpr` register,")
        }
    }

    fn check_dynamic_rounding(&self, instr: Instr<'_>, index: usize) -> Verdict {
        const DYNAMIC: i64 = 7;
        let reads_frm =
            || instr.registers().any(|(_, it)| !it.is_def() && it.physical() == self.frm);
        if instr.imm(index) == Some(DYNAMIC) && !reads_frm() {
            return reject_operand(instr, index, "rounds dynamically, so it needs `implicit $frm`");
        }
        Ok(())
    }
}

/// LLVM looks up the class of the virtual register that has this one's number, and crashes unless
/// the function happens to have that many.
fn physical_length(instr: Instr<'_>, index: usize, register: PhysReg) -> Verdict {
    let crashes = register.index() >= instr.function.vregs.len();
    expected(instr, index, "a number, a virtual register or `$noreg`").map_err(|mut fault| {
        fault.severity = if crashes { Severity::Error } else { Severity::Warning };
        fault
    })
}

impl Verifier for RiscV {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        for (index, &info) in declared(instr).iter().enumerate() {
            if let Some(ty) = self.types.of(info) {
                self.check_operand(instr, index, ty)?;
            }
        }
        let last_type = declared(instr).last().and_then(|&info| self.types.of(info));
        if self.has(instr, |flags| flags.width) && !matches!(last_type, Some(Type::TileWidening)) {
            self.check_vector(instr)?;
        }
        Ok(())
    }
}

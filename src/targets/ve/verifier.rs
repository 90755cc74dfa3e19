//! VE: mistakes in addresses and writes to constant masks, none of which LLVM verifies.

use super::addresses::{Address, address};
use crate::base::declare_codes;
use crate::checks::Verdict;
use crate::checks::Verifier;
use crate::checks::verdict::{Values, describe, fail};
use crate::model::{Environment, Instr, OperandKind};
use crate::tables::PhysReg;

declare_codes! {
    CONSTANT_REGISTER_WRITE: Warning = "constant-register-write";
    VE_ADDRESS: Warning = "ve-address";
}

pub(super) struct Ve {
    constant_masks: [Option<PhysReg>; 2],
}

impl Ve {
    pub fn new(env: &Environment) -> Ve {
        Ve { constant_masks: ["vm0", "vmp0"].map(|name| env.target.register(name)) }
    }

    fn check_mask_writes(&self, instr: Instr<'_>) -> Verdict {
        for (id, register) in instr.registers().filter(|(_, register)| register.is_def()) {
            if register.physical().is_some_and(|it| self.constant_masks.contains(&Some(it))) {
                let name = instr.function.reg_name(register.reg);
                let message = format!("`{name}` is always all true, so this write is lost");
                return fail(CONSTANT_REGISTER_WRITE, id.into(), message);
            }
        }
        Ok(())
    }
}

impl Verifier for Ve {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        if let Some(address) = address(instr) {
            check_address(instr, address)?;
        }
        self.check_mask_writes(instr)
    }
}

/// LLVM's own frame code computes into these registers, and writes its displacements unsigned.
fn adjusts_frame(instr: Instr<'_>) -> bool {
    let result = || Some(instr.function.env.target.register_name(instr.reg(0)?.physical()?));
    instr.name.starts_with("LEA") && matches!(result(), Some("sx11" | "sx13"))
}

fn check_address(instr: Instr<'_>, address: Address) -> Verdict {
    for (index, letter) in (address.base..).zip(address.form.chars()) {
        let (role, values) = match index {
            _ if index == address.base => ("base", Values::OneOf(&[0])),
            _ if Some(index) == address.index => ("index", Values::signed(7)),
            _ if adjusts_frame(instr) => {
                ("displacement", Values::between(i32::MIN.into(), u32::MAX.into()))
            }
            _ => ("displacement", Values::signed(32)),
        };
        let wanted = match (letter, instr.kind(index)) {
            ('r', Some(OperandKind::Register(_))) => continue,
            ('r', Some(OperandKind::Stack(_))) if index == address.base => continue,
            ('r', _) => "a register".into(),
            (_, Some(OperandKind::Immediate(value))) if values.contains(value) => continue,
            ('z', _) | (_, Some(OperandKind::Immediate(_))) => values.to_string(),
            (_, Some(OperandKind::Register(_))) => "an immediate".into(),
            _ => continue,
        };
        let message = format!(
            "the {role} of `{}` must be {wanted}, not {}; its address has the form `{}`",
            instr.name,
            describe(instr, index),
            address.form
        );
        return fail(VE_ADDRESS, instr.place(index), message);
    }
    Ok(())
}

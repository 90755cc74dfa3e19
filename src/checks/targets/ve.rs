//! VE: mistakes in addresses and writes to constant masks, none of which LLVM verifies.

use super::Backend;
use super::operands::declared;
use super::verdict::{Values, Verdict, describe, fail};
use crate::base::declare_codes;
use crate::model::{Environment, Instr, OperandKind};
use crate::target::tables::PhysReg;

declare_codes! {
    CONSTANT_REGISTER_WRITE: Warning = "constant-register-write";
    VE_ADDRESS: Warning = "ve-address";
}

/// Where the parts of an address are among an instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    /// `rri`, `rii`, `zri`, `zii`, `ri` or `zi`, with a letter for each part: `r` is a register,
    /// `i` an immediate and `z` the number 0.
    pub form: &'static str,
    pub base: usize,
    pub index: Option<usize>,
    pub displacement: usize,
}

/// The address in a VE instruction, if it has one. A half-typed one may lack those operands.
pub(crate) fn address(instr: Instr<'_>) -> Option<Address> {
    // Other opcodes end in the same letters (`ADDSLri`), so the family decides.
    const INDEXED: &[&str] = &["LD", "ST", "LEA", "DLD", "PFCH", "BSIC"];
    const PLAIN: &[&str] = &["TS1AM", "TS2AM", "TS3AM", "ATMAM", "CAS", "LHM", "SHM"];
    if instr.function.env.target.name() != "VE" {
        return None;
    }
    let name = instr.name.split('_').next()?;
    let letters = name.trim_start_matches(|letter: char| !letter.is_ascii_lowercase());
    let is_in = |families: &[&str]| families.iter().any(|family| name.starts_with(family));
    let first_use = instr.desc()?.def_count();
    let (form, base) = if is_in(INDEXED) {
        (letters.get(..3)?, first_use)
    } else if is_in(PLAIN) {
        (letters.get(..2)?, first_use)
    } else if name.starts_with("BCF") {
        (letters.get(letters.len().checked_sub(2)?..)?, declared(instr).len().checked_sub(2)?)
    } else {
        return None;
    };
    let index = (form.len() == 3).then_some(base + 1);
    matches!(form, "rri" | "rii" | "zri" | "zii" | "ri" | "zi").then(|| Address {
        form,
        base,
        index,
        displacement: base + form.len() - 1,
    })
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

impl Backend for Ve {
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

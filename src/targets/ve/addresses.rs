//! Which operands of a VE instruction form its address.

use crate::model::Instr;

/// Where the parts of an address are among an instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    /// `rri`, `rii`, `zri`, `zii`, `ri` or `zi`, with a letter for each part: `r` is a register,
    /// `i` an immediate and `z` the number 0.
    pub form: &'static str,
    pub base: usize,
    pub index: Option<usize>,
    pub displacement: usize,
}

/// The address in a VE instruction, if it has one. A half-typed one may lack those operands.
pub(super) fn address(instr: Instr<'_>) -> Option<Address> {
    // Other opcodes end in the same letters (`ADDSLri`), so the family decides.
    const INDEXED: &[&str] = &["LD", "ST", "LEA", "DLD", "PFCH", "BSIC"];
    const PLAIN: &[&str] = &["TS1AM", "TS2AM", "TS3AM", "ATMAM", "CAS", "LHM", "SHM"];
    let name = instr.name.split('_').next()?;
    let letters = name.trim_start_matches(|letter: char| !letter.is_ascii_lowercase());
    let is_in = |families: &[&str]| families.iter().any(|family| name.starts_with(family));
    let first_use = instr.desc()?.def_count();
    let (form, base) = if is_in(INDEXED) {
        (letters.get(..3)?, first_use)
    } else if is_in(PLAIN) {
        (letters.get(..2)?, first_use)
    } else if name.starts_with("BCF") {
        (
            letters.get(letters.len().checked_sub(2)?..)?,
            instr.desc()?.operand_count().checked_sub(2)?,
        )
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

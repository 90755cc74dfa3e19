//! What the numbers in an instruction mean. The tables name nearly every operand, and the name
//! decides its notation.

mod cache_policy;
mod constants;
mod control;
mod lanes;
mod modifiers;
mod waits;

use super::encoding::Encoding;
use crate::analysis::operands::{Notation, OperandRules, Slot};

pub(super) const RULES: OperandRules = OperandRules { notation, ..OperandRules::DEFAULT };

fn notation(slot: Slot<'_>) -> Option<&'static Notation> {
    let by_generation = |notation| Some(notation).filter(|_| knows_cpu(slot));
    match slot.declared_name().unwrap_or_default() {
        "cpol" => by_generation(&cache_policy::POLICY),
        "dpp_ctrl" => Some(&lanes::DPP_CONTROL),
        "dpp8" => Some(&lanes::DPP8),
        "row_mask" | "bank_mask" | "dmask" => Some(&MASK),
        "bound_ctrl" => Some(&BOUND_CONTROL),
        "dst_sel" | "src0_sel" | "src1_sel" => Some(&lanes::SDWA_SELECT),
        "dst_unused" => Some(&lanes::SDWA_UNUSED),
        "fi" => Some(&FETCH_INACTIVE),
        // From gfx9 on, an SDWA comparison has its destination in place of this bit.
        "clamp" if is(slot, Encoding::SDWA) && slot.sibling("dst_sel").is_none() => {
            by_generation(&CLAMP).filter(|_| !slot.has_feature("gfx9-insts"))
        }
        "clamp" => Some(&CLAMP),
        "blgp"
            if slot.opcode_name.starts_with("V_MFMA_F64") && slot.has_feature("gfx940-insts") =>
        {
            Some(&modifiers::MATRIX_NEGATION)
        }
        "omod" => Some(&OUTPUT_MODIFIER),
        "dim" => Some(&DIMENSION),
        "tgt" => by_generation(&EXPORT_TARGET),
        name if name.ends_with("_modifiers") => Some(&modifiers::MODIFIERS),
        "simm16" => match slot.opcode_name {
            "S_DELAY_ALU" => Some(&control::DELAY),
            "S_SENDMSG" | "S_SENDMSGHALT" => by_generation(&control::MESSAGE),
            name if name.starts_with("S_GETREG_B32") || name.starts_with("S_SETREG") => {
                by_generation(&control::HARDWARE_REGISTER)
            }
            name if waits::is_packed(name) => by_generation(&waits::COUNTS),
            _ => None,
        },
        "src0" if slot.opcode_name.starts_with("S_SENDMSG_RTN") => by_generation(&control::MESSAGE),
        _ => constants::constant(slot),
    }
}

/// With no CPU on its RUN line, llc takes the oldest. With no RUN line either, it could be any.
fn knows_cpu(slot: Slot<'_>) -> bool {
    let choice = &slot.env.choice;
    slot.env.knows_subtarget() && (!choice.cpu.is_empty() || choice.llc_options.is_some())
}

fn is(slot: Slot<'_>, family: Encoding) -> bool {
    Encoding::from_bits_truncate(slot.desc.ts_flags()).intersects(family)
}

const MASK: Notation = Notation::computed("Mask", 15, |slot, mask| {
    (0..16).contains(&mask).then_some(format!("{}:{mask:#x}", slot.declared_name()?))
})
.usual_if(|slot, mask| mask == 15 && slot.declared_name() != Some("dmask"));

/// Any number but 0 turns such a switch on.
const CLAMP: Notation = Notation::computed("Clamp", 1, |_, on| (on != 0).then(|| "clamp".into()))
    .offering_all()
    .optional(|_| 0);

const BOUND_CONTROL: Notation =
    Notation::computed("Bound control", 1, |_, on| (on != 0).then(|| "bound_ctrl:1".into()))
        .offering_all()
        .optional(|_| 0);

/// DPP8 has two values of its own for this switch, of which 234 turns it on.
const FETCH_INACTIVE: Notation = Notation::computed("Fetch inactive lanes", 1, |_, on| {
    matches!(on, 1 | 234).then(|| "fi:1".into())
})
.offering_all()
.optional(|_| 0);

const OUTPUT_MODIFIER: Notation =
    Notation::words("Output modifier", &["", "mul:2", "mul:4", "div:2"])
        .valid_if(|_, omod| (0..4).contains(&omod), "`mul:2`, `mul:4` and `div:2` are 1, 2 and 3")
        .optional(|_| 0);

const DIMENSION: Notation = Notation::computed("Dimension", 7, |_, dim| {
    const NAMES: [&str; 8] =
        ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
    Some(format!("dim:SQ_RSRC_IMG_{}", NAMES.get(usize::try_from(dim).ok()?)?))
})
.offering_all();

const EXPORT_TARGET: Notation = Notation::vocabulary("Export target", "export_target");

//! What llc does for this target while it loads a function.

pub(super) mod wait_counts;

use crate::model::{Environment, Function, Mnemonic, OperandKind, Reg};
use crate::syntax::Change;

/// The opcodes declare `$vcc`, so the text must too, but in a function for 32-lane waves llc turns
/// each implicit one into `$vcc_lo`. Tells whether there is any.
pub(super) fn narrow_wave32_condition(function: &mut Function) -> bool {
    let env = &function.env;
    let Some((wide, narrow)) = env.target.register("vcc").zip(env.target.register("vcc_lo")) else {
        return false;
    };
    let condition = if env.subtarget.has_feature("wavefrontsize32") { narrow } else { wide };
    let mut has_condition = false;
    for operand in function.operands.iter_mut() {
        if let OperandKind::Register(register) = &mut operand.kind
            && register.is_implicit()
            && register.reg == Reg::Physical(wide)
            && !function.instrs[operand.instr].name.starts_with("INLINEASM")
        {
            (register.reg, has_condition) = (Reg::Physical(condition), true);
        }
    }
    has_condition
}

/// Reads `id0_VALU_DEP_1_skip_NEXT_id1_NONE`, or wait counts such as `Vmcnt_0_Lgkmcnt_1`.
pub(crate) fn read_mnemonic(
    env: &Environment,
    opcode: &str,
    word: &str,
) -> Result<Mnemonic, String> {
    let since = Some(Change::SymbolicWaitCounts);
    if let Some(counters) = wait_counts::counters(env, opcode) {
        return Ok(Mnemonic { value: wait_counts::read(env, &counters, word)?, since });
    }
    match opcode {
        "" if word.starts_with(char::is_uppercase) => Ok(Mnemonic { value: 0, since }),
        "" | "S_DELAY_ALU" => {
            let value = alu_delay(word)
                .ok_or("expected a delay such as `.id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`")?;
            Ok(Mnemonic { value, since: None })
        }
        _ => Err(format!("`{opcode}` takes a number here, not a word")),
    }
}

fn alu_delay(word: &str) -> Option<i64> {
    let numbered = |text: &str, names: &[(&str, i64)]| {
        names.iter().find_map(|&(name, base)| match text.strip_prefix(name)? {
            "" if !name.ends_with('_') => Some(base),
            digits => Some(base + i64::from(digits.parse::<u8>().ok()?)),
        })
    };
    let delay = |text| {
        numbered(text, &[("NONE", 0), ("VALU_DEP_", 0), ("TRANS32_DEP_", 4), ("SALU_CYCLE_", 8)])
    };
    let rest = word.strip_prefix("id0_")?;
    let Some((first, rest)) = rest.split_once("_skip_") else { return delay(rest) };
    let (skip, second) = rest.split_once("_id1_")?;
    Some(
        delay(first)?
            | numbered(skip, &[("SAME", 0), ("NEXT", 1), ("SKIP_", 1)])? << 4
            | delay(second)? << 7,
    )
}

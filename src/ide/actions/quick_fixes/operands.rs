//! Fixes to an instruction's operands.

use super::Fix;
use crate::base::TextEdit;
use crate::ide::FunctionView;
use crate::ide::actions::{lines, register_syntax};
use crate::model::{GenericOpcode as Op, Instr, InstrId, OperandId, RegFlags};
use crate::syntax::Llt;
use crate::syntax::body::InstrSyntax;
use crate::tables::{InstrFlags, RegClass};

pub(super) fn add_implicit(view: FunctionView<'_>, instr: InstrId, missing: &[String]) -> Fix {
    let (spans, list) = (view.map.instrs[instr], missing.join(", "));
    let last = view.map.operands[view.function.instrs[instr].operand_ids.range()]
        .iter()
        .map(|operand| operand.whole.end)
        .max();
    let edit = match last.filter(|&end| end > spans.opcode.end) {
        Some(end) => TextEdit::insert(end, format!(", {list}")),
        None => {
            let has_trailer = !InstrSyntax::parse(view.text, spans.whole).trailers.is_empty();
            TextEdit::insert(
                spans.opcode.end,
                format!(" {list}{}", if has_trailer { "," } else { "" }),
            )
        }
    };
    Fix::safe(format!("Add `{list}`"), [edit])
}

pub(super) fn remove(view: FunctionView<'_>, operand: OperandId, is_sure: bool) -> Fix {
    let span = view.map.operands[operand].whole;
    let title = format!("Remove the operand `{}`", &view.text[span]);
    Fix::safe_if(is_sure, title, [lines::delete_item(view.text, span)])
}

pub(super) fn insert_zero(
    view: FunctionView<'_>,
    instr: Instr<'_>,
    index: usize,
    is_sure: bool,
) -> Option<Fix> {
    let span = |index| Some(view.map.operands[instr.operand_ids.get(index)?].whole);
    let edit = if index > instr.def_count() {
        TextEdit::insert(span(index - 1)?.end, ", 0")
    } else {
        TextEdit::insert(span(index)?.start, "0, ")
    };
    Some(Fix::safe_if(is_sure, format!("Insert `0` as operand {index}"), [edit]))
}

pub(super) fn add_memory(view: FunctionView<'_>, instr: Instr<'_>) -> Option<Fix> {
    let access = |verb: &str, ty: Llt, pointer: usize| {
        let space = instr.ty(pointer)?.address_space()?;
        Some(format!(
            "({verb} ({ty}){})",
            if space == 0 { String::new() } else { format!(", addrspace {space}") }
        ))
    };
    let byte = Llt::bits_of(8);
    let operands = match instr.generic {
        Op::G_LOAD => access("load", instr.ty(0)?, 1)?,
        Op::G_STORE => access("store", instr.ty(0)?, 1)?,
        Op::G_SEXTLOAD | Op::G_ZEXTLOAD => access("load", byte, 1)?,
        Op::G_MEMCPY | Op::G_MEMCPY_INLINE | Op::G_MEMMOVE => {
            format!("{}, {}", access("store", byte, 0)?, access("load", byte, 1)?)
        }
        Op::G_MEMSET | Op::G_BZERO => access("store", byte, 0)?,
        _ => return None,
    };
    let edit = TextEdit::insert(view.map.instrs[instr.id].whole.end, format!(" :: {operands}"));
    // Only the memory operand gives the size, alignment and volatility of the access.
    Some(Fix::guess(format!("Add `:: {operands}`"), [edit]))
}

pub(super) fn remove_flag(view: FunctionView<'_>, operand: OperandId, flag: &str) -> Option<Fix> {
    let spans = view.map.operands.get(operand.index())?;
    let edit = lines::delete_flag(view.text, spans.whole, flag)?;
    let title = format!("Remove `{flag}` from `{}`", &view.text[spans.token]);
    Some(Fix::safe_if(flag != "undef", title, [edit]))
}

/// Gives the instruction the register numbered `fresh`, of `class`, copied from or to the old one.
pub(super) fn insert_copy(
    view: FunctionView<'_>,
    operand: OperandId,
    class: RegClass,
    fresh: u32,
) -> Option<Fix> {
    let (function, text) = (view.function, view.text);
    let (instr, register) = (function.owner(operand), function.operands[operand].reg()?);
    let old_class = function.vregs[register.vreg()?].class();
    let is_def_with_no_room =
        register.is_def() && (instr.is(InstrFlags::TERMINATOR) || register.sub.is_some());
    if instr.is_bundled() || is_def_with_no_room || register.has(RegFlags::UNDEF | RegFlags::DEAD) {
        return None;
    }
    let written = register_syntax(view, operand)?;
    // A `(tied-def N)` stays with the instruction.
    let old = written.name.span.to(match written.tied_def {
        Some(_) => written.class.unwrap_or(written.name_and_sub_register()),
        None => written.whole,
    });
    let (new, class_name) = (format!("%{fresh}"), function.env.target.class_name(class));
    let edits = if register.is_def() {
        let copy = lines::insert_after(
            text,
            view.map.instrs[instr.id].whole,
            &format!("{} = COPY {new}", &text[old]),
        );
        [TextEdit::replace(old, format!("{new}:{class_name}")), copy]
    } else {
        let first_terminator = function
            .instrs_in(instr.block)
            .find(|each| each.is(InstrFlags::TERMINATOR) && each.id < instr.id);
        let before = view.map.instrs[first_terminator.unwrap_or(instr).id].whole;
        [
            lines::insert_before(
                text,
                before,
                &format!("{new}:{class_name} = COPY {}", &text[old]),
            ),
            TextEdit::replace(old, new),
        ]
    };
    // Between classes that share no register, the copy may be one that the target cannot make.
    let shares_registers =
        old_class.is_some_and(|old| function.env.target.common_subclass(old, class).is_some());
    // Outside SSA form, tied operands must stay the same register.
    let may_untie =
        !function.properties.is_ssa && instr.registers().any(|it| it.1.tied_def.is_some());
    let is_safe = shares_registers && register.sub.is_none() && !may_untie;
    let title = format!("Copy `{}` through a `{class_name}`", &text[written.name.span]);
    Some(Fix::safe_if(is_safe, title, edits))
}

//! The layout of inline asm (`verifyInlineAsm`): its text, its effects, groups of operands that
//! each start with a flag, perhaps metadata, and then only implicit registers.

use super::{Context, Verdict, codes};
use crate::base::{Severity, counted};
use crate::model::inline_asm::{GroupFlag, groups};
use crate::model::read::codes::INLINE_ASM_CLASS;
use crate::model::{Fault, GenericOpcode as Op, Instr, OperandKind, Reg, Remedy};
use crate::syntax::Change;

pub(super) fn check(ctx: &Context<'_>, instr: Instr<'_>) -> Verdict {
    let malformed = |index, message: &str| {
        Err(Fault::new(codes::MALFORMED_INLINE_ASM, instr.place(index), message).into())
    };
    let function = ctx.function;
    let count = instr.operands().len();
    if !matches!(instr.kind(0), Some(OperandKind::ExternalSymbol(_))) {
        return malformed(0, "inline asm starts with its text, as in `&\"nop\"`");
    }
    let most_effects =
        if function.env.some_release_has(Change::InlineAsmUnwindBit) { 127 } else { 63 };
    if !instr.imm(1).is_some_and(|effects| (0..=most_effects).contains(&effects)) {
        return malformed(
            1,
            &format!("the text must be followed by its effects, a number from 0 to {most_effects}"),
        );
    }
    let mut end = 2;
    for (index, flag) in groups(instr) {
        end = index + 1 + flag.operand_count();
        if end > count {
            let wanted = counted(flag.operand_count(), "operand");
            return malformed(
                index,
                &format!("this flag announces {wanted}, but {} follow", count - index - 1),
            );
        }
    }
    end += usize::from(matches!(instr.kind(end), Some(OperandKind::Metadata(_))));
    if let Some(index) = (end..count).find(|&index| !instr.operands()[index].is_implicit()) {
        return malformed(index, "this is in no flag's group, so it must be an implicit register");
    }
    let is_known =
        function.blocks[instr.block].edges_are_known && instr.generic == Op::INLINEASM_BR;
    for (index, to) in (2..count).filter_map(|index| Some((index, instr.block_operand(index)?))) {
        if is_known && !ctx.cfg.has_edge(instr.block, to) {
            let message =
                format!("`{}` is not among the block's successors", function.block_name(to));
            let fault = Fault::new(codes::SUCCESSORS, instr.place(index), message);
            return Err(fault.fix(Remedy::AddSuccessor { from: instr.block, to }).into());
        }
    }
    if let Some((index, _)) = groups(instr).find(|(_, flag)| flag.kind().is_empty()) {
        let message = "this flag names no kind of group, so llc can crash when it prints it";
        let fault = Fault::new(codes::MALFORMED_INLINE_ASM, instr.place(index), message);
        return Err(fault.with_severity(Severity::Warning).into());
    }
    groups(instr).try_for_each(|(index, flag)| check_class(instr, index, flag))
}

/// llc does not check this, but constrains the register by the flag.
fn check_class(instr: Instr<'_>, index: usize, flag: GroupFlag) -> Verdict {
    let function = instr.function;
    let target = function.env.target;
    let is_exact =
        function.env.knows_target() && function.env.version() == function.env.llvm.version();
    let Some((id, register)) = flag
        .class_id()
        .zip(instr.reg(index + 1))
        .filter(|(_, register)| is_exact && register.sub.is_none())
    else {
        return Ok(());
    };
    let class = target.class_by_id(id);
    let can_hold = class.is_some_and(|class| match register.reg {
        // A pass may replace the allocator's choice by a register that it never chooses, such as `$st0`.
        Reg::Physical(physical) => {
            target.contains(class, physical) || !target.is_allocatable(physical)
        }
        Reg::Virtual(vreg) => function.vregs[vreg]
            .class()
            .is_none_or(|own| target.common_subclass(class, own).is_some()),
        Reg::None | Reg::Unknown => true,
    });
    if can_hold {
        return Ok(());
    }
    let meaning = class
        .map_or("no class".into(), |class| format!("the class `{}`", target.class_name(class)));
    let message = format!(
        "in LLVM {} this flag names {meaning}, which cannot hold `{}`",
        function.env.version(),
        function.reg_name(register.reg)
    );
    Err(Fault::new(INLINE_ASM_CLASS, instr.place(index), message).into())
}

//! Copies that llc loads but cannot lower.

pub(super) mod pipeline;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use self::pipeline::Reached;
use super::Context;
use crate::analysis::copies::{
    self, CopyRules, PhysicalCopy, Refusal, explain, machine, virtual_move,
};
use crate::base::{Severity, declare_codes};
use crate::model::read::codes::VIRTUAL_REGISTER_AS_PHYSICAL;
use crate::model::{Fault, Function, GenericOpcode, Instr, InstrId, Place, RegFlags};

declare_codes! {
    IMPOSSIBLE_COPY: Warning = "impossible-copy";
}

pub(super) fn check(ctx: &mut Context<'_>) {
    let (function, rules, faults) = (ctx.function, &ctx.inputs.analysis.copies, &mut ctx.faults);
    if !function.env.knows_subtarget() {
        return;
    }
    let copies = function
        .all_instrs()
        .filter(|instr| instr.generic == GenericOpcode::COPY && is_real_move(*instr));
    if rules.keeps_virtual_registers() {
        check_classes(rules, copies, faults);
    } else {
        if let Some(reached) = &ctx.inputs.facts.needs_allocation {
            check_allocation(function, reached, copies.clone(), faults);
        }
        check_physical(function, rules, copies, faults);
    }
}

/// Whether lowering would ask the target for a move, rather than drop the copy or keep a `KILL`.
fn is_real_move(copy: Instr<'_>) -> bool {
    let (Some(dest), Some(source)) = (copy.reg(0), copy.reg(1)) else { return false };
    copy.is_resolved()
        && !copy.is_inside_bundle()
        && dest.is_def()
        && !dest.has(RegFlags::DEAD)
        && !source.has(RegFlags::UNDEF | RegFlags::DEF | RegFlags::IMPLICIT)
        && dest.reg != source.reg
}

/// The cause is one, so only the function's first virtual copy is reported.
fn check_allocation<'f>(
    function: &'f Function,
    reached: &Reached,
    copies: impl Iterator<Item = Instr<'f>>,
    faults: &mut Vec<Fault>,
) {
    // `noVRegs: true` has an error of its own.
    let mut registers = copies.flat_map(|copy| copy.registers().take(2));
    let Some((operand, vreg)) = registers.find_map(|(id, each)| Some((id, each.vreg()?))) else {
        return;
    };
    let message = format!(
        "`{}` would be converted to an MCRegister: the RUN line reaches `{}`, which needs \
         physical registers, without allocating them",
        function.vreg_name(vreg),
        reached.pass
    );
    let fault = Fault::new(VIRTUAL_REGISTER_AS_PHYSICAL, operand, message)
        .with_severity(Severity::Warning)
        .see(Place::RunOption(reached.option), "no register allocator runs before that pass");
    faults.push(fault);
}

fn check_classes<'f>(
    rules: &CopyRules,
    copies: impl Iterator<Item = Instr<'f>>,
    faults: &mut Vec<Fault>,
) {
    for copy in copies {
        let class = |index| copy.function.vregs[copy.vreg(index)?].certain_class();
        if class(0).zip(class(1)).is_some_and(|(dest, source)| dest != source) {
            report_if_impossible(copy, virtual_move(copy, rules).err(), faults);
        }
    }
}

fn check_physical<'f>(
    function: &'f Function,
    rules: &CopyRules,
    copies: impl Iterator<Item = Instr<'f>>,
    faults: &mut Vec<Fault>,
) {
    let target = function.env.target;
    let (mut lazy_machine, mut judged) = (None, None);
    // Expanding looks names up, so it is done once for each pair of classes that works.
    let mut fine = SmallVec::<[_; 16]>::new();
    for copy in copies {
        let physical = |index| copy.reg(index)?.physical();
        let (Some(dest), Some(source)) = (physical(0), physical(1)) else { continue };
        let classes = (target.minimal_class(dest), target.minimal_class(source));
        if classes.0 == classes.1 || fine.contains(&classes) {
            continue;
        }
        if !function.properties.no_vregs
            && rules.mended_destinations.contains(&target.register_name(dest))
        {
            continue;
        }
        // The target's verifier rules may have rejected it already.
        let judged = judged.get_or_insert_with(|| instrs_with_errors(function, faults));
        if judged.contains(&copy.id) {
            continue;
        }
        let request = PhysicalCopy {
            dest,
            source,
            kills_source: false,
            source_is_renamable: false,
            implicit: &[],
        };
        match copies::expand(
            lazy_machine.get_or_insert_with(|| machine(function, rules)),
            request,
            None,
        ) {
            Err(refusal @ Refusal::Impossible(_)) => {
                report_if_impossible(copy, Some(refusal), faults)
            }
            _ => fine.push(classes),
        }
    }
}

fn instrs_with_errors(function: &Function, faults: &[Fault]) -> FxHashSet<InstrId> {
    let errors = faults.iter().filter(|fault| fault.severity == Severity::Error);
    let instr = |fault: &Fault| match fault.place {
        Place::Opcode(instr) => Some(instr),
        Place::Operand(operand) => Some(function.owner(operand).id),
        _ => None,
    };
    errors.filter_map(instr).collect()
}

fn report_if_impossible(copy: Instr<'_>, refusal: Option<Refusal>, faults: &mut Vec<Fault>) {
    if let Some(refusal @ Refusal::Impossible(_)) = refusal {
        faults.push(Fault::new(IMPOSSIBLE_COPY, Place::Opcode(copy.id), explain(copy, refusal)));
    }
}

//! What llc's machine verifier rejects, and what it lets through.
//!
//! [`check`] visits a function as the verifier does: its blocks, their instructions, and those
//! instructions' operands, then what needs the whole function. Each module opens with the rules it
//! enforces and names their counterpart in LLVM. A check never reports on an instruction that is
//! not resolved, nor on a register whose class or type is in doubt.

pub(crate) mod banks;
mod block_runs;
mod blocks;
mod branches;
mod call_frames;
pub(crate) mod check_lines;
mod codes;
mod convergence;
mod copies;
mod copy_operands;
mod debug_numbers;
mod encodings;
mod environment_facts;
pub(crate) mod file;
mod generic;
mod inline_asm;
mod liveness;
mod operands;
mod phis;
mod pseudos;
mod redefinitions;
mod registers;
pub(crate) mod run_line;
mod selection;
pub(crate) mod single_value_phis;
mod target;
pub(crate) mod verdict;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

pub(crate) use self::environment_facts::EnvironmentFacts;
pub(crate) use self::target::{
    CONSTANT_BUS, IMMEDIATE_OUT_OF_RANGE, REGISTER_ALIGNMENT, TARGET_RULE, TargetChecks, Verifier,
};
use crate::analysis::reserved::Reservations;
use crate::analysis::{Cfg, Graph, TargetAnalysis};
use crate::base::Code;
use crate::model::{BlockId, Fault, Function, Instr, Reg};
use crate::tables::{PhysReg, RegClass, Reserved};

/// Whether a code rests on the descriptions of opcodes, registers and classes, which change between versions.
pub(crate) fn rests_on_tables(code: &'static Code) -> bool {
    let own = [
        codes::OPERAND_COUNT,
        codes::OPERAND_KIND,
        codes::WRONG_REGISTER_CLASS,
        codes::INVALID_SUB_REGISTER,
        codes::COPY_MISMATCH,
        codes::BANK_TOO_SMALL,
        codes::UNDEFINED_PHYSICAL_REGISTER,
        banks::WRONG_BANK,
        copies::IMPOSSIBLE_COPY,
        encodings::INVALID_ENCODING,
    ];
    own.contains(&code) || target::RESTING_ON_TABLES.contains(&code)
}

/// What the checks read besides the function.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'f> {
    pub analysis: &'f TargetAnalysis,
    pub checks: &'f TargetChecks,
    pub facts: &'f EnvironmentFacts,
}

pub(crate) fn check(function: &Function, inputs: Inputs<'_>, graph: &dyn Graph) -> Vec<Fault> {
    let mut ctx = Context::new(function, inputs, graph);
    // llc does not verify a function that instruction selection gave up on.
    if !function.properties.failed_isel {
        let in_blocks =
            block_runs::check_beside(function, inputs, ctx.cfg, || check_flow(&mut ctx));
        ctx.faults.splice(..0, in_blocks);
        ctx.reported.clear();
        // These pass over what has a fault already.
        liveness::check_lanes(&mut ctx);
        call_frames::check(&mut ctx);
        convergence::check(&mut ctx);
        debug_numbers::check(&mut ctx);
    }
    copies::check(&mut ctx);
    ctx.faults.extend(selection::check(function, inputs.checks));
    ctx.faults
}

fn check_flow(ctx: &mut Context<'_>) {
    phis::check(ctx);
    redefinitions::check(ctx.function, &mut ctx.faults);
    liveness::check(ctx);
}

fn check_block(ctx: &mut Context<'_>, block: BlockId) {
    blocks::check(ctx, block);
    let resolved = ctx.function.instrs_in(block).filter(|instr| instr.is_resolved());
    resolved.for_each(|instr| check_instr(ctx, instr));
}

/// Once an instruction has a fault, its later checks would only restate it.
fn check_instr(ctx: &mut Context<'_>, instr: Instr<'_>) {
    let Some(desc) = instr.desc() else { return };
    if let Err(fault) = operands::check_shape(instr, desc) {
        return ctx.faults.push(*fault);
    }
    if !registers::check(ctx, instr, desc) {
        return;
    }
    let result = operands::check_traits(instr).and_then(|()| match instr.opcode {
        Some(opcode) if opcode.index() >= ctx.function.env.generic_opcodes => Ok(()),
        _ if instr.is_generic() => generic::check(ctx, instr, desc),
        _ if instr.is_inline_asm() => inline_asm::check(ctx, instr),
        _ => pseudos::check(instr),
    });
    let result = result
        .and_then(|()| ctx.verifier.map_or(Ok(()), |it| it.check(instr)))
        .and_then(|()| encodings::check(instr, &ctx.inputs.analysis.operands));
    if let Err(fault) = result {
        ctx.faults.push(*fault);
    }
}

/// The first fault of an instruction. It is boxed to keep the usual, empty result small.
pub(crate) type Verdict = Result<(), Box<Fault>>;

struct Context<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    graph: &'f dyn Graph,
    inputs: Inputs<'f>,
    verifier: Option<&'f dyn Verifier>,
    reservations: OnceCell<Reservations>,
    has_phi: OnceCell<bool>,
    faults: Vec<Fault>,
    reported: FxHashMap<(&'static str, Reg), usize>,
}

impl<'f> Context<'f> {
    fn new(function: &'f Function, inputs: Inputs<'f>, graph: &'f dyn Graph) -> Context<'f> {
        Context {
            function,
            cfg: graph.cfg(),
            graph,
            inputs,
            verifier: inputs.facts.verifier.as_deref(),
            reservations: OnceCell::new(),
            has_phi: OnceCell::new(),
            faults: Vec::new(),
            reported: FxHashMap::default(),
        }
    }

    fn has_phi(&self) -> bool {
        let starts_with_phi =
            |block| self.function.instrs_in(block).next().is_some_and(Instr::is_phi);
        *self.has_phi.get_or_init(|| self.function.blocks.indices().any(starts_with_phi))
    }

    /// `getRegClass`: the class that explicit operand `index` must be in.
    fn operand_class(&self, instr: Instr<'_>, index: usize) -> Option<RegClass> {
        let class = instr.function.env.subtarget.operand_class(instr.opcode?, index)?;
        self.verifier.map_or(Some(class), |it| it.adjust_class(instr, index, class))
    }

    fn reserved(&self, register: PhysReg) -> Reserved {
        let find = || Reservations::new(self.function, &self.inputs.analysis.registers);
        self.reservations.get_or_init(find).get(self.function, register)
    }

    /// Reports a fault that every mention of `subject` would repeat. The later ones become related
    /// places of the first. `topic` tells such faults apart.
    #[cold]
    fn report_once(&mut self, topic: &'static str, subject: Reg, fault: Fault) {
        match self.reported.get(&(topic, subject)) {
            Some(&first) => self.faults[first].add_related(fault.place, "also here"),
            None => {
                self.reported.insert((topic, subject), self.faults.len());
                self.faults.push(fault);
            }
        }
    }
}

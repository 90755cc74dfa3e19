//! What llc's machine verifier rejects, and what it lets through.
//!
//! [`check`] visits a function as the verifier does: its blocks, their instructions, and those
//! instructions' operands, then what needs the whole function. Each module opens with the rules it
//! enforces and names their counterpart in LLVM. A check never reports on an instruction that is
//! not sound, nor on a register whose class or type is in doubt.

pub(crate) mod banks;
mod blocks;
mod branches;
mod call_frames;
mod codes;
mod convergence;
mod copies;
mod copy_operands;
mod debug_numbers;
mod exits;
mod generic;
mod inline_asm;
mod liveness;
mod operands;
mod phis;
mod pseudos;
mod redefinitions;
mod registers;
pub(crate) mod run_line;
pub(crate) mod single_value_phis;
pub(crate) mod spirv_types;
pub(crate) mod targets;

use rustc_hash::FxHashMap;

use self::targets::TargetRules;
use crate::analysis::Cfg;
use crate::base::Code;
use crate::model::{Fault, Function, Instr, Reg};
use crate::tables::{PhysReg, Reserved};

/// Whether a code rests on opcodes' descriptions, which change between versions.
pub(crate) fn rests_on_tables(code: &'static Code) -> bool {
    let own = [codes::OPERAND_COUNT, codes::OPERAND_KIND, codes::WRONG_REGISTER_CLASS];
    own.contains(&code) || targets::RESTING_ON_TABLES.contains(&code)
}

/// Whether this function keeps `register` from the allocator.
pub(crate) fn reserved(function: &Function, register: PhysReg) -> Reserved {
    TargetRules::new(function).reserved(function, register)
}

pub(crate) fn check(function: &Function, cfg: &Cfg) -> Vec<Fault> {
    let starts_with_phi = |block| function.instrs_in(block).next().is_some_and(Instr::is_phi);
    let mut ctx = Context {
        function,
        cfg,
        rules: TargetRules::new(function),
        generic_opcodes: function.env.llvm.generic().opcodes().len(),
        has_phi: function.blocks.indices().any(starts_with_phi),
        faults: Vec::new(),
        reported: FxHashMap::default(),
    };
    // llc does not verify a function that instruction selection gave up on.
    if !function.properties.failed_isel {
        for block in function.blocks.indices() {
            blocks::check(&mut ctx, block);
            function
                .instrs_in(block)
                .filter(|instr| instr.is_resolved())
                .for_each(|instr| check_instr(&mut ctx, instr));
        }
        phis::check(&mut ctx);
        redefinitions::check(function, &mut ctx.faults);
        liveness::check(&mut ctx);
        call_frames::check(&mut ctx);
        convergence::check(&mut ctx);
        debug_numbers::check(&mut ctx);
    }
    copies::check(function, &mut ctx.faults);
    ctx.faults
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
        Some(opcode) if opcode.index() >= ctx.generic_opcodes => Ok(()),
        _ if instr.is_generic() => generic::check(ctx, instr, desc),
        _ if instr.is_inline_asm() => inline_asm::check(ctx, instr),
        _ => pseudos::check(instr),
    });
    if let Err(fault) = result.and_then(|()| ctx.rules.check_instr(instr)) {
        ctx.faults.push(*fault);
    }
}

/// The first fault of an instruction. It is boxed to keep the usual, empty result small.
type Verdict = Result<(), Box<Fault>>;

struct Context<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    rules: TargetRules,
    /// The opcodes below this number are those that every target has.
    generic_opcodes: usize,
    has_phi: bool,
    faults: Vec<Fault>,
    reported: FxHashMap<(&'static str, Reg), usize>,
}

impl Context<'_> {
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

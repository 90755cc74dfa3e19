//! What each target turns a `COPY` into: LLVM's `copyPhysReg`, as plain data in and out.
//!
//! An expansion is exactly that of the release and subtarget, or there is none. A release that is
//! not bundled gets the moves of the nearest one, where its tables have them. Copies that are
//! undefined or from a register to itself never get this far.

mod instruction;
mod request;
mod rest_of_block;

pub(crate) use instruction::{Flags, Instruction, Operand, def, imm, read, undef};
pub(crate) use request::{Machine, PhysicalCopy, PlainMove, Request};
pub(crate) use rest_of_block::RestOfBlock;

use crate::model::{Function, Instr, Reg};
use crate::syntax::Release;
use crate::tables::{Llvm, Opcode, PhysReg, RegClass, Subtarget};

/// How a target lowers copies.
pub(crate) struct CopyRules {
    /// Emits the moves to the first register from the second.
    pub expand: Option<Expand>,
    /// It does not leave a `KILL` for a copy that is dead or has nothing to move, and it hands on
    /// implicit operands unchanged.
    pub expands_every_copy: bool,
    /// Whether an expansion can depend on the instructions around the copy.
    pub needs_rest_of_block: fn(&Subtarget) -> bool,
    /// Whether it does something of its own with this copy, even if that would be a `KILL` or be
    /// erased (`expandPostRAPseudo`).
    pub overrides: fn(Instr<'_>) -> bool,
    /// Until registers are allocated, a pass can still mend a copy to one of these.
    pub mended_destinations: &'static [&'static str],
    /// For a target that never allocates registers.
    pub virtual_copies: Option<VirtualCopies>,
}

type Expand = fn(&mut Request<'_>, PhysReg, PhysReg) -> Result<(), Refusal>;

pub(crate) enum VirtualCopies {
    /// There is no move: the source takes the place of the destination.
    Merged,
    Moved {
        /// The move to the first class from the second.
        opcode: fn(&Subtarget, Release, RegClass, RegClass) -> Result<Opcode, Refusal>,
        /// One of its few physical registers is copied as a member of its minimal class.
        moves_physical: bool,
    },
}

impl CopyRules {
    pub const DEFAULT: CopyRules = CopyRules {
        expand: None,
        expands_every_copy: false,
        needs_rest_of_block: |_| false,
        overrides: |_| false,
        mended_destinations: &[],
        virtual_copies: None,
    };

    pub fn keeps_virtual_registers(&self) -> bool {
        self.virtual_copies.is_some()
    }
}

/// Why a copy has no expansion, in a clause that can follow a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// llc has none either: it stops, crashes or emits a wrong instruction.
    Impossible(&'static str),
    /// llc may cope, but we cannot tell how.
    Unknown(&'static str),
}

pub(crate) const NO_INSTRUCTION: Refusal =
    Refusal::Impossible("no instruction moves between such registers");
pub(crate) const DIFFERENT_WIDTHS: Refusal = Refusal::Impossible("their widths differ");

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expansion {
    pub moves: Vec<Instruction>,
    /// The operands that must lose their `killed`, because a move now reads the register: each as
    /// an index into [`RestOfBlock::before`] and one into that instruction's operands.
    pub revived: Vec<(usize, usize)>,
}

pub(crate) fn expand(
    machine: &Machine<'_>,
    copy: PhysicalCopy<'_>,
    rest_of_block: Option<&RestOfBlock<'_>>,
) -> Result<Expansion, Refusal> {
    let expand =
        machine.rules.expand.ok_or(Refusal::Unknown("this target's moves are not known"))?;
    let mut request = Request::new(machine, copy, rest_of_block);
    match expand(&mut request, copy.dest, copy.source) {
        Ok(()) => request.finish(),
        // Another release may well have such a move.
        Err(Refusal::Impossible(_)) if !machine.is_bundled_release => {
            Err(Refusal::Unknown("the nearest release that is known has no such move"))
        }
        Err(refusal) => Err(refusal),
    }
}

/// The move for a copy on a target that keeps virtual registers.
pub(crate) fn virtual_move(copy: Instr<'_>, rules: &CopyRules) -> Result<Opcode, Refusal> {
    let Some(VirtualCopies::Moved { opcode, moves_physical }) = rules.virtual_copies else {
        return Err(Refusal::Unknown("this target has no move between virtual registers"));
    };
    let env = &copy.function.env;
    let class = |index| match copy.reg(index)?.reg {
        Reg::Virtual(vreg) => copy.function.vregs[vreg].class(),
        Reg::Physical(register) => env.target.minimal_class(register).filter(|_| moves_physical),
        Reg::None | Reg::Unknown => None,
    };
    let (dest, source) =
        class(0).zip(class(1)).ok_or(Refusal::Unknown("both need a register class"))?;
    opcode(&env.subtarget, env.chosen_release(), dest, source)
}

/// What the expansion of the function's physical copies depends on.
pub(crate) fn machine<'f>(function: &'f Function, rules: &'f CopyRules) -> Machine<'f> {
    let (env, ir) = (&function.env, function.ir.as_deref());
    let tuned = |cpu| Subtarget::new(env.target, &env.choice.triple, cpu, &env.choice.features);
    Machine {
        rules,
        subtarget: env.subtarget,
        tuning: ir.and_then(|ir| ir.attribute("tune-cpu")).map_or(env.subtarget, tuned),
        knows_features: env.knows_subtarget(),
        release: env.chosen_release(),
        is_bundled_release: Llvm::bundled().iter().any(|llvm| llvm.version() == env.version()),
        keywords: ir.map_or(&[], |ir| &ir.keywords),
        attributes: ir.map_or(&[], |ir| &ir.attributes),
        llc_options: env.llc_options(),
        function_info: function
            .target_info
            .iter()
            .map(|&(key, value)| (&function[key], &function[value]))
            .collect(),
    }
}

pub(crate) fn explain(copy: Instr<'_>, refusal: Refusal) -> String {
    let function = copy.function;
    let describe = |index| {
        let name = function.reg_name(copy.reg(index).map_or(Reg::None, |register| register.reg));
        match copy.vreg(index).and_then(|vreg| function.vregs[vreg].class()) {
            Some(class) => format!("`{name}:{}`", function.env.target.class_name(class)),
            None => format!("`{name}`"),
        }
    };
    let (dest, source) = (describe(0), describe(1));
    match refusal {
        Refusal::Impossible(why) => {
            format!("llc cannot lower a copy from {source} to {dest}: {why}")
        }
        Refusal::Unknown(why) => format!("the copy from {source} to {dest} is not lowered: {why}"),
    }
}

//! The walk that all targets share, and the reasons that their rules give.

use index_vec::{IndexVec, index_vec};

use crate::analysis::uniformity::Uniformity;
use crate::analysis::{Basis, Cfg, Fact, Uses};
use crate::model::{
    Constraint, Environment, Function, GenericOpcode as Op, Instr, InstrId, Reg, VReg,
};
use crate::syntax::Llt;
use crate::tables::Bank;

/// The banks that the registers written `_` are likely to get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Predictions(IndexVec<VReg, Option<Choice>>);

/// A bank, by its name in MIR, and why it is picked.
pub(crate) type Choice = (&'static str, Why);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Why {
    /// It takes the bank of this operand.
    Like(Reg),
    /// This operand's bank rules the others out.
    Operand(Reg),
    /// This instruction wants a floating-point register.
    User(InstrId),
    /// The end of a sentence that starts with the defining opcode.
    Opcode(&'static str),
    /// The end of a sentence that starts with the type.
    Type(&'static str),
    Plain(&'static str),
}

// Each result of an instruction may look at all its operands and users. These keep that linear.
const MOST_RESULTS: usize = 256;
const MOST_USERS: usize = 256;

/// How a target picks banks.
pub(crate) struct BankRules {
    /// The bank for the result at this operand index, which has this type.
    pub choose: fn(&Selector<'_>, Instr<'_>, usize, Llt) -> Option<Choice>,
    pub by_uniformity: Option<ByUniformity>,
}

/// A pass of the target's own that goes by uniformity, and may run in place of `regbankselect`.
pub(crate) struct ByUniformity {
    pub is_asked_for: fn(&Environment) -> bool,
    /// The last argument says whether the register is divergent.
    pub choose: fn(Instr<'_>, VReg, Llt, &Uses, bool) -> Choice,
}

impl Predictions {
    /// As `regbankselect` would choose.
    pub fn new(function: &Function, cfg: &Cfg, uses: &Uses, rules: &BankRules) -> Predictions {
        let choices = index_vec![None; function.vregs.len()];
        let mut selector = Selector { function, uses, choices };
        let unreachable = function.blocks.indices().filter(|&block| !cfg.is_reachable(block));
        let blocks = cfg.reverse_postorder.iter().copied().chain(unreachable);
        for instr in blocks.flat_map(|block| function.instrs_in(block)) {
            for (index, vreg, ty) in unassigned_results(instr) {
                selector.choices[vreg] = match instr.generic {
                    Op::G_ASSERT_SEXT | Op::G_ASSERT_ZEXT | Op::G_ASSERT_ALIGN => {
                        selector.like(instr, 1)
                    }
                    _ => (rules.choose)(&selector, instr, index, ty),
                };
            }
        }
        Predictions(selector.choices)
    }

    pub fn by_uniformity(
        function: &Function,
        uses: &Uses,
        uniformity: &Uniformity,
        pass: &ByUniformity,
    ) -> Predictions {
        let mut choices = index_vec![None; function.vregs.len()];
        for instr in function.all_instrs() {
            for (_, vreg, ty) in unassigned_results(instr) {
                let is_divergent = uniformity.is_divergent(vreg);
                choices[vreg] = Some((pass.choose)(instr, vreg, ty, uses, is_divergent));
            }
        }
        Predictions(choices)
    }

    pub fn bank(&self, function: &Function, vreg: VReg) -> Option<Bank> {
        function.env.target.bank(self.0[vreg]?.0)
    }

    pub fn fact(&self, function: &Function, vreg: VReg) -> Option<Fact> {
        let (target, register) = (function.env.target, &function.vregs[vreg]);
        let bank = self.bank(function, vreg)?;
        let reason = match self.0[vreg]?.1 {
            Why::Like(reg) => format!("it takes the bank of `{}`", function.reg_name(reg)),
            Why::Operand(reg) => {
                let predicted = match reg {
                    Reg::Virtual(operand) => self.bank(function, operand),
                    _ => None,
                };
                let bank = target.bank_name(super::of_register(function, reg).or(predicted)?);
                format!("its operand `{}` is in `{bank}`", function.reg_name(reg))
            }
            Why::User(user) => {
                format!("`{}` uses it as a floating-point value", function.instr(user).name)
            }
            Why::Opcode(rest) => format!("`{}` {rest}", function.owner(register.first_def?).name),
            Why::Type(rest) => format!("`{}` {rest}", register.ty?),
            Why::Plain(sentence) => sentence.into(),
        };
        Some(Fact { value: target.bank_name(bank).into(), basis: Basis::Guessed, reason })
    }
}

/// Outside SSA form, a register's first definition decides.
fn unassigned_results(instr: Instr<'_>) -> impl Iterator<Item = (usize, VReg, Llt)> {
    let count = if instr.opcode.is_some() { instr.def_count() } else { 0 };
    (0..count.min(MOST_RESULTS)).filter_map(move |index| {
        let vreg = instr.vreg(index)?;
        let register = &instr.function.vregs[vreg];
        let is_open = register.constraint == Constraint::Generic && !register.has_conflict;
        let is_first = register.first_def == instr.operand_ids.get(index);
        (is_open && is_first).then_some((index, vreg, register.ty?))
    })
}

/// The choices so far.
pub(crate) struct Selector<'f> {
    pub function: &'f Function,
    uses: &'f Uses,
    choices: IndexVec<VReg, Option<Choice>>,
}

impl<'f> Selector<'f> {
    /// The bank that operand `index` has by now.
    pub fn bank(&self, instr: Instr<'_>, index: usize) -> Option<&'static str> {
        let operand = instr.reg(index)?;
        match super::of_register(self.function, operand.reg) {
            Some(bank) => Some(self.function.env.target.bank_name(bank)),
            None => Some(self.choices[operand.vreg()?]?.0),
        }
    }

    pub fn like(&self, instr: Instr<'_>, index: usize) -> Option<Choice> {
        Some((self.bank(instr, index)?, Why::Like(instr.reg(index)?.reg)))
    }

    /// The bank of the first operand that has one by now.
    pub fn like_first(&self, instr: Instr<'_>) -> Option<Choice> {
        (1..instr.operands().len()).find_map(|index| self.like(instr, index))
    }

    /// The instruction that defines operand `index`.
    pub fn def(&self, instr: Instr<'_>, index: usize) -> Option<Instr<'f>> {
        self.function.only_def(instr.vreg(index)?)
    }

    /// The first instructions that read the first result, debug instructions aside.
    pub fn users(&self, instr: Instr<'_>) -> impl Iterator<Item = Instr<'f>> + use<'f> {
        let (function, uses) = (self.function, self.uses);
        let operands = instr.vreg(0).into_iter().flat_map(move |vreg| &uses.uses[vreg]);
        operands
            .take(MOST_USERS)
            .map(|&operand| function.owner(operand))
            .filter(|user| !user.is_debug())
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.function.env.subtarget.has_feature(name)
    }
}

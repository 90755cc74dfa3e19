//! Whether a value is a floating-point one. Its type does not say, so most targets look at
//! the instructions next to it.

use std::cell::Cell;

use super::predict::{Choice, Selector, Why};
use crate::model::{GenericOpcode as Op, Instr};

/// Whether the opcode's operands and result are all floating-point values, by the list that LLVM
/// consults when it picks banks.
#[rustfmt::skip]
pub(crate) fn is_float_opcode(opcode: Op) -> bool {
    matches!(
        opcode,
        Op::G_FABS | Op::G_FACOS | Op::G_FADD | Op::G_FASIN | Op::G_FATAN | Op::G_FATAN2
        | Op::G_FCANONICALIZE | Op::G_FCEIL | Op::G_FCONSTANT | Op::G_FCOPYSIGN | Op::G_FCOS
        | Op::G_FCOSH | Op::G_FDIV | Op::G_FEXP | Op::G_FEXP2 | Op::G_FFLOOR | Op::G_FLOG
        | Op::G_FLOG10 | Op::G_FLOG2 | Op::G_FMA | Op::G_FMAD | Op::G_FMAXIMUM | Op::G_FMAXIMUMNUM
        | Op::G_FMAXNUM | Op::G_FMAXNUM_IEEE | Op::G_FMINIMUM | Op::G_FMINIMUMNUM | Op::G_FMINNUM
        | Op::G_FMINNUM_IEEE | Op::G_FMUL | Op::G_FNEARBYINT | Op::G_FNEG | Op::G_FPEXT | Op::G_FPOW
        | Op::G_FPTRUNC | Op::G_FREM | Op::G_FRINT | Op::G_FSIN | Op::G_FSINH | Op::G_FSQRT
        | Op::G_FSUB | Op::G_FTAN | Op::G_FTANH | Op::G_INTRINSIC_ROUND | Op::G_INTRINSIC_ROUNDEVEN
        | Op::G_INTRINSIC_TRUNC
    )
}

/// Whether `name` is one of the words of `list`.
pub(crate) fn is_among(name: &str, list: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

pub(crate) const FLOAT_OPERATION: Why = Why::Opcode("gives a floating-point value");
pub(crate) const INTEGER_OPERATION: Why = Why::Opcode("gives an integer or a pointer");
pub(crate) const NO_FLOAT_USER: Why = Why::Plain("nothing next to it needs a floating-point value");
pub(crate) const VECTOR: Why = Why::Type("is a vector");

/// What a target takes for signs of a floating-point value.
pub(crate) struct Signs {
    /// A copy into this bank is one.
    pub bank: &'static str,
    pub looks_through_phis: bool,
    /// Beyond the floating-point opcodes and the conversions, which all targets know.
    pub reads: fn(Instr<'_>) -> bool,
    pub writes: fn(Instr<'_>) -> bool,
}

/// One question about an instruction's neighbours.
pub(crate) struct Search<'s, 'f> {
    selector: &'s Selector<'f>,
    signs: &'s Signs,
    /// Many values may lead to the same wide phi, so each question may look only so far.
    steps_left: Cell<u32>,
}

/// How many phis in a row LLVM looks through.
const PHI_DEPTH: u32 = 3;

impl<'s, 'f> Search<'s, 'f> {
    pub fn new(selector: &'s Selector<'f>, signs: &'s Signs) -> Self {
        Search { selector, signs, steps_left: Cell::new(128) }
    }

    /// The first user of the result that reads floating-point values.
    pub fn float_user(&self, instr: Instr<'_>) -> Option<Why> {
        let user = self.selector.users(instr).find(|&user| self.reads_floats(user, 0))?;
        Some(Why::User(user.id))
    }

    /// A select is done on floats if two of its inputs and its users are floats.
    pub fn float_select(&self, select: Instr<'_>) -> Option<Choice> {
        let is_float = |index| {
            self.selector.bank(select, index) == Some(self.signs.bank)
                || self.selector.def(select, index).is_some_and(|def| self.writes_floats(def, 0))
        };
        let why = match (is_float(2), is_float(3)) {
            (true, true) => Why::Plain("both its inputs are floating-point values"),
            (false, false) => return None,
            _ => self.float_user(select)?,
        };
        Some((self.signs.bank, why))
    }

    /// Whether `instr` is a phi that leads to a floating-point use.
    pub fn leads_to_floats(&self, instr: Instr<'_>, depth: u32) -> bool {
        let mut users = self.selector.users(instr).take_while(|_| self.step());
        instr.is_phi()
            && depth < PHI_DEPTH
            && users.any(|user| {
                self.reads_floats(user, depth + 1) || self.leads_to_floats(user, depth + 1)
            })
    }

    pub fn reads_floats(&self, instr: Instr<'_>, depth: u32) -> bool {
        matches!(instr.generic, Op::G_FPTOSI | Op::G_FPTOUI | Op::G_FCMP)
            || (self.signs.reads)(instr)
            || self.works_on_floats(instr, depth)
    }

    pub fn writes_floats(&self, instr: Instr<'_>, depth: u32) -> bool {
        matches!(instr.generic, Op::G_SITOFP | Op::G_UITOFP)
            || (self.signs.writes)(instr)
            || self.works_on_floats(instr, depth)
    }

    fn works_on_floats(&self, instr: Instr<'_>, depth: u32) -> bool {
        let is_phi = instr.is_phi() && self.signs.looks_through_phis;
        if !is_phi && instr.generic != Op::COPY {
            return is_float_opcode(instr.generic);
        }
        if let Some(bank) = self.selector.bank(instr, 0) {
            return bank == self.signs.bank;
        }
        let inputs = instr.phi_inputs().take_while(|_| self.step());
        let mut defs = inputs.filter_map(|(index, ..)| self.selector.def(instr, index));
        is_phi && depth < PHI_DEPTH && defs.any(|def| self.writes_floats(def, depth + 1))
    }

    fn step(&self) -> bool {
        self.steps_left.replace(self.steps_left.get().saturating_sub(1)) > 0
    }
}

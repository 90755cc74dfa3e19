//! An opcode as the other bundled releases have it, which explains a file that was written for one.

use super::{Environment, GenericOpcode as Op};
use crate::base::Sorting;
use crate::tables::{InstrDesc, Llvm, OperandInfo, Target};

/// The renamings that are certain. The rest are inferred from the tables.
const RENAMED: [(Op, Op); 2] = [
    (Op::G_CTLZ_ZERO_UNDEF, Op::G_CTLZ_ZERO_POISON),
    (Op::G_CTTZ_ZERO_UNDEF, Op::G_CTTZ_ZERO_POISON),
];

/// An opcode of another release.
#[derive(Clone, Copy)]
pub(crate) struct Namesake {
    pub version: u32,
    pub desc: InstrDesc,
    name: &'static str,
    target: Target,
}

impl Environment {
    /// The opcodes of this name in the other bundled releases, from the nearest release on.
    pub fn namesakes(&self, name: &str) -> Vec<Namesake> {
        let own = self.llvm.version();
        let namesake = |llvm: &Llvm| {
            let target = llvm.target_for_triple(&self.choice.triple)?;
            let opcode = target.opcode(name)?;
            let (desc, name) = (target.instr(opcode), target.opcode_name(opcode));
            Some(Namesake { version: llvm.version(), desc, name, target })
        };
        let others =
            Llvm::bundled().iter().filter(|llvm| llvm.version() != own && self.knows_target());
        let mut namesakes: Vec<_> = others.filter_map(namesake).collect();
        namesakes.order_by_key(|namesake| namesake.version.abs_diff(own));
        namesakes
    }
}

impl Namesake {
    /// Its name in the release that is read, where that is certain.
    pub fn known_name(self) -> Option<&'static str> {
        let mut pairs = RENAMED.into_iter().flat_map(|(old, new)| [(old, new), (new, old)]);
        pairs.find(|pair| pair.0.name() == self.name).map(|pair| pair.1.name())
    }

    /// Of the opcodes that `target` has and this one's release lacks, the one with the same operands
    /// and the most similar name.
    pub fn likely_name(self, target: Target) -> Option<&'static str> {
        const LEAST_SIMILARITY: f64 = 0.65;
        let is_alike = |other: InstrDesc| {
            other.def_count() == self.desc.def_count()
                && have_same_forms(other.operands(), self.desc.operands())
        };
        let candidates = target
            .opcodes()
            .filter(|&opcode| is_alike(target.instr(opcode)))
            .filter(|&opcode| self.target.opcode(target.opcode_name(opcode)).is_none());
        let scored = candidates.map(|opcode| {
            let name = target.opcode_name(opcode);
            let has_same_mnemonic = target.instr(opcode).mnemonic() == self.desc.mnemonic();
            (has_same_mnemonic, strsim::normalized_levenshtein(name, self.name), name)
        });
        let best = scored
            .filter(|candidate| candidate.1 >= LEAST_SIMILARITY)
            .max_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        best.map(|(.., name)| name)
    }
}

/// Where `longer` has the one operand that `shorter` lacks. Among operands of one form that cannot
/// be told, unless they end the list, where new ones are nearly always put.
pub(crate) fn added_operand(shorter: &[OperandInfo], longer: &[OperandInfo]) -> Option<usize> {
    if longer.len() != shorter.len() + 1 {
        return None;
    }
    let fits = |&index: &usize| {
        have_same_forms(&shorter[..index], &longer[..index])
            && have_same_forms(&shorter[index..], &longer[index + 1..])
    };
    let mut places = (0..longer.len()).rev().filter(fits);
    places.next().filter(|&last| last == shorter.len() || places.next().is_none())
}

fn have_same_forms(one: &[OperandInfo], other: &[OperandInfo]) -> bool {
    let form = |operand: &OperandInfo| (operand.kind(), operand.tied_to());
    one.iter().map(form).eq(other.iter().map(form))
}

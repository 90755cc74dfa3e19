//! Settles each register's type from the best evidence for it.
//!
//! A register is settled once, and only then are the links from it followed, so the work is near
//! linear whichever way the types flow. Guesses wait until nothing more can be deduced.

use std::collections::{BTreeMap, VecDeque};

use index_vec::{IndexVec, index_vec};

use super::opcodes::Kind;
use super::reasons::Reason;
use super::rules::{Evidence, Link, Rank, Step, class_name, of_kind};
use super::{Finding, IndexPath, Type, TypeId, Types};
use crate::analysis::{Basis, Grouped};
use crate::model::{Function, GenericOpcode as Op, VReg};

pub(super) fn solve(
    function: &Function,
    types: &mut Types,
    evidence: &Evidence,
) -> IndexVec<VReg, Option<Finding>> {
    let sources = evidence.links.iter().enumerate().map(|(index, link)| (link.from, index));
    let mut solver = Solver {
        function,
        types,
        evidence,
        links_from: Grouped::new(function.vregs.len(), sources),
        waiting: BTreeMap::new(),
        findings: index_vec![None; function.vregs.len()],
        settled: Vec::new(),
    };
    for &(rank, vreg, finding) in &evidence.claims {
        solver.propose(rank, vreg, finding);
    }
    solver.run();
    // A pointer may yet learn its pointee from a number that was guessed.
    for wants_pointers in [false, true] {
        for vreg in function.vregs.indices() {
            let is_pointer = function.vregs[vreg].ty.is_some_and(|llt| llt.holds_pointers());
            if is_pointer == wants_pointers && solver.findings[vreg].is_none() {
                solver.fall_back(vreg);
            }
        }
    }
    solver.spread_doubt();
    solver.findings
}

/// Whether a value of type `ty` can be in `vreg`, going by its low-level type and class.
pub(super) fn fits(function: &Function, types: &Types, ty: TypeId, vreg: VReg) -> bool {
    let component = &types[types.component(ty)];
    let suits_class = match class_name(function, vreg) {
        "fid" | "vfid" => component.is_float(),
        "iid" | "vid" => !component.is_float(),
        _ => true,
    };
    suits_class && fits_low_level_type(function, types, ty, vreg)
}

fn fits_low_level_type(function: &Function, types: &Types, ty: TypeId, vreg: VReg) -> bool {
    let Some(llt) = function.vregs[vreg].ty else { return true };
    let component = &types[types.component(ty)];
    let suits_scalar = match (component, component.bits()) {
        (Type::Int(bits), _) if !llt.holds_pointers() => {
            [llt.scalar_bits, llt.scalar_bits.min(64).next_power_of_two().max(8)].contains(bits)
        }
        (_, Some(bits)) => !llt.holds_pointers() && bits == llt.scalar_bits,
        (Type::Pointer(..), _) => llt.holds_pointers() || llt.scalar_bits >= 32,
        // Aggregates and opaque types stand in any scalar or pointer.
        _ => true,
    };
    suits_scalar && types.lanes(ty) == u32::from(llt.lanes)
}

struct Solver<'a> {
    function: &'a Function,
    types: &'a mut Types,
    evidence: &'a Evidence,
    links_from: Grouped<VReg, usize>,
    /// By whether they are guesses, then by rank.
    waiting: BTreeMap<(bool, Rank), VecDeque<(VReg, Finding)>>,
    findings: IndexVec<VReg, Option<Finding>>,
    settled: Vec<VReg>,
}

impl Solver<'_> {
    fn propose(&mut self, rank: Rank, vreg: VReg, finding: Finding) {
        let queue = self.waiting.entry((finding.basis == Basis::Guessed, rank)).or_default();
        queue.push_back((vreg, finding));
    }

    fn run(&mut self) {
        while let Some((vreg, finding)) = self.waiting.values_mut().find_map(VecDeque::pop_front) {
            match &mut self.findings[vreg] {
                None => self.settle(vreg, finding),
                Some(held) if held.ty != finding.ty && finding.basis != Basis::Guessed => {
                    if is_open_to_doubt(self.function, vreg, held.reason) {
                        held.rival.get_or_insert(finding.ty);
                    }
                }
                Some(_) => {}
            }
        }
    }

    fn settle(&mut self, vreg: VReg, finding: Finding) {
        self.findings[vreg] = Some(finding);
        self.settled.push(vreg);
        if self.types.declared_by(vreg).is_some() {
            return;
        }
        for position in 0..self.links_from[vreg].len() {
            let link = self.evidence.links[self.links_from[vreg][position]];
            if let Some((ty, basis)) = self.follow(link, finding.ty) {
                let rank = if link.is_backward { Rank::Uses } else { Rank::Operands };
                let (basis, reason) = (basis.max(finding.basis), Reason::Link(link));
                self.propose(rank, link.to, Finding { ty, basis, reason, rival: None });
            }
        }
    }

    /// The type that `link` gives, when its source has type `from`.
    fn follow(&mut self, link: Link, from: TypeId) -> Option<(TypeId, Basis)> {
        let (function, types) = (self.function, &mut *self.types);
        let (instr, register) = (function.instr(link.instr), &function.vregs[link.to]);
        let address_space = register.ty.map_or(Some(0), |llt| llt.address_space());
        let reshape = |types: &mut Types, ty| Some(types.shaped(types.component(ty), register.ty?));
        let ty = match link.step {
            Step::Same => from,
            Step::Reshape => reshape(types, from)?,
            Step::Pointee => types.pointee(from)?,
            Step::PointerTo => types.pointer(address_space?, from)?,
            Step::Recast => types.pointer(address_space?, types.pointee(from)?)?,
            Step::Index => {
                let part = IndexPath::of(instr)?.follow(types, from).ok()?;
                match types[from] {
                    Type::Pointer(class, _) => types.intern(Type::Pointer(class, part)),
                    _ => part,
                }
            }
        };
        if !fits_low_level_type(function, types, ty, link.to) {
            let ty = reshape(types, ty)?;
            return fits(function, types, ty, link.to).then_some((ty, Basis::Guessed));
        }
        let is_certain = match types[types.component(ty)] {
            // llc may give a pointer any pointee, and cast it where it is used.
            Type::Pointer(..) if link.is_backward => {
                register.class().is_none() && !self.evidence.ir_assigns_types
            }
            Type::Pointer(..) => {
                !self.evidence.ir_assigns_types || matches!(instr.generic, Op::COPY | Op::PHI)
            }
            // Aggregates are loaded and stored by intrinsics; these reach only a first member.
            Type::Struct(_) | Type::Array(..) => !matches!(instr.generic, Op::G_LOAD | Op::G_STORE),
            Type::Unknown => return None,
            _ => true,
        };
        let is_certain = is_certain && fits(function, types, ty, link.to);
        Some((ty, if is_certain { Basis::Deduced } else { Basis::Guessed }))
    }

    /// llc's own last resort is an integer, and a pointer to bytes.
    fn fall_back(&mut self, vreg: VReg) {
        let Some(llt) = self.function.vregs[vreg].ty else { return };
        if class_name(self.function, vreg) == "type" {
            return;
        }
        let ty = match llt.address_space() {
            // A null pointer that nothing types keeps the type of its literal.
            Some(_) if class_name(self.function, vreg) == "iid" && llt.has_known_size() => {
                Some(self.types.integer(llt.scalar_bits))
            }
            Some(address_space) => {
                let byte = self.types.integer(8);
                self.types.pointer(address_space, byte).map(|ty| self.types.shaped(ty, llt))
            }
            None => of_kind(self.types, Kind::Integer, llt).map(|(ty, _)| ty),
        };
        if let Some(ty) = ty {
            let reason = Reason::Default;
            self.settle(vreg, Finding { ty, basis: Basis::Guessed, reason, rival: None });
            self.run();
        }
    }

    /// What has a rival is only a guess, and so is all that was deduced from it.
    fn spread_doubt(&mut self) {
        for &vreg in &self.settled {
            let Some(finding) = self.findings[vreg] else { continue };
            let rests_on_guess = matches!(finding.reason, Reason::Link(link)
                if self.findings[link.from].is_some_and(|source| source.basis == Basis::Guessed));
            if rests_on_guess || finding.rival.is_some() {
                self.findings[vreg] = Some(Finding { basis: Basis::Guessed, ..finding });
            }
        }
    }
}

/// Whether other evidence counts against this. What a definition fixes stands, and a use that
/// disagrees with it is a fault.
fn is_open_to_doubt(function: &Function, vreg: VReg, reason: Reason) -> bool {
    match reason {
        Reason::Link(link) => link.is_backward || function.instr(link.instr).generic != Op::COPY,
        Reason::Operand(..) | Reason::Returned => true,
        // llc shares one undefined value between all the types of its size.
        Reason::Class | Reason::Assigned => function.vregs[vreg]
            .first_def
            .is_some_and(|def| function.owner(def).generic == Op::G_IMPLICIT_DEF),
        _ => false,
    }
}

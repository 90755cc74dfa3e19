//! What can be settled only once the whole function has been read.

use rustc_hash::FxHashMap;

use super::{Reader, codes};
use crate::base::{did_you_mean, nearest};
use crate::model::{Constraint, Fault, OperandId, Place, Remedy, VReg};
use crate::syntax::lexer::unquote;
use crate::syntax::yaml::Node;

impl Reader<'_> {
    pub(super) fn finish(&mut self, root: Node<'_>) {
        let ssa_breach = self.count_defs();
        let was_adjusted = (self.scope.env.conventions.after_loading)(&mut self.function);
        self.function.rests_on_options |= was_adjusted;
        self.check_classes();
        self.properties(root, ssa_breach);
        if !self.function.properties.failed_isel {
            self.check_empty_bundles();
            self.check_taken_addresses();
        }
    }

    /// Returns the first definition that SSA form forbids.
    pub(super) fn count_defs(&mut self) -> Option<OperandId> {
        let mut breach = None;
        for (id, operand) in self.function.operands.iter_enumerated() {
            let Some((vreg, def)) =
                operand.reg().filter(|def| def.is_def()).and_then(|def| Some((def.vreg()?, def)))
            else {
                continue;
            };
            let register = &mut self.function.vregs[vreg];
            register.first_def.get_or_insert(id);
            register.def_count += 1;
            if register.def_count > 1 || def.sub.is_some() {
                breach = breach.or(Some(id));
            }
        }
        breach
    }

    fn check_classes(&mut self) {
        let target = self.env().target;
        let mut classless = FxHashMap::<VReg, usize>::default();
        for vreg in self.function.vregs.indices() {
            let register = &self.function.vregs[vreg];
            match register.constraint {
                _ if register.is_tainted || register.has_conflict => {}
                Constraint::Class(class) if !target.is_class_allocatable(class) => {
                    let message = format!(
                        "`{}` is not allocatable, so no virtual register can have it",
                        target.class_name(class)
                    );
                    self.report(
                        codes::UNKNOWN_CLASS,
                        self.registers.first_written[vreg].class,
                        message,
                    );
                    self.function.vregs[vreg].has_conflict = true;
                }
                Constraint::Unknown if self.function.header_is_resolved => {
                    let fault = self.classless(vreg, classless.len());
                    classless.insert(vreg, self.faults.len());
                    self.add(fault);
                    self.function.vregs[vreg].is_tainted = true;
                }
                _ => {}
            }
        }
        for (id, operand) in
            self.function.operands.iter_enumerated().take_while(|_| !classless.is_empty())
        {
            let fault = operand
                .reg()
                .and_then(|register| classless.get(&register.vreg()?))
                .and_then(|&index| self.faults.get_mut(index));
            let Some(fault) = fault else { continue };
            if fault.place != self.map.operands[id].token.into() {
                fault.add_related(id, "also used here");
            }
            if fault.remedy.is_none() && self.function.owner(id).is_phi() {
                fault.remedy = Some(Remedy::DefinePhiInput(id));
            }
        }
        for vreg in self.untyped.drain() {
            self.function.vregs[vreg].has_conflict = true;
        }
    }

    /// A register with no class that is never defined is most likely a typo.
    fn classless(&self, vreg: VReg, reported: usize) -> Fault {
        const MOST_SUGGESTIONS: usize = 20;
        let function = &self.function;
        let name = function.vreg_name(vreg);
        if let Some(def) = function.vregs[vreg].first_def {
            let message = format!("`{name}` needs a class, a bank or `_`, as in `{name}:_(s32)`");
            return Fault::new(codes::MISSING_CLASS, self.map.operands[def].token, message)
                .fix(Remedy::AddClass(vreg));
        }
        let defined = function
            .vregs
            .iter()
            .filter(|other| other.def_count > 0)
            .map(|other| &function[other.name]);
        let is_named = !name[1..].starts_with(|first: char| first.is_ascii_digit());
        let suggestion =
            (is_named && reported < MOST_SUGGESTIONS).then(|| nearest(name, defined)).flatten();
        let message = format!("`{name}` is never defined{}", did_you_mean(suggestion));
        let fault = Fault::new(codes::UNDEFINED_VIRTUAL_REGISTER, self.map.vregs[vreg], message);
        fault.fix(suggestion.map(|it| Remedy::Guess(it.name.into())))
    }

    fn properties(&mut self, root: Node<'_>, ssa_breach: Option<OperandId>) {
        let text = self.text;
        let written = |key| root.get(text, key).and_then(|node| node.boolean(text));
        let function = &mut self.function;
        let first_phi = function.all_instrs().find(|instr| instr.is_phi()).map(|instr| instr.id);
        let first_vreg = function.vregs.indices().next();
        function.properties.ssa_is_declared = written("isSSA").is_some();
        function.properties.is_ssa = written("isSSA") != Some(false) && ssa_breach.is_none();
        function.properties.no_phis = written("noPhis") != Some(false) && first_phi.is_none();
        function.properties.no_vregs = written("noVRegs") != Some(false) && first_vreg.is_none();

        let mut faults = Vec::new();
        if let Some(def) = ssa_breach.filter(|_| written("isSSA") == Some(true)) {
            let register = function.operands[def].reg().and_then(|register| register.vreg());
            let first = register
                .and_then(|vreg| function.vregs[vreg].first_def)
                .filter(|&first| first != def);
            let problem = if first.is_some() {
                "a second definition"
            } else {
                "a definition of a sub-register"
            };
            let mut fault =
                Fault::new(codes::FALSE_PROPERTY, def, format!("`isSSA: true` forbids {problem}"));
            first.into_iter().for_each(|first| fault.add_related(first, "first defined here"));
            faults.push((fault, "isSSA"));
        }
        if let Some(phi) = first_phi.filter(|_| written("noPhis") == Some(true)) {
            faults.push((
                Fault::new(
                    codes::FALSE_PROPERTY,
                    Place::Opcode(phi),
                    "`noPhis: true` forbids a PHI",
                ),
                "noPhis",
            ));
        }
        if let Some(vreg) = first_vreg.filter(|_| written("noVRegs") == Some(true)) {
            let message = format!(
                "`{}` is a virtual register, which `noVRegs: true` forbids",
                function.vreg_name(vreg)
            );
            faults.push((
                Fault::new(
                    codes::VIRTUAL_REGISTER_AS_PHYSICAL,
                    Place::VirtualRegister(vreg),
                    message,
                ),
                "noVRegs",
            ));
        }
        if written("hasFakeUses") == Some(false)
            && let Some(fake_use) = function.all_instrs().find(|instr| instr.name == "FAKE_USE")
        {
            let message = "`hasFakeUses: false` forbids a `FAKE_USE`";
            faults.push((
                Fault::new(codes::FALSE_PROPERTY, Place::Opcode(fake_use.id), message),
                "hasFakeUses",
            ));
        }
        for (fault, key) in faults {
            self.add(fault.see(Place::Key(key), "declared here"));
        }
    }

    fn check_empty_bundles(&mut self) {
        for (brace, first) in std::mem::take(&mut self.body.empty_bundles) {
            let mut fault = Fault::new(
                codes::SYNTAX_ERROR,
                brace,
                "a bundle needs an instruction between its braces",
            );
            let next = first + 1;
            if self
                .function
                .instrs
                .get(next.index())
                .is_some_and(|next| next.block == self.function.instrs[first].block)
            {
                fault.add_related(Place::Opcode(next), "this is outside the bundle");
            }
            self.add(fault);
        }
    }

    /// A block can claim that its address is taken only if a `blockaddress` takes it.
    fn check_taken_addresses(&mut self) {
        if !self.faults.is_empty() {
            return;
        }
        for span in std::mem::take(&mut self.body.address_taken) {
            if !self.scope.file.is_address_taken(&unquote(&self.text[span]))
                && !self.scope.file.globals().is_incomplete
            {
                let message = "no `blockaddress` takes this block's address";
                self.report(codes::FALSE_PROPERTY, span, message);
            }
        }
    }
}

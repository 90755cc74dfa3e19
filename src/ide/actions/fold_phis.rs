//! Replaces a phi whose incoming values are all the same by that value, where its definition
//! dominates the phi.
//!
//! ```diff
//!  # RUN: llc -mtriple=riscv64 %s
//!  ---
//!  name: f
//!  tracksRegLiveness: true
//!  body: |
//!    bb.0:
//!      %0:gpr = ADDI $x0, 1
//!    bb.1:
//! -    %1:gpr = PHI %0, %bb.0
//! -    $x10 = COPY %1
//! +    $x10 = COPY %0
//! ```

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Action, Outcome, Provider, Refusal, TestFile, lines, register_syntax};
use crate::analysis::phis::only_value;
use crate::base::{Sorting, Span, TextEdit};
use crate::checks::single_value_phis::SINGLE_VALUE_PHI;
use crate::db;
use crate::ide::{FunctionView, Snapshot};
use crate::model::{Instr, InstrId, OperandId, RegFlags, VReg};
use crate::syntax::mentions::{Symbol, mentions_in};

inventory::submit!(Provider { name: "fold-phis", rank: 30, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, _is_asking: bool) -> Vec<Action> {
    snapshot.functions_in(range).filter_map(|view| offer_in(snapshot, view, range)).collect()
}

fn offer_in(snapshot: &Snapshot, view: FunctionView<'_>, range: Span) -> Option<Action> {
    let folding = Folding::new(view, range);
    let action = |title| Action::in_function(title, view, move |view| fold(view, range));
    Some(match folding.phis[..] {
        [] if folding.declined.is_empty() => return None,
        [] => Action::ready("Replace this phi by its value", folding.into_outcome()),
        [(phi, result)] => {
            let value = view.function.vreg_name(folding.resolve(result));
            let action = action(format!("Replace this phi by {value}"));
            let opcode = view.map.instrs[phi].opcode;
            let mut faults = view.faults().iter();
            match faults.any(|it| it.span == opcode && it.fault.code == SINGLE_VALUE_PHI) {
                true => {
                    // CHECK lines may match the phi.
                    let is_safe = !TestFile::new(snapshot).has_checks;
                    action.fixing(SINGLE_VALUE_PHI, opcode.shifted(view.offset), is_safe)
                }
                false => action,
            }
        }
        _ => action(format!("Replace {} phis by their values", folding.phis.len())),
    })
}

fn apply(snapshot: &Snapshot) -> Outcome {
    snapshot.functions().map(|view| fold(view, view.span())).collect()
}

fn fold(view: FunctionView<'_>, range: Span) -> Outcome {
    Folding::new(view, range).into_outcome()
}

/// The phis of one function that are to be removed.
struct Folding<'s> {
    view: FunctionView<'s>,
    /// Each with its result.
    phis: Vec<(InstrId, VReg)>,
    /// What replaces each result. That is never itself replaced.
    values: FxHashMap<VReg, VReg>,
    declined: Vec<Refusal>,
    /// What the YAML around the body refers to, as a `preferred-register` does.
    named_in_header: OnceCell<FxHashSet<Symbol<'s>>>,
}

impl<'s> Folding<'s> {
    fn new(view: FunctionView<'s>, range: Span) -> Folding<'s> {
        let mut folding = Folding {
            view,
            phis: Vec::new(),
            values: FxHashMap::default(),
            declined: Vec::new(),
            named_in_header: OnceCell::new(),
        };
        let (function, cfg) = (view.function, db::cfg(view.db, view.unit));
        // In this order a value is settled before the phis that it dominates.
        let unreachable = function.blocks.indices().filter(|&block| !cfg.is_reachable(block));
        for block in cfg.reverse_postorder.iter().copied().chain(unreachable) {
            for phi in function.instrs_in(block).take_while(|instr| instr.is_phi()) {
                let span = view.map.instrs[phi.id].whole.shifted(view.offset);
                if span.meets(range)
                    && let Some(result) = phi.vreg(0)
                    && let Some((operand, value)) = only_value(phi, |vreg| folding.resolve(vreg))
                {
                    match folding.reason_to_keep(phi, result, operand, value) {
                        Some(why) => folding.declined.push((span, why)),
                        None => {
                            folding.phis.push((phi.id, result));
                            folding.values.insert(result, value);
                        }
                    }
                }
            }
        }
        folding
    }

    fn resolve(&self, vreg: VReg) -> VReg {
        self.values.get(&vreg).copied().unwrap_or(vreg)
    }

    fn reason_to_keep(
        &self,
        phi: Instr<'_>,
        result: VReg,
        input: OperandId,
        value: VReg,
    ) -> Option<String> {
        let FunctionView { db, unit, function, .. } = self.view;
        let cfg = db::cfg(db, unit);
        let (result_name, value_name) = (function.vreg_name(result), function.vreg_name(value));
        let mut sources: Vec<_> = phi.phi_inputs().map(|(_, _, block)| block).collect();
        sources.order();
        sources.dedup();
        let dominates = |def: Instr<'_>| {
            def.block != phi.block && db::dominators(db, unit).dominates(def.block, phi.block)
        };
        Some(if !cfg.is_complete {
            "part of the function's control flow could not be read".into()
        } else if sources != cfg.predecessors[phi.block] {
            "the phi's blocks are not the predecessors of its own".into()
        } else if !function.only_def(value).is_some_and(dominates) {
            format!("the definition of `{value_name}` does not dominate the phi")
        } else if function.operands[input].reg().is_some_and(|input| input.sub.is_some()) {
            format!("the phi takes only a part of `{value_name}`")
        } else if !self.can_stand_for(value, result) {
            format!("`{value_name}` and `{result_name}` differ in class, bank or type")
        } else if self.is_named_in_header(phi) {
            format!("`{result_name}` is also named outside the body")
        } else if phi.debug_number != 0 {
            "debug instructions may refer to the phi by its `debug-instr-number`".into()
        } else if phi.is_bundled() {
            "the phi is part of a bundle".into()
        } else {
            return None;
        })
    }

    fn is_named_in_header(&self, phi: Instr<'_>) -> bool {
        let FunctionView { map, text, .. } = self.view;
        let named = self.named_in_header.get_or_init(|| {
            let mut mentions = self.view.mentions();
            mentions.retain(|it| !it.is_declaration && !map.body.touches(it.token.start));
            mentions.into_iter().map(|mention| mention.symbol).collect()
        });
        let result = mentions_in(text, map.instrs[phi.id].whole).next();
        result.is_some_and(|result| named.contains(&result.symbol))
    }

    fn can_stand_for(&self, value: VReg, result: VReg) -> bool {
        let FunctionView { db, unit, function, .. } = self.view;
        let (new, old) = (&function.vregs[value], &function.vregs[result]);
        let repeats_class = |&operand: &OperandId| {
            register_syntax(self.view, operand).is_some_and(|it| it.class.is_some())
        };
        let is_narrower = |(new, old)| {
            function.env.target.has_subclass_eq(old, new)
                && !db::uses(db, unit).uses[result].iter().any(repeats_class)
        };
        !new.has_conflict
            && !old.has_conflict
            && new.ty == old.ty
            && (new.constraint == old.constraint
                || new.class().zip(old.class()).is_some_and(is_narrower))
    }

    fn into_outcome(self) -> Outcome {
        Outcome { edits: self.edits(), declined: self.declined }
    }

    /// With offsets in the file.
    fn edits(&self) -> Vec<TextEdit> {
        if self.phis.is_empty() {
            return Vec::new();
        }
        let FunctionView { function, map, text, offset, .. } = self.view;
        let gone: FxHashSet<_> = self.phis.iter().map(|&(phi, _)| phi).collect();
        let values: FxHashSet<_> = self.values.values().copied().collect();
        let mut edits: Vec<_> =
            gone.iter().map(|&phi| lines::delete_instr(text, map.instrs[phi].whole)).collect();
        for instr in function.all_instrs().filter(|instr| !gone.contains(&instr.id)) {
            for (id, operand) in instr.registers() {
                let Some(vreg) = operand.vreg() else { continue };
                let (spans, value) = (map.operands[id], self.resolve(vreg));
                // The value now lives longer, so what was its last use may no longer be.
                if operand.has(RegFlags::KILLED) && values.contains(&value) {
                    edits.extend(lines::delete_flag(text, spans.whole, "killed"));
                }
                if value != vreg {
                    edits.push(TextEdit::replace(spans.token, function.vreg_name(value)));
                }
            }
        }

        edits.into_iter().map(|edit| edit.shifted(offset)).collect()
    }
}

//! Copies on the targets that never allocate registers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Lowering, Treatment, explain, rules, treatment};
use crate::analysis::copies::{VirtualCopies, virtual_move};
use crate::base::TextEdit;
use crate::ide::FunctionView;
use crate::ide::actions::{lines, register_syntax};
use crate::model::{Instr, OperandId, Reg, RegFlags, VReg};
use crate::syntax::body::RegisterSyntax;

pub(super) fn lower(lowering: &mut Lowering<'_>, copies: &[Instr<'_>]) {
    let view = lowering.view;
    let has_moves = !matches!(rules(view.function).virtual_copies, Some(VirtualCopies::Merged));
    let mut merged = Merged::default();
    let mut removed = FxHashSet::default();
    for &copy in copies {
        let moves = match treatment(copy) {
            Ok(Treatment::TurnIntoKill) => {
                lowering.turn_into_kill(copy);
                continue;
            }
            Ok(Treatment::Erase) => keeps_class(view, copy).map(|()| Vec::new()),
            Ok(Treatment::Expand) if has_moves => spell_move(view, copy).map(|line| vec![line]),
            Ok(Treatment::Expand) => merged.add(view, copy).map(|()| Vec::new()),
            Err(reason) => Err(reason),
        };
        match moves {
            Ok(moves) => {
                removed.insert(copy.id);
                lowering.replace(copy, moves);
            }
            Err(reason) => lowering.decline(copy, reason),
        }
    }
    let destinations: Vec<_> = merged.sources.keys().copied().collect();
    let extended: FxHashSet<_> = destinations.into_iter().map(|it| merged.resolve(it)).collect();
    for instr in view.function.all_instrs().filter(|instr| !removed.contains(&instr.id)) {
        for (operand, register) in instr.registers() {
            let Some(old) = register.vreg() else { continue };
            let new = merged.resolve(old);
            // Two live ranges become one, so what was the last use of either may no longer be.
            if register.has(RegFlags::KILLED) && extended.contains(&new) {
                let whole = view.map.operands[operand].whole;
                lines::delete_flag(view.text, whole, "killed")
                    .into_iter()
                    .for_each(|it| lowering.edit(it));
            }
            if new != old {
                lowering.edit(rename(view, operand, new));
            }
        }
    }
}

fn spell_move(view: FunctionView<'_>, copy: Instr<'_>) -> Result<String, String> {
    let (function, target) = (view.function, view.function.env.target);
    let opcode = virtual_move(copy, rules(function)).map_err(|refusal| explain(copy, refusal))?;
    let desc = target.instr(opcode);
    let own = |keyword, registers: &'static [_]| {
        registers
            .iter()
            .map(move |&each| format!("{keyword} {}", function.reg_name(Reg::Physical(each))))
    };
    let mut written = copy.registers().enumerate().map(|(index, (operand, register))| {
        let is_killed = register.has(RegFlags::KILLED);
        let spans = view.map.operands[operand];
        let bare = &view.text[spans.token.to(spans.whole)];
        match index {
            1 if is_killed => format!("killed {bare}"),
            0 | 1 => bare.into(),
            _ if is_killed && copy.reg(0).is_some_and(|dest| dest.reg == register.reg) => {
                format!("implicit {bare}")
            }
            _ => view.text[spans.whole].into(),
        }
    });
    let dest = written.next().unwrap_or_default();
    let mut uses: Vec<_> = written.next().into_iter().collect();
    uses.extend(own("implicit-def", desc.implicit_defs()));
    uses.extend(own("implicit", desc.implicit_uses()));
    uses.extend(written);
    Ok(format!("{dest} = {} {}", target.opcode_name(opcode), uses.join(", ")))
}

/// Declines to remove what may be the only place that gives the source its class.
fn keeps_class(view: FunctionView<'_>, copy: Instr<'_>) -> Result<(), String> {
    let Some(source) = copy.vreg(1) else { return Ok(()) };
    let has_class = |operand| register_syntax(view, operand).is_some_and(|it| it.class.is_some());
    let elsewhere =
        view.function.vregs[source].first_def.filter(|&def| view.function.owner(def).id != copy.id);
    if !elsewhere.is_some_and(has_class)
        && copy.registers().any(|(operand, each)| each.vreg() == Some(source) && has_class(operand))
    {
        let name = view.function.vreg_name(source);
        return Err(format!(
            "the class of `{name}` is written here; move it to the definition first"
        ));
    }
    Ok(())
}

/// Where there is no move, a copy's source takes the place of its destination.
#[derive(Default)]
struct Merged {
    sources: FxHashMap<VReg, VReg>,
}

impl Merged {
    fn add(&mut self, view: FunctionView<'_>, copy: Instr<'_>) -> Result<(), String> {
        let function = view.function;
        let (Some(dest), Some(source), 2) = (copy.vreg(0), copy.vreg(1), copy.operands().len())
        else {
            return Err(
                "on SPIR-V, only a plain copy between virtual registers can be lowered".into()
            );
        };
        for vreg in [dest, source] {
            let (register, name) = (&function.vregs[vreg], function.vreg_name(vreg));
            if register.is_tainted {
                return Err(format!("`{name}` is on a line that has an error"));
            }
            if register.def_count > 1 {
                return Err(format!(
                    "`{name}` has several definitions, so merging could change values"
                ));
            }
        }
        keeps_class(view, copy)?;
        let source = self.resolve(source);
        if source != dest {
            self.sources.insert(dest, source);
        }
        Ok(())
    }

    /// The register at the start of a chain of copies. It shortens the chain as it goes.
    fn resolve(&mut self, mut vreg: VReg) -> VReg {
        while let Some(&source) = self.sources.get(&vreg) {
            let next = self.sources.get(&source).copied().unwrap_or(source);
            self.sources.insert(vreg, next);
            vreg = next;
        }
        vreg
    }
}

/// The old register's class and type must not be pinned on the new one.
fn rename(view: FunctionView<'_>, operand: OperandId, new: VReg) -> TextEdit {
    let (spans, written) = (view.map.operands[operand], register_syntax(view, operand));
    let suffix = match (written, view.function.vregs[new].ty) {
        (Some(RegisterSyntax { tied_def: Some(def), .. }), _) => format!("(tied-def {def})"),
        (Some(RegisterSyntax { ty: Some(_), .. }), Some(ty)) => format!("({ty})"),
        _ => String::new(),
    };
    TextEdit::replace(spans.token.to(spans.whole), [view.function.vreg_name(new), &suffix].concat())
}

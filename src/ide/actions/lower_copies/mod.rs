//! Replaces `COPY` with the target's own moves, as `llc -run-pass=postrapseudos` does.
//!
//! ```diff
//!  # RUN: llc -mtriple=aarch64 %s
//!  ---
//!  name: f
//!  body: |
//!    bb.0:
//! -    $x0 = COPY killed $x1
//! +    $x0 = ORRXrr $xzr, killed $x1
//! ```

mod physical;
mod run_lines;
mod spelling;
mod virtual_registers;

use super::{Action, Outcome, Provider, lines};
use crate::analysis::copies::{CopyRules, explain};
use crate::base::{Sorting, Span, TextEdit};
use crate::ide::{FunctionView, Snapshot};
use crate::model::{Function, Instr, Reg, RegFlags};
use crate::syntax::body::InstrSyntax;
use crate::targets;

inventory::submit!(Provider { name: "lower-copies", rank: 20, offer, apply });

fn offer(snapshot: &Snapshot, range: Span, is_asking: bool) -> Vec<Action> {
    let mut scopes = vec![(range, "the selection")];
    if is_asking {
        scopes.extend(
            snapshot
                .function_at(range.start)
                .map(|view| (view.map.body.shifted(view.offset), "this function")),
        );
        scopes.push((Span::new(0, snapshot.text().len()), "this file"));
    }
    let mut actions = Vec::new();
    let mut offered = 0;
    for (scope, name) in scopes {
        let count: usize =
            snapshot.functions_in(scope).map(|view| copies_in(view, scope).count()).sum();
        // A wider scope with the same copies would be the same action.
        if count <= offered {
            continue;
        }
        offered = count;
        actions.push(if count == 1 && scope == range {
            // One copy is quickly lowered, and the user sees at once why it cannot be.
            Action::ready("Lower this COPY", lower_in(snapshot, scope))
        } else {
            Action::deferred(format!("Lower the copies in {name}"), move |it| lower_in(it, scope))
                .or_in_part(move |left| {
                    format!("Lower {} of the {count} copies in {name}", count.saturating_sub(left))
                })
        });
    }
    actions
}

fn apply(snapshot: &Snapshot) -> Outcome {
    lower_in(snapshot, Span::new(0, snapshot.text().len()))
}

fn copies_in(view: FunctionView<'_>, range: Span) -> impl Iterator<Item = Instr<'_>> {
    let spans = &view.map.instrs;
    // A cursor in the indentation is on the instruction too.
    let reach = move |instr: &Instr<'_>| {
        let whole = spans[instr.id].whole;
        let before = view.text[..whole.start as usize].trim_end_matches([' ', '\t']);
        // A selection of whole lines ends at the start of the next.
        let start = before.len() as u32 + u32::from(!range.is_empty());
        Span { start, end: whole.end }.shifted(view.offset)
    };
    view.function
        .all_instrs()
        .filter(move |instr| instr.name == "COPY" && reach(instr).meets(range))
}

fn rules(function: &Function) -> &'static CopyRules {
    &targets::of(function.env.target).analysis.copies
}

fn lower_in(snapshot: &Snapshot, range: Span) -> Outcome {
    let with_copies =
        snapshot.functions_in(range).filter(|&view| copies_in(view, range).next().is_some());
    with_copies
        .map(|view| run_lines::lower_alike(&snapshot.functions_under_each_run_line(view), range))
        .collect()
}

/// Lowers some of a function's copies for one RUN line. The edits are in order.
fn lower(view: FunctionView<'_>, copies: &[Instr<'_>]) -> Outcome {
    let mut outcome = Outcome::default();
    let mut lowering = Lowering { view, outcome: &mut outcome };
    if rules(view.function).keeps_virtual_registers() {
        virtual_registers::lower(&mut lowering, copies);
    } else {
        physical::lower(&mut lowering, copies);
    }
    outcome.edits.order_by_key(|edit| edit.span);
    outcome
}

/// What llc does with a copy before it asks the target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    /// Nothing is moved, but liveness changes.
    TurnIntoKill,
    /// There is nothing to move.
    Erase,
    /// The target chooses the moves.
    Expand,
}

/// The error is why the copy is left alone.
fn treatment(copy: Instr<'_>) -> Result<Treatment, String> {
    let env = &copy.function.env;
    if !env.knows_target() {
        return Err("the target is unknown; name one in a RUN line or the settings".into());
    }
    let is_well_formed = copy.is_resolved() && copy.explicit_count() == 2 && copy.def_count() == 1;
    let (Some(dest), Some(source), true) = (copy.reg(0), copy.reg(1), is_well_formed) else {
        return Err("this COPY has an error".into());
    };
    if copy.is_bundled() {
        return Err("llc does not lower a COPY in a bundle".into());
    }
    let first_virtual = copy.registers().find_map(|(_, register)| register.vreg());
    if let Some(vreg) = first_virtual.filter(|_| !rules(copy.function).keeps_virtual_registers()) {
        return Err(format!(
            "`{}` is virtual and would be converted to an MCRegister; allocate registers first",
            copy.function.vreg_name(vreg)
        ));
    }
    let has_implicit = copy.operands().len() > 2;
    if (rules(copy.function).overrides)(copy) {
        return Err(format!("{}'s own rules for this COPY are not known", env.target.name()));
    }
    let is_dead = copy.registers().all(|(_, each)| !each.is_def() || each.has(RegFlags::DEAD));
    let is_identity = dest.reg == source.reg;
    let is_undefined = source.has(RegFlags::UNDEF);
    let keeps_liveness = is_dead || is_undefined || (is_identity && has_implicit);
    if keeps_liveness && !rules(copy.function).expands_every_copy {
        Ok(Treatment::TurnIntoKill)
    } else if is_identity || is_undefined {
        Ok(Treatment::Erase)
    } else if dest.reg == Reg::None || source.reg == Reg::None {
        Err("nothing can be moved to or from `$noreg`".into())
    } else {
        Ok(Treatment::Expand)
    }
}

/// Collects one function's edits. Its methods take spans of the function's text.
struct Lowering<'a> {
    view: FunctionView<'a>,
    outcome: &'a mut Outcome,
}

impl Lowering<'_> {
    fn edit(&mut self, edit: TextEdit) {
        self.outcome.edits.push(edit.shifted(self.view.offset));
    }

    fn decline(&mut self, copy: Instr<'_>, reason: String) {
        let span = self.view.map.instrs[copy.id].opcode.shifted(self.view.offset);
        self.outcome.declined.push((span, reason));
    }

    fn turn_into_kill(&mut self, copy: Instr<'_>) {
        self.edit(TextEdit::replace(self.view.map.instrs[copy.id].opcode, "KILL"));
    }

    /// Each move gets the copy's debug location.
    fn replace(&mut self, copy: Instr<'_>, mut moves: Vec<String>) {
        let (text, span) = (self.view.text, self.view.map.instrs[copy.id].whole);
        let trailers = InstrSyntax::parse(text, span).trailers;
        if let Some(location) = trailers.iter().find(|it| &text[it.keyword] == "debug-location") {
            moves.iter_mut().for_each(|line| spelling::append_trailer(line, &text[location.whole]));
        }
        self.edit(lines::replace_instr(text, span, &moves));
    }
}

//! Replaces `COPY` with the target's own move, as `llc -run-pass=postrapseudos` does.

use super::{Action, ActionKind, Outcome};
use crate::base::{Span, TextEdit};
use crate::ide::{FunctionView, Snapshot};
use crate::model::{Instr, Reg, RegFlags};
use crate::target::copies::{Refusal, nvptx, webassembly};

pub(super) fn offer(snapshot: &Snapshot, range: Span, _is_asking: bool) -> Vec<Action> {
    let Outcome { edits, declined } = lower_in(snapshot, range);
    let edits = match declined.into_iter().next() {
        _ if !edits.is_empty() => Ok(edits),
        Some((_, reason)) => Err(reason),
        None => return Vec::new(),
    };
    let title = "Lower this COPY".into();
    vec![Action { title, kind: ActionKind::Rewrite, edits, fixes: None, is_preferred: false }]
}

pub(super) fn apply(snapshot: &Snapshot) -> Outcome {
    lower_in(snapshot, Span::new(0, snapshot.text().len()))
}

fn lower_in(snapshot: &Snapshot, range: Span) -> Outcome {
    let mut outcome = Outcome::default();
    for view in snapshot.functions_in(range) {
        for copy in view.function.all_instrs().filter(|instr| instr.name == "COPY") {
            let span = view.map.instrs[copy.id].whole.shifted(view.offset);
            if span.meets(range) {
                match lower(view, copy) {
                    Ok(line) => outcome.edits.push(TextEdit::replace(span, line)),
                    Err(Refusal::Impossible(why) | Refusal::Unknown(why)) => {
                        outcome.declined.push((span, why.into()))
                    }
                }
            }
        }
    }
    outcome
}

fn lower(view: FunctionView<'_>, copy: Instr<'_>) -> Result<String, Refusal> {
    let (function, env) = (view.function, &view.function.env);
    let unknown = Refusal::Unknown("only a plain copy between virtual registers can be lowered");
    let class = |index| function.vregs[copy.vreg(index)?].class();
    let is_plain = copy.is_sound()
        && copy.operands().len() == 2
        && copy.vreg(0) != copy.vreg(1)
        && !copy.registers().any(|(_, register)| register.has(RegFlags::DEAD | RegFlags::UNDEF));
    let (Some(dest), Some(source), true) = (class(0), class(1), is_plain) else {
        return Err(unknown);
    };
    let opcode = match env.target.name() {
        "NVPTX" => nvptx::move_for(&env.subtarget, env.version(), dest, source)?,
        "WebAssembly" => webassembly::move_for(&env.subtarget, dest, source)?,
        _ => return Err(unknown),
    };
    let operand = |index| &view.text[view.locate(copy.place(index))];
    let mut line = format!("{} = {} {}", operand(0), env.target.opcode_name(opcode), operand(1));
    for &register in env.target.instr(opcode).implicit_defs() {
        line += &format!(", implicit-def {}", function.reg_name(Reg::Physical(register)));
    }
    Ok(line)
}

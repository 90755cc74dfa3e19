use crate::analysis::liveness::{Pressure, RegisterFiles};
use crate::db;
use crate::ide::encoded::describe_operands;
use crate::ide::{FunctionView, Snapshot};
use crate::model::Instr;

pub(crate) struct InstructionRow<'s> {
    pub function: &'s str,
    pub offset: u32,
    /// As written, even if the tables do not have it.
    pub opcode: &'s str,
    /// The defs first, and the implicit operands last.
    pub operands: Vec<OperandRow<'s>>,
    /// Nothing if the function's liveness is not known.
    pub live_after: Option<LiveAfter>,
}

#[derive(Clone)]
pub(crate) struct LiveAfter {
    pub registers: Vec<String>,
    pub pressure: Pressure,
}

pub(crate) struct OperandRow<'s> {
    pub text: &'s str,
    pub name: Option<&'static str>,
    /// Where several operands have one meaning, as in an address, the last has it.
    pub meaning: Option<String>,
}

/// In the order of the text.
pub(crate) fn inspect_instructions(snapshot: &Snapshot) -> Vec<InstructionRow<'_>> {
    let rows = snapshot.final_functions().flat_map(|view| {
        view.function.all_instrs().zip(live_after_each(view)).map(move |(instr, live_after)| {
            InstructionRow {
                function: &view.function.name,
                offset: view.offset + view.map.instrs[instr.id].whole.start,
                opcode: &view.text[view.map.instrs[instr.id].opcode],
                operands: operands(view, instr),
                live_after,
            }
        })
    });
    rows.collect()
}

/// For each instruction in order. Those of a bundle share what is live after it.
fn live_after_each(view: FunctionView<'_>) -> Vec<Option<LiveAfter>> {
    /// The lists grow with the square of a function's size, and beyond this nobody could use them.
    const MOST_ENTRIES: usize = 10_000_000;
    let FunctionView { db, unit, function, .. } = view;
    let mut rows = vec![None; function.instrs.len()];
    let Ok(liveness) = db::liveness(db, unit) else { return rows };
    let mut files = RegisterFiles::new(function, &db::backend(db, unit).analysis.registers);
    let mut entries = 0;
    for block in function.blocks.indices() {
        let mut live = liveness.at_end(function, db::cfg(db, unit), block);
        for bundle in function.bundles_in(block).rev() {
            liveness.add_restored(&mut live, bundle);
            entries += live.len() * bundle.bundle().count();
            if entries > MOST_ENTRIES {
                return vec![None; function.instrs.len()];
            }
            let row =
                LiveAfter { registers: live.names(function), pressure: files.pressure(&live) };
            bundle.bundle().for_each(|instr| rows[instr.id.index()] = Some(row.clone()));
            liveness.step_back(&mut live, bundle);
        }
    }
    rows
}

fn operands<'s>(view: FunctionView<'s>, instr: Instr<'s>) -> Vec<OperandRow<'s>> {
    let description = describe_operands(instr);
    let rows = instr.operand_ids.iter().enumerate().map(|(index, id)| OperandRow {
        text: &view.text[view.map.operands[id].whole],
        name: description.name(index),
        meaning: None,
    });
    let mut rows: Vec<_> = rows.collect();
    for decoded in description.meanings {
        if let Some(row) = rows.get_mut(*decoded.operands.end()) {
            row.meaning = Some(decoded.text);
        }
    }
    rows
}

use crate::analysis::decoding;
use crate::db;
use crate::ide::{FunctionView, Snapshot};
use crate::model::Instr;

pub(crate) struct InstructionRow<'s> {
    pub function: &'s str,
    pub offset: u32,
    /// As written, even if the tables do not have it.
    pub opcode: &'s str,
    /// The defs first, and the implicit operands last.
    pub operands: Vec<OperandRow<'s>>,
}

pub(crate) struct OperandRow<'s> {
    pub text: &'s str,
    pub name: Option<&'static str>,
    /// Where several operands have one meaning, as in an address, the last has it.
    pub meaning: Option<String>,
}

/// In the order of the text.
pub(crate) fn inspect_instructions(snapshot: &Snapshot) -> Vec<InstructionRow<'_>> {
    let rows = snapshot.functions().flat_map(|view| {
        view.function.all_instrs().map(move |instr| InstructionRow {
            function: &view.function.name,
            offset: view.offset + view.map.instrs[instr.id].whole.start,
            opcode: &view.text[view.map.instrs[instr.id].opcode],
            operands: operands(view, instr),
        })
    });
    rows.collect()
}

fn operands<'s>(view: FunctionView<'s>, instr: Instr<'s>) -> Vec<OperandRow<'s>> {
    let desc = instr.desc().filter(|_| instr.is_resolved());
    let rows = instr.operand_ids.iter().enumerate().map(|(index, id)| OperandRow {
        text: &view.text[view.map.operands[id].whole],
        name: desc.and_then(|desc| desc.operand_name(index)),
        meaning: None,
    });
    let mut rows: Vec<_> = rows.collect();
    for decoded in decoding::decode(instr, &db::backend(view.db, view.unit).analysis) {
        if let Some(row) = rows.get_mut(*decoded.operands.end()) {
            row.meaning = Some(decoded.text);
        }
    }
    rows
}

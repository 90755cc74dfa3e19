//! `mir-lsp inspect --instructions`.

use serde::Serialize;

use crate::analysis::liveness::Pressure;
use crate::base::LineIndex;
use crate::cli::flags::Format;
use crate::cli::output;
use crate::ide::Snapshot;
use crate::ide::inspect::{InstructionRow, OperandRow, inspect_instructions};

pub(super) fn render(snapshot: &Snapshot, lines: &LineIndex, format: Format) -> String {
    let rows = inspect_instructions(snapshot);
    match format {
        Format::Json => json(&rows, lines),
        Format::Text => {
            let functions = rows.chunk_by(|one, next| one.function == next.function);
            functions.map(|rows| listing(rows, lines)).collect::<Vec<_>>().join("\n")
        }
    }
}

#[derive(Serialize)]
struct JsonRow<'r> {
    function: &'r str,
    line: u32,
    opcode: &'r str,
    operands: Vec<JsonOperand<'r>>,
    live_after: Option<&'r [String]>,
    pressure: Option<&'r Pressure>,
}

#[derive(Serialize)]
struct JsonOperand<'r> {
    text: &'r str,
    name: Option<&'r str>,
    meaning: Option<&'r str>,
}

fn json(rows: &[InstructionRow<'_>], lines: &LineIndex) -> String {
    let mut acc = String::new();
    for row in rows {
        let operands = row.operands.iter().map(|operand| JsonOperand {
            text: operand.text,
            name: operand.name,
            meaning: operand.meaning.as_deref(),
        });
        let row = JsonRow {
            function: row.function,
            line: lines.line(row.offset) + 1,
            opcode: row.opcode,
            operands: operands.collect(),
            live_after: row.live_after.as_ref().map(|live| &live.registers[..]),
            pressure: row.live_after.as_ref().map(|live| &live.pressure),
        };
        output::push_json_line(&mut acc, &row);
    }
    acc
}

/// One function: each instruction's line and opcode, and under it a row for each operand.
fn listing(rows: &[InstructionRow<'_>], lines: &LineIndex) -> String {
    let mut text = format!("{}:\n", output::printable(rows[0].function));
    for row in rows {
        text += &format!("{:>6}  {}\n", lines.line(row.offset) + 1, output::printable(row.opcode));
        let names = row.operands.iter().filter_map(|operand| operand.name);
        let width = names.map(|name| name.len() + 2).max().unwrap_or(0);
        for OperandRow { text: written, name, meaning } in &row.operands {
            let meaning = meaning.as_ref().map_or(String::new(), |meaning| format!(" = {meaning}"));
            let line = format!("{:10}{:width$}{written}{meaning}", "", name.unwrap_or_default());
            text += &output::printable(&line);
            text.push('\n');
        }
        if let Some(live) = row.live_after.as_ref().filter(|live| !live.registers.is_empty()) {
            let counts = live.pressure.iter().map(|(file, count)| format!("{count} {file}"));
            let (registers, counts) =
                (live.registers.join(", "), Vec::from_iter(counts).join(", "));
            let counts = if counts.is_empty() { counts } else { format!(" ({counts})") };
            text += &format!("{:8}live after: {registers}{counts}\n", "");
        }
    }
    text
}

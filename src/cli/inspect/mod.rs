//! `mir-lsp inspect`: one row for each virtual register, or for each instruction.

mod instructions;

use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;

use super::flags::{Format, TargetFlags};
use super::input::Input;
use super::output;
use crate::analysis::{Basis, Fact};
use crate::base::LineIndex;
use crate::ide::inspect::{RegisterRow, inspect};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file, or - for standard input
    file: PathBuf,
    /// List the instructions, with their operands' names and meanings
    #[arg(long)]
    instructions: bool,
    /// A table, or one JSON object for each row
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    target: TargetFlags,
}

pub(super) fn run(args: Args) -> ExitCode {
    let rows = || -> Result<String, String> {
        let settings = args.target.settings()?;
        let input = Input::read(&args.file)?;
        let (snapshot, lines) = (input.snapshot(settings)?, LineIndex::new(&input.text));
        if args.instructions {
            return Ok(instructions::render(&snapshot, &lines, args.format));
        }
        let rows = inspect(&snapshot);
        Ok(match args.format {
            Format::Json => json(&rows, &lines),
            Format::Text => rows
                .chunk_by(|one, next| one.function == next.function)
                .map(|rows| table(rows, &lines))
                .collect::<Vec<_>>()
                .join("\n"),
        })
    };
    rows().map_or_else(output::fail, output::print)
}

#[derive(Serialize)]
struct JsonRow<'r> {
    function: &'r str,
    register: &'r str,
    line: u32,
    #[serde(flatten)]
    values: Columns<'r>,
    basis: Columns<'r>,
}

#[derive(Serialize)]
struct Columns<'r> {
    class: Option<&'r str>,
    bank: Option<&'r str>,
    r#type: Option<&'r str>,
    spirv_type: Option<&'r str>,
    uniformity: Option<&'r str>,
}

fn facts(row: &RegisterRow) -> [Option<&Fact>; 5] {
    [&row.class, &row.bank, &row.ty, &row.spirv_type, &row.uniformity].map(Option::as_ref)
}

fn json(rows: &[RegisterRow], lines: &LineIndex) -> String {
    let mut acc = String::new();
    for row in rows {
        let columns = |part: fn(&Fact) -> &str| {
            let [class, bank, r#type, spirv_type, uniformity] =
                facts(row).map(|fact| fact.map(part));
            Columns { class, bank, r#type, spirv_type, uniformity }
        };
        let (values, basis) = (columns(|fact| &fact.value), columns(|fact| fact.basis.name()));
        let line = lines.line(row.offset) + 1;
        output::push_json_line(
            &mut acc,
            &JsonRow { function: &row.function, register: &row.register, line, values, basis },
        );
    }
    acc
}

/// One function's rows. A guess ends in `?`, and a column with nothing in it is left out.
fn table(rows: &[RegisterRow], lines: &LineIndex) -> String {
    const ABSENT: &str = "-";
    let cell = |fact: Option<&Fact>| match fact {
        Some(fact) => {
            output::printable(&fact.value) + if fact.basis == Basis::Guessed { "?" } else { "" }
        }
        None => ABSENT.into(),
    };
    let headings = ["register", "line", "class", "bank", "type", "SPIR-V type", "uniformity"]
        .map(String::from)
        .to_vec();
    let cells = rows.iter().map(|row| {
        [row.register.clone(), (lines.line(row.offset) + 1).to_string()]
            .into_iter()
            .chain(facts(row).map(cell))
            .collect()
    });
    let grid: Vec<Vec<String>> = [headings].into_iter().chain(cells).collect();
    let used =
        (0..grid[0].len()).filter(|&column| grid[1..].iter().any(|row| row[column] != ABSENT));
    let widths: Vec<_> = used
        .map(|column| (column, grid.iter().map(|row| row[column].len()).max().unwrap_or(0)))
        .collect();
    let mut text = format!("{}:\n", output::printable(&rows[0].function));
    for row in &grid {
        let line: String = widths
            .iter()
            .map(|&(column, width)| {
                format!("  {}{}", row[column], " ".repeat(width - row[column].len()))
            })
            .collect();
        text += line.trim_end();
        text.push('\n');
    }
    text
}

//! Finds a backend's operand names: in its description, or else in what compiled LLVM has kept.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::programs;
use super::toolchain::Toolchain;
use crate::tables::import::encode::{OperandNames, named_operands};
use crate::tables::import::{Result, checkout};

/// `table` is what [`named_operand_table`] gave, and `target_output` what the probe printed.
pub(super) fn read(
    toolchain: &Toolchain,
    backend: &str,
    target_output: &str,
    table: Option<Result<String>>,
) -> Result<OperandNames> {
    match (&toolchain.source, table) {
        (Some(source), _) => from_source(toolchain, source, backend),
        (None, Some(table)) => named_operands::read(target_output, &table?),
        (None, None) => Ok(OperandNames::default()),
    }
}

/// What `named_operands.cpp` prints. `scratch` has its source.
pub(super) fn named_operand_table(
    toolchain: &Toolchain,
    target_output: &str,
    scratch: &Path,
) -> Result<String> {
    let program = scratch.join("named_operands");
    let mut compile = Command::new(&toolchain.compiler[0]);
    compile.args(&toolchain.compiler[1..]).args(toolchain.compile_flags()?).args(["-w", "-O1"]);
    compile.arg(scratch.join("named_operands.cpp")).arg("-o").arg(&program);
    programs::output(compile.args(toolchain.static_link_flags(named_operands::COMPONENT)?))?;
    let count = named_operands::opcode_count(target_output).to_string();
    programs::output(Command::new(program).arg(count))
}

fn from_source(toolchain: &Toolchain, source: &Path, backend: &str) -> Result<OperandNames> {
    let tblgen =
        toolchain.llvm_config.parent().and_then(|bin| checkout::program_in(bin, "llvm-tblgen"));
    let tblgen = tblgen.ok_or("llvm-tblgen is not beside llvm-config")?;
    let description =
        find_description(source, backend).ok_or("its .td file is not in lib/Target")?;
    from_description(&tblgen, &description, &[source.join("include"), source.join("lib/Target")])
}

/// `X86/X86.td`, `AMDGPU/R600.td`, or whatever a backend's build runs `-gen-instr-info` on.
fn find_description(source: &Path, backend: &str) -> Option<PathBuf> {
    let folders = std::fs::read_dir(source.join("lib/Target")).ok()?;
    let folders: Vec<PathBuf> = folders.flatten().map(|entry| entry.path()).collect();
    let own = folders
        .iter()
        .find(|folder| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(backend)));
    let built = own.and_then(|folder| {
        let rules = std::fs::read_to_string(folder.join("CMakeLists.txt")).ok()?;
        let (_, setting) =
            rules.split_once("-gen-instr-info")?.0.rsplit_once("LLVM_TARGET_DEFINITIONS")?;
        Some(folder.join(setting.split_once(')')?.0.trim()))
    });
    let named = own.into_iter().chain(&folders).map(|folder| folder.join(format!("{backend}.td")));
    built.into_iter().chain(named).find(|path| path.is_file())
}

/// Of llvm-tblgen's outputs, the instruction manual is the smallest that has every operand's name.
fn from_description(
    tblgen: &Path,
    description: &Path,
    includes: &[PathBuf],
) -> Result<OperandNames> {
    let mut command = Command::new(tblgen);
    for include in description.parent().into_iter().chain(includes.iter().map(PathBuf::as_path)) {
        command.arg("-I").arg(include);
    }
    Ok(parse_manual(&programs::output(command.arg("-gen-instr-docs").arg(description))?))
}

/// Each opcode is a heading underlined with `=`, and each operand an item: ``* USE ``type:$name`` ``.
fn parse_manual(manual: &str) -> OperandNames {
    let mut opcodes: Vec<(String, Vec<String>)> = Vec::new();
    let mut previous = "";
    for line in manual.lines() {
        if !line.is_empty() && line.bytes().all(|byte| byte == b'=') {
            opcodes.push((previous.replace('\\', ""), Vec::new()));
        } else if (line.starts_with("* DEF ") || line.starts_with("* USE "))
            && let Some((_, operands)) = opcodes.last_mut()
        {
            let name = line.rsplit_once('$').map_or("", |(_, name)| name.trim_end_matches('`'));
            // The unnamed parts of a compound operand come as `addr.anon0`.
            operands.push(match name.split_once(".anon") {
                Some((whole, part)) if part.parse::<u32>().is_ok() => format!("{whole}.{part}"),
                _ => name.to_owned(),
            });
        }
        previous = line;
    }
    opcodes.into_iter().collect()
}

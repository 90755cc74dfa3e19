//! Names AMDGPU's operands from its table of named operands, which `probe/named_operands.cpp` prints.
//!
//! Compiled, that table has numbers for names, and they change with every release. So each number
//! is identified by a well-known instruction that has it, and then names the operands of all others.

use rustc_hash::FxHashMap;

use super::records::Records;
use super::{OperandNames, Result};

/// The backend that has such a table, and the component of LLVM that holds it.
pub(crate) const BACKEND: &str = "AMDGPU";
pub(crate) const COMPONENT: &str = "amdgpuutils";

/// On each line, an opcode and the names of all its operands.
const EXAMPLES: &str = include_str!("named_operands.txt");

pub(crate) fn opcode_count(target_output: &str) -> usize {
    Records::new(target_output).all("opcode").count()
}

/// `target_output` is that of `probe target`, and `table` that of the other program.
pub(crate) fn read(target_output: &str, table: &str) -> Result<OperandNames> {
    let (opcodes, table) = (Records::new(target_output), Records::new(table));
    // By opcode, the number of each operand's name.
    let mut numbers = FxHashMap::<&str, Vec<Option<usize>>>::default();
    for (mut opcode, mut named) in opcodes.all("opcode").zip(table.all("named")) {
        const WORDS_PER_OPERAND: usize = 5;
        let words = opcode.0.rsplit('|').next().unwrap_or_default().split_ascii_whitespace();
        let mut row = vec![None; words.count() / WORDS_PER_OPERAND];
        named.word();
        for &[index, number] in named.list::<usize>()?.as_chunks().0 {
            *row.get_mut(index).ok_or("its table names an operand that is not there")? =
                Some(number);
        }
        if row.iter().any(Option::is_some) {
            numbers.insert(opcode.word(), row);
        }
    }
    let names = identify(&numbers);
    let name = |number: &Option<usize>| {
        number.and_then(|it| names.get(&it)).map_or(String::new(), |&name| name.into())
    };
    Ok(numbers
        .iter()
        .map(|(&opcode, row)| (opcode.into(), row.iter().map(name).collect()))
        .collect())
}

/// An example counts only if it still has that many operands. Where two disagree, the name is empty.
fn identify(numbers: &FxHashMap<&str, Vec<Option<usize>>>) -> FxHashMap<usize, &'static str> {
    let mut names = FxHashMap::default();
    for example in EXAMPLES.lines() {
        let words: Vec<_> = example.split(' ').collect();
        let row = numbers.get(words[0]).filter(|row| row.len() == words.len() - 1);
        for (number, &name) in row.into_iter().flatten().zip(&words[1..]) {
            let Some(number) = *number else { continue };
            if *names.entry(number).or_insert(name) != name {
                names.insert(number, "");
            }
        }
    }
    names
}

//! Each decoder against the assembly that llc prints, over its whole range or a seeded sample.

mod aarch64;
mod amdgpu;
mod arm;
mod riscv;
mod x86;

use super::meanings_in;
use crate::support::{Llc, assert_none};

/// An instruction with `#` for the number under test, the numbers, and how many must get a meaning.
type Family = (&'static str, Vec<i64>, usize);

fn all(numbers: impl IntoIterator<Item = i64>) -> Vec<i64> {
    numbers.into_iter().collect()
}

/// 300 numbers of this many bits, the same each time.
fn sample(bits: u32) -> Vec<i64> {
    let states = std::iter::successors(Some(17u64), |state| {
        Some(state.wrapping_mul(6364136223846793005).wrapping_add(1))
    });
    states.skip(1).take(300).map(|state| (state >> (64 - bits)) as i64).collect()
}

/// A number that gets no meaning is kept from llc, which may crash or hang on it.
fn agree(flags: &str, families: &[Family]) {
    let mut problems = Vec::new();
    for llc in Llc::all() {
        let line = |(family, number): (&Family, i64)| family.0.replace('#', &number.to_string());
        let cases = families.iter().flat_map(|it| it.1.iter().map(move |&number| (it, number)));
        let cases: Vec<_> = cases.collect();
        let lines: Vec<_> = cases.iter().copied().map(line).collect();
        let rows = meanings_in(&[&llc.pin()], flags, &lines).into_iter().zip(cases);
        let decoded: Vec<_> = rows
            .filter_map(|(row, case)| Some((case, row.into_iter().nth(place(case.0.0))?.1?)))
            .collect();
        for (template, _, least) in families {
            let count = decoded.iter().filter(|(case, _)| case.0.0 == *template).count();
            if count < *least {
                problems.push(format!("{llc} {flags}: only {count} meanings for {template}"));
            }
        }
        let lines: Vec<_> = decoded.iter().map(|&(case, _)| line(case)).collect();
        let printed = assembly(llc, flags, &lines);
        assert_eq!(
            printed.len(),
            lines.len(),
            "{llc} {flags} printed {:#?}",
            &printed[..printed.len().min(9)]
        );
        let wrong = lines
            .iter()
            .zip(&decoded)
            .zip(&printed)
            .filter(|((_, (_, meaning)), text)| !says(text, meaning));
        problems.extend(wrong.take(20).map(|((line, (_, meaning)), text)| {
            format!("{llc} {flags}: {line} is `{text}`, not `{meaning}`")
        }));
    }
    assert_none(&problems);
}

/// The index of the operand that is `#`.
fn place(template: &str) -> usize {
    let before = template.split('#').next().unwrap();
    before.matches(',').count() + usize::from(before.contains(" = "))
}

/// One line for each instruction, with its comment.
fn assembly(llc: Llc, flags: &str, lines: &[String]) -> Vec<String> {
    let mut arguments: Vec<_> = flags.split(' ').collect();
    // No pass after this one changes such instructions.
    let start = match flags {
        _ if flags.contains("eabi") => "-start-after=arm-low-overhead-loops",
        _ if flags.contains("x86") => "-start-after=x86-lvi-ret",
        _ => "-start-after=stack-frame-layout",
    };
    arguments.extend(["-x=mir", start, "-o=-"]);
    instructions(llc, &arguments, &super::file(flags, lines))
}

fn instructions(llc: Llc, arguments: &[&str], input: &str) -> Vec<String> {
    let finished = llc.run(arguments, input);
    assert!(finished.succeeded(), "{llc} {arguments:?}: {}", finished.stderr);
    let is_instruction =
        |line: &&str| line.starts_with('\t') && line[1..].starts_with(char::is_alphabetic);
    finished
        .stdout
        .lines()
        .filter(is_instruction)
        .map(|line| line.trim().replace('\t', " "))
        .collect()
}

/// Whether the meaning stands in the line, and not as a part of a longer number or of an operand's
/// longer name. A condition is a part of its mnemonic. The value that follows a literal is ours.
fn says(line: &str, meaning: &str) -> bool {
    // AMDGPU's lists of modifiers stand apart from their source, and from each other.
    if let Some((first, rest)) = meaning.split_once(' ').filter(|_| meaning.contains(":[")) {
        return says(line, first) && says(line, rest);
    }
    let meaning = meaning.split(" (").next().unwrap();
    let mnemonic_end = line.find(' ').unwrap_or(line.len());
    // An alignment follows its register directly.
    let is_suffix = meaning.starts_with(':');
    let goes_on = |character: char| character.is_alphanumeric() || "_.-".contains(character);
    line.match_indices(meaning).any(|(at, _)| {
        at < mnemonic_end
            || is_suffix
            || !(line[..at].ends_with(goes_on) || line[at + meaning.len()..].starts_with(goes_on))
    })
}

/// The meaning of the operand at `index` in each line.
fn meanings_at(llc: Llc, flags: &str, lines: &[String], index: usize) -> Vec<String> {
    let rows = meanings_in(&[&llc.pin()], flags, lines).into_iter();
    rows.map(|row| row[index].1.clone().unwrap_or_default()).collect()
}

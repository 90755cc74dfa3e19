//! Decides under which prefixes a function is checked, and writes the block of lines for each.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::variables;
use crate::base::Sorting;
use crate::syntax::{Release, quoted};

/// What one RUN line's llc printed, and the prefixes that FileCheck compares it with.
pub(super) struct Run {
    pub run_line: usize,
    pub prefixes: Vec<String>,
    pub output: String,
}

/// What is checked of one function in llc's output.
#[derive(Clone, PartialEq)]
struct Printed {
    fixed_stack: Vec<String>,
    body: Vec<String>,
}

pub(super) struct Blocks {
    /// Each has its most widely shared prefix first.
    runs: Vec<Run>,
    /// By prefix and function. None where the RUN lines that share the prefix disagree.
    printed: FxHashMap<(String, String), Option<Printed>>,
    checks_fixed_stack: bool,
}

impl Blocks {
    pub fn new(mut runs: Vec<Run>, release: Release, checks_fixed_stack: bool) -> Blocks {
        let all: Vec<String> = runs.iter().flat_map(|run| run.prefixes.clone()).collect();
        let mut printed = FxHashMap::default();
        for run in &mut runs {
            run.prefixes
                .order_by_key(|prefix| Reverse(all.iter().filter(|it| *it == prefix).count()));
            for (name, function) in printed_functions(&run.output, release) {
                for prefix in &run.prefixes {
                    let key = (prefix.clone(), name.to_owned());
                    let agreed = printed.entry(key).or_insert_with(|| Some(function.clone()));
                    agreed.take_if(|agreed| *agreed != function);
                }
            }
        }
        Blocks { runs, printed, checks_fixed_stack }
    }

    pub fn owns_prefix(&self, prefix: &str) -> bool {
        self.runs.iter().flat_map(|run| &run.prefixes).any(|own| own == prefix)
    }

    /// The CHECK lines of a function. Checks that stand inside its only block omit the label.
    pub fn lines(
        &self,
        function: &str,
        is_inside_block: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>, String> {
        let entry = |prefix: &String| self.printed.get(&(prefix.clone(), function.to_owned()));
        let (mut lines, mut written) = (Vec::<String>::new(), Vec::new());
        let name = quoted(function);
        for run in &self.runs {
            let agreed = |prefix| Some((prefix, entry(prefix)?.as_ref()?));
            let Some((prefix, printed)) = run.prefixes.iter().find_map(agreed) else {
                let number = run.run_line + 1;
                warnings
                    .push(format!("RUN line {number} has no prefix under which to check {name}"));
                continue;
            };
            if written.contains(&prefix) {
                continue;
            }
            written.push(prefix);
            if let Some(last) = lines.last() {
                lines.push(format!("{};", indentation(last)));
            }
            lines.extend(self.block(prefix, function, printed, is_inside_block));
        }
        if !written.is_empty() {
            return Ok(lines);
        }
        Err(match self.runs.iter().flat_map(|run| &run.prefixes).any(|it| entry(it).is_some()) {
            true => format!(
                "{name} would get no checks: RUN lines that share a prefix give different output \
                 for it; add a prefix of its own to each"
            ),
            false => format!("{name} would get no checks: llc printed no MIR for it"),
        })
    }

    fn block(&self, prefix: &str, name: &str, printed: &Printed, omits_label: bool) -> Vec<String> {
        let body = printed.body.get(usize::from(omits_label)..).unwrap_or_default();
        let Some(indent) = body.first().map(|line| indentation(line)) else { return Vec::new() };
        let check = format!("{indent}; {prefix}");
        let mut lines = vec![format!("{check}-LABEL: name: {name}")];
        if self.checks_fixed_stack {
            lines.push(format!("{check}: fixedStack:"));
            lines.extend(printed.fixed_stack.iter().map(|line| format!("{check}-NEXT: {line}")));
        }
        let mut suffix = "";
        for line in body {
            if line.trim().is_empty() {
                // llc indents its empty lines, so `-EMPTY` would not match them.
                lines.push(format!("{check}-NEXT: {{{{{line}$}}}}"));
            } else {
                let pattern = line.get(indent.len()..).unwrap_or_default();
                lines.push(format!("{check}{suffix}: {pattern}").trim_end().to_owned());
                suffix = "-NEXT";
            }
        }
        lines
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(' ').len()]
}

fn printed_functions(output: &str, release: Release) -> Vec<(&str, Printed)> {
    let lines: Vec<_> = output.lines().collect();
    let mut functions = Vec::new();
    for document in lines.split(|&line| line == "---") {
        let Some(name) = document.first().and_then(|line| line.strip_prefix("name:")) else {
            continue;
        };
        let value = |key: &str| -> Vec<&str> {
            let rest = document.iter().skip_while(|line| !line.starts_with(key)).skip(1);
            rest.copied().take_while(|line| line.is_empty() || line.starts_with(' ')).collect()
        };
        let mut body = value("body:");
        body.pop_if(|line| line.is_empty());
        let fixed_stack = value("fixedStack:").into_iter().map(str::to_owned).collect();
        let body = variables::name_registers(&body, release);
        functions.push((name.trim(), Printed { fixed_stack, body }));
    }
    functions
}

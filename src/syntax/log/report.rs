//! The machine verifier's reports.

use super::{REPORT, prefix};
use crate::base::Span;
use crate::syntax::lines;

/// Where a log has a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Report {
    pub(super) start: u32,
    pub(super) prefix: Span,
    /// How many of the log's dumps come before it.
    pub dumps_above: usize,
}

impl Report {
    /// Every string in the result is a slice of `text`.
    pub fn read<'t>(&self, text: &'t str) -> Option<VerifierReport<'t>> {
        let mut all = lines(text, Span::new(self.start as usize, text.len()));
        let first = all.next()?.content.strip_prefix(REPORT)?;
        let rest = all.map_while(|line| {
            prefix::strip(&text[self.prefix], &text[line.start..line.content_span().end as usize])
        });
        VerifierReport::parse([first].into_iter().chain(rest).map(prefix::trim_end))
    }
}

/// One complaint of the machine verifier. Blocks and virtual registers have llc's numbers.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct VerifierReport<'o> {
    pub message: &'o str,
    /// The sentences after the places, such as which class was expected.
    pub details: Vec<&'o str>,
    pub function: &'o str,
    pub block: Option<usize>,
    pub instruction: Option<&'o str>,
    pub operand: Option<usize>,
    pub register: Option<&'o str>,
}

impl<'o> VerifierReport<'o> {
    /// `lines` starts after `*** Bad machine code: `, and may go on past the report's end.
    pub fn parse(mut lines: impl Iterator<Item = &'o str>) -> Option<VerifierReport<'o>> {
        const MOST_LINES: usize = 50;
        let message = lines.next()?.trim_end_matches(" ***").trim_end_matches('.');
        let mut report = VerifierReport { message, ..VerifierReport::default() };
        let belongs = |line: &&str| {
            !line.is_empty() && !line.contains("LLVM ERROR") && !line.contains(REPORT)
        };
        for line in lines.take_while(belongs).take(MOST_LINES) {
            let Some((key, value)) = line.strip_prefix("- ").and_then(|line| line.split_once(':'))
            else {
                report.details.push(line.trim().trim_end_matches('.'));
                continue;
            };
            let value = value.trim();
            match key {
                "function" => report.function = value,
                "basic block" => {
                    let number = value.trim_start_matches("%bb.").split([' ', '.']).next();
                    report.block = number.and_then(|number| number.parse().ok());
                }
                "instruction" => report.instruction = Some(value),
                "v. register" | "p. register" => report.register = Some(value),
                _ => {
                    let operand = key.strip_prefix("operand ").and_then(|index| index.parse().ok());
                    report.operand = report.operand.or(operand);
                }
            }
        }
        Some(report)
    }
}

//! Reads what llc prints when it refuses a file.

use crate::syntax::log::VerifierReport;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct ParserReport<'o> {
    /// The line from 1, and the column in bytes from 1.
    pub position: Option<(usize, usize)>,
    pub message: &'o str,
}

/// The first error about the input. Any later one follows from it.
pub(super) fn parser_report(stderr: &str) -> Option<ParserReport<'_>> {
    stderr.lines().find_map(|line| {
        if line.ends_with("input module cannot be verified") {
            return Some(ParserReport { position: None, message: stderr.lines().next()? });
        }
        let (_, rest) = line.split_once("<stdin>:").or_else(|| line.split_once("error: YAML:"))?;
        if line.contains("warning: ") {
            return None;
        }
        let positioned = || {
            let mut fields = rest.splitn(3, ':');
            let position = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
            Some((Some(position), fields.next()?))
        };
        let (position, message) = positioned().unwrap_or((None, rest));
        Some(ParserReport { position, message: message.trim().trim_start_matches("error: ") })
    })
}

pub(super) fn verifier_reports(stderr: &str) -> Vec<VerifierReport<'_>> {
    let reports = stderr.split("\n*** Bad machine code: ").skip(1);
    reports.filter_map(|report| VerifierReport::parse(report.lines())).collect()
}

/// The instructions of each block, from the listing that comes before the verifier's reports.
pub(super) fn listing(stderr: &str) -> Vec<Vec<&str>> {
    let mut blocks: Vec<Vec<&str>> = Vec::new();
    let lines = stderr.lines().skip_while(|line| !line.starts_with("# Machine code for function"));
    for line in lines.take_while(|line| !line.starts_with("# End machine code")) {
        let content = line.trim().trim_end_matches(" {");
        let is_instruction = line.starts_with(' ')
            && !["successors:", "liveins:", "}", ";"]
                .iter()
                .any(|other| content.starts_with(other));
        match blocks.last_mut() {
            _ if line.starts_with("bb.") => blocks.push(Vec::new()),
            Some(block) if is_instruction && !content.is_empty() => block.push(content),
            _ => {}
        }
    }
    blocks
}

/// The line that best says why llc gave up, if it says anything.
pub(crate) fn fatal_error(stderr: &str) -> Option<&str> {
    let signs = ["LLVM ERROR", "Assertion", "UNREACHABLE", "error:", "Unknown command line"];
    stderr.lines().find(|line| signs.iter().any(|sign| line.contains(sign))).map(str::trim)
}

/// The function that a fatal error or a stack dump names.
pub(super) fn function_at_fault(stderr: &str) -> Option<&str> {
    let signs = ["(in function: ", " on function ", "In function: ", " in function "];
    let (_, rest) = signs.into_iter().find_map(|sign| stderr.split_once(sign))?;
    rest.trim_start_matches(['\'', '"', '@']).split(['\'', '"', ')', ' ', '\r', '\n']).next()
}

//! Reads what llc prints when it refuses a file.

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

/// One complaint of the machine verifier. Blocks and virtual registers have llc's numbers.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct VerifierReport<'o> {
    pub message: &'o str,
    /// The sentences after the places, such as which class was expected.
    pub details: Vec<&'o str>,
    pub function: &'o str,
    pub block: Option<usize>,
    pub instruction: Option<&'o str>,
    pub operand: Option<usize>,
    pub register: Option<&'o str>,
}

pub(super) fn verifier_reports(stderr: &str) -> Vec<VerifierReport<'_>> {
    let reports = stderr.split("\n*** Bad machine code: ").skip(1);
    reports.filter_map(verifier_report).collect()
}

fn verifier_report(text: &str) -> Option<VerifierReport<'_>> {
    let mut lines =
        text.lines().take_while(|line| !line.is_empty() && !line.contains("LLVM ERROR"));
    let message = lines.next()?.trim_end_matches(" ***").trim_end_matches('.');
    let mut report = VerifierReport { message, ..VerifierReport::default() };
    for line in lines {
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

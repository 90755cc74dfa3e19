//! Reads what llc prints when it fails, and finds the places in the file that it means.

pub(crate) mod outline;
mod reports;
mod translate;

use self::outline::Function;
pub(super) use self::reports::fatal_error;
use self::translate::Translation;
pub(super) use self::translate::{Fault, first_line};
use crate::base::Span;

/// The errors of llc's parser or verifier. llc was given `part` of `text` as `<stdin>`.
pub(super) fn faults<'f>(
    stderr: &str,
    text: &str,
    part: Span,
    functions: &'f [Function],
) -> Vec<Fault<'f>> {
    let verifier_reports = reports::verifier_reports(stderr);
    let Some(first) = verifier_reports.first() else {
        let fault = |report| translate::parser_fault(&report, text, part, functions);
        return reports::parser_report(stderr).map(fault).into_iter().collect();
    };
    // llc stops after the first function that fails.
    let Some(function) = functions.iter().find(|function| function.name == first.function) else {
        let (span, message) = (first_line(text, part), first.message.into());
        return vec![Fault { span, message, function: None, is_exact: false }];
    };
    let mut translation = Translation::new(text, function, &reports::listing(stderr));
    verifier_reports.iter().map(|report| translation.fault(report)).collect()
}

/// The instruction, or else the function, that a pass was working on when llc gave up or crashed.
pub(super) fn place_of_crash(stderr: &str, text: &str, functions: &[Function]) -> Option<Span> {
    let name = reports::function_at_fault(stderr)?;
    let function = functions.iter().find(|function| function.name == name)?;
    // As in `LLVM ERROR: cannot select: %0:_(s32) = G_ADD …`.
    let printed = fatal_error(stderr).and_then(|error| error.splitn(3, ": ").nth(2));
    let instruction = printed.and_then(|printed| function.instruction_like(printed, text));
    Some(instruction.unwrap_or(function.heading))
}

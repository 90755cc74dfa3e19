//! Has the user's llc print its pipeline for a `.ll` or `.mir` file.

mod make_test;
mod one_function;
mod options;

pub(crate) use make_test::make_test;

use super::Toolbox;
use super::llc::{self, Identity};
use super::process::{Cancellation, Finished};
use crate::ide::Settings;
use crate::ide::pipeline::Pipeline;
use crate::syntax::log::{self, LOG_ADVICE, MAX_LOG_BYTES};
use crate::syntax::quoted;

/// A pipeline, and where it came from.
pub(crate) struct Traced {
    pub pipeline: Pipeline,
    /// Nothing if the text was a log already.
    pub compilation: Option<Compilation>,
    pub settings: Settings,
    /// Why the pipeline is not whole.
    pub note: Option<String>,
}

/// What llc was given, so that it can be stopped before one of its passes.
pub(crate) struct Compilation {
    /// Its path and version.
    pub llc: String,
    source: String,
    options: options::Options,
}

pub(crate) struct Request<'r> {
    pub text: String,
    pub settings: Settings,
    /// The user's own options for llc, which win over the file's.
    pub options: &'r [String],
    pub function: Option<&'r str>,
}

/// Lists a log, and gives anything else to llc. The error is a whole message.
pub(crate) fn trace(
    request: Request<'_>,
    toolbox: &Toolbox,
    cancellation: &Cancellation,
) -> Result<Traced, String> {
    let Request { text, settings, options, function } = request;
    if text.len() > MAX_LOG_BYTES {
        return Err(format!("this is over the limit of {} MiB; {LOG_ADVICE}", MAX_LOG_BYTES >> 20));
    }
    let source = match Pipeline::of_log(text) {
        Ok(pipeline) => {
            let limit = log::MAX_DUMPS;
            let note = pipeline
                .log
                .unread_from
                .map(|_| format!("only the first {limit} dumps are listed; {LOG_ADVICE}"));
            return Ok(Traced { pipeline, compilation: None, settings, note });
        }
        Err(source) => source,
    };
    let options = options::Options::new(&source, &settings, options)?;
    let mut printing = vec!["-print-after-all".to_owned()];
    // IR has no machine code before its first pass, but MIR does.
    printing.extend(options.is_mir.then(|| "-print-before-all".to_owned()));
    printing.extend(function.map(|name| format!("-filter-print-funcs={name}")));
    let finished = llc::run(toolbox, &options.for_whole_pipeline(printing), &source, cancellation)
        .map_err(|why| {
            if why.contains("wrote more than") {
                format!("{why}; ask for one function")
            } else {
                why
            }
        })?;
    let llc = Identity::of(toolbox, cancellation)?.label();
    let failure = failure(&finished).map(|why| format!("{llc} failed: {why}"));
    let printed = String::from_utf8(finished.stderr)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    let Some(pipeline) = Pipeline::of_log(printed).ok().filter(|it| !it.log.dumps.is_empty())
    else {
        return Err(failure.unwrap_or_else(|| match function {
            Some(name) => format!("{llc} printed no machine function named {}", quoted(name)),
            None => format!("{llc} printed no machine function"),
        }));
    };
    let note = failure.map(|why| format!("the pipeline stops early, since {why}"));
    Ok(Traced { pipeline, compilation: Some(Compilation { llc, source, options }), settings, note })
}

/// The line that best says why llc failed, if it did.
fn failure(finished: &Finished) -> Option<String> {
    const SIGNS: [&str; 6] = [
        "*** Bad machine code",
        "LLVM ERROR",
        "Assertion",
        "error: ",
        "Unknown command line",
        " option: ",
    ];
    if finished.status.success() {
        return None;
    }
    let printed = String::from_utf8_lossy(&finished.stderr);
    // The lines of a dump are indented, and may hold any text.
    let mut messages = printed.lines().filter(|line| !line.starts_with([' ', '\t', '@']));
    let line = messages.find(|line| SIGNS.iter().any(|sign| line.contains(sign)));
    Some(line.map_or_else(
        || finished.status.to_string(),
        |line| line.trim().chars().take(300).collect(),
    ))
}

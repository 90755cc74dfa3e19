//! Faults that no function shows by itself: a target that is unknown, and a function's name that
//! is repeated or missing from the IR module.

use crate::base::{declare_codes, did_you_mean, nearest};
use crate::model::read::codes;
use crate::model::{Environment, Fault, Place};
use crate::syntax::ir::{GlobalKind, Globals};
use crate::syntax::lit::LlcCall;
use crate::syntax::quoted;

declare_codes! {
    UNKNOWN_TARGET: Hint = "unknown-target";
}

const FUNCTION_NAME: Place = Place::Key("name");

/// It is on the option that names the target, or else on the first function's name.
pub(crate) fn unknown_target(env: &Environment, call: Option<&LlcCall>) -> Option<Fault> {
    if env.knows_target() {
        return None;
    }
    let (problem, cure) = match &*env.choice.triple {
        "" => (
            "nothing names a target".into(),
            "give one with `-mtriple` on a RUN line, or in the settings",
        ),
        triple => (
            format!("there are no tables for {}", quoted(triple)),
            "`mir-lsp import` makes them from your LLVM build",
        ),
    };
    let message =
        format!("{problem}, so target opcodes, registers and classes are not checked; {cure}");
    let option = call.and_then(|call| call.option("mtriple").or(call.option("march")));
    let place = option.map_or(FUNCTION_NAME, |option| option.span.into());
    Some(Fault::new(UNKNOWN_TARGET, place, message))
}

pub(crate) fn repeated_name(name: &str) -> Fault {
    let message = format!("there is a machine function named {} already", quoted(name));
    Fault::new(codes::DUPLICATE_DEFINITION, FUNCTION_NAME, message)
}

/// Looking for a similar name is slow, so the caller says whether it is worth it.
pub(crate) fn missing_from_module(name: &str, globals: &Globals, suggests: bool) -> Option<Fault> {
    const MOST_CANDIDATES: usize = 1000;
    if globals.values.get(name) == Some(&GlobalKind::Function) || globals.is_incomplete {
        return None;
    }
    let candidates = globals.values.keys().take(MOST_CANDIDATES).map(|name| &**name);
    let advice = did_you_mean(suggests.then(|| nearest(name, candidates)).flatten());
    let message = format!("the IR module has no function named {}{advice}", quoted(name));
    Some(Fault::new(codes::UNDEFINED_IR_NAME, FUNCTION_NAME, message))
}

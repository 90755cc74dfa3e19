//! Moves the target from the IR module to the RUN lines.

use rustc_hash::FxHashSet;

use crate::base::settings::is_plain_value;
use crate::base::{Span, TextEdit};
use crate::db::{self, TargetSource};
use crate::ide::Snapshot;
use crate::ide::actions::{Refusal, lines};

/// Moves the triple, CPU and features that only the module gives to the RUN lines.
pub(super) fn keep_target(snapshot: &Snapshot, header: Span) -> Result<Vec<TextEdit>, Refusal> {
    let (db, text) = (&snapshot.db, snapshot.text());
    let refuse = |reason: &str| Err((header, reason.into()));
    let attribute = |name| {
        let mut values = snapshot
            .functions()
            .map(move |view| view.function.ir.as_ref().and_then(|ir| ir.attribute(name)));
        let first = values.next().flatten();
        if values.all(|value| value == first) {
            Ok(first)
        } else {
            Err((header, format!("its functions differ in `{name}`")))
        }
    };
    let section = snapshot.sections()[0];
    let (module_triple, source) = (
        db::ir_module(db, section).as_ref().and_then(|module| module.triple.as_deref()),
        db::target_request(db, section).source,
    );
    let triple = module_triple.or(snapshot
        .environment_at(0)
        .map(|env| &*env.choice.triple)
        .filter(|_| source == TargetSource::Setting));
    let wanted = [
        ("mtriple", triple),
        ("mcpu", attribute("target-cpu")?),
        ("mattr", attribute("target-features")?),
    ];
    let wanted: Vec<(&str, &str)> = wanted
        .into_iter()
        .filter_map(|(option, value)| Some((option, value.filter(|value| !value.is_empty())?)))
        .collect();
    // lit hands a RUN line to a shell.
    if !wanted.iter().all(|(_, value)| is_plain_value(value)) {
        return refuse("its target cannot safely be written on a RUN line");
    }
    let spelt = |options: &[(&str, &str)]| {
        options.iter().map(|(option, value)| format!(" -{option}={value}")).collect::<String>()
    };
    let calls = snapshot.run_lines().calls_for(None);
    if calls.iter().all(|call| call.is_reducer) {
        if text.contains("RUN:") {
            return refuse("a RUN line gives the file to a tool other than llc");
        }
        let start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() as u32 } else { 0 };
        let line = format!(
            "# RUN: llc{} -run-pass=none -o - %s{}",
            spelt(&wanted),
            lines::line_ending(text, start)
        );
        return Ok(vec![TextEdit::insert(start, line)]);
    }
    let programs: FxHashSet<_> = calls.iter().map(|call| call.program).collect();
    if programs.len() < calls.len() && !wanted.is_empty() {
        return refuse("several RUN lines or `%if` branches share one call of llc");
    }
    let mut edits = Vec::new();
    for call in calls {
        let given = |name: &str| call.option(name).map(|option| &*option.value);
        if wanted.iter().any(|&(option, value)| {
            option == "mcpu" && given(option).is_some_and(|other| other != value)
        }) {
            return refuse("its `target-cpu` overrides the RUN line's");
        }
        let missing: Vec<_> = wanted
            .iter()
            .copied()
            .filter(|&(option, _)| option == "mattr" || given(option).is_none())
            .collect();
        edits.extend(
            (!missing.is_empty()).then(|| TextEdit::insert(call.program.end, spelt(&missing))),
        );
    }
    Ok(edits)
}

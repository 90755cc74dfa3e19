//! A log's diagnostics. Only the verifier's reports are errors. Where llc did not run its verifier,
//! our own checks can still tell which pass broke a function, so their findings are warnings.

use rustc_hash::FxHashSet;

use super::{MAX_BYTES_READ, reports};
use crate::base::{Diagnostic, Severity, Sorting, Span, line_at};
use crate::db::{self, Located, MAX_DIAGNOSTICS, RelatedPlace, Unit};
use crate::ide::diagnostics::{LIMIT_REACHED, note};
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::log::{Dump, LOG_ADVICE, Log, MAX_DUMPS};

/// In the order of the text.
pub(in crate::ide) fn diagnostics(snapshot: &Snapshot, log: &Log) -> Vec<Diagnostic> {
    let text = snapshot.text();
    let mut found = reports::diagnostics(snapshot, log);
    let reported: FxHashSet<_> = found.iter().filter_map(|each| each.function.clone()).collect();
    // A pass that prints the function for `-debug-only` may be halfway through its work.
    let is_between_passes = |dump: &Dump| dump.banner.is_some() || log.dumps.len() == 1;
    // The printer may take the function apart as it goes, and llc does not verify what is left.
    let is_spent =
        |dump: &Dump| dump.title(text).is_some_and(|it| it.ends_with("Assembly Printer"));
    let mut wanted: Vec<_> = (log.dumps.iter().enumerate())
        .filter(|(_, dump)| {
            dump.is_complete && dump.differs_from_previous && is_between_passes(dump)
        })
        .filter(|(_, dump)| !is_spent(dump) && !reported.contains(&text[dump.function]))
        .collect();

    // The end of a log is where things went wrong.
    let mut bytes = 0;
    let last_unchecked = wanted.iter().rposition(|(_, dump)| {
        bytes += dump.span.len();
        bytes > MAX_BYTES_READ
    });
    if let Some((_, dump)) = last_unchecked.and_then(|last| wanted.drain(..=last).next_back()) {
        let message = format!(
            "in a log this large, the dumps up to here show only what llc's verifier reported; \
             to have them checked, {LOG_ADVICE}"
        );
        let hint = note(LIMIT_REACHED, dump.function, message);
        found.push(Diagnostic { severity: Severity::Hint, ..hint });
    }

    let mut seen = FxHashSet::default();
    for (position, &(index, dump)) in wanted.iter().enumerate() {
        let Some(view) = snapshot.dump(index) else { continue };
        let mut faults = certain_faults(view, index);
        // llc verifies nothing until the pass after selection has had its turn to mend the code.
        if !faults.is_empty()
            && dump.title(text).is_some_and(|title| title.ends_with("Instruction Selection"))
            && let Some(&(next, _)) = wanted[position + 1..].iter().find(|(_, later)| {
                later.run == dump.run && text[later.function] == text[dump.function]
            })
            && let Some(next_view) = snapshot.dump(next)
        {
            let lasting: FxHashSet<_> =
                certain_faults(next_view, next).iter().map(|it| &it.fault.message).collect();
            faults.retain(|it| lasting.contains(&it.fault.message));
        }
        for located in faults {
            // A fault stays in the later dumps, but only the first tells which pass made it.
            if seen.insert((dump.run, &text[dump.function], &located.fault.message)) {
                found.push(warning(text, dump, view, located));
            }
        }
    }
    let disabled = &snapshot.file.settings(&snapshot.db).disabled;
    found.retain(|each| {
        each.severity == Severity::Error || !disabled.iter().any(|code| code == each.code.name)
    });
    found.order_by_key(|each| (each.severity, each.span));
    if let Some(first_hidden) = found.get(MAX_DIAGNOSTICS).map(|each| each.span) {
        found.truncate(MAX_DIAGNOSTICS);
        let message = format!("only {MAX_DIAGNOSTICS} diagnostics are shown; more start here");
        found.push(note(LIMIT_REACHED, first_hidden, message));
    }
    found.extend(log.unread_from.map(|offset| {
        let message = format!("after {MAX_DUMPS} dumps, the rest is not read; {LOG_ADVICE}");
        note(LIMIT_REACHED, line_at(text, offset), message)
    }));
    found.order_by_key(|each| each.span);
    found
}

/// What the verifier would reject, whichever LLVM wrote the log.
fn certain_faults<'s>(view: FunctionView<'s>, index: usize) -> Vec<&'s Located> {
    let db = view.db;
    // llc printed the dump, so a line that we cannot read means that our tables are not its own.
    let is_readable = |unit: Unit<'s>| db::reading(db, unit).faults.is_empty();
    let errors = |unit: Unit<'s>| {
        db::located_faults(db, unit).iter().filter(|each| each.fault.severity == Severity::Error)
    };
    if !is_readable(view.unit) {
        return Vec::new();
    }
    let mut faults: Vec<_> = errors(view.unit).collect();
    for &setup in db::setups(db, view.unit.setup(db).configuration(db)) {
        let is_open = !faults.is_empty() && db::environment(db, setup).knows_target();
        let unit = is_open.then(|| db::dump_unit(db, setup, index)).flatten();
        if let Some(unit) = unit.filter(|&unit| is_readable(unit)) {
            let places: FxHashSet<Span> = errors(unit).map(|each| each.span).collect();
            faults.retain(|fault| places.contains(&fault.span));
        }
    }
    faults
}

fn warning(text: &str, dump: &Dump, view: FunctionView<'_>, located: &Located) -> Diagnostic {
    let fault = &located.fault;
    let related = located.related.iter().zip(&fault.related).filter_map(|(place, (_, message))| {
        let RelatedPlace::Here(span) = place else { return None };
        Some((span.shifted(view.offset), message.clone()))
    });
    let when = if dump.is_before_its_pass() { "before" } else { "after" };
    let message = match dump.title(text) {
        Some(title) => format!("{} (first seen {when} {title})", fault.message),
        None => fault.message.clone(),
    };
    Diagnostic {
        severity: Severity::Warning,
        related: related.collect(),
        function: Some(view.function.name.clone()),
        ..note(fault.code, located.span.shifted(view.offset), message)
    }
}

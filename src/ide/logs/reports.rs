//! Puts each of the verifier's reports on what it is about, in the dump above it.

use rustc_hash::FxHashMap;

use crate::base::{Diagnostic, Span, declare_codes, line_at};
use crate::ide::{FunctionView, Snapshot};
use crate::model::{InstrId, Place};
use crate::syntax::body::InstrSyntax;
use crate::syntax::log::{DumpLine, Log, VerifierReport};

declare_codes! {
    VERIFIER_REPORT: Error = "verifier-report";
}

pub(super) fn diagnostics(snapshot: &Snapshot, log: &Log) -> Vec<Diagnostic> {
    let text = snapshot.text();
    let mut repeats = FxHashMap::<_, usize>::default();
    let mut found = Vec::new();
    for place in &log.reports {
        let Some(report) = place.read(text) else { continue };
        let own_span = Span::of(report.message, text);
        // The verifier prints a function once, just before its first report.
        let index = place.dumps_above.checked_sub(1).filter(|&index| {
            report.function.is_empty() || &text[log.dumps[index].function] == report.function
        });
        let key = (index, report.message, report.block, report.instruction, report.operand);
        let repeat = *repeats.entry(key).and_modify(|count| *count += 1).or_default();
        let located = index.and_then(|index| snapshot.dump(index)).map(|view| {
            let (span, others) = locate(text, view, &report, repeat);
            (span.shifted(view.offset), others.into_iter().map(move |it| it.shifted(view.offset)))
        });
        let mut message = [&[report.message][..], &sentences(&report)].concat().join(": ");
        let mut related = Vec::new();
        if let Some((span, after)) = index.and_then(|index| last_pass(text, log, index)) {
            message += &format!(" ({after})");
            related.push((span, "the pass that ran last".to_owned()));
        }
        let span = located.map_or(own_span, |(span, others)| {
            related.push((own_span, "the verifier's report".to_owned()));
            related.extend(
                others.map(|it| (it, "it may be about this line, which reads the same".into())),
            );
            span
        });
        found.push(Diagnostic {
            related,
            function: Some(report.function.to_owned()).filter(|name| !name.is_empty()),
            ..crate::ide::diagnostics::note(VERIFIER_REPORT, span, message)
        });
    }
    found
}

/// The details that explain the fault, rather than print a part of the function.
fn sentences<'o>(report: &VerifierReport<'o>) -> Vec<&'o str> {
    let is_prose = |detail: &&str| detail.contains(' ') && !detail.contains('=');
    report
        .register
        .into_iter()
        .chain(report.details.iter().copied().filter(is_prose).take(2))
        .collect()
}

/// Where the pass is named, and words such as "after Machine code sinking, `machine-sink`".
fn last_pass(text: &str, log: &Log, index: usize) -> Option<(Span, String)> {
    let dump = &log.dumps[index];
    let previous = dump.previous.map(|previous| &log.dumps[previous as usize]);
    let banner = dump.banner?;
    let title = &text[banner.title];
    let when = if dump.is_before_its_pass() { "before" } else { "after" };
    // The verifier's own banner lacks the option's name.
    let named = previous.filter(|previous| previous.title(text) == Some(title));
    let words = match dump.pass(text).or(named.and_then(|named| named.pass(text))) {
        Some(pass) => format!("{when} {title}, `{pass}`"),
        None => format!("{when} {title}"),
    };
    Some((banner.title, words))
}

/// The place within the dump, and any others that the report fits as well. A report that is word
/// for word the `repeat`th of its kind goes to the `repeat`th line that fits.
fn locate(
    text: &str,
    view: FunctionView<'_>,
    report: &VerifierReport<'_>,
    repeat: usize,
) -> (Span, Vec<Span>) {
    const MOST_ALTERNATIVES: usize = 5;
    let function = view.function;
    let block = function.blocks.position(|block| Some(block.number as usize) == report.block);
    let in_scope: Vec<InstrId> = match block {
        Some(block) => function.blocks[block].instrs.iter().collect(),
        None => function.instrs.indices().collect(),
    };
    // The convergence verifier prints its instructions as details.
    let mut fitting = match report.instruction {
        Some(printed) => matching(text, view, &in_scope, printed, true),
        None => (report.details.iter().filter(|_| block.is_none()).rev())
            .map(|printed| matching(text, view, &in_scope, printed, false))
            .find(|fitting| !fitting.is_empty())
            .unwrap_or_default(),
    };
    if fitting.is_empty() {
        let named = |name| function.vregs.indices().find(|&vreg| function.vreg_name(vreg) == name);
        let def = report.register.and_then(named).and_then(|vreg| function.vregs[vreg].first_def);
        let place = block.map(Place::Block).or(def.map(Place::Operand));
        return (place.map_or(view.map.name, |place| view.locate(place)), Vec::new());
    }
    let span = |id| {
        let instr = function.instr(id);
        view.locate(report.operand.map_or(Place::Opcode(id), |index| instr.place(index)))
    };
    let chosen = fitting.remove(repeat.min(fitting.len() - 1));
    (span(chosen), fitting.into_iter().take(MOST_ALTERNATIVES).map(span).collect())
}

/// The instructions that `printed` may be. A report numbers unnamed IR values and metadata in its
/// own way, so if `is_lenient` and no line is the same, less and less of the line is compared.
fn matching(
    text: &str,
    view: FunctionView<'_>,
    in_scope: &[InstrId],
    printed: &str,
    is_lenient: bool,
) -> Vec<InstrId> {
    let DumpLine { slot_index, code } = DumpLine::new(printed);
    let wanted = InstrSyntax::parse(code, Span::new(0, code.len()));
    let spans = |id: InstrId| view.map.instrs[id];
    let same_opcode = in_scope.iter().copied().filter(|&id| {
        wanted.opcode.is_some_and(|opcode| code[opcode] == view.text[spans(id).opcode])
    });
    let has_slot_index = |&id: &InstrId| {
        let start = spans(id).whole.start + view.offset;
        let before = &text[Span { end: start, ..line_at(text, start) }];
        !slot_index.is_empty() && before.split_ascii_whitespace().next_back() == Some(slot_index)
    };
    let is_same = |&id: &InstrId| view.text[spans(id).whole] == code[wanted.whole];
    let last_operand = wanted.operands.last().map(|last| last.whole).or(wanted.opcode);
    let head = &code[wanted.whole.to(last_operand.unwrap_or(wanted.whole))];
    let starts_alike = |&id: &InstrId| is_lenient && view.text[spans(id).whole].starts_with(head);
    let tests: [&dyn Fn(&InstrId) -> bool; 4] =
        [&has_slot_index, &is_same, &starts_alike, &|_| is_lenient];
    let found = tests.into_iter().map(|test| same_opcode.clone().filter(test).collect::<Vec<_>>());
    found.into_iter().find(|found| !found.is_empty()).unwrap_or_default()
}

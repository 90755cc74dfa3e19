//! The queries on CHECK lines. They can stand anywhere, so the file is read in passages: its
//! functions, the text between them, and the IR functions of a long module. An edit rereads one passage.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::local_edits::{Splice, merged, patches, spliced, spliced_indices};
use super::{Db, File, FunctionText, MAX_DIAGNOSTICS, run_lines, sections};
use crate::base::{Sorting, Span, TextEdit};
use crate::checks::check_lines::{self, Findings};
use crate::model::Fault;
use crate::syntax::lit::prefixes::{Calls, Prefixes};
use crate::syntax::start_of_indentation;

/// The text between two functions is kept as a function's is, but has no name and no units.
pub(crate) type Passage<'db> = FunctionText<'db>;

/// Nothing if it is blank.
fn gap<'db>(
    db: &'db dyn Db,
    file: File,
    text: &str,
    offset: u32,
    offset_in_patch: Option<u32>,
) -> Option<Passage<'db>> {
    let is_blank = text.trim_start().is_empty();
    (!is_blank)
        .then(|| Passage::new(db, file, None, 0, false, text.into(), offset, offset_in_patch))
}

#[salsa::tracked]
pub(crate) fn prefixes(db: &dyn Db, file: File) -> Prefixes {
    Prefixes::new(run_lines(db, file))
}

/// In the order of the text. Blank ones are left out.
pub(crate) fn passages(db: &dyn Db, file: File) -> &[Passage<'_>] {
    if file.has_overlay(db) { current_passages(db, file) } else { split_passages(db, file) }
}

#[salsa::tracked(returns(deref))]
fn current_passages(db: &dyn Db, file: File) -> Vec<Passage<'_>> {
    spliced(split_passages(db, file), edited_passages(db, file))
}

#[salsa::tracked(returns(deref))]
fn edited_passages(db: &dyn Db, file: File) -> Vec<Splice<Passage<'_>>> {
    let mut splices = edited_head(db, file).to_vec();
    let index =
        |offset| split_passages(db, file).partition_point(|it| it.split_offset(db) < offset);
    for patch in patches(db, file) {
        let (mut new, mut offset) = (Vec::new(), 0);
        for (&function, after) in patch.functions.new.iter().zip(&patch.gaps) {
            offset += function.text(db).len() as u32;
            new.push(function);
            new.extend(gap(db, file, after, patch.span.start, Some(offset)));
            offset += after.len() as u32;
        }
        splices.push(Splice { replaced: index(patch.span.start)..index(patch.span.end), new });
    }
    splices
}

/// What has become of the text before the first function: the opening comments and the module.
#[salsa::tracked(returns(deref))]
fn edited_head(db: &dyn Db, file: File) -> Vec<Splice<Passage<'_>>> {
    let (section, all) = (sections(db, file)[0], split_passages(db, file));
    let head_end = section.split_functions(db)[0].split_offset(db);
    let (base, edits) = (file.split_text(db), file.overlay(db).only(|edit| edit.end < head_end));
    let count_before = |offset| all.partition_point(|it| it.split_offset(db) < offset);
    // An edit to a passage's first line may join it to the one before.
    let around =
        |edit: &TextEdit| count_before(edit.span.start) - 1..count_before(edit.span.end + 1);
    let is_cut = head_end as usize > LONG_HEAD_BYTES;
    let replace = |replaced: Range<usize>| {
        let [start, end] = [replaced.start, replaced.end].map(|index| all[index].split_offset(db));
        let text = edits.apply(base, Span { start, end });
        let passage = |piece: Span| gap(db, file, &text[piece], start, Some(piece.start));
        Splice { replaced, new: head_pieces(&text, is_cut).filter_map(passage).collect() }
    };
    merged(edits.edits().iter().map(around).collect()).into_iter().map(replace).collect()
}

/// Beyond this length, the text before the first function is cut at each IR function.
const LONG_HEAD_BYTES: usize = if cfg!(any(test, fuzzing)) { 0 } else { 16 << 10 };

fn head_pieces(text: &str, is_cut: bool) -> impl Iterator<Item = Span> {
    let keywords = memmem::find_iter(if is_cut { text.as_bytes() } else { &[] }, "define ");
    let cuts = keywords.filter_map(|at| start_of_indentation(text, at)).filter(|&cut| cut > 0);
    cuts.chain([text.len()])
        .scan(0, |start, end| Some(Span::new(std::mem::replace(start, end), end)))
}

#[salsa::tracked(returns(deref))]
fn split_passages(db: &dyn Db, file: File) -> Vec<Passage<'_>> {
    let text = file.split_text(db);
    let passage = |span: Span| gap(db, file, &text[span], span.start, None);
    let (mut passages, mut end) = (Vec::new(), 0);
    for &section in sections(db, file) {
        for &function in section.split_functions(db) {
            let start = function.split_offset(db) as usize;
            if passages.is_empty() && section.has_module(db) {
                let pieces = head_pieces(&text[..start], start > LONG_HEAD_BYTES);
                passages.extend(pieces.filter_map(passage));
            } else {
                passages.extend(passage(Span::new(end, start)));
            }
            passages.push(function);
            end = start + function.text(db).len();
        }
    }
    if !passages.is_empty() {
        passages.extend(passage(Span::new(end, text.len())));
    }
    passages
}

#[salsa::tracked]
pub(crate) fn findings<'db>(db: &'db dyn Db, passage: Passage<'db>) -> Findings {
    check_lines::check(passage.text(db), prefixes(db, passage.file(db)))
}

/// The indices of the passages in which there is anything to report or resolve.
#[derive(Default, PartialEq, Eq)]
struct Notable {
    with_faults_or_open_uses: Vec<usize>,
    /// A prefix that is never run may be in every passage, and is reported in the first.
    by_prefix_never_run: FxHashMap<String, Vec<usize>>,
}

impl Notable {
    /// Those that need a visit once `edited` is applied, in order.
    fn after(&self, edited: &[Splice<Passage<'_>>]) -> Vec<usize> {
        let remains = |&index: &&usize| !edited.iter().any(|it| it.replaced.contains(index));
        let firsts = self.by_prefix_never_run.values().filter_map(|all| all.iter().find(remains));
        let mut indices: Vec<_> = firsts.chain(&self.with_faults_or_open_uses).copied().collect();
        indices.order();
        indices.dedup();
        indices
    }
}

#[salsa::tracked]
fn notable_when_split(db: &dyn Db, file: File) -> Notable {
    let mut notable = Notable::default();
    for (index, &passage) in split_passages(db, file).iter().enumerate() {
        let Findings { faults, open_uses, never_run } = findings(db, passage);
        if !faults.is_empty() || !open_uses.is_empty() {
            notable.with_faults_or_open_uses.push(index);
        }
        for (prefix, _) in never_run {
            notable.by_prefix_never_run.entry(prefix.clone()).or_default().push(index);
        }
    }
    notable
}

/// Asked only where a later passage uses a variable that it does not define.
#[salsa::tracked]
fn definitions<'db>(db: &'db dyn Db, passage: Passage<'db>) -> FxHashMap<String, Calls> {
    check_lines::definitions(passage.text(db), prefixes(db, passage.file(db)))
}

/// Each has its place in [`passages`], and a span within that passage.
#[salsa::tracked(returns(deref))]
pub(crate) fn check_line_faults(db: &dyn Db, file: File) -> Vec<(usize, Fault)> {
    let (passages, prefixes) = (passages(db, file), prefixes(db, file));
    let (mut faults, mut reported_prefixes) = (Vec::new(), FxHashSet::default());
    let (mut defined, mut defined_up_to) = (FxHashMap::<&str, Calls>::default(), 0);
    let edited = if file.has_overlay(db) { edited_passages(db, file) } else { &[] };
    for (index, _) in spliced_indices(&notable_when_split(db, file).after(edited), edited) {
        let findings = findings(db, passages[index]);
        faults.extend(findings.faults.iter().map(|fault| (index, fault.clone())));
        for (prefix, fault) in &findings.never_run {
            // Where FileCheck is never run at all, one warning says it.
            let subject = prefixes.names().next().map(|_| prefix);
            faults.extend(reported_prefixes.insert(subject).then(|| (index, fault.clone())));
        }
        if !findings.open_uses.is_empty() {
            let earlier = passages[defined_up_to..index].iter();
            for (name, &calls) in earlier.flat_map(|&passage| definitions(db, passage)) {
                *defined.entry(name).or_default() |= calls;
            }
            defined_up_to = index;
        }
        for open in &findings.open_uses {
            let calls = defined.get(&*open.name).copied().unwrap_or_default();
            faults.extend(open.fault_unless_defined_for(calls).map(|fault| (index, fault)));
        }
        if faults.len() > MAX_DIAGNOSTICS {
            break;
        }
    }
    faults
}

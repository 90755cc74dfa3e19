//! A log in the database. Each run is a section, and each dump becomes a function only when it is
//! asked for, so a log costs little more than its text.

use super::{Db, File, FunctionText, Section, Setup, Unit};
use crate::base::Span;
use crate::syntax::log::{Dump, Log, LoggedTarget};

/// Nothing if the file is not a log.
#[salsa::tracked]
pub(crate) fn log(db: &dyn Db, file: File) -> Option<Log> {
    Log::parse(file.split_text(db))
}

/// Depend on this rather than on [`log`], to be spared edits.
#[salsa::tracked(returns(copy))]
pub(super) fn is_log(db: &dyn Db, file: File) -> bool {
    log(db, file).is_some()
}

/// A section's functions are a sample of its dumps, from which its target and version are guessed.
pub(super) fn sections<'db>(db: &'db dyn Db, file: File, log: &Log) -> Vec<Section<'db>> {
    const SAMPLES: usize = 6;
    const LONGEST_SAMPLE: u32 = 64 << 10;
    let text = file.split_text(db);
    let sample = |dump: &Dump| {
        let mut start = dump.clone();
        let end = dump.span.end.min(dump.span.start + LONGEST_SAMPLE);
        start.span.end = text.floor_char_boundary(end as usize) as u32;
        function_text(db, file, &start)
    };
    let sections = log.runs.iter().map(|run| {
        let inside = Span { end: run.span.end.saturating_sub(1), ..run.span };
        let dumps = &log.dumps[log.dumps_in(inside)];
        // Late dumps have more of the target's own names, so they come first.
        let functions = dumps.iter().rev().step_by(dumps.len().div_ceil(SAMPLES).max(1));
        Section::new(
            db,
            file,
            None,
            run.span,
            false,
            None,
            0,
            0,
            functions.map(sample).collect(),
            None,
        )
    });
    sections.collect()
}

/// What the log says of the section's target.
pub(super) fn logged_target<'db>(
    db: &'db dyn Db,
    section: Section<'db>,
) -> Option<&'db LoggedTarget> {
    let file = Some(section.file(db)).filter(|&file| is_log(db, file))?;
    let runs = &log(db, file).as_ref()?.runs;
    Some(&runs.iter().find(|run| run.span == section.split_span(db))?.target)
}

/// The dump with this index in the log, which must lie in the setup's section.
#[salsa::tracked(returns(copy))]
pub(crate) fn dump_unit<'db>(
    db: &'db dyn Db,
    setup: Setup<'db>,
    index: usize,
) -> Option<Unit<'db>> {
    let file = setup.section(db).file(db);
    let dump = log(db, file).as_ref()?.dumps.get(index)?;
    Some(Unit::new(db, function_text(db, file, dump), setup, None))
}

fn function_text<'db>(db: &'db dyn Db, file: File, dump: &Dump) -> FunctionText<'db> {
    let text = file.split_text(db);
    let name = Some(text[dump.function].to_owned());
    FunctionText::new(db, file, name, 0, true, dump.blanked(text), dump.span.start, None)
}

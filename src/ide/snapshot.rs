use super::MAX_FILE_BYTES;
use crate::base::Span;
use crate::db::{self, Configuration, Database, Db, File, Located, Section, Unit};
use crate::model::{Environment, Function, Place, SourceMap};
use crate::syntax::ir::Module;
use crate::syntax::lit::RunLines;
use crate::syntax::mentions::{Mention, dump_mentions, mentions};

/// One file as it was at some moment. Work on it unwinds with `salsa::Cancelled` once the file
/// changes.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub(super) db: Database,
    pub(super) file: File,
}

impl Snapshot {
    pub fn text(&self) -> &str {
        self.file.text(&self.db)
    }

    /// The length of [`Self::text`], which this does not copy.
    pub fn text_len(&self) -> usize {
        let split_len = self.file.split_text(&self.db).len();
        self.file.overlay(&self.db).moved(split_len as u32) as usize
    }

    /// The line around `offset`, and its text.
    pub fn line_at(&self, offset: u32) -> (Span, &str) {
        self.file.overlay(&self.db).line_at(self.file.split_text(&self.db), offset)
    }

    /// The text of a span that lies on RUN lines. No edit in the overlay comes before those.
    pub fn script_text(&self, span: Span) -> &str {
        &self.file.split_text(&self.db)[span]
    }

    pub(super) fn run_lines(&self) -> &RunLines {
        db::run_lines(&self.db, self.file)
    }

    pub(super) fn sections(&self) -> &[Section<'_>] {
        if self.has_too_many_bytes() { &[] } else { db::sections(&self.db, self.file) }
    }

    /// A log has a limit of its own.
    fn has_too_many_bytes(&self) -> bool {
        self.text_len() > MAX_FILE_BYTES && self.log().is_none()
    }

    /// Why the file is too large to be read, if it is. Every feature then sees an empty file.
    pub fn refusal(&self) -> Option<String> {
        let excess = if self.has_too_many_bytes() {
            format!("is larger than {} MiB", MAX_FILE_BYTES >> 20)
        } else {
            format!("has more than {}", self.sections().first()?.exceeded_limit(&self.db).as_ref()?)
        };
        Some(format!("this file is not checked, since it {excess}"))
    }

    /// The section around `offset`, or else the first.
    pub(super) fn section_at(&self, offset: u32) -> Option<Section<'_>> {
        self.sections().get(self.sections_up_to(offset).saturating_sub(1)).copied()
    }

    /// How many sections start at or before `offset`.
    fn sections_up_to(&self, offset: u32) -> usize {
        self.sections().partition_point(|section| section.span(&self.db).start <= offset)
    }

    /// The LLVM and target that apply at `offset`, before any function's own attributes.
    pub(super) fn environment_at(&self, offset: u32) -> Option<&Environment> {
        Some(db::environment(&self.db, db::chosen_setup(&self.db, self.section_at(offset)?)))
    }

    /// The configurations that are checked: all of them, unless the file is too large for so many.
    pub(super) fn configurations<'s>(&'s self, section: Section<'s>) -> &'s [Configuration<'s>] {
        &db::configurations(&self.db, section)[..db::checked_configurations(&self.db, section)]
    }

    /// The function under each distinct configuration of its RUN lines, starting with the one that
    /// is followed.
    pub(super) fn functions_under_each_run_line<'s>(
        &'s self,
        view: FunctionView<'s>,
    ) -> Vec<FunctionView<'s>> {
        let db: &dyn Db = &self.db;
        let section = view.unit.setup(db).section(db);
        let index = section.functions(db).partition_point(|other| other.offset(db) < view.offset);
        let under = |&configuration| {
            FunctionView::new(db, db::units(db, db::setup_for(db, configuration))[index])
        };
        self.configurations(section).iter().map(under).collect()
    }

    pub(super) fn units<'s>(&'s self, section: Section<'s>) -> &'s [Unit<'s>] {
        db::units(&self.db, db::chosen_setup(&self.db, section))
    }

    pub fn functions(&self) -> impl Iterator<Item = FunctionView<'_>> {
        self.functions_in(Span::new(0, self.text_len()))
    }

    /// The functions whose documents meet `range`. A log has none, so no action edits one.
    pub fn functions_in(&self, range: Span) -> impl Iterator<Item = FunctionView<'_>> {
        let db: &dyn Db = &self.db;
        let first = self.sections_up_to(range.start).saturating_sub(1);
        let last = if self.log().is_some() { first } else { self.sections_up_to(range.end) };
        self.sections()[first..last].iter().flat_map(move |&section| {
            let units = self.units(section);
            let after = units.partition_point(|unit| unit.source(db).offset(db) <= range.start);
            let views =
                units[after.saturating_sub(1)..].iter().map(move |&unit| (unit, unit.source(db)));
            views
                .take_while(move |(_, source)| source.offset(db) <= range.end)
                .filter(move |(_, source)| {
                    source.offset(db) + source.text(db).len() as u32 >= range.start
                })
                .map(move |(unit, _)| FunctionView::new(db, unit))
        })
    }

    pub fn function_at(&self, offset: u32) -> Option<FunctionView<'_>> {
        self.functions_or_dumps_in(Span::empty_at(offset)).last()
    }

    /// The IR module that the text at `offset` can refer to.
    pub(super) fn module_for(&self, offset: u32) -> Option<ModuleView<'_>> {
        let (db, section) = (&self.db, self.section_at(offset)?);
        let (text, module) = db::current_module(db, section)?;
        Some(ModuleView { text, offset: section.module_offset(db), module })
    }
}

/// A function, with its place in the file. The spans of `map` index `text`; add `offset` to get
/// the file's.
#[derive(Clone, Copy)]
pub(crate) struct FunctionView<'s> {
    pub(super) db: &'s dyn Db,
    pub(super) unit: Unit<'s>,
    pub text: &'s str,
    pub offset: u32,
    pub function: &'s Function,
    pub map: &'s SourceMap,
}

impl<'s> FunctionView<'s> {
    pub(super) fn new(db: &'s dyn Db, unit: Unit<'s>) -> FunctionView<'s> {
        let (source, reading) = (unit.source(db), db::reading(db, unit));
        FunctionView {
            db,
            unit,
            text: source.text(db),
            offset: source.offset(db),
            function: &reading.function,
            map: &reading.map,
        }
    }

    /// Its whole document, in the file.
    pub fn span(&self) -> Span {
        Span::new(0, self.text.len()).shifted(self.offset)
    }

    /// Where `place` is within `text`.
    pub(super) fn locate(&self, place: Place) -> Span {
        self.map.locate(place, self.text).unwrap_or(self.map.name)
    }

    pub(super) fn faults(&self) -> &'s [Located] {
        db::located_faults(self.db, self.unit)
    }

    pub(super) fn mentions(&self) -> Vec<Mention<'s>> {
        if self.function.is_dump {
            return dump_mentions(self.text);
        }
        mentions(self.text, &self.map.yaml, self.function.env.conventions.function_info)
    }
}

/// An IR module, with its place in the file. The spans of `module` index `text`.
#[derive(Clone, Copy)]
pub(crate) struct ModuleView<'s> {
    pub text: &'s str,
    pub offset: u32,
    pub module: &'s Module,
}

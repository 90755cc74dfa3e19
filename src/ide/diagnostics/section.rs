//! Puts the faults of one section, under each of its configurations, at their places in the file.

use std::iter::once;

use super::run_lines::{Calls, Found};
use super::{LIMIT_REACHED, note, placed};
use crate::base::{Diagnostic, Sorting, Span};
use crate::checks::file::unfinished_marker;
use crate::db::{self, Located, RelatedPlace, Section, Setup};
use crate::ide::Snapshot;
use crate::model::Fault;

pub(super) struct SectionChecks<'s> {
    snapshot: &'s Snapshot,
    section: Section<'s>,
    calls: Calls<'s>,
    /// One for each configuration that is checked.
    setups: Vec<Setup<'s>>,
    /// Its place moves with every edit, so no query keeps it.
    at_end: Option<Fault>,
}

impl<'s> SectionChecks<'s> {
    pub fn new(snapshot: &'s Snapshot, section: Section<'s>) -> SectionChecks<'s> {
        let (db, checked) = (&snapshot.db, snapshot.configurations(section));
        let calls = checked.iter().flat_map(|configuration| configuration.calls(db)).copied();
        SectionChecks {
            snapshot,
            section,
            calls: Calls::new(db::calls(db, section), calls.collect()),
            setups: checked.iter().map(|&configuration| db::setup_for(db, configuration)).collect(),
            at_end: section
                .ends_in_marker(db)
                .then(|| unfinished_marker(section.span(db).end, db::newest_dialect(db, section)))
                .flatten(),
        }
    }

    /// The diagnostics outside the functions, and then those of each function as it is asked for.
    pub fn into_groups(self) -> impl Iterator<Item = Vec<Diagnostic>> {
        let mut outside = self.calls.merge(self.outside_functions().map(|(_, found)| found));
        outside.extend(self.limit_reached());
        let naming = db::naming_faults(&self.snapshot.db, self.section);
        let db = &self.snapshot.db;
        let faulty = self.setups.iter().flat_map(|&setup| db::maybe_faulty(db, setup));
        let mut functions: Vec<_> = faulty.chain(naming.iter().map(|&(index, _)| index)).collect();
        functions.order();
        functions.dedup();
        let mut naming = naming.into_iter().peekable();
        once(outside).chain(functions.into_iter().map(move |index| {
            let fault = naming.next_if(|&(own, _)| own == index).map(|(_, fault)| fault);
            self.of_function(index, fault.as_deref())
        }))
    }

    /// The faults of the RUN lines, the module and the last line.
    pub fn outside_functions(&self) -> impl Iterator<Item = (&Fault, Found<'_>)> {
        let (db, section) = (&self.snapshot.db, self.section);
        let on_run_lines = self
            .setups
            .iter()
            .flat_map(move |setup| db::run_line_faults(db, setup.configuration(db)));
        let on_run_lines = on_run_lines
            .map(|(calls, fault)| (fault, (placed(fault, 0, || self.name_span(0)), &calls[..])));
        // A part that borrows another's module leaves its faults to that one.
        let offset = section.module_offset(db);
        let in_module =
            db::module_faults(db, section).iter().filter(move |_| section.span(db).touches(offset));
        let in_module = in_module.map(move |fault| (fault, offset));
        let at_end = self.at_end.iter().map(|fault| (fault, 0));
        on_run_lines.chain(in_module.chain(at_end).map(move |(fault, offset)| {
            (fault, (placed(fault, offset, Span::default), &self.calls.checked[..]))
        }))
    }

    fn limit_reached(&self) -> Option<Diagnostic> {
        let (db, checked) = (&self.snapshot.db, self.setups.len());
        let unchecked = db::configurations(db, self.section).get(checked)?;
        let message = format!(
            "this RUN line is not checked, nor any later one that sets llc up anew: a file of this size is checked under {checked} at most"
        );
        Some(note(LIMIT_REACHED, self.calls.get(unchecked.calls(db)[0]).span, message))
    }

    pub fn of_function(&self, index: usize, naming: Option<&Fault>) -> Vec<Diagnostic> {
        let db = &self.snapshot.db;
        let source = self.section.functions(db)[index];
        let naming = naming
            .map(|fault| (placed(fault, 0, || self.name_span(index)), &self.calls.checked[..]));
        let faults = self.setups.iter().flat_map(|&setup| {
            db::located_faults(db, db::units(db, setup)[index]).iter().map(move |located| {
                let calls = setup.configuration(db).calls(db);
                (self.in_file(located, source.offset(db), calls), calls)
            })
        });
        let mut found = self.calls.merge(naming.into_iter().chain(faults));
        found.iter_mut().for_each(|each| each.function = source.name(db).clone());
        found
    }

    fn in_file(&self, located: &Located, offset: u32, calls: &[usize]) -> Diagnostic {
        let Fault { code, severity, message, related, .. } = &located.fault;
        let related = located.related.iter().zip(related).filter_map(|(place, (_, message))| {
            let span = match *place {
                RelatedPlace::Here(span) => span.shifted(offset),
                RelatedPlace::RunOption(name) => {
                    let call = self.calls.get(*calls.first()?);
                    call.option(name).map_or(call.span, |option| option.span)
                }
            };
            Some((span, message.clone()))
        });
        Diagnostic {
            severity: *severity,
            related: related.collect(),
            ..note(code, located.span.shifted(offset), message)
        }
    }

    fn name_span(&self, function: usize) -> Span {
        let db = &self.snapshot.db;
        let unit = db::units(db, self.setups[0])[function];
        db::reading(db, unit).map.name.shifted(unit.source(db).offset(db))
    }
}

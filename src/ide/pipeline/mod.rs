//! The passes in a log: what each did to a function, and which of them made an instruction.
//!
//! This works on the log's text alone, so it needs no tables and suits any target or fork.

pub(crate) mod history;
mod listing;
mod matching;
mod numbers;
#[cfg(test)]
mod tests;
pub(crate) mod to_mir;

use rustc_hash::FxHashMap;

use crate::syntax::log::{Dump, Log};

pub(crate) struct Pipeline {
    pub text: String,
    pub log: Log,
}

/// One dump, and the pass that it belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Step<'p> {
    pipeline: &'p Pipeline,
    /// The dump's index in the log.
    pub id: usize,
}

/// The function on either side of a pass. A side that the log lacks is empty.
pub(crate) struct Sides {
    pub before: String,
    pub after: String,
}

impl Pipeline {
    /// Gives the text back if it is not a log.
    pub fn of_log(text: String) -> Result<Pipeline, String> {
        match Log::parse(&text) {
            Some(log) => Ok(Pipeline { text, log }),
            None => Err(text),
        }
    }

    pub fn step(&self, id: usize) -> Option<Step<'_>> {
        (id < self.log.dumps.len()).then_some(Step { pipeline: self, id })
    }

    /// One for each dump.
    pub fn all_steps(&self) -> impl Iterator<Item = Step<'_>> {
        (0..self.log.dumps.len()).map(|id| Step { pipeline: self, id })
    }

    /// One for each run of a pass, even if it has a dump on both sides.
    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.all_steps().filter(|step| !self.log.opens_pair(&self.text, step.id))
    }

    /// Each function's steps, in the order of its first.
    pub fn by_function(&self) -> Vec<Vec<Step<'_>>> {
        let (mut groups, mut places) = (Vec::<Vec<_>>::new(), FxHashMap::default());
        for step in self.steps() {
            let place = *places.entry((step.dump().run, step.function())).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(step);
        }
        groups
    }

    fn dump_text(&self, index: usize, keeps_slot_indexes: bool) -> String {
        let lines = || self.log.dumps[index].lines(&self.text);
        let has_column = keeps_slot_indexes && lines().any(|line| !line.slot_index.is_empty());
        let mut text = String::new();
        let mut is_in_body = false;
        for line in lines() {
            is_in_body |= !line.slot_index.is_empty();
            if has_column && is_in_body && !line.code.is_empty() && !line.code.starts_with('#') {
                text.extend([line.slot_index, "\t"]);
            }
            text.extend([line.code, "\n"]);
        }
        text
    }
}

impl<'p> Step<'p> {
    pub fn dump(self) -> &'p Dump {
        &self.pipeline.log.dumps[self.id]
    }

    pub fn function(self) -> &'p str {
        &self.pipeline.text[self.dump().function.range()]
    }

    /// The name that llc's options give the pass.
    pub fn pass(self) -> Option<&'p str> {
        self.dump().pass(&self.pipeline.text)
    }

    pub fn title(self) -> &'p str {
        self.dump().title(&self.pipeline.text).unwrap_or("(no pass is named)")
    }

    /// The shorter of its names.
    pub fn name(self) -> &'p str {
        self.pass().unwrap_or(self.title())
    }

    /// How many times its pass has run on the function before, which is how `-stop-before=PASS,N`
    /// counts.
    pub fn instance(self) -> usize {
        let Pipeline { text, log } = self.pipeline;
        let previous = |&id: &usize| log.dumps[id].previous.map(|id| id as usize);
        let earlier = std::iter::successors(Some(self.id), previous).skip(1);
        let is_same = |id| Step { id, ..self }.name() == self.name() && !log.opens_pair(text, id);
        earlier.filter(|&id| is_same(id)).count()
    }

    /// With `ignores_numbers`, a difference in register numbers or slot indexes is none.
    pub fn has_changed(self, ignores_numbers: bool) -> bool {
        self.pipeline.log.has_changed(self.id)
            && (!ignores_numbers || {
                let Sides { before, after } = self.plain_sides(false);
                !numbers::differ_only_in_numbers(&before, &after)
            })
    }

    pub fn sides(self, ignores_numbers: bool) -> Sides {
        let mut sides = self.plain_sides(!ignores_numbers);
        if ignores_numbers {
            sides.after = numbers::with_old_numbers(&sides.before, &sides.after);
        }
        sides
    }

    fn plain_sides(self, keeps_slot_indexes: bool) -> Sides {
        let (before, after) = self.pipeline.log.sides(self.id);
        let text = |index: Option<usize>| {
            index.map_or(String::new(), |index| self.pipeline.dump_text(index, keeps_slot_indexes))
        };
        // Where the log ends before the pass does, nothing is known to have changed.
        Sides { before: text(before), after: text(after.or(before)) }
    }
}

//! "Which pass made this?": follows an instruction or a virtual register through a function's dumps.

use super::listing::{Listed, listing};
use super::{Pipeline, Step, matching};
use crate::base::Span;
use crate::syntax::lexer::{Kind, tokens};

pub(crate) struct History<'p> {
    /// The register, or the instruction as it stands where the user asked.
    pub subject: &'p str,
    /// The oldest first.
    pub events: Vec<Event<'p>>,
}

pub(crate) struct Event<'p> {
    pub change: Change,
    pub step: Step<'p>,
    /// Which of the step's sides shows the instruction, and on which of its lines.
    pub is_after: bool,
    pub line: usize,
    /// The instruction, in the log.
    pub span: Span,
    /// Such as "changed by machine-cse".
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Introduced,
    Changed,
    Moved,
    Removed,
}

impl Change {
    pub fn name(self) -> &'static str {
        match self {
            Change::Introduced => "introduced",
            Change::Changed => "changed",
            Change::Moved => "moved",
            Change::Removed => "removed",
        }
    }
}

/// The thing that is followed, within one dump.
struct State<'p> {
    dump: usize,
    listing: Vec<Listed<'p>>,
    /// The instruction, or the one that best shows the register.
    index: usize,
}

const NOTHING_HERE: &str = "the cursor is not on an instruction of a dump";

impl Pipeline {
    /// Of what is at `offset` in the log.
    pub fn history_at(&self, offset: u32) -> Result<History<'_>, String> {
        let dump = self.log.dumps_in(Span::empty_at(offset)).next().ok_or(NOTHING_HERE)?;
        let whole_line = crate::base::line_at(&self.text, offset);
        let mut lines =
            self.log.dumps[dump].lines(&self.text).map(|it| Span::of(it.code, &self.text));
        let line = lines.position(|code| code.meets(whole_line)).ok_or(NOTHING_HERE)?;
        self.history(dump, line, offset)
    }

    /// Of what is on a line of a step's side. `from_end` counts the bytes between the cursor and
    /// the line's end, since what starts the line depends on how the side is shown.
    pub fn history_in_side(
        &self,
        step: Step<'_>,
        is_after: bool,
        line: usize,
        from_end: usize,
    ) -> Result<History<'_>, String> {
        let (before, after) = self.log.sides(step.id);
        let dump = if is_after { after.or(before) } else { before }.ok_or(NOTHING_HERE)?;
        let code = self.log.dumps[dump].lines(&self.text).nth(line).ok_or(NOTHING_HERE)?.code;
        self.history(dump, line, Span::of(code, &self.text).end.saturating_sub(from_end as u32))
    }

    fn history(&self, dump: usize, line: usize, offset: u32) -> Result<History<'_>, String> {
        let text = &*self.text;
        let start = || {
            let listing = listing(text, &self.log.dumps[dump]);
            let index = listing.iter().position(|it| it.line == line)?;
            Some(State { dump, listing, index })
        };
        let here = start().ok_or(NOTHING_HERE)?;
        let instr = here.listing[here.index].text;
        let register = tokens(text, Span::of(instr, text))
            .find(|token| token.kind == Kind::VirtualRegister && token.span.touches(offset))
            .map(|token| &text[token.span]);
        let mut events = self.walk(here, register, false);
        events.reverse();
        events.extend(start().map_or(Vec::new(), |here| self.walk(here, register, true)));
        Ok(History { subject: register.unwrap_or(instr), events })
    }

    /// The events from `state` on, in the direction of the walk.
    fn walk<'p>(
        &'p self,
        mut state: State<'p>,
        register: Option<&str>,
        is_forward: bool,
    ) -> Vec<Event<'p>> {
        let mut events = Vec::new();
        if let Some(register) = register {
            state.index = showing(&state.listing, register, &[]).unwrap_or(state.index);
        }
        loop {
            let dump = &self.log.dumps[state.dump];
            let neighbour =
                if is_forward { dump.next } else { dump.previous }.map(|it| it as usize);
            // What a dump that is cut off lacks was not removed.
            let Some(other) = neighbour.filter(|&it| !is_forward || self.log.dumps[it].is_complete)
            else {
                events.extend((!is_forward).then(|| self.event(Change::Introduced, None, &state)));
                return events;
            };
            let listing = listing(&self.text, &self.log.dumps[other]);
            let is_same = !self.log.dumps[other.max(state.dump)].differs_from_previous;
            let found = match register {
                _ if is_same && state.index < listing.len() => Some((state.index, None)),
                Some(register) => follow_register(&mut state, &listing, register, is_forward),
                None => follow_instr(&state, &listing, is_forward),
            };
            let Some((index, change)) = found else {
                events.push(match is_forward {
                    true => self.event(Change::Removed, Some((state.dump, other)), &state),
                    false => self.event(Change::Introduced, Some((other, state.dump)), &state),
                });
                return events;
            };
            let next = State { dump: other, listing, index };
            let (older, newer) = if is_forward { (&state, &next) } else { (&next, &state) };
            events.extend(change.map(|it| self.event(it, Some((older.dump, newer.dump)), newer)));
            state = next;
        }
    }

    /// `between` are the two dumps that the change lies between, unless `shown` is the first of all.
    fn event<'p>(
        &'p self,
        change: Change,
        between: Option<(usize, usize)>,
        shown: &State<'p>,
    ) -> Event<'p> {
        let sides = between.map(|(older, newer)| (Some(older), Some(newer)));
        let mut candidates = between.into_iter().flat_map(|(older, newer)| [newer, older]);
        let cause = candidates.find(|&id| Some(self.log.sides(id)) == sides);
        let step = Step { pipeline: self, id: cause.unwrap_or(shown.dump) };
        let when = if step.dump().is_before_its_pass() { "before" } else { "after" };
        let label = match (cause, change) {
            (Some(_), _) => format!("{} by {}", change.name(), step.name()),
            (None, Change::Introduced) => format!("first seen {when} {}", step.name()),
            (None, _) => {
                format!("{} by a pass that is not shown, {when} {}", change.name(), step.name())
            }
        };
        let Listed { line, text, .. } = shown.listing[shown.index];
        let is_after = self.log.sides(step.id).1 == Some(shown.dump);
        Event { change, step, is_after, line, span: Span::of(text, &self.text), label }
    }
}

/// Where the instruction is in `other`, and what lies between the two.
fn follow_instr<'p>(
    state: &State<'p>,
    other: &[Listed<'p>],
    is_forward: bool,
) -> Option<(usize, Option<Change>)> {
    let own = &state.listing[..];
    let (index, has_moved) = if is_forward {
        let pair = matching::pairs(own, other).into_iter().find(|pair| pair.old == state.index)?;
        (pair.new, pair.has_moved)
    } else {
        let pair = matching::pairs(other, own).into_iter().find(|pair| pair.new == state.index)?;
        (pair.old, pair.has_moved)
    };
    let has_changed = own[state.index].text != other[index].text;
    Some((index, has_moved.then_some(Change::Moved).or(has_changed.then_some(Change::Changed))))
}

/// A register changes when the instructions that define it do. The newer side then shows one that
/// is new.
fn follow_register<'p>(
    state: &mut State<'p>,
    other: &[Listed<'p>],
    register: &str,
    is_forward: bool,
) -> Option<(usize, Option<Change>)> {
    let defs = |listing: &[Listed<'p>]| -> Vec<&'p str> {
        let defining = listing.iter().filter(|it| it.virtual_registers.contains(&(register, true)));
        defining.map(|it| it.text).collect()
    };
    let (own_defs, other_defs) = (defs(&state.listing), defs(other));
    let index = showing(other, register, &own_defs)?;
    if !is_forward {
        state.index = showing(&state.listing, register, &other_defs)?;
    }
    Some((index, (own_defs != other_defs).then_some(Change::Changed)))
}

/// A definition that is not among `known`, or else any definition, or else a use.
fn showing(listing: &[Listed<'_>], register: &str, known: &[&str]) -> Option<usize> {
    let has = |it: &Listed<'_>, is_def| it.virtual_registers.contains(&(register, is_def));
    (listing.iter().position(|it| has(it, true) && !known.contains(&it.text)))
        .or_else(|| listing.iter().position(|it| has(it, true)))
        .or_else(|| listing.iter().position(|it| has(it, false)))
}

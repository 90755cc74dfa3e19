//! Merges what is found under each of a section's configurations, so that a fault which several RUN
//! lines share is reported once, and any other names the RUN lines that have it.

use rustc_hash::FxHashMap;

use crate::base::{Diagnostic, Severity, Sorting};
use crate::syntax::lit::LlcCall;

/// The calls of llc that read a section.
pub(super) struct Calls<'s> {
    calls: Vec<&'s LlcCall>,
    /// For each call, its RUN line's place among those that have one, counting from 1.
    numbers: Vec<u32>,
    /// The places of those whose configurations are checked.
    pub checked: Vec<usize>,
}

/// A diagnostic, with the places among the calls of those under which it was found.
pub(super) type Found<'a> = (Diagnostic, &'a [usize]);

impl<'s> Calls<'s> {
    pub fn new(calls: Vec<&'s LlcCall>, checked: Vec<usize>) -> Calls<'s> {
        let lines = calls.chunk_by(|one, next| one.run_line == next.run_line);
        let numbers = (1..).zip(lines).flat_map(|(number, line)| line.iter().map(move |_| number));
        Calls { numbers: numbers.collect(), calls, checked }
    }

    pub fn get(&self, index: usize) -> &'s LlcCall {
        self.calls[index]
    }

    /// Where messages differ, as by naming a CPU, the first is kept.
    pub fn merge<'a>(&self, found: impl Iterator<Item = Found<'a>>) -> Vec<Diagnostic> {
        let mut merged = Vec::<(Diagnostic, Vec<&[usize]>)>::new();
        // One token can have several faults of one code. They pair off in order.
        let mut alike = FxHashMap::<_, Vec<usize>>::default();
        let mut seen = FxHashMap::<_, usize>::default();
        for (diagnostic, calls) in found {
            let key = (diagnostic.span, diagnostic.code.name, diagnostic.severity.name());
            let (places, earlier) =
                (alike.entry(key).or_default(), seen.entry((key, calls.first())).or_default());
            if *earlier == places.len() {
                places.push(merged.len());
                merged.push((diagnostic, Vec::new()));
            }
            merged[places[*earlier]].1.push(calls);
            *earlier += 1;
        }
        merged
            .into_iter()
            .map(|(diagnostic, calls)| self.attribute(diagnostic, &calls.concat()))
            .collect()
    }

    fn attribute(&self, mut diagnostic: Diagnostic, calls: &[usize]) -> Diagnostic {
        const MOST_NAMED: usize = 8;
        diagnostic.expected = diagnostic.severity == Severity::Error
            && !calls.is_empty()
            && calls.iter().all(|&call| self.calls[call].expects_failure);
        if calls.len() == self.checked.len() {
            return diagnostic;
        }
        let numbers_of = |calls: &[usize]| {
            let mut numbers: Vec<_> = calls.iter().map(|&call| self.numbers[call]).collect();
            numbers.order();
            numbers.dedup();
            numbers
        };
        let numbers = numbers_of(calls);
        if !calls.iter().any(|&call| self.calls[call].span.meets(diagnostic.span)) {
            let named: Vec<_> = numbers.iter().take(MOST_NAMED).map(u32::to_string).collect();
            let (plural, more) = (
                if numbers.len() > 1 { "s" } else { "" },
                if numbers.len() > MOST_NAMED { ", …" } else { "" },
            );
            diagnostic.message += &format!(" (under RUN line{plural} {}{more})", named.join(", "));
            for &number in numbers.iter().take(MOST_NAMED) {
                let call = calls.iter().find(|&&call| self.numbers[call] == number);
                diagnostic.related.extend(
                    call.map(|&call| (self.calls[call].span, format!("RUN line {number}"))),
                );
            }
        }
        // It may hold under just one branch of each line's `%if`.
        if numbers != numbers_of(&self.checked) {
            diagnostic.run_lines = Some(numbers);
        }
        diagnostic
    }
}

//! Reads FileCheck's errors.

/// One error, with the notes that follow it.
pub(super) struct CheckError<'o> {
    pub error: Remark<'o>,
    notes: Vec<Remark<'o>>,
}

/// A line of the form `FILE:LINE:COLUMN: error: MESSAGE`.
#[derive(Clone, Copy)]
pub(super) struct Remark<'o> {
    pub file: &'o str,
    /// From 0.
    pub line: usize,
    pub message: &'o str,
}

pub(super) fn errors(stderr: &str) -> Vec<CheckError<'_>> {
    let mut errors: Vec<CheckError> = Vec::new();
    // A dump of the input follows the errors.
    let mut lines = stderr.lines().take_while(|line| !line.starts_with("Input file: "));
    while let Some(line) = lines.next() {
        if let Some(error) = remark(line, ": error: ") {
            errors.push(CheckError { error, notes: Vec::new() });
        } else if let Some(note) = remark(line, ": note: ") {
            errors.last_mut().into_iter().for_each(|error| error.notes.push(note));
        } else {
            continue;
        }
        // The quoted line can look like an error itself.
        lines.next();
    }
    errors
}

fn remark<'o>(line: &'o str, kind: &str) -> Option<Remark<'o>> {
    let (place, message) = line.split_once(kind)?;
    let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
    Some(Remark { file, line: line.parse::<usize>().ok()?.checked_sub(1)?, message })
}

impl CheckError<'_> {
    /// The line of the input, from 0, that best shows what went wrong, and the words to quote it.
    pub fn place_in_input(&self) -> Option<(usize, &'static str)> {
        let note = |start| self.notes.iter().find(|note| note.message.starts_with(start));
        let line = |start| note(start).map(|note| note.line);
        let directive = self.error.message.split(':').next().unwrap_or_default();
        let scanned = line("scanning from here");
        let next =
            scanned.filter(|_| directive.ends_with("-NEXT") || directive.ends_with("-EMPTY"));
        [
            (line("non-matching line after").or(next.map(|line| line + 1)), "the next line is"),
            (scanned.filter(|_| directive.ends_with("-SAME")), "the line is"),
            (line("found here"), "found"),
            (line("possible intended match"), "the most similar line is"),
            (scanned, "searched from"),
            (self.notes.first().map(|note| note.line), "matched"),
        ]
        .into_iter()
        .find_map(|(line, words)| Some((line?, words)))
    }
}

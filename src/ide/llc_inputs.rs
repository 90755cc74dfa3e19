//! What to hand to llc so that it reads a file as we do.

use super::Snapshot;
use crate::base::Span;
use crate::db::{self, TargetSource};

/// The whole file, or a part that `split-file` makes of it.
pub(crate) struct LlcInput {
    pub part: Span,
    /// Names and values: the RUN line's options, with the user's settings in place of those that
    /// say the same thing. They come from the file, so not all are safe to pass on.
    pub options: Vec<(String, String)>,
    pub expects_failure: bool,
}

pub(crate) fn llc_inputs(snapshot: &Snapshot) -> Vec<LlcInput> {
    // llc cannot load a log, and sees a file that `sed` rewrites only after that.
    if snapshot.log().is_some() || snapshot.run_lines().rewrites_file() {
        return Vec::new();
    }
    let (db, text, settings) = (&snapshot.db, snapshot.text(), snapshot.settings());
    let input = |&section| {
        let call = db::chosen_call(db, section).map(|(_, call)| call);
        // Left to itself, llc would take a file with no triple for its host's.
        let guess = (db::target_request(db, section).source == TargetSource::Guess)
            .then(|| &*db::environment(db, db::chosen_setup(db, section)).choice.triple);
        let chosen = [
            ("mtriple", settings.triple.as_deref().or(guess)),
            ("mcpu", settings.cpu.as_deref()),
            ("mattr", settings.features.as_deref()),
        ];
        let chosen = chosen.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let is_replaced = |name: &str| {
            let name = if name == "march" { "mtriple" } else { name };
            chosen.clone().any(|option| option.0 == name)
        };
        let written = call.iter().flat_map(|call| &call.options);
        let written = written.map(|option| (&*option.name, &*option.value));
        let options = written.filter(|option| !is_replaced(option.0)).chain(chosen.clone());
        LlcInput {
            part: Span::of(text[section.span(db)].trim_start_matches('\u{feff}'), text),
            options: options.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            expects_failure: call.is_some_and(|call| call.expects_failure),
        }
    };
    snapshot.sections().iter().map(input).collect()
}

impl Snapshot {
    pub fn settings(&self) -> &db::Settings {
        self.file.settings(&self.db)
    }
}

//! Turns a dump into MIR, as far as it goes, and says what the log does not hold.

mod body;
mod header;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::ide::{FunctionView, Snapshot};
use crate::syntax::lexer::is_name_byte;

/// A test that is yet to be saved.
pub(crate) struct NewTest {
    pub text: String,
    /// What the user should know before relying on it.
    pub notes: Vec<String>,
}

/// The dump with index `dump` in the log, under a RUN line for `pass`.
pub(crate) fn to_mir(
    snapshot: &Snapshot,
    dump: usize,
    pass: Option<&str>,
) -> Result<NewTest, String> {
    let view = snapshot.dump(dump).ok_or("this dump is too large to read")?;
    let mut writer = Writer { view, globals: BTreeMap::new(), notes: BTreeSet::new() };
    if snapshot.log().is_some_and(|log| !log.dumps[dump].is_complete) {
        writer.note("The log is cut off within this function.");
    }
    let (header, body) = (writer.header(), writer.body());
    let run_line = writer.run_line(pass);
    let always = "A log does not hold the IR, the function's attributes, frameInfo or \
                  machineFunctionInfo, so the pass may not do what it did there.";
    let notes: Vec<_> =
        [always].into_iter().chain(writer.notes.iter().copied()).map(String::from).collect();
    let comments: String = notes.iter().map(|note| format!("# {note}\n")).collect();
    let module = writer.module();
    let text = format!("{run_line}\n\n{comments}\n{module}---\n{header}body: |\n{body}...\n");
    Ok(NewTest { text, notes })
}

struct Writer<'s> {
    view: FunctionView<'s>,
    /// Each as it is spelt, and whether it is called.
    globals: BTreeMap<&'s str, bool>,
    notes: BTreeSet<&'static str>,
}

impl Writer<'_> {
    fn note(&mut self, note: &'static str) {
        self.notes.insert(note);
    }

    fn run_line(&mut self, pass: Option<&str>) -> String {
        let choice = &self.view.function.env.choice;
        if choice.triple.is_empty() {
            self.note("The log does not name the target: add -mtriple.");
        } else if choice.is_triple_guessed {
            self.note("The log does not name the target, so -mtriple is a guess.");
        }
        // These come from the log, and the line is for a shell.
        let is_plain = |value: &str| {
            value.bytes().all(|byte| is_name_byte(byte) && byte != b'$' || b"+,".contains(&byte))
        };
        let options = [
            ("mtriple", &*choice.triple),
            ("mcpu", &choice.cpu),
            ("mattr", &choice.features),
            ("run-pass", pass.unwrap_or("none")),
        ];
        let options = options.into_iter().filter(|(_, value)| !value.is_empty() && is_plain(value));
        let options: String = options.map(|(name, value)| format!(" -{name}={value}")).collect();
        format!("# RUN: llc{options} -verify-machineinstrs -o - %s")
    }

    /// llc needs a declaration of each global.
    fn module(&self) -> String {
        let name = &self.view.function.name;
        if self.globals.is_empty() {
            return String::new();
        }
        let mut module = String::from("--- |\n");
        for (&global, &is_called) in &self.globals {
            _ = match is_called {
                _ if crate::syntax::lexer::unquote(&global[1..]) == **name => continue,
                true => writeln!(module, "  declare void {global}()"),
                false => writeln!(module, "  {global} = external global i8"),
            };
        }
        let escaped = name.replace('\\', "\\5C").replace('"', "\\22");
        format!("{module}  define void @\"{escaped}\"() {{\n    unreachable\n  }}\n...\n")
    }
}

//! Finding one's way in a file and writing in it, through the server. `¦` marks the cursor.

mod colours;
mod completion;
mod names;
mod outline;

use serde_json::{Value, json};

use crate::support::lsp::{Client, position};

const URI: &str = "file:///tests/a.mir";
const TOUR: &str = include_str!("../../fixtures/editing/tour.mir");

/// A server with one document.
struct Editor {
    client: Client,
    text: String,
}

impl Editor {
    fn new(text: &str) -> Editor {
        let mut editor = Editor { client: Client::start(), text: String::new() };
        editor.load(text);
        editor
    }

    fn load(&mut self, text: &str) {
        self.text = text.replace('¦', "");
        self.client.open(URI, &self.text);
    }

    /// The parameters for the cursor in the first occurrence of `marked`.
    #[track_caller]
    fn place(&self, marked: &str) -> Value {
        let start =
            self.text.find(&marked.replace('¦', "")).expect("the text has the marked piece");
        let position = position(&self.text, start + marked.find('¦').unwrap());
        json!({"textDocument": {"uri": URI}, "position": position})
    }

    #[track_caller]
    fn ask(&mut self, method: &str, marked: &str) -> Value {
        self.client.request(&format!("textDocument/{method}"), self.place(marked))
    }

    fn offset(&self, position: &Value) -> usize {
        let mut lines = self.text.split_inclusive('\n');
        let start: usize =
            lines.by_ref().take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
        let units = self.text[start..]
            .encode_utf16()
            .take(position["character"].as_u64().unwrap() as usize);
        start + String::from_utf16(&units.collect::<Vec<_>>()).unwrap().len()
    }

    fn range(&self, range: &Value) -> std::ops::Range<usize> {
        self.offset(&range["start"])..self.offset(&range["end"])
    }

    /// The line of each place, with `«»` around its range.
    fn show(&self, places: &Value) -> Vec<String> {
        let show = |place: &Value| {
            let range = self.range(&place["range"]);
            let before = self.text[..range.start].rsplit('\n').next().unwrap().trim_start();
            let after = self.text[range.end..].split('\n').next().unwrap();
            format!("{before}«{}»{after}", &self.text[range])
        };
        places.as_array().into_iter().flatten().map(show).collect()
    }
}

/// A file with one function, which has this body.
fn function(triple: &str, body: &str) -> String {
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    format!(
        "# RUN: llc -mtriple={triple} -run-pass=none -o - %s\n---\nname: f\nbody: |\n{body}...\n"
    )
}

//! Builds a hover. Text from the file goes only into code, where it cannot become markup.

use std::fmt::{Display, Write};

use crate::analysis::{Basis, Fact};

#[derive(Default)]
pub(super) struct Card {
    text: String,
    is_in_list: bool,
}

impl Card {
    /// Starts with a line of MIR.
    pub fn showing(source: &str) -> Card {
        const LONGEST: usize = 240;
        let cut = source.floor_char_boundary(LONGEST);
        let (fence, more) =
            (fence_for(&source[..cut], 3), if cut < source.len() { " …" } else { "" });
        Card { text: format!("{fence}mir\n{}{more}\n{fence}\n", &source[..cut]), is_in_list: false }
    }

    pub fn line(&mut self, text: impl Display) {
        self.is_in_list = false;
        _ = write!(self.text, "\n{text}\n");
    }

    pub fn item(&mut self, label: &str, value: impl Display) {
        let gap = if std::mem::replace(&mut self.is_in_list, true) { "" } else { "\n" };
        _ = writeln!(self.text, "{gap}- **{label}** {value}");
    }

    pub fn fact(&mut self, label: &str, fact: &Fact) {
        let doubt = if fact.basis == Basis::Guessed { " (a guess)" } else { "" };
        let colon = if fact.reason.is_empty() { "" } else { ": " };
        self.item(label, format_args!("{}{doubt}{colon}{}", code(&fact.value), fact.reason));
    }

    /// An item that lists names, unless there are none.
    pub fn names<Name: AsRef<str>>(&mut self, label: &str, names: impl IntoIterator<Item = Name>) {
        self.names_up_to(8, label, names);
    }

    pub fn names_up_to<Name: AsRef<str>>(
        &mut self,
        most: usize,
        label: &str,
        names: impl IntoIterator<Item = Name>,
    ) {
        let mut names = names.into_iter();
        let shown: Vec<_> = names.by_ref().take(most).map(|name| code(name.as_ref())).collect();
        match names.count() {
            _ if shown.is_empty() => {}
            0 => self.item(label, shown.join(", ")),
            more => self.item(label, format_args!("{} and {more} more", shown.join(", "))),
        }
    }

    pub fn finish(self) -> String {
        self.text.trim().into()
    }
}

pub(super) fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let (fence, pad) = (fence_for(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// More backticks than `text` has in a row.
fn fence_for(text: &str, least: usize) -> String {
    let longest = text.split(|each| each != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

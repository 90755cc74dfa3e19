//! A fix, and whether it is safe.

use crate::base::TextEdit;

/// Each is made by [`Fix::safe`] or [`Fix::guess`], so that none is safe by default.
#[derive(Clone)]
pub(super) struct Fix {
    pub title: String,
    pub edits: Vec<TextEdit>,
    /// What it may change, unless it is safe.
    pub risk: Option<Risk>,
}

#[derive(Clone, Copy)]
pub(super) enum Risk {
    Meaning,
    TestResult,
}

impl Risk {
    pub fn warning(self) -> &'static str {
        match self {
            Risk::Meaning => "may change the meaning",
            Risk::TestResult => "may change the test's result",
        }
    }
}

impl Fix {
    /// The file allows no other reading.
    pub fn safe(title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        Fix::safe_if(true, title, edits)
    }

    /// The author may have meant something else.
    pub fn guess(title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit>) -> Fix {
        Fix::safe_if(false, title, edits)
    }

    pub fn safe_if(
        is_safe: bool,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = TextEdit>,
    ) -> Fix {
        let risk = (!is_safe).then_some(Risk::Meaning);
        Fix { title: title.into(), edits: edits.into_iter().collect(), risk }
    }

    pub fn shifted(self, by: u32) -> Fix {
        Fix { edits: self.edits.into_iter().map(|edit| edit.shifted(by)).collect(), ..self }
    }
}

//! An entry of the editor's menu, and the edits that come of choosing it.

use super::{line_references, repeat};
use crate::base::{Code, Sorting, Span, TextEdit, line_at};
use crate::ide::{FunctionView, Snapshot};

pub(crate) struct Action {
    pub title: String,
    pub kind: ActionKind,
    /// The diagnostic that it mends.
    pub fixes: Option<(&'static Code, Span)>,
    /// It is a fix that keeps the meaning.
    pub is_preferred: bool,
    /// It chooses among several readings of the file, as its title says.
    pub(super) is_guess: bool,
    work: Work,
    /// Its title when it leaves some number of places alone.
    partial_title: Option<Box<dyn Fn(usize) -> String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ActionKind {
    QuickFix,
    Rewrite,
    Source,
    /// What editors may apply on saving.
    FixAll,
}

enum Work {
    Done(Outcome),
    Deferred(Box<dyn Fn(&Snapshot) -> Outcome>),
    Repeated(fn(&Snapshot) -> Outcome),
}

impl Action {
    /// An action whose edits, or reason to decline, were found along with its title.
    pub(super) fn ready(title: impl Into<String>, outcome: Outcome) -> Action {
        Action::new(title.into(), Work::Done(outcome))
    }

    /// An action that does its work only when it is chosen.
    pub(super) fn deferred(
        title: impl Into<String>,
        work: impl Fn(&Snapshot) -> Outcome + 'static,
    ) -> Action {
        Action::new(title.into(), Work::Deferred(Box::new(work)))
    }

    /// Like `deferred`, for work on one function.
    pub(super) fn in_function(
        title: impl Into<String>,
        view: FunctionView<'_>,
        work: impl Fn(FunctionView<'_>) -> Outcome + 'static,
    ) -> Action {
        let offset = view.offset;
        Action::deferred(title, move |snapshot| {
            snapshot.function_at(offset).map(&work).unwrap_or_default()
        })
    }

    /// Like `deferred`, for work on the whole file that goes on until the text stays the same.
    pub(super) fn repeated(title: impl Into<String>, apply: fn(&Snapshot) -> Outcome) -> Action {
        Action::new(title.into(), Work::Repeated(apply))
    }

    fn new(title: String, work: Work) -> Action {
        Action {
            title,
            kind: ActionKind::Rewrite,
            fixes: None,
            is_preferred: false,
            is_guess: false,
            work,
            partial_title: None,
        }
    }

    pub(super) fn of_kind(self, kind: ActionKind) -> Action {
        Action { kind, ..self }
    }

    pub(super) fn into_guess(self, warning: &str) -> Action {
        let title = format!("{} ({warning})", self.title);
        Action { title, is_guess: true, is_preferred: false, ..self }
    }

    pub(super) fn or_in_part(self, title: impl Fn(usize) -> String + 'static) -> Action {
        Action { partial_title: Some(Box::new(title)), ..self }
    }

    /// Makes it a quick fix for the diagnostic with this code and span.
    pub(super) fn fixing(self, code: &'static Code, span: Span, is_preferred: bool) -> Action {
        Action { kind: ActionKind::QuickFix, fixes: Some((code, span)), is_preferred, ..self }
    }

    pub(super) fn is_on_whole_file(&self) -> bool {
        matches!(self.work, Work::Repeated(_))
    }

    /// Why it does not apply, if that is known before it is built.
    pub fn known_refusal(&self) -> Option<&str> {
        match &self.work {
            Work::Done(outcome) => outcome.refusal(),
            Work::Deferred(_) | Work::Repeated(_) => None,
        }
    }

    /// A more exact title, once `outcome` shows that it does only a part of its work.
    pub fn partial_title(&self, outcome: &Outcome) -> Option<String> {
        let is_partial = !outcome.edits.is_empty() && !outcome.declined.is_empty();
        self.partial_title
            .as_ref()
            .filter(|_| is_partial)
            .map(|title| title(outcome.declined.len()))
    }

    /// `snapshot` must have the text that the action was offered for.
    pub fn build(&self, snapshot: &Snapshot) -> Outcome {
        match &self.work {
            Work::Done(outcome) => outcome.clone().checked(snapshot),
            Work::Deferred(work) => work(snapshot).checked(snapshot),
            Work::Repeated(apply) => repeat::as_edits(snapshot, *apply),
        }
    }
}

/// A place that an action leaves alone, and why.
pub(crate) type Refusal = (Span, String);

/// What an action does. Its spans are the file's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub edits: Vec<TextEdit>,
    pub declined: Vec<Refusal>,
}

impl Outcome {
    /// Why there are no edits, unless there are some or there was nothing to do.
    pub fn refusal(&self) -> Option<&str> {
        self.declined.first().filter(|_| self.edits.is_empty()).map(|(_, reason)| reason.as_str())
    }

    /// Makes the edits fit to apply: in order, apart, and true to each `@LINE`. If they cannot be,
    /// all are dropped.
    pub(super) fn checked(self, snapshot: &Snapshot) -> Outcome {
        let Outcome { mut edits, declined } = self;
        edits.order_by_key(|edit| edit.span);
        let overlap = edits.array_windows().find(|[a, b]| a.span.end > b.span.start);
        let touched = edits.first().zip(edits.last()).map(|(first, last)| first.span.to(last.span));
        let folded =
            touched.into_iter().flat_map(|span| snapshot.functions_in(span)).find_map(folded_body);
        let edits = match (overlap, folded) {
            (Some([_, second]), _) => {
                Err((second.span, "two of the action's edits overlap".into()))
            }
            (_, Some(span)) => {
                Err((span, "llc joins the lines of a `body: >`; write `body: |`".into()))
            }
            _ => line_references::keep(snapshot.text(), edits),
        };
        let mut outcome = Outcome::from(edits);
        outcome.declined.extend(declined);
        outcome
    }
}

/// The `>` of a body that YAML folds. What llc reads from one is not what the lines show.
fn folded_body(view: FunctionView<'_>) -> Option<Span> {
    let body = view.map.yaml.root().get(view.text, "body")?;
    let header = &view.text[Span { start: body.key().end, ..line_at(view.text, body.key().end) }];
    let indicator = header.split('#').next()?.matches('>').next()?;
    Some(Span::of(indicator, view.text).shifted(view.offset))
}

impl From<Result<Vec<TextEdit>, Refusal>> for Outcome {
    fn from(result: Result<Vec<TextEdit>, Refusal>) -> Outcome {
        match result {
            Ok(edits) => Outcome { edits, declined: Vec::new() },
            Err(refusal) => Outcome { edits: Vec::new(), declined: vec![refusal] },
        }
    }
}

impl FromIterator<Outcome> for Outcome {
    fn from_iter<Parts: IntoIterator<Item = Outcome>>(parts: Parts) -> Outcome {
        let mut whole = Outcome::default();
        for part in parts {
            whole.edits.extend(part.edits);
            whole.declined.extend(part.declined);
        }
        whole
    }
}

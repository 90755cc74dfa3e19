//! FileCheck's directives, and which function each is about.

use rustc_hash::FxHashSet;

use crate::base::Span;
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::lines;

/// A comment such as `; CHECK-NEXT: pattern` or `# RUN: command`.
#[derive(Clone, Copy)]
pub(super) struct Directive<'t> {
    /// Without its colon.
    pub name: &'t str,
    pub argument: &'t str,
}

impl<'t> Directive<'t> {
    pub fn parse(comment: &'t str) -> Option<Directive<'t>> {
        let rest = comment
            .trim_start()
            .strip_prefix([';', '#'])?
            .trim_start_matches([';', '#', ' ', '\t']);
        let length = rest
            .bytes()
            .take_while(|&byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            .count();
        let (name, rest) = rest.split_at(length);
        // A test may choose any prefix, but prose such as `Note:` is not one.
        let is_shouted = matches!(name.as_bytes(), [b'A'..=b'Z', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_lowercase));
        Some(Directive { name, argument: rest.strip_prefix(':')? }).filter(|_| is_shouted)
    }

    pub fn is_check(self) -> bool {
        ![
            "RUN",
            "REQUIRES",
            "UNSUPPORTED",
            "XFAIL",
            "DEFINE",
            "REDEFINE",
            "COM",
            "NOTE",
            "TODO",
            "FIXME",
        ]
        .contains(&self.name)
    }

    /// The `f` of `name: f`, or of the assembly label `f:`.
    pub fn label(self) -> Option<&'t str> {
        let pattern = self.argument.trim().trim_start_matches("{{^}}").trim_end_matches("{{$}}");
        let name = pattern.strip_prefix("name:").or_else(|| pattern.strip_suffix(':'))?;
        Some(name.trim())
    }
}

pub(super) fn checks(text: &str) -> impl Iterator<Item = Directive<'_>> {
    let directives =
        lines(text, Span::new(0, text.len())).filter_map(|line| Directive::parse(line.content));
    directives.filter(|directive| directive.is_check())
}

/// The checks in the function's body, those that follow a label with its name, and those without
/// a label that stand before its body.
pub(super) fn checks_of<'s>(snapshot: &'s Snapshot, function: &str) -> Vec<Directive<'s>> {
    let text = snapshot.text();
    let views: Vec<_> = snapshot.functions().collect();
    let names: FxHashSet<_> = views.iter().map(|view| &*view.function.name).collect();
    let mut label = None;
    let mut found = Vec::new();
    for check in checks(text) {
        let offset = Span::of(check.name, text).start;
        let next = views.partition_point(|&view| end_of_checks(view) <= offset);
        let Some(view) = views.get(next).or(views.last()) else { break };
        if let Some(name) = check.label().filter(|name| names.contains(name)) {
            label = Some((name, next));
        }
        // A label's reach ends with the function that it stands in or before.
        let is_in_body = view.map.body.shifted(view.offset).touches(offset);
        let labelled =
            label.filter(|&(_, place)| place == next && !is_in_body).map(|(name, _)| name);
        if labelled.unwrap_or(&view.function.name) == function {
            found.push(check);
        }
    }
    found
}

/// Without a closing `...`, the comments after a body introduce the next function.
fn end_of_checks(view: FunctionView<'_>) -> u32 {
    let is_closed = view.text.trim_end().ends_with("\n...");
    if is_closed || view.map.body.is_empty() {
        view.span().end
    } else {
        view.map.body.end + view.offset
    }
}

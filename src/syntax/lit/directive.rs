//! The comments that lit and FileCheck read.

use crate::base::Span;
use crate::syntax::lines;

/// A comment such as `; CHECK-NEXT: pattern` or `# RUN: command`.
#[derive(Clone, Copy)]
pub(crate) struct Directive<'t> {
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
        let is_upper_case = matches!(name.as_bytes(), [b'A'..=b'Z', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_lowercase));
        Some(Directive { name, argument: rest.strip_prefix(':')? }).filter(|_| is_upper_case)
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

/// The directives of `text` that are for FileCheck.
pub(crate) fn checks(text: &str) -> impl Iterator<Item = Directive<'_>> {
    let directives =
        lines(text, Span::new(0, text.len())).filter_map(|line| Directive::parse(line.content));
    directives.filter(|directive| directive.is_check())
}

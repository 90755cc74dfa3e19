//! Diagnostic codes. Each is declared beside its check and has a page in `docs/diagnostics/`.

use super::{Severity, Sorting, did_you_mean, nearest};

/// A kind of diagnostic. Its name is a stable interface.
pub(crate) struct Code {
    pub name: &'static str,
    /// The severity that it usually has.
    pub severity: Severity,
    /// Its manual page, in Markdown.
    pub page: &'static str,
}

inventory::collect!(&'static Code);

impl Code {
    /// Every code, in order of name.
    pub fn all() -> Vec<&'static Code> {
        let mut codes: Vec<_> = inventory::iter::<&'static Code>.into_iter().copied().collect();
        codes.order_by_key(|code| code.name);
        codes
    }

    pub fn named(name: &str) -> Option<&'static Code> {
        inventory::iter::<&'static Code>.into_iter().copied().find(|code| code.name == name)
    }

    /// Like `named`, with advice for a name that is wrong.
    pub fn named_by_user(name: &str) -> Result<&'static Code, String> {
        Code::named(name).ok_or_else(|| {
            let advice = match nearest(name, Code::all().iter().map(|code| code.name)) {
                None => "; `mir-lsp explain` lists them all".into(),
                suggestion => did_you_mean(suggestion),
            };
            format!("there is no diagnostic code `{name}`{advice}")
        })
    }
}

impl PartialEq for Code {
    fn eq(&self, other: &Code) -> bool {
        self.name == other.name
    }
}

impl Eq for Code {}

impl std::fmt::Debug for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Declares codes, as in `UNKNOWN_OPCODE: Error = "unknown-opcode";`.
macro_rules! declare_codes {
    ($($item:ident: $severity:ident = $name:literal;)+) => {$(
        pub(crate) const $item: &$crate::base::Code = {
            static CODE: $crate::base::Code = $crate::base::Code {
                name: $name,
                severity: $crate::base::Severity::$severity,
                page: include_str!(concat!(
                    env!("CARGO_MANIFEST_DIR"),
                    "/docs/diagnostics/",
                    $name,
                    ".md"
                )),
            };
            &CODE
        };
        inventory::submit!($item);
    )+};
}
pub(crate) use declare_codes;

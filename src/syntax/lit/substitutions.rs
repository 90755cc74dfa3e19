//! The substitutions that lit itself defines, such as `%s` and `%t`.

use std::borrow::Cow;

use super::shell::Word;

pub(crate) struct Paths<'p> {
    /// `%s`
    pub source: &'p str,
    /// `%S` and `%p`
    pub source_folder: &'p str,
    /// `%t`
    pub temporary: &'p str,
}

impl Word {
    /// Its text with the paths put in. lit does this before it splits words; doing it afterwards
    /// keeps a path with spaces in one piece. The error is a substitution that only lit's
    /// configuration can know, such as `%itanium_abi_triple`.
    pub fn substitute(&self, paths: &Paths<'_>) -> Result<String, &str> {
        let mut result = String::new();
        let mut rest = self.text();
        while let Some(at) = rest.find('%') {
            result += &rest[..at];
            let written = &rest[at..at + 1 + name_length(&rest[at + 1..])];
            result += value(&written[1..], paths).ok_or(written)?;
            rest = &rest[at + written.len()..];
        }
        Ok(result + rest)
    }

    /// Its text with each path in its shortest spelling, so that `%/s` becomes `%s`.
    pub(super) fn normalized(&self) -> Option<Cow<'_, str>> {
        if self.text() == "%s" || !self.text().as_bytes().contains(&b'%') {
            return Some(self.text().into());
        }
        let paths = Paths { source: "%s", source_folder: "%S", temporary: "%t" };
        self.substitute(&paths).ok().map(Cow::from)
    }

    /// Whether it has a substitution that only lit's configuration can know.
    pub(super) fn is_unknown(&self) -> bool {
        self.normalized().is_none()
    }
}

/// `rest` follows a `%`.
fn name_length(rest: &str) -> usize {
    let length = |is_in_name: fn(char) -> bool, text: &str| {
        text.len() - text.trim_start_matches(is_in_name).len()
    };
    if rest.starts_with('%') {
        return 1;
    }
    if rest.starts_with('{') {
        return rest.find('}').map_or(rest.len(), |end| end + 1);
    }
    let slash = usize::from(rest.starts_with(['/', ':']));
    match length(|next| next.is_ascii_alphabetic(), &rest[slash..]) {
        0 => 0,
        // `%t2` and `%t_old` are `%t` with a suffix.
        1 => slash + 1,
        _ => slash + length(|next| next.is_ascii_alphanumeric() || next == '_', &rest[slash..]),
    }
}

fn value<'p>(name: &str, paths: &Paths<'p>) -> Option<&'p str> {
    let real = name.strip_prefix('{').and_then(|name| name.strip_suffix(":real}"));
    Some(match real.unwrap_or(name).trim_start_matches('/') {
        // A lone `%`, as in `%0`, stands for itself.
        "" | "%" => "%",
        "s" => paths.source,
        "S" | "p" => paths.source_folder,
        "t" => paths.temporary,
        "{fs-sep}" => std::path::MAIN_SEPARATOR_STR,
        "llc_dwarf" => "llc",
        _ => return None,
    })
}

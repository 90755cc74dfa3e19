//! Tells a comment that was meant as a CHECK line from prose, which can start with a prefix too.

use crate::base::{Slip, nearest};
use crate::syntax::lit::check::{Kind, SUFFIXES, is_name_byte, split_name};
use crate::syntax::lit::prefixes::Prefixes;
use crate::syntax::quoted;

pub(super) enum Ignored<'t> {
    /// `meant` could replace `written`.
    Malformed {
        written: &'t str,
        problem: String,
        meant: Option<String>,
    },
    NeverRun {
        prefix: &'t str,
    },
}

/// Words in a name that mark a note, a directive of lit, or a check that was turned off on purpose.
const NOT_PREFIXES: [&str; 14] = [
    "COM",
    "DEFINE",
    "DISABLED",
    "FIXME",
    "NOTE",
    "REDEFINE",
    "REQUIRES",
    "RUN",
    "TODO",
    "UNSUPPORTED",
    "UTC",
    "XFAIL",
    "XUN",
    "XXX",
];

const LONGEST_NAME: usize = 100;

/// `line` has no directive that FileCheck obeys.
pub(super) fn classify<'t>(
    line: &'t str,
    prefixes: &Prefixes,
    follows_check: bool,
) -> Option<Ignored<'t>> {
    let comment =
        line.trim_start().strip_prefix([';', '#'])?.trim_start_matches([';', '#', ' ', '\t']);
    let (name, rest) =
        comment.split_at(comment.bytes().take_while(|&byte| is_name_byte(byte)).count());
    if name.is_empty() || name.len() > LONGEST_NAME {
        return None;
    }
    let (prefix, kind) = split_name(name);
    if prefixes.is_obeyed(prefix) {
        let is_likely = kind != Kind::Plain || follows_check || prefix == "CHECK";
        return without_colon(comment, name, is_likely);
    }
    let pattern = rest.strip_prefix("{LITERAL}").unwrap_or(rest).strip_prefix(':')?;
    if name.split(['-', '_']).any(|word| NOT_PREFIXES.contains(&word)) {
        return None;
    }
    if let Some(malformed) = misspelt_suffix(name, prefixes) {
        return Some(malformed);
    }
    let is_upper_case = matches!(name.as_bytes(), [b'A'..=b'Z', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_lowercase));
    if kind == Kind::Plain && (!is_upper_case || is_prose(pattern)) {
        return None;
    }
    // A stray letter before a prefix is how people turn a line off.
    if prefix.strip_prefix(['X', 'x']).is_some_and(|rest| prefixes.is_obeyed(rest)) {
        return None;
    }
    // Short prefixes such as `SI` and `VI` differ by a letter on purpose.
    let similar = nearest(prefix, prefixes.names()).filter(|similar| {
        similar.slip != Slip::Doubtful || similar.name == "CHECK" && prefix.len() == 4
    });
    if let Some(similar) = similar.filter(|similar| {
        similar.name == "CHECK" || follows_check && prefix.eq_ignore_ascii_case(similar.name)
    }) {
        let problem =
            format!("no RUN line uses the prefix {}; did you mean `{similar}`?", quoted(prefix));
        return Some(Ignored::Malformed {
            written: prefix,
            problem,
            meant: Some(similar.name.into()),
        });
    }
    (kind != Kind::Plain || prefix.contains("CHECK") || is_pattern(pattern))
        .then_some(Ignored::NeverRun { prefix })
}

/// `comment` starts with `name`, which FileCheck would obey if a colon followed it.
fn without_colon<'t>(comment: &'t str, name: &'t str, is_likely: bool) -> Option<Ignored<'t>> {
    let rest = &comment[name.len()..];
    let (written, problem) = if let Some(pattern) = rest.trim_start().strip_prefix([':', ';']) {
        (&comment[..comment.len() - pattern.len()], "a colon must come straight after")
    } else {
        let is_check = match rest.trim() {
            "" => split_name(name).1 == Kind::Empty,
            pattern => !is_prose(pattern) && (is_likely || is_pattern(pattern)),
        };
        (
            Some(name)
                .filter(|_| is_check && !rest.starts_with(|next: char| !next.is_whitespace()))?,
            "a colon is missing after",
        )
    };
    let problem = format!("{problem} {}", quoted(name));
    Some(Ignored::Malformed { written, problem, meant: Some(format!("{name}:")) })
}

/// Such as `CHECK-NXT`, `CHECK_NEXT` and `CHECK-COUNT`.
fn misspelt_suffix<'t>(name: &'t str, prefixes: &Prefixes) -> Option<Ignored<'t>> {
    let known = || SUFFIXES.iter().map(|&(suffix, _)| suffix);
    (1..name.len()).rev().filter(|&end| prefixes.is_obeyed(&name[..end])).find_map(|end| {
        let (prefix, suffix) = (&name[..end], name[end..].trim_start_matches(['-', '_']));
        if suffix.starts_with("COUNT")
            && !suffix[5..].contains(|next: char| next.is_ascii_alphabetic())
        {
            let problem = format!("a count is written as in `{prefix}-COUNT-2`");
            return Some(Ignored::Malformed { written: name, problem, meant: None });
        }
        let is_separate = suffix.len() < name.len() - end;
        let exact = known().find(|&known| known == suffix);
        let right =
            exact.or_else(|| Some(nearest(suffix, known()).filter(|_| is_separate)?.name))?;
        let meant = format!("{prefix}-{right}");
        let problem = format!("{} is not a directive; did you mean `{meant}`?", quoted(name));
        Some(Ignored::Malformed { written: name, problem, meant: Some(meant) })
    })
}

/// Whether most of it is plain words.
fn is_prose(text: &str) -> bool {
    let is_plain = |word: &&str| {
        let word = word.trim_end_matches([',', '.', ';']).as_bytes();
        matches!(word, [first, rest @ ..] if first.is_ascii_alphabetic() && rest.iter().all(|&next| next.is_ascii_lowercase() || next == b'\''))
    };
    let words = text.split_whitespace();
    let plain = words.clone().filter(is_plain).count();
    plain >= 3 && 2 * plain >= words.count() && !text.contains("[[") && !text.contains("{{")
}

/// Whether it has FileCheck's syntax or MIR's.
fn is_pattern(text: &str) -> bool {
    let is_opcode = |word: &str| {
        word.contains('_') && word.starts_with(|first: char| first.is_ascii_uppercase())
    };
    ["[[", "{{", "$", "%", " = ", "bb.", "name:"].iter().any(|sign| text.contains(sign))
        || text.split_whitespace().next().is_some_and(is_opcode)
}

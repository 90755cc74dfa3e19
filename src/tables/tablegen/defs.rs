//! Guesses which `def` or `defm` makes a record, from how the names are put together.

use super::{RecordKind, without_comment};

#[derive(Clone, Copy)]
pub(super) struct Def<'t> {
    /// As written, such as `ADD` or `"X"#Index`.
    pub name: &'t str,
    pub line: u32,
    pub column: u32,
    /// For a `defm`, the multiclass that follows its name, or "" if that is on another line.
    instantiates: Option<&'t str>,
    /// The multiclass that it is in.
    owner: Option<&'t str>,
}

/// The first of the best matches, with the index of its text.
pub(super) fn likeliest<'t>(
    texts: &'t [String],
    kind: RecordKind,
    wanted: &str,
) -> Option<(usize, Def<'t>)> {
    let all = texts
        .iter()
        .enumerate()
        .flat_map(|(file, text)| defs(text).into_iter().map(move |def| (file, def)));
    let (inner, outer): (Vec<_>, Vec<_>) = all.partition(|(_, def)| def.owner.is_some());
    // Of several `defm LDRX`, the one whose multiclass has `def ui` makes `LDRXui`.
    let completes = |def: &Def<'_>| {
        let mut own = inner.iter().filter(|(_, it)| it.owner == def.instantiates);
        own.any(|(_, it)| {
            wanted.strip_prefix(def.name) == Some(it.name.trim_start_matches("NAME#"))
        })
    };
    let scored = outer.into_iter().map(|(file, def)| (def.likeness(wanted, kind), file, def));
    let candidates = scored.filter(|&(likeness, ..)| likeness > 0).rev();
    let best = candidates
        .max_by_key(|(likeness, _, def)| (def.name == wanted || completes(def), *likeness));
    best.map(|(_, file, def)| (file, def))
}

fn defs(text: &str) -> Vec<Def<'_>> {
    let mut found = Vec::new();
    // The depth of braces, and the open multiclass with the depth at which it began.
    let (mut depth, mut multiclass) = (0, None);
    for (number, line) in (0..).zip(text.lines().map(without_comment)) {
        let words = || line.split([' ', '\t', ':', '<', ';', '{']).filter(|word| !word.is_empty());
        if line.trim_start().starts_with("multiclass") {
            multiclass = words().nth(1).map(|name| (name, depth));
        }
        let mut rest = words().skip_while(|word| !matches!(*word, "def" | "defm"));
        if line.contains("def")
            && let Some((keyword, name)) = rest.next().zip(rest.next())
        {
            let column = name.as_ptr() as usize - line.as_ptr() as usize;
            // What follows `defm :` is the multiclass, not a name.
            if !line[..column].trim_end().ends_with(':') {
                found.push(Def {
                    name,
                    line: number,
                    column: column as u32,
                    instantiates: (keyword == "defm").then(|| rest.next().unwrap_or_default()),
                    owner: multiclass.map(|(name, _)| name),
                });
            }
        }
        depth += line.matches('{').count() as i64 - line.matches('}').count() as i64;
        // A multiclass that only inherits has no braces.
        let ends = line.contains('}') || line.trim_end().ends_with(';');
        if ends && multiclass.is_some_and(|(_, outer)| depth <= outer) {
            multiclass = None;
        }
    }
    found
}

impl Def<'_> {
    /// How well it accounts for `wanted`; 0 if not at all.
    fn likeness(&self, wanted: &str, kind: RecordKind) -> usize {
        // MIR writes registers and classes in lower case.
        let fold = |text: &str| {
            if kind == RecordKind::Register { text.to_lowercase() } else { text.into() }
        };
        let (name, wanted) = (fold(self.name).replace('"', ""), fold(wanted));
        if name == wanted {
            return usize::MAX;
        }
        let mut parts = name.split('#');
        let first = parts.next().unwrap_or_default();
        let Some((before, rest)) = wanted.split_once(first).filter(|_| !first.is_empty()) else {
            return 0;
        };
        let (is_defm, is_pasted) = (self.instantiates.is_some(), first.len() < name.len());
        let accounts_for_it = match kind {
            // A multiclass may put a letter or a word in front.
            RecordKind::Opcode if is_defm => before.is_empty() || first.len() > 2,
            _ if is_defm || is_pasted => before.is_empty(),
            // A tuple is shown at its first member, and an inferred class at the one it came from.
            RecordKind::Register => before.is_empty() && rest.starts_with('_'),
            _ => false,
        };
        let spelled =
            first.len() + parts.filter(|part| rest.contains(part)).map(str::len).sum::<usize>();
        if accounts_for_it { 2 * spelled + usize::from(before.is_empty()) } else { 0 }
    }
}

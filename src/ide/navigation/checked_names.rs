//! Where a test's CHECK lines spell a name that a rename changes. Spans are the file's.

use crate::base::Span;
use crate::ide::Snapshot;
use crate::syntax::lit::check::{Kind, split_name};
use crate::syntax::lit::{Directive, LlcCall};

/// The places that spell the global `old`, and the first that may rely on it in some other way.
pub(super) fn of_global(
    snapshot: &Snapshot,
    checks: &[Directive<'_>],
    old: &str,
    new: &str,
) -> (Vec<Span>, Option<Span>) {
    let (text, calls) = (snapshot.text(), &snapshot.run_lines().calls);
    let prints_assembly = |call: &LlcCall| {
        ["run-pass", "passes", "stop-before", "stop-after"]
            .iter()
            .all(|it| call.option(it).is_none())
    };
    // In assembly a symbol is a bare word, like a register or a condition.
    let is_register =
        snapshot.environment_at(0).is_some_and(|env| env.target.register(old).is_some());
    let may_be_operand = calls.iter().any(prints_assembly) && old.len() > 2 && !is_register;
    let module = snapshot.module_for(0);
    let is_other_name = |name: &str| {
        module.is_some_and(|it| it.module.globals.values.contains_key(name))
            || snapshot.functions().any(|view| view.function.name == name)
    };

    let options = calls.iter().flat_map(|call| &call.options).filter(|it| it.name.contains("func"));
    let mut unsure =
        options.filter(|it| it.value.split(',').any(|name| name == old)).map(|it| it.span).next();
    let mut sure = Vec::new();
    for &check in checks {
        let pattern = check.argument.trim();
        let is_label = split_name(check.name).1 == Kind::Label;
        for (before, word, after) in symbols(pattern, old) {
            let is_first = before.trim_start_matches("{{^}}").is_empty();
            if is_label
                || before.ends_with('@')
                || before.trim_end().ends_with("name:")
                || (is_first && after.starts_with(':') && check.label().is_some())
                || (!is_first && may_be_operand && !before.ends_with('.'))
            {
                sure.push(Span::of(word, text));
            } else if !is_first || !after.starts_with([' ', '\t']) || after.trim().is_empty() {
                // What is left is a word with operands after it, which is a mnemonic.
                unsure = unsure.or(Some(Span::of(pattern, text)));
            }
        }
        // FileCheck also finds a part of a name.
        let part = check.label().or(is_label.then_some(pattern));
        if part.is_some_and(|part| {
            part != old && old.contains(part) && !new.contains(part) && !is_other_name(part)
        }) {
            unsure = unsure.or(Some(Span::of(pattern, text)));
        }
    }
    (sure, unsure)
}

/// Each whole word `name` in a pattern that may be a symbol, with the text on either side. The
/// prefixes that assemblers add, as in `_name` and `.Lname`, belong to neither.
fn symbols<'t>(
    pattern: &'t str,
    name: &'t str,
) -> impl Iterator<Item = (&'t str, &'t str, &'t str)> {
    let is_in_word = |each: char| each.is_ascii_alphanumeric() || each == '_';
    pattern.match_indices(name).filter_map(move |(at, word)| {
        let (written, after) = (&pattern[..at], &pattern[at + word.len()..]);
        let before =
            ["_", ".L"].iter().find_map(|prefix| written.strip_suffix(prefix)).unwrap_or(written);
        // These start a register, a local name or a FileCheck variable.
        let token =
            before.rsplit(|each: char| !is_in_word(each) && !"%$.-[".contains(each)).next()?;
        let is_other =
            token.contains(['%', '$']) || token.starts_with("bb.") || token.ends_with("[[");
        // In MIR, `@_name` and `@name.1` are other globals.
        let is_longer =
            before.ends_with('@') && (before != written || after.starts_with(['.', '$', '-']));
        let is_whole = !before.ends_with(is_in_word) && !after.starts_with(is_in_word);
        (is_whole && !is_other && !is_longer).then_some((before, word, after))
    })
}

/// The first pattern that matches a register by its digits, as `[[X:%[0-9]+]]` does.
pub(super) fn first_number_pattern(text: &str, checks: &[Directive<'_>]) -> Option<Span> {
    checks.iter().find_map(|check| {
        check.argument.match_indices('%').find_map(|(at, _)| {
            let rest = &check.argument[at + 1..];
            let regex = match rest.strip_prefix("[[") {
                Some(numeric) if numeric.starts_with('#') => {
                    return Some(Span::of(check.argument.trim(), text));
                }
                Some(variable) => variable.split_once(':')?.1,
                None => rest.trim_start_matches("{{"),
            };
            let word = check
                .argument
                .split_whitespace()
                .find(|it| Span::of(it, check.argument).touches(at as u32))?;
            regex.starts_with("[0-9]").then(|| Span::of(word, text))
        })
    })
}

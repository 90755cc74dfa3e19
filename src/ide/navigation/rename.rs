//! Renames a thing wherever it is mentioned, CHECK lines included.
//!
//! llc renumbers what it loads but keeps names, so a CHECK line changes only when a name does.

use super::checked_names;
use super::occurrences::{self, Entity, Occurrence, Role};
use crate::base::{LineIndex, Sorting, Span, TextEdit};
use crate::ide::actions::entries;
use crate::ide::check_lines;
use crate::ide::{FunctionView, Snapshot};
use crate::syntax::lexer::{Kind, is_name_byte, tokens};
use crate::syntax::lit::{self, Directive};
use crate::syntax::mentions::{Symbol, mentions_in};
use crate::syntax::quoted;
use crate::syntax::schema::Numbered;

/// The text that a rename at `offset` replaces, or why there can be none.
pub(crate) fn prepare_rename(snapshot: &Snapshot, offset: u32) -> Result<Span, String> {
    Ok(renamable(snapshot, offset)?.0.name)
}

#[derive(Default)]
pub(crate) struct Renaming {
    pub edits: Vec<TextEdit>,
    /// A line of the test that may rely on the old name, and cannot be updated. The user must see
    /// this before the edits are made.
    pub warning: Option<String>,
}

/// `new_name` may have its prefix, as in `%sum` or `%bb.4`.
pub(crate) fn rename(snapshot: &Snapshot, offset: u32, new_name: &str) -> Result<Renaming, String> {
    let (Occurrence { entity: old, .. }, mut all) = renamable(snapshot, offset)?;
    let (symbol, spelling) = parse_name(&old.symbol, new_name.trim())?;
    let new = Entity { symbol, owner: old.owner.clone() };
    if new == old {
        return Ok(Renaming::default());
    }
    if !occurrences::of(snapshot, &new, offset).is_empty() {
        let scope = old.owner.as_deref().map_or("this file".to_owned(), quoted);
        return Err(format!("{} is already in use in {scope}", quoted(new_name)));
    }
    let text = snapshot.text();
    let checks = match &old.owner {
        Some(function) => check_lines::checks_of(snapshot, function),
        None => lit::checks(text).collect(),
    };
    let (mut edits, mut doubt) = (Vec::new(), None);
    match (&old.symbol, snapshot.function_at(offset)) {
        (Symbol::Global(name), _) => {
            let (spans, unsure) = checked_names::of_global(snapshot, &checks, name, &spelling);
            edits.extend(spans.into_iter().map(|span| TextEdit::replace(span, &spelling)));
            doubt = unsure.map(|span| (span, "may rely on the old name, and is left as it is"));
        }
        (Symbol::IrLocal(name), _) => {
            respell_checks(text, &checks, &old.symbol, &spelling, &mut edits);
            // llc prints it as `%name` in the module and in assembly comments.
            let mut functions =
                snapshot.functions().filter(|it| Some(&*it.function.name) == old.owner.as_deref());
            let as_register = Symbol::NamedRegister(name);
            if !functions.any(|view| view.mentions().iter().any(|it| it.symbol == as_register)) {
                respell_checks(text, &checks, &as_register, &spelling, &mut edits);
            }
        }
        (Symbol::NamedRegister(_) | Symbol::Numbered(Numbered::VirtualRegister, _), Some(view)) => {
            let number = printed_number(view, &text[all[0].name]);
            let printed = |symbol| match symbol {
                Symbol::NamedRegister(_) => Some(symbol),
                _ => number.map(|number| Symbol::Numbered(Numbered::VirtualRegister, number)),
            };
            if let (Some(before), Some(after)) =
                (printed(old.symbol.clone()), printed(new.symbol.clone()))
            {
                let printed_spelling = match after {
                    Symbol::Numbered(_, number) => number.to_string(),
                    _ => spelling.clone(),
                };
                respell_checks(text, &checks, &before, &printed_spelling, &mut edits);
            }
            if matches!(
                (&old.symbol, &new.symbol),
                (Symbol::Numbered(..), Symbol::NamedRegister(_))
            ) {
                edits.extend(undeclare(view, text, &checks, number, &mut all)?);
                let unsure = checked_names::first_number_pattern(text, &checks);
                doubt = unsure
                    .map(|span| (span, "matches only numbered registers, so the test may fail"));
            }
        }
        _ => {}
    }
    edits.extend(all.iter().map(|each| TextEdit::replace(each.name, &spelling)));
    edits.retain(|edit| text[edit.span] != edit.text);
    edits.order_by_key(|edit| edit.span);
    let warning = doubt.map(|(span, problem)| {
        let line = LineIndex::new(text).line(span.start) + 1;
        format!("{} on line {line} {problem}", quoted(&text[span]))
    });
    Ok(Renaming { edits, warning })
}

fn renamable(
    snapshot: &Snapshot,
    offset: u32,
) -> Result<(Occurrence<'_>, Vec<Occurrence<'_>>), String> {
    let subject = occurrences::at(snapshot, offset).ok_or("there is nothing to rename here")?;
    let all = occurrences::of(snapshot, &subject.entity, offset);
    let is_declared = all.iter().any(|each| each.role == Role::Declaration);
    let refusal = match &subject.entity.symbol {
        _ if all.is_empty() => "there is nothing to rename here",
        Symbol::PhysicalRegister(_) => "the target names its physical registers",
        Symbol::Numbered(Numbered::Constant, _) => {
            "llc takes a constant's number as its place in the pool, so another number is another constant"
        }
        Symbol::Global(name) if name.starts_with("llvm.") => "LLVM names its intrinsics",
        Symbol::Global(name) | Symbol::IrLocal(name) if name.parse::<u32>().is_ok() => {
            "naming an unnamed IR value would renumber those after it"
        }
        Symbol::IrLocal(_) if !is_declared => "the IR module does not define this name",
        _ => return Ok((subject, all)),
    };
    Err(refusal.to_owned())
}

/// The new symbol, and how to spell it after its prefix.
fn parse_name<'n>(old: &Symbol<'_>, written: &'n str) -> Result<(Symbol<'n>, String), String> {
    let without = |prefixes: &[&str]| {
        prefixes.iter().find_map(|prefix| written.strip_prefix(prefix)).unwrap_or(written)
    };
    let invalid = |rule: &str| format!("{} will not do: {rule}", quoted(written));
    let numbered = |prefixes: &[&str], rule: &str, symbol: &dyn Fn(u32) -> Symbol<'n>| {
        let digits = Some(without(prefixes)).filter(|digits| !digits.starts_with('+'));
        let number: u32 =
            digits.and_then(|digits| digits.parse().ok()).ok_or_else(|| invalid(rule))?;
        Ok((symbol(number), number.to_string()))
    };
    let ir_name = |prefixes: &[&str]| {
        let name = without(prefixes);
        let is_valid = name.starts_with(|first: char| !first.is_ascii_digit() && first != '-')
            && name.bytes().all(is_name_byte);
        is_valid.then_some(name).ok_or_else(|| {
            invalid(
                "an IR name has letters, digits, `_`, `.`, `$` and `-`, and no digit or `-` first",
            )
        })
    };
    match *old {
        Symbol::NamedRegister(_) | Symbol::Numbered(Numbered::VirtualRegister, _) => {
            const RULE: &str = "a register has a number, or a name of letters, digits, `_`, `$` and `-` that is not a prefix such as `bb`";
            let name = without(&["%"]);
            if name.starts_with(|first: char| first.is_ascii_digit()) {
                return numbered(&["%"], RULE, &|number| {
                    Symbol::Numbered(Numbered::VirtualRegister, number)
                });
            }
            // It must still read as a register when a sub-register index follows it.
            let trial = format!("%{name}.0");
            let first = tokens(&trial, Span::new(0, trial.len())).next();
            match first.filter(|token| {
                token.kind == Kind::VirtualRegister && &trial[token.payload().range()] == name
            }) {
                Some(_) => Ok((Symbol::NamedRegister(name), name.to_owned())),
                None => Err(invalid(RULE)),
            }
        }
        Symbol::Numbered(kind, _) => numbered(&[kind.prefix()], "an `id` is a number", &|number| {
            Symbol::Numbered(kind, number)
        }),
        Symbol::Block(_) => numbered(
            &["%bb.", "bb."],
            "a block has a number, and any name after it is its IR block's",
            &Symbol::Block,
        ),
        Symbol::Metadata(_) => numbered(&["!"], "metadata has a number", &Symbol::Metadata),
        Symbol::Global(_) => {
            ir_name(&["@"]).map(|name| (Symbol::Global(name.into()), name.to_owned()))
        }
        Symbol::IrLocal(_) | Symbol::PhysicalRegister(_) => ir_name(&["%ir.", "%ir-block.", "%"])
            .map(|name| (Symbol::IrLocal(name.into()), name.to_owned())),
    }
}

/// llc numbers registers in the order that it meets them.
fn printed_number(view: FunctionView<'_>, name: &str) -> Option<u32> {
    let function = view.function;
    function
        .vregs
        .indices()
        .find(|&vreg| function.vreg_name(vreg).strip_prefix('%') == Some(name))
        .map(|vreg| vreg.raw())
}

fn respell_checks(
    text: &str,
    checks: &[Directive<'_>],
    old: &Symbol<'_>,
    new: &str,
    acc: &mut Vec<TextEdit>,
) {
    for check in checks {
        let mentions =
            mentions_in(text, Span::of(check.argument, text)).filter(|each| each.symbol == *old);
        acc.extend(mentions.map(|each| TextEdit::replace(each.name, new)));
    }
}

/// The YAML knows registers only by number. So one that gains a name leaves `registers`, and its
/// class moves to the body. Its declaration is taken out of `all`.
fn undeclare(
    view: FunctionView<'_>,
    text: &str,
    checks: &[Directive<'_>],
    printed_number: Option<u32>,
    all: &mut Vec<Occurrence<'_>>,
) -> Result<Vec<TextEdit>, String> {
    let declaration =
        all.iter().position(|each| each.role == Role::Declaration).map(|index| all.remove(index));
    let body = view.map.body.shifted(view.offset);
    if all.iter().any(|each| !body.touches(each.token.start)) {
        return Err("the YAML refers to this register, and can do so only by number".to_owned());
    }
    let Some(declaration) = declaration else { return Ok(Vec::new()) };
    let mut entries = view.map.yaml.root().items(view.text, "registers");
    let entry =
        entries.find(|entry| entry.span().shifted(view.offset).touches(declaration.name.start));
    let entry = entry.ok_or("its entry under `registers` cannot be read")?;
    let removal = entries::remove_lines(view.text, entry);
    if removal.is_empty() || entries::says_more_than_a_class(view.text, entry) {
        return Err("its entry under `registers` needs a number, and cannot be moved to the body"
            .to_owned());
    }
    let mut checked =
        checks.iter().flat_map(|check| mentions_in(text, Span::of(check.argument, text)));
    if checked.any(|each| matches!(each.symbol, Symbol::Numbered(Numbered::VirtualRegister, other) if Some(other) != printed_number)) {
        return Err("leaving `registers` would renumber other registers that the CHECK lines spell out".to_owned());
    }

    let mut edits: Vec<_> = removal.into_iter().map(|edit| edit.shifted(view.offset)).collect();
    let after_sub_register = |each: &Occurrence<'_>| {
        each.token.end
            + text[each.token.end as usize..].bytes().take_while(|&byte| is_name_byte(byte)).count()
                as u32
    };
    let has_class =
        all.iter().any(|each| text[after_sub_register(each) as usize..].starts_with(':'));
    let first =
        all.iter().find(|each| each.role == Role::Write).or(all.first()).filter(|_| !has_class);
    if let Some((first, class)) = first.zip(entry.get(view.text, "class")) {
        edits.push(TextEdit::insert(
            after_sub_register(first),
            format!(":{}", &view.text[class.content()]),
        ));
    }
    Ok(edits)
}

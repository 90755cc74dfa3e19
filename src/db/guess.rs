//! Guesses a target from the opcodes, registers and classes that a file uses.

use rustc_hash::FxHashSet;

use super::{Db, Section};
use crate::base::{Sorting, Span};
use crate::syntax::body::BodyLine;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::lines;
use crate::tables::{Llvm, Target};

/// This many different names tell any two targets apart.
const ENOUGH_NAMES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'t> {
    Opcode(&'t str),
    Register(&'t str),
    Class(&'t str),
}

#[salsa::tracked(returns(copy))]
pub(super) fn guessed_triple<'db>(db: &'db dyn Db, section: Section<'db>) -> Option<&'static str> {
    let llvm = Llvm::bundled()[0];
    let mut names = FxHashSet::default();
    for function in section.functions(db) {
        collect_names(function.text(db), function.is_dump(db), llvm.generic(), &mut names);
        if names.len() >= ENOUGH_NAMES {
            break;
        }
    }
    let known = |target: Target| names.iter().filter(|&&name| knows(target, name)).count();
    // Where several fit, as when only `$sp` is used, a guess would be as likely wrong as right.
    let mut scores: Vec<_> =
        newest_of_each_target().map(|target| (known(target), target)).collect();
    scores.order_by_key(|&(score, _)| std::cmp::Reverse(score));
    let [(best, target), (second, _), ..] = scores[..] else { return None };
    let widest =
        target.architectures().filter(|name| name.contains("64")).min_by_key(|name| name.len());
    widest.or(target.architectures().next()).filter(|_| best > second && 2 * best > names.len())
}

/// A release's tables may lack the experimental targets.
fn newest_of_each_target() -> impl Iterator<Item = Target> {
    let mut seen = FxHashSet::default();
    let targets = Llvm::bundled().iter().flat_map(|llvm| llvm.targets());
    targets.filter(move |target| seen.insert(target.name()))
}

fn collect_names<'t>(
    text: &'t str,
    is_dump: bool,
    generic: Target,
    names: &mut FxHashSet<Name<'t>>,
) {
    let body = lines(text, Span::new(0, text.len()))
        .skip_while(|line| !line.content.starts_with(if is_dump { "bb." } else { "body" }))
        .skip(1);
    for line in body.filter(|line| !line.is_yaml_trivia()) {
        // Registers also stand in `liveins` and inside operands such as `liveout(...)`.
        let registers = tokens(text, line.content_span())
            .filter(|token| token.kind == Kind::PhysicalRegister)
            .map(|token| &text[token.payload()]);
        // In a dump, `$0` numbers a group of inline asm.
        let is_named = |name: &&str| *name != "noreg" && name.parse::<u32>().is_err();
        names.extend(registers.filter(is_named).map(Name::Register));
        for instr in BodyLine::parse(text, line.content_span()).instrs() {
            let classes = instr.registers().filter_map(|register| Some(&text[register.class?]));
            names.extend(classes.filter(|&name| name != "_").map(Name::Class));
            let opcode = instr.opcode.map(|span| &text[span]);
            let is_targets =
                |name: &&str| name.contains(char::is_uppercase) && generic.opcode(name).is_none();
            names.extend(opcode.filter(is_targets).map(Name::Opcode));
        }
        if names.len() >= ENOUGH_NAMES {
            return;
        }
    }
}

fn knows(target: Target, name: Name<'_>) -> bool {
    match name {
        Name::Opcode(name) => target.opcode(name).is_some(),
        Name::Register(name) => target.register(name).is_some(),
        Name::Class(name) => target.class(name).is_some() || target.bank(name).is_some(),
    }
}

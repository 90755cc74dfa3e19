//! Decides what may stand at the cursor in a function's body.

use super::names::{Names, Wanted};
use super::opcodes::{self, Extent};
use super::shortlist::Shortlist;
use super::{Item, ItemKind, word_before};
use crate::base::Span;
use crate::ide::at_cursor::{AtCursor, TypedSoFar};
use crate::ide::signature_help::takes_block;
use crate::ide::{FunctionView, Snapshot};
use crate::model::read;
use crate::model::{GenericOpcode as Op, MemoryFlags, Ordering, Predicate, RegFlags};
use crate::syntax::body::{INSTR_FLAGS, InstrSyntax, Statement, trailers};
use crate::syntax::ir::Local;
use crate::syntax::lexer::{Kind, Token, tokens};
use crate::tables::{Opcode, OperandKind};

const BLOCK_ATTRIBUTES: &[&str] = &[
    "align",
    "landing-pad",
    "machine-block-address-taken",
    "ir-block-address-taken",
    "inlineasm-br-indirect-target",
    "call-frame-size",
    "ehfunclet-entry",
    "bbsections",
    "bb_id",
];
const WITH_ARGUMENTS: &[&str] = &[
    "intpred",
    "floatpred",
    "intrinsic",
    "shufflemask",
    "target-flags",
    "target-index",
    "blockaddress",
    "CustomRegMask",
    "liveout",
    "dbg-instr-ref",
];

pub(super) fn complete<'s>(snapshot: &'s Snapshot, at: AtCursor<'s>) -> Option<Shortlist<'s>> {
    let AtCursor { view, offset: cursor } = at;
    let (text, word) = (view.text, word_before(view.text, cursor));
    let line = AtCursor { offset: word.start, ..at }.typed_so_far()?;
    let opcode = at.written_instr().opcode;
    let (index, operand) = line.operand();
    let place = Place {
        opcode: opcode.and_then(|span| Some((view.function.env.target.opcode(&text[span])?, span))),
        has_more: tokens(text, Span { start: cursor, end: at.line().end }).next().is_some(),
        open: line.open_parentheses(),
        line: &line,
        index,
        operand,
    };
    let mut names = Names { snapshot, view, cursor, shortlist: Shortlist::new(text, word) };

    let mut parts = tokens(text, word);
    if let Some((register, dot)) = parts.next().zip(parts.next())
        && (register.kind, dot.kind) == (Kind::VirtualRegister, Kind::Punctuation(b'.'))
        && !["%stack", "%fixed-stack", "%const", "%jump-table"].contains(&&text[register.span])
    {
        let function = view.function;
        let vreg =
            function.vregs.indices().find(|&vreg| function.vreg_name(vreg) == &text[register.span]);
        names.shortlist = Shortlist::new(text, Span { start: dot.span.end, end: cursor });
        names.sub_indices("", vreg.and_then(|vreg| function.vregs[vreg].class()));
    } else {
        place.offer(&mut names, word);
    }
    Some(names.shortlist)
}

struct Place<'t> {
    /// Up to the word that is being typed.
    line: &'t TypedSoFar<'t>,
    /// The current operand's place among all, and its tokens so far.
    index: usize,
    operand: &'t [Token],
    /// The token before each parenthesis that is still open.
    open: Vec<&'t str>,
    /// It may stand after the cursor.
    opcode: Option<(Opcode, Span)>,
    /// Whether any token follows the cursor.
    has_more: bool,
}

impl Place<'_> {
    fn offer(&self, names: &mut Names<'_>, word: Span) {
        let line = self.line;
        let last = line.tokens.last().map(|token| token.kind);
        let is_joined = line.tokens.last().is_some_and(|token| token.span.end == word.start);
        let has_register = self.operand.iter().any(|token| token.kind == Kind::VirtualRegister);
        match (&line.statement, last) {
            (_, Some(Kind::Punctuation(b':'))) if has_register => {
                names.classes_and_banks(self.wanted(names.view).class)
            }
            // Enter after `liveins:` or `=` must not accept anything.
            (_, Some(Kind::Punctuation(b':' | b'=') | Kind::ColonColon))
                if is_joined && word.is_empty() => {}
            (Statement::Label(_), _) if self.open.is_empty() => {}
            (Statement::Label(_), _) => {
                names.keywords(BLOCK_ATTRIBUTES.iter().copied());
                names.ir_locals("%ir-block.", |local| local == Local::Block);
            }
            (Statement::Successors(_), _) if self.open.is_empty() => names.blocks(),
            (Statement::Successors(_), _) => {}
            (Statement::LiveIns(_), _) => names.physical_registers(None),
            (Statement::Instr(instr), _) if instr.double_colon.is_some() => {
                self.offer_in_memory(names)
            }
            (Statement::Instr(instr), _) if !self.open.is_empty() => {
                self.offer_in_parentheses(names, instr, has_register)
            }
            (Statement::Instr(instr), _) if instr.opcode.is_none() => {
                self.offer_before_operands(names, instr)
            }
            _ => self.offer_operand(names),
        }
    }

    fn offer_before_operands(&self, names: &mut Names<'_>, instr: &InstrSyntax) {
        let (function, line) = (names.view.function, self.line);
        let is_after_register = self.operand.iter().any(|token| token.kind != Kind::Word);
        if is_after_register {
            return;
        }
        if instr.equals.is_none() && names.shortlist.typed.starts_with(['%', '$']) {
            names.fresh_register();
            return names.registers(self.wanted(names.view));
        }
        if line.tokens.is_empty() && !self.has_more {
            let others = function
                .blocks
                .iter_enumerated()
                .filter(|(id, _)| !names.view.map.blocks[*id].label.touches(names.cursor));
            let next = others.map(|(_, block)| u64::from(block.number) + 1).max().unwrap_or(0);
            names.shortlist.offer("", &format!("bb.{next}:"), || {
                Item::new(ItemKind::Block).detail("a new block")
            });
            names.shortlist.offer_all("", ["liveins:", "successors:"], Item::new(ItemKind::Key));
        }
        let extent = match line.tokens.is_empty() {
            _ if self.has_more => Extent::Name,
            true => Extent::DefsAndUses,
            false => Extent::Uses,
        };
        // Flags are in lower case, and opcodes nearly always start in upper case.
        if names.shortlist.typed.starts_with(char::is_lowercase) {
            let flags =
                INSTR_FLAGS.iter().filter(|flag| function.env.dialect.some_release_accepts(flag.1));
            names.keywords(flags.map(|flag| flag.0));
            if instr.equals.is_none() {
                names.keywords(["dead", "undef", "early-clobber", "renamable"]);
            }
        }
        opcodes::offer(&mut names.shortlist, function, extent);
    }

    fn offer_operand(&self, names: &mut Names<'_>) {
        let (text, env) = (names.view.text, &*names.view.function.env);
        let typed = names.shortlist.typed;
        let words: Vec<_> = self.operand.iter().map(|token| &text[token.span]).collect();
        let opcode = self.opcode.map(|(opcode, _)| opcode);
        let generic =
            opcode.map_or(Op::Other, |opcode| Op::from_name(env.target.opcode_name(opcode)));
        if typed.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            return;
        }
        match typed.as_bytes().first() {
            Some(b'@') => return names.globals("@", |_| true),
            Some(b'!') => return names.metadata(),
            _ if generic == Op::CFI_INSTRUCTION && words.is_empty() && self.index == 0 => {
                return names.keywords(read::cfi_directives(env.dialect));
            }
            _ => {}
        }

        let is_implicit = words.iter().any(|word| word.starts_with("implicit"));
        if let Some(opcode) =
            self.opcode.filter(|_| words.is_empty() && !typed.starts_with(['%', '$']))
            && super::encodings::offer(&mut names.shortlist, names.view, opcode, self.index)
        {
            return;
        }
        match (generic, opcode) {
            (_, Some(opcode)) if is_implicit => {
                let desc = env.target.instr(opcode);
                let own = if words.contains(&"implicit-def") {
                    desc.implicit_defs()
                } else {
                    desc.implicit_uses()
                };
                own.iter().for_each(|&register| names.physical(register));
            }
            (Op::G_ICMP, _) if self.index == 1 => offer_with_arguments(names, &["intpred"]),
            (Op::G_FCMP, _) if self.index == 1 => offer_with_arguments(names, &["floatpred"]),
            (Op::G_FRAME_INDEX, _) => names.stack_objects(),
            (_, Some(opcode)) if takes_block(env, opcode, self.index) => names.blocks(),
            _ => {}
        }
        if typed.starts_with(char::is_alphabetic) {
            names.keywords(RegFlags::KEYWORDS.iter().map(|flag| flag.0));
            offer_with_arguments(names, WITH_ARGUMENTS);
            names.keywords(trailers(env.dialect));
            let masks = env.target.masks().map(|mask| env.target.mask_name(mask));
            names.shortlist.offer_all(
                "",
                masks,
                Item::new(ItemKind::PhysicalRegister).detail("register mask"),
            );
        }
        names.registers(if is_implicit { Wanted::default() } else { self.wanted(names.view) });
        if typed.starts_with('%') {
            names.blocks();
            names.stack_objects();
            names.constants_and_jump_tables();
            if typed.len() > 1 {
                names.sub_indices("%subreg.", None);
            }
        }
    }

    fn offer_in_parentheses(&self, names: &mut Names<'_>, instr: &InstrSyntax, has_register: bool) {
        let target = names.view.function.env.target;
        let values = |names: &mut Names<'_>, values: &mut dyn Iterator<Item = &str>| {
            names.shortlist.offer_all("", values, Item::new(ItemKind::Value));
        };
        match self.open.last().copied().unwrap_or_default() {
            "intpred" => values(names, &mut Predicate::INTEGER.iter().copied()),
            "floatpred" => values(names, &mut Predicate::FLOAT.iter().copied()),
            "target-flags" => values(
                names,
                &mut target.direct_flags().names().chain(target.bitmask_flags().names()),
            ),
            "target-index" => values(names, &mut target.target_indices().names()),
            "intrinsic" => names.intrinsics(),
            "CustomRegMask" | "liveout" => names.physical_registers(None),
            "blockaddress" if names.shortlist.typed.starts_with('%') => {
                names.ir_locals("%ir-block.", |local| local == Local::Block);
            }
            "blockaddress" => names.globals("@", |_| true),
            _ if has_register => {
                names.types();
                if instr.opcode.is_some() {
                    names.keywords(["tied-def"]);
                }
            }
            _ => {}
        }
    }

    fn offer_in_memory(&self, names: &mut Names<'_>) {
        let text = names.view.text;
        let spelling = |token: &Token| &text[token.span];
        match (&self.open[..], self.line.tokens.last().map_or("", spelling)) {
            ([], _) | ([_, "syncscope"], _) => {}
            ([_, _, ..], _) => names.types(),
            (_, "from" | "into" | "on") => {
                names.ir_locals("%ir.", |local| !matches!(local, Local::Block | Local::NotPointer));
                names.stack_objects();
                names.globals("@", |_| true);
                names.keywords(["stack", "got", "constant-pool", "jump-table", "unknown-address"]);
            }
            (_, ",") => names.keywords(["align", "basealign", "addrspace"]),
            (_, ")") => names.keywords(["from", "into", "on"]),
            (_, last) if last == "(" || MemoryFlags::KEYWORDS.iter().any(|flag| flag.0 == last) => {
                names.keywords(
                    ["load", "store"].into_iter().chain(MemoryFlags::KEYWORDS.map(|flag| flag.0)),
                );
            }
            _ => names.keywords(Ordering::KEYWORDS.map(|each| each.0).into_iter().chain([
                "store",
                "syncscope",
                "unknown-size",
            ])),
        }
    }

    fn wanted(&self, view: FunctionView<'_>) -> Wanted {
        let Some((opcode, span)) = self.opcode else { return Wanted::default() };
        let (subtarget, index) = (view.function.env.subtarget, self.index);
        let operands = subtarget.instr(opcode).operands();
        let instr = view.map.instr_at(span.start).map(|id| view.function.instr(id));
        let ty = instr.and_then(|instr| match operands.get(index).map(|operand| operand.kind()) {
            _ if instr.is_phi() || instr.generic == Op::COPY => instr.ty(0).filter(|_| index > 0),
            Some(kind @ OperandKind::GenericType(_)) => {
                let peers = (0..operands.len())
                    .filter(|&other| other != index && operands[other].kind() == kind);
                peers.filter_map(|other| instr.ty(other)).next()
            }
            _ => None,
        });
        Wanted { class: subtarget.operand_class(opcode, index), ty }
    }
}

fn offer_with_arguments(names: &mut Names<'_>, keywords: &[&str]) {
    for keyword in keywords {
        names
            .shortlist
            .offer("", keyword, || Item::new(ItemKind::Keyword).snippet(format!("{keyword}($1)")));
    }
}

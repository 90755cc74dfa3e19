//! Finds the module's definitions by the tokens that introduce them, and passes over the rest.

use std::sync::Arc;

use super::attributes::{Attribute, Joiner, Written};
use super::lexer::{Kind, Token, Tokens, tokens};
use super::opcodes::{Opcode, Outcome, is_constant_flag};
use super::{GlobalKind, Globals, IrFunction, Local, MetadataKind, Module};
use crate::base::Span;
use crate::syntax::block_addresses::BlockAddress;
use crate::syntax::lexer::unquote;
use crate::syntax::start_of_indentation;

pub(crate) fn parse(text: &str) -> Module {
    parse_within(text, None)
}

/// Its functions take their attribute groups and module flags from `whole`.
pub(super) fn parse_part(text: &str, whole: &Module) -> Module {
    parse_within(text, Some(whole))
}

fn parse_within(text: &str, whole: Option<&Module>) -> Module {
    let mut parser = Parser {
        text,
        tokens: tokens(text),
        ahead: None,
        module: Module::default(),
        globals: Globals::default(),
        functions: Vec::new(),
    };
    parser.ahead = parser.tokens.next();
    while let Some(token) = parser.bump() {
        parser.top_level(token);
    }
    let Parser { module, mut globals, functions, .. } = parser;
    globals.note_intrinsics();
    let Module { groups, flags, .. } = whole.unwrap_or(&module);
    let mut joiner = Joiner::new(groups, text.len());
    let complete = |(name, mut function, written): (_, IrFunction, _)| {
        match joiner.join(written) {
            Some(attributes) => function.attributes = attributes,
            None => globals.is_incomplete = true,
        }
        function.module_flags = flags.clone();
        (name, Arc::new(function))
    };
    let functions = functions.into_iter().map(complete).collect();
    Module { globals: Arc::new(globals), functions, ..module }
}

struct Parser<'t> {
    text: &'t str,
    tokens: Tokens<'t>,
    ahead: Option<Token>,
    module: Module,
    globals: Globals,
    /// Each function with its attributes, whose groups are defined after it.
    functions: Vec<(String, IrFunction, Written<'t>)>,
}

impl<'t> Parser<'t> {
    fn top_level(&mut self, token: Token) {
        match (token.kind, &self.text[token.span]) {
            (Kind::Word, "define" | "declare") => self.function(token),
            (Kind::Word, "triple") => self.module.triple = self.assigned_string(),
            (Kind::Word, "blockaddress") => self.block_address(),
            (Kind::String, "\"override-stack-alignment\"") if self.eat(b',') => {
                self.module.flags.stack_alignment = self.flag_value().and_then(|it| it.parse().ok())
            }
            (Kind::String, "\"target-abi\"") if self.eat(b',') => {
                self.module.flags.target_abi = self.flag_value().map(Arc::from)
            }
            (Kind::Global, _) if self.at(b'=') => {
                self.start_definition(token);
                self.define_global(&self.name(token), GlobalKind::Data);
            }
            (Kind::Metadata, spelling) if self.at(b'=') => {
                if let Ok(id) = spelling[1..].trim_start().parse() {
                    self.start_definition(token);
                    let kind = self.metadata_kind();
                    self.module.repeats_a_name |= self.globals.metadata.insert(id, kind).is_some();
                }
            }
            (Kind::AttributeGroup, group) if self.eat(b'=') && self.eat(b'{') => {
                let mut attributes = Vec::new();
                while let Some(token) =
                    self.bump().filter(|token| token.kind != Kind::Punctuation(b'}'))
                {
                    self.attribute(token, &mut attributes);
                }
                self.module.groups.define(group, attributes);
            }
            // A comment that is not closed hides the rest.
            (Kind::Punctuation(b'/'), _) => self.globals.is_incomplete = true,
            _ => {}
        }
    }

    fn start_definition(&mut self, first: Token) {
        let start = start_of_indentation(self.text, first.span.start as usize);
        self.module.definition_starts.extend(start.map(|start| start as u32));
    }

    fn define_global(&mut self, name: &str, kind: GlobalKind) {
        self.module.repeats_a_name |= self.globals.values.insert(name.into(), kind).is_some();
    }

    /// The value in `i32 8` or `!"name"`.
    fn flag_value(&mut self) -> Option<String> {
        self.bump();
        self.bump().map(|token| self.name(token))
    }

    fn metadata_kind(&mut self) -> MetadataKind {
        self.bump();
        if self.spelling() == "distinct" {
            self.bump();
        }
        let kind = match self.spelling() {
            "!DILocation" => MetadataKind::Location,
            "!DILocalVariable" => MetadataKind::LocalVariable,
            "!DIExpression" => MetadataKind::Expression,
            "!" => {
                self.bump();
                self.bump();
                let first_integer_bits =
                    self.spelling().strip_prefix('i').and_then(|bits| bits.parse().ok());
                return MetadataKind::Tuple { first_integer_bits };
            }
            _ => MetadataKind::Other,
        };
        // Debug info is most of a large module.
        self.tokens.skip_line_without_definitions();
        kind
    }

    fn function(&mut self, keyword: Token) {
        self.start_definition(keyword);
        let mut function = IrFunction::default();
        let name = loop {
            match self.bump() {
                Some(token) if token.kind == Kind::Global => break self.name(token),
                Some(token) if token.kind == Kind::Word => {
                    function.keywords.push(self.text[token.span].into())
                }
                Some(_) => {}
                None => return self.globals.is_incomplete = true,
            }
        };
        self.define_global(&name, GlobalKind::Function);
        self.arguments(&mut function);
        let mut attributes = Written::default();
        if &self.text[keyword.span] == "define" {
            self.header(&mut function, &mut attributes);
            let end = self.body(&mut function);
            self.globals.is_incomplete |= end.is_none();
            let end =
                end.or(self.ahead.map(|token| token.span.start)).unwrap_or(self.text.len() as u32);
            self.module
                .function_spans
                .push((name.clone(), Span { start: keyword.span.start, end }));
        }
        self.functions.push((name, function, attributes));
    }

    fn arguments(&mut self, function: &mut IrFunction) {
        if !self.eat(b'(') {
            return;
        }
        while self.ahead.is_some() && !self.at_definition() && !self.eat(b')') {
            let is_ellipsis = self.spelling() == "...";
            let mut local = self.type_ahead();
            let mut name = None;
            let (mut depth, mut is_first) = (0, true);
            while !(depth <= 0 && (self.at(b',') || self.at(b')'))) && !self.at_definition() {
                let Some(token) = self.bump() else { break };
                depth += nesting(token);
                if token.kind == Kind::Punctuation(b'*') {
                    local = Local::Value;
                }
                name = Some(token).filter(|token| token.kind == Kind::Local && !is_first);
                is_first = false;
            }
            self.eat(b',');
            if !is_ellipsis {
                self.define(function, name, local);
            }
        }
    }

    /// What stands between the arguments and the body.
    fn header(&mut self, function: &mut IrFunction, attributes: &mut Written<'t>) {
        let mut is_after_personality = false;
        while !self.at_definition() && !self.eat(b'{') {
            let Some(token) = self.bump() else { return };
            match (token.kind, &self.text[token.span]) {
                (Kind::AttributeGroup, group) => attributes.groups.push(group),
                (Kind::Punctuation(b'!'), _) if self.at(b'{') => self.skip_brackets(),
                (Kind::Metadata, "!dbg") => function.has_debug_info = true,
                (Kind::Word, "personality") => is_after_personality = true,
                // Their constants may have braces, which could be mistaken for the body's.
                (Kind::Word, "prefix" | "prologue") => self.globals.is_incomplete = true,
                (Kind::Global, _) if is_after_personality => {
                    function.personality = Some(self.name(token))
                }
                _ => self.attribute(token, &mut attributes.own),
            }
        }
    }

    /// Passes the bracket ahead, through the one that closes it.
    fn skip_brackets(&mut self) {
        let mut depth = 0;
        while !self.at_definition()
            && let Some(token) = self.bump()
        {
            depth += nesting(token);
            if depth <= 0 {
                return;
            }
        }
    }

    fn attribute(&mut self, token: Token, attributes: &mut Vec<Attribute>) {
        if matches!(token.kind, Kind::Word | Kind::String) {
            attributes.push((self.name(token), self.assigned_string().unwrap_or_default()));
        }
    }

    /// Reads the locals, and returns where the body ends if it is closed.
    fn body(&mut self, function: &mut IrFunction) -> Option<u32> {
        let mut depth = 0;
        // An instruction here would start a block that has no label.
        let mut is_between_blocks = true;
        while !self.at_definition() {
            let token = self.bump()?;
            depth += nesting(token);
            if depth < 0 {
                return Some(token.span.end);
            }
            let word = if token.kind == Kind::Word { &self.text[token.span] } else { "" };
            let result = Some(token).filter(|token| token.kind == Kind::Local && self.at(b'='));
            if word == "blockaddress" {
                self.block_address();
            } else if token.kind == Kind::Label && depth == 0 {
                self.define(function, Some(token), Local::Block);
                is_between_blocks = false;
            } else if depth == 0 && (result.is_some() || self.starts_instruction(word)) {
                if is_between_blocks {
                    self.define(function, None, Local::Block);
                }
                is_between_blocks = self.instruction(function, result, word);
            }
        }
        None
    }

    /// Whether `word`, just passed, is the opcode of an instruction and not of a constant.
    fn starts_instruction(&self, word: &str) -> bool {
        Opcode::named(word).is_some()
            && self.rest().map(|token| &self.text[token.span]).find(|word| !is_constant_flag(word))
                != Some("(")
    }

    /// Records an instruction's result, and tells whether it is a terminator.
    fn instruction(
        &mut self,
        function: &mut IrFunction,
        result: Option<Token>,
        mut opcode: &'t str,
    ) -> bool {
        if result.is_some() {
            self.bump();
        }
        while matches!(opcode, "" | "tail" | "musttail" | "notail")
            && self.ahead.is_some_and(|token| token.kind == Kind::Word)
        {
            opcode = self.spelling();
            self.bump();
        }
        // Its operation is spelt like an opcode.
        if opcode == "atomicrmw" {
            while self.ahead.is_some_and(|token| token.kind == Kind::Word) {
                self.bump();
            }
        }
        let known = Opcode::named(opcode);
        let has_plain_type = || self.rest().nth(1).is_some_and(|it| &self.text[it.span] == ",");
        let local = match known.map(|known| known.outcome) {
            _ if opcode == "load" && has_plain_type() => Some(self.type_ahead()),
            Some(Outcome::Gives(local)) => Some(local),
            _ if result.is_some() => Some(Local::Value),
            Some(Outcome::Call) if !self.returns_void() => Some(Local::Value),
            _ => None,
        };
        if let Some(local) = local {
            self.define(function, result, local);
        }
        known.is_some_and(|known| known.ends_block)
    }

    /// The type comes before the callee, and at the latest before the next instruction.
    fn returns_void(&self) -> bool {
        self.rest()
            .take_while(|token| !matches!(token.kind, Kind::Global | Kind::Local))
            .map(|token| &self.text[token.span])
            .take_while(|word| Opcode::named(word).is_none())
            .any(|word| word == "void")
    }

    fn type_ahead(&self) -> Local {
        match self.spelling() {
            "ptr" => {
                let mut words = self.tokens.clone().map(|token| &self.text[token.span]);
                let space =
                    if words.next() == Some("addrspace") { words.nth(1) } else { Some("0") };
                let space = space.and_then(|space| space.parse().ok());
                space.map_or(Local::Value, |address_space| Local::Pointer { address_space })
            }
            "half" | "float" | "double" | "i1" | "i8" | "i16" | "i32" | "i64" | "i128" | "<" => {
                Local::NotPointer
            }
            _ => Local::Value,
        }
    }

    fn block_address(&mut self) {
        let rest = self.ahead.map_or("", |token| &self.text[token.span.start as usize..]);
        self.module.block_addresses.extend(BlockAddress::parse(rest));
    }

    fn define(&self, function: &mut IrFunction, name: Option<Token>, local: Local) {
        match name.filter(|token| self.text[token.name()].parse::<u32>().is_err()) {
            Some(token) => _ = function.named.insert(self.name(token), local),
            None => function.unnamed.push(local),
        }
    }

    fn assigned_string(&mut self) -> Option<String> {
        let token = if self.eat(b'=') { self.bump()? } else { return None };
        Some(self.name(token))
    }

    fn name(&self, token: Token) -> String {
        unquote(&self.text[token.name()]).into_owned()
    }

    /// The tokens from `ahead` on.
    fn rest(&self) -> impl Iterator<Item = Token> {
        self.ahead.into_iter().chain(self.tokens.clone())
    }

    fn spelling(&self) -> &'t str {
        self.ahead.map_or("", |token| &self.text[token.span])
    }

    fn at_definition(&self) -> bool {
        self.ahead.is_some_and(|token| token.starts_line)
            && matches!(self.spelling(), "define" | "declare")
    }

    fn at(&self, punctuation: u8) -> bool {
        self.ahead.is_some_and(|token| token.kind == Kind::Punctuation(punctuation))
    }

    fn eat(&mut self, punctuation: u8) -> bool {
        self.at(punctuation) && self.bump().is_some()
    }

    fn bump(&mut self) -> Option<Token> {
        std::mem::replace(&mut self.ahead, self.tokens.next())
    }
}

fn nesting(token: Token) -> i32 {
    match token.kind {
        Kind::Punctuation(b'(' | b'[' | b'{' | b'<') => 1,
        Kind::Punctuation(b')' | b']' | b'}' | b'>') => -1,
        _ => 0,
    }
}

//! Finds the module's definitions by the tokens that introduce them, and passes over the rest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token, Tokens, tokens};
use super::{GlobalKind, Globals, IrFunction, Local, MetadataKind, Module, ModuleFlags};
use crate::base::Span;
use crate::syntax::block_addresses::BlockAddress;
use crate::syntax::lexer::unquote;

type Attributes = Vec<(String, String)>;

pub(crate) fn parse(text: &str) -> Module {
    let mut parser = Parser {
        text,
        tokens: tokens(text),
        ahead: None,
        module: Module::default(),
        globals: Globals::default(),
        flags: ModuleFlags::default(),
        functions: Vec::new(),
        groups: FxHashMap::default(),
    };
    parser.ahead = parser.tokens.next();
    while let Some(token) = parser.bump() {
        parser.top_level(token);
    }
    let Parser { mut module, mut globals, flags, functions, groups, .. } = parser;
    globals.has_intrinsics = globals.values.keys().any(|name| name.starts_with("llvm."));
    for (name, mut function, used_groups) in functions {
        function
            .attributes
            .extend(used_groups.iter().filter_map(|group| groups.get(group)).flatten().cloned());
        function.module_flags = flags.clone();
        module.functions.insert(name, Arc::new(function));
    }
    Module { globals: Arc::new(globals), ..module }
}

struct Parser<'t> {
    text: &'t str,
    tokens: Tokens<'t>,
    ahead: Option<Token>,
    module: Module,
    globals: Globals,
    flags: ModuleFlags,
    /// Each function with the attribute groups that it names, which are defined after it.
    functions: Vec<(String, IrFunction, Vec<&'t str>)>,
    groups: FxHashMap<&'t str, Attributes>,
}

impl<'t> Parser<'t> {
    fn top_level(&mut self, token: Token) {
        match (token.kind, &self.text[token.span]) {
            (Kind::Word, "define" | "declare") => self.function(token),
            (Kind::Word, "triple") => self.module.triple = self.assigned_string(),
            (Kind::Word, "blockaddress") => self.block_address(),
            (Kind::String, "\"override-stack-alignment\"") if self.eat(b',') => {
                self.flags.stack_alignment = self.flag_value().and_then(|it| it.parse().ok())
            }
            (Kind::String, "\"target-abi\"") if self.eat(b',') => {
                self.flags.target_abi = self.flag_value().map(Arc::from)
            }
            (Kind::Global, _) if self.at(b'=') => {
                self.globals.values.insert(self.name(token), GlobalKind::Data);
            }
            (Kind::Metadata, spelling) if self.at(b'=') => {
                if let Ok(id) = spelling[1..].parse() {
                    let kind = self.metadata_kind();
                    self.globals.metadata.insert(id, kind);
                }
            }
            (Kind::AttributeGroup, group) if self.eat(b'=') && self.eat(b'{') => {
                let mut attributes = Vec::new();
                while let Some(token) =
                    self.bump().filter(|token| token.kind != Kind::Punctuation(b'}'))
                {
                    self.attribute(token, &mut attributes);
                }
                self.groups.insert(group, attributes);
            }
            _ => {}
        }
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
        // Debug info is most of a large module, and nothing else follows it on its line.
        self.tokens.skip_line();
        kind
    }

    fn function(&mut self, keyword: Token) {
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
        self.globals.values.insert(name.clone(), GlobalKind::Function);
        self.arguments(&mut function);
        let mut groups = Vec::new();
        if &self.text[keyword.span] == "define" {
            self.header(&mut function, &mut groups);
            let end = self.body(&mut function);
            self.globals.is_incomplete |= end.is_none();
            let end =
                end.or(self.ahead.map(|token| token.span.start)).unwrap_or(self.text.len() as u32);
            self.module
                .function_spans
                .push((name.clone(), Span { start: keyword.span.start, end }));
        }
        self.functions.push((name, function, groups));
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
    fn header(&mut self, function: &mut IrFunction, groups: &mut Vec<&'t str>) {
        let mut is_after_personality = false;
        while !self.at_definition() && !self.eat(b'{') {
            let Some(token) = self.bump() else { return };
            match (token.kind, &self.text[token.span]) {
                (Kind::AttributeGroup, group) => groups.push(group),
                (Kind::Metadata, "!dbg") => function.has_debug_info = true,
                (Kind::Word, "personality") => is_after_personality = true,
                // Their constants may have braces, which would pass for the body's.
                (Kind::Word, "prefix" | "prologue") => self.globals.is_incomplete = true,
                (Kind::Global, _) if is_after_personality => {
                    function.personality = Some(self.name(token))
                }
                _ => self.attribute(token, &mut function.attributes),
            }
        }
    }

    fn attribute(&mut self, token: Token, attributes: &mut Attributes) {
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
            } else if depth == 0
                && (result.is_some() || starts_instruction(word, token.starts_line))
            {
                if is_between_blocks {
                    self.define(function, None, Local::Block);
                }
                is_between_blocks = self.instruction(function, result, word);
            }
        }
        None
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
        let local = match opcode {
            "alloca" => Local::Alloca,
            "load"
                if self
                    .tokens
                    .clone()
                    .next()
                    .is_some_and(|token| token.kind == Kind::Punctuation(b',')) =>
            {
                self.type_ahead()
            }
            _ if ARITHMETIC.contains(&opcode) => Local::NotPointer,
            _ => Local::Value,
        };
        let has_value = result.is_some()
            || match opcode {
                "call" | "invoke" | "callbr" => !self.returns_void(),
                _ => gives_value(opcode),
            };
        if has_value {
            self.define(function, result, local);
        }
        TERMINATORS.contains(&opcode)
    }

    fn returns_void(&self) -> bool {
        let tokens = self.ahead.into_iter().chain(self.tokens.clone());
        tokens
            .take_while(|token| {
                !matches!(token.kind, Kind::Global | Kind::Local) && !token.starts_line
            })
            .any(|token| &self.text[token.span] == "void")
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

const TERMINATORS: &[&str] = &[
    "ret",
    "br",
    "switch",
    "indirectbr",
    "invoke",
    "callbr",
    "resume",
    "unreachable",
    "catchswitch",
    "catchret",
    "cleanupret",
];

const ARITHMETIC: &[&str] = &[
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
    "fadd", "fsub", "fmul", "fdiv", "icmp", "fcmp", "trunc", "zext", "sext", "ptrtoint",
];

fn gives_value(opcode: &str) -> bool {
    ARITHMETIC.contains(&opcode)
        || [
            "alloca",
            "load",
            "getelementptr",
            "bitcast",
            "inttoptr",
            "select",
            "phi",
            "atomicrmw",
            "cmpxchg",
            "landingpad",
        ]
        .contains(&opcode)
}

/// Whether `word` begins an instruction that names no result. In mid-line, an opcode that gives a
/// value begins a constant expression instead.
fn starts_instruction(word: &str, starts_line: bool) -> bool {
    !word.is_empty()
        && (matches!(word, "call" | "store" | "fence")
            || TERMINATORS.contains(&word)
            || (starts_line && gives_value(word)))
}

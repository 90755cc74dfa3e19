//! Turns the text of an IR type into the SPIR-V type that llc makes of it.

use std::iter::Peekable;

use rustc_hash::FxHashMap;

use super::declarations::opaque;
use super::{IrSummary, Type, TypeId, Types};
use crate::syntax::ir::lexer::{Tokens, tokens};
use crate::syntax::lexer::unquote;

/// Deeper types are taken as unknown.
const DEEPEST: usize = 48;

pub(super) struct IrTypes<'a> {
    ir: &'a IrSummary,
    pub types: &'a mut Types,
    /// By the text's address, since a long initialiser may follow the type. An entry is empty while
    /// it is being read, which ends recursive types.
    known: FxHashMap<*const str, Option<TypeId>>,
}

struct Words<'a> {
    text: &'a str,
    tokens: Peekable<Tokens<'a>>,
}

impl<'a> Words<'a> {
    fn next(&mut self) -> Option<&'a str> {
        Some(&self.text[self.tokens.next()?.span])
    }

    fn eat(&mut self, word: &str) -> bool {
        self.tokens.next_if(|token| &self.text[token.span] == word).is_some()
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }

    fn number<T: std::str::FromStr>(&mut self) -> Option<T> {
        let number = self.text[self.tokens.peek()?.span].parse().ok()?;
        self.tokens.next();
        Some(number)
    }

    fn address_space(&mut self) -> Option<u32> {
        if !self.eat("addrspace") {
            return Some(0);
        }
        self.expect("(")?;
        self.number().filter(|_| self.eat(")"))
    }
}

impl<'a> IrTypes<'a> {
    pub fn new(ir: &'a IrSummary, types: &'a mut Types) -> IrTypes<'a> {
        IrTypes { ir, types, known: FxHashMap::default() }
    }

    /// The type that `text` starts with.
    pub fn read(&mut self, text: &'a str) -> Option<TypeId> {
        self.read_at(text, 0)
    }

    fn read_at(&mut self, text: &'a str, depth: usize) -> Option<TypeId> {
        if let Some(&known) = self.known.get(&std::ptr::from_ref(text)) {
            return known;
        }
        self.known.insert(text, None);
        let ty = self.ty(&mut Words { text, tokens: tokens(text).peekable() }, depth);
        self.known.insert(text, ty);
        ty
    }

    fn ty(&mut self, words: &mut Words<'a>, depth: usize) -> Option<TypeId> {
        let depth = Some(depth + 1).filter(|&depth| depth < DEEPEST)?;
        let ty = match words.next()? {
            "void" => Type::Void,
            "half" => Type::Float(16),
            "bfloat" => Type::BrainFloat,
            "float" => Type::Float(32),
            "double" => Type::Float(64),
            "ptr" => {
                let byte = self.types.integer(8);
                return self.types.pointer(words.address_space()?, byte);
            }
            "typedptr" => {
                words.expect("(")?;
                let (parts, numbers) = self.parameters(words, depth)?;
                return self.types.pointer(*numbers.first()?, *parts.first()?);
            }
            "target" => return self.target_type(words, depth),
            "{" => self.members(words, depth)?,
            "<" if words.eat("{") => self.members(words, depth).filter(|_| words.eat(">"))?,
            open @ ("<" | "[") => {
                let count: u64 = words.number().filter(|_| words.eat("x"))?;
                let element = self.ty(words, depth)?;
                words.next()?;
                match (open, count) {
                    ("<", 1) => return Some(element),
                    ("<", _) => Type::Vector(count.try_into().ok()?, element),
                    (_, 0) => Type::RuntimeArray(element),
                    _ => Type::Array(Some(count), element),
                }
            }
            word => {
                return match word.strip_prefix('%') {
                    Some(name) => self.read_at(self.ir.named_types.get(&*unquote(name))?, depth),
                    None => Some(self.types.integer(word.strip_prefix('i')?.parse().ok()?)),
                };
            }
        };
        Some(self.types.intern(ty))
    }

    fn members(&mut self, words: &mut Words<'a>, depth: usize) -> Option<Type> {
        let mut members = Vec::new();
        while !words.eat("}") {
            members.push(self.ty(words, depth)?);
            words.eat(",");
        }
        Some(Type::Struct(members))
    }

    /// The types and numbers up to a closing parenthesis.
    fn parameters(
        &mut self,
        words: &mut Words<'a>,
        depth: usize,
    ) -> Option<(Vec<TypeId>, Vec<u32>)> {
        let (mut parts, mut numbers) = (Vec::new(), Vec::new());
        while !words.eat(")") {
            words.eat(",");
            match words.number() {
                Some(number) => numbers.push(number),
                None => parts.push(self.ty(words, depth)?),
            }
        }
        Some((parts, numbers))
    }

    fn target_type(&mut self, words: &mut Words<'a>, depth: usize) -> Option<TypeId> {
        words.expect("(")?;
        let name = words.next()?.trim_matches('"').strip_prefix("spirv.")?;
        let (parts, numbers) = self.parameters(words, depth)?;
        let part = parts.first().copied();
        let ty = match name {
            "$TypedPointerType" => return self.types.pointer(*numbers.first()?, part?),
            "Image" | "SignedImage" => Type::Image(part?, numbers),
            "SampledImage" => Type::SampledImage(self.types.intern(Type::Image(part?, numbers))),
            "VulkanBuffer" => {
                Type::Pointer(*numbers.first()?, self.types.intern(Type::Struct(vec![part?])))
            }
            "Layout" => return part,
            "Sampler"
            | "Event"
            | "DeviceEvent"
            | "Queue"
            | "ReserveId"
            | "Pipe"
            | "PipeStorage"
            | "CooperativeMatrixKHR" => opaque(name),
            _ => return None,
        };
        Some(self.types.intern(ty))
    }
}

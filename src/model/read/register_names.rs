//! Finds the virtual register that a name or a number stands for, and adds those that are new.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::Reader;
use crate::base::Span;
use crate::model::{VReg, VirtualRegister};
use crate::syntax::cursor::{Parse, error};
use crate::syntax::lexer::Token;

#[derive(Default)]
pub(super) struct RegisterNames<'t> {
    /// The numbers below `first_large`, which nearly all are, index this directly.
    small: Vec<Option<VReg>>,
    first_large: u32,
    large: FxHashMap<u32, VReg>,
    named: FxHashMap<&'t str, VReg>,
    pub first_written: IndexVec<VReg, FirstWritten>,
}

/// Where a register's class and type were first written. Each is empty until then.
#[derive(Clone, Copy, Default)]
pub(super) struct FirstWritten {
    pub class: Span,
    pub ty: Span,
}

impl<'t> RegisterNames<'t> {
    pub fn for_text(text: &str) -> RegisterNames<'t> {
        RegisterNames { first_large: text.len() as u32 / 8, ..RegisterNames::default() }
    }

    /// `name` has its `%`.
    pub fn find(&self, name: &str) -> Option<VReg> {
        match name[1..].parse::<u32>() {
            Ok(number) if number < self.first_large => *self.small.get(number as usize)?,
            Ok(number) => self.large.get(&number).copied(),
            Err(_) => self.named.get(name).copied(),
        }
    }

    /// Nothing if its number is too large.
    pub fn get_or_insert(&mut self, name: &'t str, new: VReg) -> Option<VReg> {
        match name.as_bytes()[1].is_ascii_digit() {
            true => Some(self.get_or_insert_number(name[1..].parse().ok()?, new)),
            false => Some(*self.named.entry(name).or_insert(new)),
        }
    }

    fn get_or_insert_number(&mut self, number: u32, new: VReg) -> VReg {
        if number >= self.first_large {
            return *self.large.entry(number).or_insert(new);
        }
        let index = number as usize;
        if self.small.len() <= index {
            self.small.resize((index + 1).next_multiple_of(32), None);
        }
        *self.small[index].get_or_insert(new)
    }
}

impl Reader<'_> {
    pub(super) fn vreg(&mut self, token: Token) -> Parse<VReg> {
        let next = self.function.vregs.next_idx();
        match self.registers.get_or_insert(&self.text[token.span], next) {
            Some(vreg) if vreg == next => Ok(self.new_vreg(token.span)),
            Some(vreg) => Ok(vreg),
            None => error(token.span, "a register's number must fit in 32 bits"),
        }
    }

    pub(super) fn numbered_vreg(&mut self, number: u32, mention: Span) -> VReg {
        let next = self.function.vregs.next_idx();
        let vreg = self.registers.get_or_insert_number(number, next);
        if vreg == next { self.new_vreg(mention) } else { vreg }
    }

    /// `mention` is its token, or its number under `registers:`.
    fn new_vreg(&mut self, mention: Span) -> VReg {
        let sigil = self.function.keep("%");
        let name = sigil.to(self.function.keep(self.text[mention].trim_start_matches('%')));
        self.push_vreg(mention, VirtualRegister::named(name))
    }

    #[inline]
    pub(super) fn push_vreg(&mut self, mention: Span, register: VirtualRegister) -> VReg {
        self.map.vregs.push(mention);
        self.registers.first_written.push(FirstWritten::default());
        self.function.vregs.push(register)
    }
}

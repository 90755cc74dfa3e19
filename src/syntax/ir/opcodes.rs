//! What each IR opcode means for the numbering of values and blocks.

use super::Local;

#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Nothing,
    Gives(Local),
    /// A value, unless the callee returns `void`.
    Call,
}

#[derive(Clone, Copy)]
pub(super) struct Opcode {
    pub outcome: Outcome,
    pub ends_block: bool,
}

impl Opcode {
    pub fn named(word: &str) -> Option<Opcode> {
        let (outcome, ends_block) = match word {
            "ret" | "br" | "switch" | "indirectbr" | "resume" | "unreachable" | "catchret"
            | "cleanupret" => (Outcome::Nothing, true),
            "catchswitch" => (Outcome::Gives(Local::Value), true),
            "invoke" | "callbr" => (Outcome::Call, true),
            "call" => (Outcome::Call, false),
            "store" | "fence" => (Outcome::Nothing, false),
            "alloca" => (Outcome::Gives(Local::Alloca), false),
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr"
            | "and" | "or" | "xor" | "fneg" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem"
            | "icmp" | "fcmp" | "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "uitofp"
            | "sitofp" | "fptoui" | "fptosi" | "ptrtoint" | "ptrtoaddr" => {
                (Outcome::Gives(Local::NotPointer), false)
            }
            "load" | "getelementptr" | "bitcast" | "inttoptr" | "addrspacecast" | "select"
            | "phi" | "freeze" | "va_arg" | "atomicrmw" | "cmpxchg" | "extractelement"
            | "insertelement" | "shufflevector" | "extractvalue" | "insertvalue" | "landingpad"
            | "catchpad" | "cleanuppad" => (Outcome::Gives(Local::Value), false),
            _ => return None,
        };
        Some(Opcode { outcome, ends_block })
    }
}

/// Whether `word` can stand between a constant expression's opcode and its `(`.
pub(super) fn is_constant_flag(word: &str) -> bool {
    matches!(word, "nuw" | "nsw" | "nusw" | "exact" | "inbounds" | "inrange")
}

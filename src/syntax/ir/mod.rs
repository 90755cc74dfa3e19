//! What MIR can refer to in the embedded IR module. The IR itself is not verified.
//!
//! The summaries hold no positions, so an edit to the module that changes no name disturbs no
//! machine function.

mod attributes;
mod difference;
pub(crate) mod lexer;
mod opcodes;
mod parser;
mod subprograms;
mod typed_pointers;

use std::sync::{Arc, LazyLock};

pub(crate) use difference::{ChangedSymbols, Difference, Part};
pub(crate) use parser::parse;
use rustc_hash::FxHashMap;
pub(crate) use subprograms::untyped_subprograms;
pub(crate) use typed_pointers::typed_pointers;

use super::block_addresses::BlockAddress;
use crate::base::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Module {
    pub triple: Option<String>,
    pub block_addresses: Vec<BlockAddress>,
    pub globals: Arc<Globals>,
    pub functions: FxHashMap<String, Arc<IrFunction>>,
    /// Each function's name and its text, from `define` to the closing brace.
    pub function_spans: Vec<(String, Span)>,
    /// The start of each line on which a function, a variable or a metadata node begins.
    definition_starts: Vec<u32>,
    repeats_a_name: bool,
    groups: attributes::Groups,
    flags: ModuleFlags,
}

/// The names that every function can use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Globals {
    /// The names are shared, since each edit that changes one copies the map.
    pub values: FxHashMap<Arc<str>, GlobalKind>,
    pub metadata: FxHashMap<u32, MetadataKind>,
    /// Some value's name starts with `llvm.`.
    pub has_intrinsics: bool,
    /// Part of the module could not be followed, so a name that is missing may yet be there.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Value(String),
    Metadata(u32),
}

impl Globals {
    pub fn has(&self, symbol: &Symbol) -> bool {
        match symbol {
            Symbol::Value(name) => self.values.contains_key(&**name),
            Symbol::Metadata(id) => self.metadata.contains_key(id),
        }
    }

    fn note_intrinsics(&mut self) {
        self.has_intrinsics = self.values.keys().any(|name| name.starts_with("llvm."));
    }

    /// These, as if the module had no other symbol.
    pub fn only(&self, symbol: &Symbol) -> Globals {
        let Globals { has_intrinsics, is_incomplete, .. } = *self;
        let mut only = Globals { has_intrinsics, is_incomplete, ..Globals::default() };
        match symbol {
            Symbol::Value(name) => only
                .values
                .extend(self.values.get_key_value(&**name).map(|(name, &it)| (name.clone(), it))),
            Symbol::Metadata(id) => {
                only.metadata.extend(self.metadata.get(id).map(|&it| (*id, it)))
            }
        }
        only
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlobalKind {
    Function,
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MetadataKind {
    /// `!{...}`, with the width of its first element if that is an integer.
    Tuple {
        first_integer_bits: Option<u32>,
    },
    Location,
    LocalVariable,
    Expression,
    /// Any other specialised node.
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct IrFunction {
    /// The words before its name: linkage, calling convention and so on.
    pub keywords: Vec<String>,
    /// Its own attributes and those of its groups. A plain one has an empty value.
    pub attributes: Arc<[(String, String)]>,
    pub personality: Option<String>,
    pub has_debug_info: bool,
    pub module_flags: ModuleFlags,
    pub named: FxHashMap<String, Local>,
    /// Unnamed arguments, blocks and results, in the order that numbers them.
    pub unnamed: Vec<Local>,
}

/// The module's flags that change how a function's frame is laid out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ModuleFlags {
    /// `override-stack-alignment`, in bytes.
    pub stack_alignment: Option<u64>,
    pub target_abi: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Local {
    Block,
    Alloca,
    Pointer {
        address_space: u32,
    },
    NotPointer,
    /// A value whose type its line does not plainly show.
    Value,
}

impl IrFunction {
    /// What llc makes up for a machine function when the file has no module.
    pub fn placeholder() -> Arc<IrFunction> {
        static PLACEHOLDER: LazyLock<Arc<IrFunction>> = LazyLock::new(|| {
            Arc::new(IrFunction {
                named: [("entry".to_owned(), Local::Block)].into_iter().collect(),
                ..IrFunction::default()
            })
        });
        Arc::clone(&PLACEHOLDER)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().rev().find(|each| each.0 == name).map(|each| &*each.1)
    }

    /// The local that MIR spells `name` after `%ir.` or `%ir-block.`.
    pub fn local(&self, name: &str) -> Option<Local> {
        match name.parse::<usize>() {
            Ok(number) => self.unnamed.get(number).copied(),
            Err(_) => self.named.get(&*super::lexer::unquote(name)).copied(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULE: &str = r#"
  target triple = "riscv64"
  @g = global { i32 } { i32 0 }
  declare void @callee(ptr)
  define { i32, i32 } @f(i32, ptr addrspace(3) %p, <2 x ptr> %v) #0 !dbg !1 {
    %slot = alloca i32
    call i32 @g()
    br label %"a b"
  "a b":
    %3 = add i32 1, 2
    ret void
    unreachable
  }
  attributes #0 = { nounwind "target-cpu"="x" }
  !1 = distinct !DILocation(line: 1)
"#;

    #[test]
    fn summarises_names() {
        let module = parse(MODULE);
        let function = &module.functions["f"];
        assert_eq!(module.triple.as_deref(), Some("riscv64"));
        assert_eq!(module.globals.values["callee"], GlobalKind::Function);
        assert_eq!(module.globals.metadata[&1], MetadataKind::Location);
        assert_eq!(function.attribute("target-cpu"), Some("x"));
        assert_eq!(function.local("p"), Some(Local::Pointer { address_space: 3 }));
        assert_eq!(function.local("slot"), Some(Local::Alloca));
        assert_eq!(function.local("\"a b\""), Some(Local::Block));
        assert!(function.has_debug_info && !module.globals.is_incomplete);
    }

    #[test]
    fn numbers_what_the_text_leaves_unnamed() {
        use Local::{Block, NotPointer, Value};
        assert_eq!(
            parse(MODULE).functions["f"].unnamed,
            [NotPointer, Block, Value, NotPointer, Block]
        );
    }

    #[test]
    fn functions_share_the_attributes_of_a_group() {
        let module = parse("define i1 @a() #0 {} define i1 @b() #0 {} attributes #0 = { cold }");
        assert!(Arc::ptr_eq(&module.functions["a"].attributes, &module.functions["b"].attributes));
    }

    #[test]
    fn an_unclosed_function_does_not_hide_the_next() {
        let module = parse("define void @a() {\n ret void\ndefine void @b() { ret void }");
        assert!(module.functions.contains_key("b") && module.globals.is_incomplete);
    }
}

//! What reading a function needs to know about its target, and the plain facts that later layers
//! read from an [`Environment`].

use super::{Environment, Function};
use crate::syntax::Change;
use crate::syntax::schema::Field;

#[derive(Debug)]
pub(crate) struct Conventions {
    /// The keys under `machineFunctionInfo`. LLVM's headers do not show them, and it prints only
    /// those that are set, so they cannot come from the tables.
    pub function_info: &'static [Field],
    /// The values of `stack-id` that it supports besides `default`.
    pub stack_ids: &'static [&'static str],
    /// An entry of `registers` may have `flags`.
    pub has_register_flags: bool,
    /// It tells `i32` and `f32` from `s32`. Other targets read all three as `s32`.
    pub keeps_type_kinds: bool,
    /// Reads the word of an immediate that is written `.word` (`parseImmMnemonic`).
    pub read_mnemonic: Option<ReadMnemonic>,
    /// What llc changes in a function once it has loaded it (`mirFileLoaded`). It tells whether
    /// another CPU or other features could change this function differently.
    pub after_loading: fn(&mut Function) -> bool,
    /// Whether llc's options may change the width of pointers, which the tables do not record.
    pub may_resize_pointers: fn(&Environment) -> bool,
    /// By number. An empty name is a gap.
    pub address_spaces: &'static [&'static str],
    pub stack_grows_up: bool,
    /// The width of the index of a vector's lane, unless it is that of a pointer.
    pub lane_index_bits: Option<u32>,
    /// Its exceptions may be based on `setjmp` though no option says so.
    pub may_use_setjmp_exceptions: bool,
    /// A PC-relative address can have an index register.
    pub indexes_pc_relative_addresses: bool,
    /// A virtual register is the id of something in a module, which may be named before it is
    /// defined. Its class has no real size, and implies its bank.
    pub registers_are_ids: bool,
    /// llc prints memory operands such as `custom "Name"`, and crashes when it reads them.
    pub cannot_read_custom_values: bool,
}

/// Takes the opcode, which is empty if it is unknown, and the word. The error is a message.
type ReadMnemonic = fn(&Environment, &str, &str) -> Result<Mnemonic, String>;

pub(crate) struct Mnemonic {
    pub value: i64,
    /// The change that brought this spelling, unless every release reads it.
    pub since: Option<Change>,
}

impl Conventions {
    pub const DEFAULT: Conventions = Conventions {
        function_info: &[],
        stack_ids: &["noalloc"],
        has_register_flags: false,
        keeps_type_kinds: false,
        read_mnemonic: None,
        after_loading: |_| false,
        may_resize_pointers: |_| false,
        address_spaces: &[],
        stack_grows_up: false,
        lane_index_bits: None,
        may_use_setjmp_exceptions: false,
        indexes_pc_relative_addresses: false,
        registers_are_ids: false,
        cannot_read_custom_values: false,
    };

    pub fn address_space_name(&self, space: u32) -> Option<&'static str> {
        self.address_spaces.get(space as usize).copied().filter(|name| !name.is_empty())
    }
}

//! Which registers a function reserves, where that depends on more than the subtarget
//! (`getReservedRegs`). Whatever is not certain stays [`Reserved::Maybe`].

use crate::model::{Function, StackKind};
use crate::syntax::ir::IrFunction;
use crate::tables::{PhysReg, Reserved};

/// What a target reserves and saves in some functions and not in others.
pub(crate) struct RegisterRules {
    /// The keys of `machineFunctionInfo` whose registers are reserved.
    pub reserving_keys: &'static [&'static str],
    /// The names of the registers that may be reserved whatever the tables say. The flag says
    /// whether the stack pointer alone can reach all of the frame.
    pub doubted: fn(&Function, bool) -> Vec<&str>,
    /// Whether something that the tables never saw may reserve or free any register.
    pub is_unusual: fn(&Function) -> bool,
    pub frame_pointers: FramePointers,
    /// The registers that only some functions reserve, for reasons that `doubted` knows and that
    /// have nothing to do with the frame.
    pub unrelated_to_frame: &'static [&'static str],
    /// The attributes and options that keep the frame pointer on this target alone.
    pub frame_pointer_options: &'static [&'static str],
    /// Whether the ABI may align the stack less than the data layout says.
    pub may_lower_stack_alignment: fn(&Function, &IrFunction) -> bool,
    /// For a target on which a function's attributes limit its registers.
    pub limit: Option<fn(&Function) -> Limit>,
    /// Masks that cover the callee-saved registers, unless the calling convention is special.
    pub callee_saved_masks: fn(&Function) -> Option<&'static [&'static str]>,
    /// The keywords of its calling conventions that save the usual registers.
    pub ordinary_conventions: &'static [&'static str],
    /// The classes in which pressure is counted, where the one with the most members would mislead.
    pub pressure_classes: &'static [&'static str],
}

/// Given a register's name and what the tables say of it, whether this function may differ.
pub(crate) type Limit = Box<dyn Fn(&str, Reserved) -> bool>;

/// When a target reserves its frame and base pointers.
pub(crate) enum FramePointers {
    Unknown,
    /// Only for the reasons in [`has_simple_frame`] and [`may_keep_frame_pointer`].
    Usual {
        base_pointers: &'static [&'static str],
    },
    /// Only if one of the reserving keys names them.
    Named,
}

impl RegisterRules {
    pub const DEFAULT: RegisterRules = RegisterRules {
        reserving_keys: &[],
        doubted: |_, _| Vec::new(),
        is_unusual: |_| false,
        frame_pointers: FramePointers::Unknown,
        unrelated_to_frame: &[],
        frame_pointer_options: &[],
        may_lower_stack_alignment: |_, _| false,
        limit: None,
        callee_saved_masks: |_| None,
        ordinary_conventions: &[],
        pressure_classes: &[],
    };
}

pub(crate) struct Reservations {
    /// By `machineFunctionInfo`.
    named: Vec<PhysReg>,
    /// These may be reserved whatever the tables say.
    doubted: Vec<PhysReg>,
    /// Something that the tables never saw may reserve or free any register.
    is_unusual: bool,
    free: Free,
    limit: Option<Limit>,
}

/// Which of the registers that only some functions reserve are free in this one.
enum Free {
    /// All that a plain function leaves free.
    All,
    Only(Vec<PhysReg>),
}

impl Reservations {
    pub fn new(function: &Function, rules: &RegisterRules) -> Reservations {
        let env = &function.env;
        let registers = |names: &[&str]| -> Vec<_> {
            names.iter().filter_map(|it| env.target.register(it)).collect()
        };
        let under = |key| {
            function.target_info(key).filter_map(|it| env.target.register(it.strip_prefix('$')?))
        };
        let simple = function.ir.as_deref().filter(|ir| has_simple_frame(function, ir, rules));
        let free = match (&rules.frame_pointers, simple) {
            (FramePointers::Named, _) if env.knows_subtarget() => Free::All,
            (FramePointers::Usual { base_pointers }, Some(ir))
                if may_keep_frame_pointer(function, ir, rules) =>
            {
                Free::Only(registers(&[*base_pointers, rules.unrelated_to_frame].concat()))
            }
            (FramePointers::Usual { .. }, Some(_)) => Free::All,
            _ if env.knows_subtarget() => Free::Only(registers(rules.unrelated_to_frame)),
            _ => Free::Only(Vec::new()),
        };
        Reservations {
            named: rules.reserving_keys.iter().flat_map(|key| under(key)).collect(),
            doubted: registers(&(rules.doubted)(function, simple.is_some())),
            is_unusual: is_unusual(function) || (rules.is_unusual)(function),
            free,
            limit: rules.limit.map(|limit| limit(function)),
        }
    }

    pub fn get(&self, function: &Function, register: PhysReg) -> Reserved {
        let subtarget = &function.env.subtarget;
        let is_among =
            |others: &[PhysReg]| others.iter().any(|&other| subtarget.overlaps(other, register));
        if is_among(&self.named) {
            return Reserved::Always;
        }
        let usual = subtarget.is_reserved(register);
        let name = || subtarget.register_name(register);
        if self.is_unusual
            || is_among(&self.doubted)
            || self.limit.as_ref().is_some_and(|may_differ| may_differ(name(), usual))
        {
            return Reserved::Maybe;
        }
        match &self.free {
            _ if usual != Reserved::Maybe || subtarget.is_reserved_in_plain_function(register) => {
                usual
            }
            Free::All => Reserved::Never,
            // A tuple may hold the frame pointer too.
            Free::Only(pointers) if is_among(pointers) && !is_tuple(name()) => Reserved::Never,
            Free::Only(_) => Reserved::Maybe,
        }
    }
}

fn is_tuple(name: &str) -> bool {
    name.contains('_')
}

fn is_unusual(function: &Function) -> bool {
    let changes_registers = |(name, value): &(String, String)| {
        name.split('-').any(|word| word.starts_with("reserve"))
            || ["base-pointer", "frame-chain", "vec-extabi"].iter().any(|it| name.contains(it))
            || (name == "relocation-model" && value.contains("rwpi"))
    };
    let has_own_rules = |ir: &IrFunction| {
        ir.keywords.iter().any(|keyword| keyword == "graalcc")
            || ir.attribute("use-soft-float") == Some("true")
    };
    function.env.llc_options().iter().any(changes_registers)
        || function.ir.as_deref().is_some_and(has_own_rules)
}

/// Whether the stack pointer alone can reach all of the frame.
fn has_simple_frame(function: &Function, ir: &IrFunction, rules: &RegisterRules) -> bool {
    let frame = &function.frame;
    let widest = frame.objects.iter().map(|it| it.alignment).fold(frame.max_alignment, u64::max);
    let realigns = |name: &str| {
        name == "stackrealign" || name.starts_with("alignstack") || name.contains("stack-alignment")
    };
    function.header_is_resolved
        && function.env.knows_subtarget()
        && !frame.may_need_pointer
        && (widest <= 1 || widest <= stack_alignment(function, ir, rules))
        && frame.objects.iter().all(|it| it.kind != StackKind::VariableSized)
        && !ir.attributes.iter().chain(function.env.llc_options()).any(|(name, _)| realigns(name))
}

/// In bytes, or less if that is not certain.
fn stack_alignment(function: &Function, ir: &IrFunction, rules: &RegisterRules) -> u64 {
    let (env, flags) = (&function.env, &ir.module_flags);
    let is_embedded_abi =
        env.may_have_option("target-abi") || (rules.may_lower_stack_alignment)(function, ir);
    let mut parts = env.subtarget.data_layout().unwrap_or_default().split('-');
    let bits = parts.find_map(|part| part.strip_prefix('S')?.parse::<u64>().ok());
    let usual = bits.filter(|_| !is_embedded_abi).map_or(4, |bits| bits / 8);
    flags.stack_alignment.map_or(usual, |bytes| bytes.min(usual))
}

/// Whether a simple frame may yet reserve a register, above all the frame pointer.
fn may_keep_frame_pointer(function: &Function, ir: &IrFunction, rules: &RegisterRules) -> bool {
    ir.attributes.iter().chain(function.env.llc_options()).any(|(name, value)| match &**name {
        "frame-pointer" => value != "none",
        "no-frame-pointer-elim" | "no-frame-pointer-elim-non-leaf" => value != "false",
        "speculative_load_hardening" => true,
        name => rules.frame_pointer_options.contains(&name),
    })
}

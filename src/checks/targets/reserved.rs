//! Which registers a function reserves, where that depends on more than the subtarget
//! (`getReservedRegs`). Whatever is not certain stays [`Reserved::Maybe`].

use super::amdgpu::Budget;
use crate::model::{Function, Instr, StackKind};
use crate::syntax::ir::IrFunction;
use crate::tables::{PhysReg, Reserved};

/// The keys of `machineFunctionInfo` whose registers are reserved.
const RESERVING_KEYS: &[&str] = &[
    "scratchRSrcReg",
    "frameOffsetReg",
    "stackPtrOffsetReg",
    "sgprForEXECCopy",
    "longBranchReservedReg",
    "wwmReservedRegs",
    "stackAlignBaseReg",
];

/// The backends whose reasons for a frame or base pointer are all in [`has_simple_frame`] and
/// [`may_keep_frame_pointer`], each with its base pointers.
const BASE_POINTERS: &[(&str, &[&str])] = &[
    ("AArch64", &["x19"]),
    ("ARM", &["r6"]),
    ("LoongArch", &["r31"]),
    ("Mips", &["s7"]),
    ("PowerPC", &["r30"]),
    ("RISCV", &["x9"]),
    ("SystemZ", &[]),
    ("X86", &["rbx", "rsi"]),
];

pub(super) struct Reservations {
    /// By `machineFunctionInfo`.
    named: Vec<PhysReg>,
    /// These may be reserved whatever the tables say.
    doubted: Vec<PhysReg>,
    /// Something that the tables never saw may reserve or free any register.
    is_unusual: bool,
    free: Free,
    budget: Option<Budget>,
}

/// Which of the registers that only some functions reserve are free in this one.
enum Free {
    /// All that a plain function leaves free.
    All,
    Only(Vec<PhysReg>),
}

impl Reservations {
    pub fn new(function: &Function) -> Reservations {
        let env = &function.env;
        let registers = |names: &[&str]| -> Vec<_> {
            names.iter().filter_map(|it| env.target.register(it)).collect()
        };
        let under = |key| {
            function.target_info(key).filter_map(|it| env.target.register(it.strip_prefix('$')?))
        };
        let simple = function.ir.as_deref().filter(|ir| has_simple_frame(function, ir));
        let mut doubted: Vec<_> = under("vgprForAGPRCopy").collect();
        doubted.extend(registers(match env.target.name() {
            // The platform decides about these.
            "AArch64" if !env.knows_subtarget() => &["x18"],
            "ARM" if !env.knows_subtarget() => &["r7", "r9", "r11"],
            "AMDGPU" if simple.is_none() => &["sgpr34"],
            // A call to `setjmp` needs the frame pointer, position-independent code moves the base
            // pointer, and inline assembly needs the TOC pointer.
            "PowerPC" if function.all_instrs().any(Instr::is_inline_asm) => {
                &["r29", "r30", "r31", "r2"]
            }
            "PowerPC" if env.may_have_option("relocation-model") => &["r29", "r30", "r31"],
            "PowerPC" => &["r31"],
            _ => &[],
        }));
        let base_pointers = BASE_POINTERS.iter().find(|(target, _)| *target == env.target.name());
        let free = match (base_pointers, simple) {
            // Its frame pointer is named, and its other reservations follow from its budget.
            _ if env.target.name() == "AMDGPU" && env.knows_subtarget() => Free::All,
            (Some((_, pointers)), Some(ir)) if may_keep_frame_pointer(function, ir) => {
                Free::Only(registers(pointers))
            }
            (Some(_), Some(_)) => Free::All,
            _ => Free::Only(Vec::new()),
        };
        Reservations {
            named: RESERVING_KEYS.iter().flat_map(|key| under(key)).collect(),
            doubted,
            is_unusual: is_unusual(function),
            free,
            budget: (env.target.name() == "AMDGPU").then(|| Budget::of(function)),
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
            || self.budget.is_some_and(|it| it.may_change(name(), usual))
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
        ["reserve", "base-pointer", "frame-chain", "vec-extabi"].iter().any(|it| name.contains(it))
            || (name == "relocation-model" && value.contains("rwpi"))
    };
    let has_own_rules = |ir: &IrFunction| {
        ir.keywords.iter().any(|keyword| keyword == "graalcc") || ir.attribute("mips16").is_some()
    };
    function.env.llc_options().iter().any(changes_registers)
        || function.ir.as_deref().is_some_and(has_own_rules)
        // A key that names a register may be among those that could not be read.
        || (!function.header_is_resolved && function.env.target.name() == "AMDGPU")
}

/// Whether the stack pointer alone can reach all of the frame.
fn has_simple_frame(function: &Function, ir: &IrFunction) -> bool {
    let frame = &function.frame;
    let widest = frame.objects.iter().map(|it| it.alignment).fold(frame.max_alignment, u64::max);
    let realigns = |name: &str| {
        name == "stackrealign" || name.starts_with("alignstack") || name.contains("stack-alignment")
    };
    function.header_is_resolved
        && function.env.knows_subtarget()
        && !frame.may_need_pointer
        && (widest <= 1 || widest <= stack_alignment(function, ir))
        && frame.objects.iter().all(|it| it.kind != StackKind::VariableSized)
        && !ir.attributes.iter().chain(function.env.llc_options()).any(|(name, _)| realigns(name))
}

/// In bytes, or less if that is not certain.
fn stack_alignment(function: &Function, ir: &IrFunction) -> u64 {
    let (env, flags) = (&function.env, &ir.module_flags);
    let is_embedded_abi = env.may_have_option("target-abi")
        || env.subtarget.has_feature("e")
        || flags.target_abi.as_ref().is_some_and(|abi| abi.ends_with('e'));
    let mut parts = env.subtarget.data_layout().unwrap_or_default().split('-');
    let bits = parts.find_map(|part| part.strip_prefix('S')?.parse::<u64>().ok());
    let usual = bits.filter(|_| !is_embedded_abi).map_or(4, |bits| bits / 8);
    flags.stack_alignment.map_or(usual, |bytes| bytes.min(usual))
}

/// Whether a simple frame may yet reserve a register, above all the frame pointer.
fn may_keep_frame_pointer(function: &Function, ir: &IrFunction) -> bool {
    let is_arm = function.env.target.name() == "ARM";
    ir.attributes.iter().chain(function.env.llc_options()).any(|(name, value)| match &**name {
        "frame-pointer" => value != "none",
        "no-frame-pointer-elim" | "no-frame-pointer-elim-non-leaf" => value != "false",
        "speculative_load_hardening" => true,
        // ARM keeps it for the fast instruction selector.
        "O" | "O0" | "fast-isel" | "optnone" => is_arm,
        _ => false,
    })
}
